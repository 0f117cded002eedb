import type { BotDirectory, IdentityLookup, PeopleService } from '../../access/people/people.js';
import { type Identity, isListedIn } from '../../access/people/person.js';
import { randomId } from '../../base/digest.js';
import type { BotChannels } from '../../conversation/bot-channel.js';
import type { ConversationStore } from '../../conversation/conversation-store.js';
import { identifyCaller } from '../../conversation/inbox/call.js';
import type { Config } from '../config/config.js';

/** The signed-in console user and what they may manage. */
export interface ConsoleRole {
  readonly identity: Identity;
  readonly isAdmin: boolean;
  readonly approverForAgents: readonly string[];
}

/** The role of whoever has the link that `serve` prints: an admin, but not an approver for any agent. */
export const operatorRole: ConsoleRole = {
  identity: { id: 'operator', memberOf: [], outsider: false, groups: {} },
  isAdmin: true,
  approverForAgents: [],
};

export interface ConsoleRoleServices {
  readonly getConfig: () => Config;
  readonly people: PeopleService;
  readonly channels: BotChannels;
  readonly hasLeftCompany: (email: string) => Promise<boolean>;
}

/** Recomputed for every request. Returns undefined for someone who is neither an admin nor an approver. */
export async function resolveConsoleRole(
  services: ConsoleRoleServices,
  personId: string,
): Promise<ConsoleRole | undefined> {
  const identity = await findIdentity(services, personId);
  if (!identity) return undefined;
  const { admins, agents } = services.getConfig();
  const admin = isListedIn(identity, admins);
  const approves = Object.entries(agents).flatMap(([name, { approval }]) =>
    isListedIn(identity, approval.approvers) ? [name] : [],
  );
  return admin || approves.length > 0 ? { identity, isAdmin: admin, approverForAgents: approves } : undefined;
}

export function canOverseeAgent({ isAdmin, approverForAgents }: ConsoleRole, agent: string): boolean {
  return isAdmin || approverForAgents.includes(agent);
}

/** A person by platform id or email address, with their departments if a bot's directory knows them. */
export async function findIdentity(services: ConsoleRoleServices, reference: string): Promise<Identity | undefined> {
  const { people, channels, getConfig } = services;
  const platform = /^(\w+):user:/.exec(reference)?.[1];
  const { bots } = getConfig();
  const sources = [...channels]
    .filter(([bot]) => (platform ? (bots[bot]?.platform ?? bot) === platform : bot in bots))
    .map(([bot, { directory }]): BotDirectory => ({ bot, directory }));
  const certainIdentity = ({ identity, uncertain }: IdentityLookup): Identity | undefined =>
    uncertain ? undefined : identity;

  for (const source of sources) {
    const [id] = platform ? [reference] : await people.resolveReference(source, reference).catch(() => []);
    const identity = id && certainIdentity(await people.identify(source, id));
    if (identity) return identity;
  }
  return platform ? undefined : certainIdentity(await identifyCaller(services, { via: 'api', as: reference }));
}

export function consoleUserName({ identity }: ConsoleRole): string {
  return identity.name ?? identity.email ?? identity.id;
}

export type AdminAction =
  | `${'add' | 'change' | 'remove'}_${'datasource' | 'model' | 'agent' | 'bot' | 'group' | 'knowledge'}`
  | `${'add' | 'remove'}_key`
  | 'sign_in'
  | 'preview'
  | 'bind'
  | 'unbind'
  | 'cancel_schedule'
  | 'remove_example'
  | 'match_figure'
  | 'refresh_datasource';

/** Writes an audit record in the admin's name. `details` must not contain secrets. */
export function auditAdminChange(
  store: ConversationStore,
  role: ConsoleRole,
  action: AdminAction,
  details?: string,
  agent?: string,
): Promise<void> {
  const { id: person, email } = role.identity;
  const where = { bot: 'console', chatId: '' };
  return store.audit.append({
    traceId: randomId(),
    action,
    person,
    email,
    ...where,
    agent,
    question: details,
    outcome: 'done',
  });
}
