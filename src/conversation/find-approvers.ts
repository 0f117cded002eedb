import type { Approval } from './approval.js';
import type { Desk } from './desk.js';

export interface Contact {
  readonly bot: string;
  readonly personId: string;
}

export interface Approvers {
  readonly others: readonly Contact[];
  /** The asker's own accounts, if they are an approver too. */
  readonly asker: readonly Contact[];
  /** The config names someone other than the asker who could not be found. */
  readonly unreached: boolean;
}

/** Where each approver can be written to: through the asker's own bot if it knows them, or else through another. */
export async function findApprovers(desk: Desk, { agent, asker, bot: home }: Approval): Promise<Approvers> {
  const { people, channels, workspace } = desk;
  const references = await people.expand(workspace.config().agents[agent]?.approval.approvers ?? []);
  const own = [asker.id, asker.email?.toLowerCase()];
  // The playground's sample roles stand in for nobody outside it.
  const bots = [...channels]
    .filter(([bot]) => bot === home || bot !== 'web')
    .sort(([a], [b]) => Number(b === home) - Number(a === home));
  const found = new Map<string, Contact & { self: boolean }>();
  let unreached = false;

  for (const reference of references) {
    let ids: readonly string[] = [];
    for (const [bot, { directory }] of bots) {
      ids = await people.peopleIn({ bot, directory }, reference);
      for (const personId of ids) {
        const { identity } = await people.identify({ bot, directory }, personId);
        const email = identity.email?.toLowerCase();
        const self = own.includes(personId) || (email !== undefined && own.includes(email));
        if (!identity.outsider && !found.has(email ?? personId)) found.set(email ?? personId, { bot, personId, self });
      }
      if (ids.length > 0) break;
    }
    unreached ||= ids.length === 0 && !own.includes(reference);
  }
  const contacts = [...found.values()];
  return {
    others: contacts.filter(({ self }) => !self),
    asker: unreached ? [] : contacts.filter(({ self }) => self),
    unreached,
  };
}
