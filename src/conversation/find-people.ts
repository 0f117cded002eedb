import type { Approval } from './approval.js';
import type { Desk } from './desk.js';

interface Contact {
  readonly bot: string;
  readonly personId: string;
  /** In lower case. */
  readonly email?: string;
}

/** Where each of these people can be written to: through the `home` bot if it knows them, or else through another. */
export async function findPeople(
  { people, channels }: Desk,
  references: readonly string[],
  home: string,
): Promise<{ found: Contact[]; lost: string[] }> {
  // The playground's sample roles stand in for nobody outside it.
  const bots = [...channels]
    .filter(([bot]) => bot === home || bot !== 'web')
    .sort(([a], [b]) => Number(b === home) - Number(a === home));
  const found = new Map<string, Contact>();
  const lost: string[] = [];
  for (const reference of await people.expand(references)) {
    let ids: readonly string[] = [];
    for (const [bot, { directory }] of bots) {
      ids = await people.peopleIn({ bot, directory }, reference);
      for (const personId of ids) {
        const { identity } = await people.identify({ bot, directory }, personId);
        const email = identity.email?.toLowerCase();
        if (!identity.outsider && !found.has(email ?? personId)) found.set(email ?? personId, { bot, personId, email });
      }
      if (ids.length > 0) break;
    }
    if (ids.length === 0) lost.push(reference);
  }
  return { found: [...found.values()], lost };
}

/** Whom to ask. That is the asker only if the config names nobody else, reachable or not. */
export async function findApprovers(
  desk: Desk,
  { agent, asker, bot }: Approval,
): Promise<{ contacts: Contact[]; alone: boolean }> {
  const { found, lost } = await findPeople(desk, desk.workspace.config().agents[agent]?.approval.approvers ?? [], bot);
  const isAsker = (reference: string | undefined): boolean =>
    reference !== undefined && [asker.id, asker.email?.toLowerCase()].includes(reference);
  const others = found.filter(({ personId, email }) => !isAsker(personId) && !isAsker(email));
  const alone = others.length === 0 && lost.every(isAsker);
  return { contacts: alone ? found : others, alone };
}
