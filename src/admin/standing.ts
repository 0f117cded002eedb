import type { Identified, Source } from '../access/people.js';
import { type Identity, isAmong } from '../access/person.js';
import { identifyCaller } from '../conversation/call.js';
import type { Desk } from '../conversation/desk.js';
import { randomId } from '../digest.js';
import type { Store } from '../store/store.js';

/** Who is at the console, and what is theirs to manage. */
export interface Standing {
  readonly identity: Identity;
  readonly admin: boolean;
  /** The agents whose requests they decide. */
  readonly approves: readonly string[];
}

/** Whoever holds the link that `serve` prints. They run the server, but are nobody's approver. */
export const operator: Standing = {
  identity: { id: 'operator', memberOf: [], outsider: false, groups: {} },
  admin: true,
  approves: [],
};

/** Worked out afresh for every request. Nothing for someone who is neither an admin nor an approver. */
export async function standingOf(desk: Desk, personId: string): Promise<Standing | undefined> {
  const identity = await lookUp(desk, personId);
  if (!identity) return undefined;
  const { admins, agents } = desk.workspace.config();
  const admin = isAmong(identity, admins);
  const approves = Object.entries(agents).flatMap(([name, { approval }]) =>
    isAmong(identity, approval.approvers) ? [name] : [],
  );
  return admin || approves.length > 0 ? { identity, admin, approves } : undefined;
}

export function oversees({ admin, approves }: Standing, agent: string): boolean {
  return admin || approves.includes(agent);
}

/** A person by platform id or email address, with their departments if a bot's directory knows them. */
export async function lookUp(desk: Desk, reference: string): Promise<Identity | undefined> {
  const { people, channels, workspace } = desk;
  const platform = /^(\w+):user:/.exec(reference)?.[1];
  const { bots } = workspace.config();
  const sources = [...channels]
    .filter(([bot]) => (platform ? (bots[bot]?.platform ?? bot) === platform : bot in bots))
    .map(([bot, { directory }]): Source => ({ bot, directory }));
  const sure = ({ identity, uncertain }: Identified): Identity | undefined => (uncertain ? undefined : identity);

  for (const source of sources) {
    const [id] = platform ? [reference] : await people.peopleIn(source, reference).catch(() => []);
    const identity = id && sure(await people.identify(source, id));
    if (identity) return identity;
  }
  return platform ? undefined : sure(await identifyCaller(desk, { via: 'api', as: reference }));
}

export function nameIn({ identity }: Standing): string {
  return identity.name ?? identity.email ?? identity.id;
}

/** Audits a change under its maker's name. `what` must hold no secret. */
export function recordChange(store: Store, by: Standing, action: string, what?: string, agent?: string): Promise<void> {
  const { id: person, email } = by.identity;
  const where = { bot: 'console', chatId: '' };
  return store.audit.append({
    traceId: randomId(),
    action,
    person,
    email,
    ...where,
    agent,
    question: what,
    outcome: 'done',
  });
}
