import { LRUCache } from 'lru-cache';
import { upToEntries } from '../../base/cache-limit.js';
import { digest } from '../../base/digest.js';
import type { Log } from '../../base/log.js';
import { createRefreshingCache } from '../../base/refreshing-cache.js';
import type { Datasource } from '../../datasources/datasource.js';
import type { ChatMembers, Directory } from './directory.js';
import type { GroupConfig } from './group-config.js';
import { type Identity, normalizeReference, type Person, personReferences } from './person.js';
import { type GroupRoster, readGroupRoster } from './roster.js';

export interface IdentityLookup {
  readonly identity: Identity;
  /** A lookup failed, so the identity has only the grants given to `everyone`. */
  readonly uncertain: boolean;
}

export interface BotDirectory {
  readonly bot: string;
  readonly directory: Directory;
}

/** Who people are, from the platforms' directories and the config's groups. */
export interface PeopleService {
  /** Never fails. */
  identify(source: BotDirectory, personId: string): Promise<IdentityLookup>;
  /** Whether the last successful lookup, of any age, found a member of the organisation. */
  wasMember(bot: string, personId: string): boolean;
  chat(source: BotDirectory, chatId: string): Promise<ChatMembers>;
  invalidateChatMembers(bot: string, chatId: string): void;
  /** Email addresses and platform ids, with the config's groups replaced by their members. */
  expandGroups(references: readonly string[]): Promise<string[]>;
  /** The person ids for an email address or a platform id. */
  resolveReference(source: BotDirectory, reference: string): Promise<readonly string[]>;
  refresh(): Promise<void>;
}

/** A member of the organisation of whom nothing else is known. */
export const anonymousMember: Identity = { id: 'everyone', memberOf: [], outsider: false, groups: {} };

/** The longest time before a change in the directory, a chat or a company table takes effect. */
const directoryCacheMs = 5 * 60_000;
const membershipCacheMs = 60_000;
/** Without retries, a transient platform error would remove a person's grants. Datasources have their own retry. */
const retryDelaysMs = [150, 600];

/** The configured groups, and the datasources that some of them are read from. */
interface GroupSource {
  config(): { readonly groups: Readonly<Record<string, GroupConfig>> };
  datasource(name: string): Promise<Datasource>;
}

export function createPeopleService(workspace: GroupSource, now: () => number, log: Log): PeopleService {
  const personCache = createRefreshingCache<Person>(directoryCacheMs, now, retryDelaysMs);
  const lastKnownMembership = new LRUCache<string, boolean>(upToEntries(200_000));
  const referenceCache = createRefreshingCache<readonly string[]>(directoryCacheMs, now, retryDelaysMs);
  const chatMembersCache = createRefreshingCache<ChatMembers>(membershipCacheMs, now, retryDelaysMs);
  const rosterCache = createRefreshingCache<GroupRoster>(membershipCacheMs, now);
  const loadRoster = ({ from }: GroupConfig): Promise<GroupRoster> | undefined =>
    from &&
    rosterCache.get(digest(from), async () => readGroupRoster(await workspace.datasource(from.datasource), from.sql));

  async function withGroups(person: Person): Promise<Identity> {
    const references = personReferences(person);
    const groups: Record<string, Record<string, readonly string[]>> = {};
    for (const [name, group] of Object.entries(workspace.config().groups)) {
      const roster = await loadRoster(group);
      const rows = references.flatMap((reference) => roster?.get(reference) ?? []);
      if (rows.length === 0 && !group.members.some((member) => references.includes(normalizeReference(member))))
        continue;
      const attributes: Record<string, readonly string[]> = { ...group.attributes };
      for (const [attribute, value] of rows.flatMap((row) => Object.entries(row))) {
        attributes[attribute] = [...new Set([...(attributes[attribute] ?? []), value])];
      }
      groups[name] = attributes;
    }
    return { ...person, groups };
  }

  return {
    async identify({ bot, directory }, id) {
      try {
        const person = await personCache.get(`${bot} ${id}`, () => directory.person(id));
        lastKnownMembership.set(`${bot} ${id}`, !person.outsider);
        return { identity: person.outsider ? { ...person, groups: {} } : await withGroups(person), uncertain: false };
      } catch (error) {
        log.warn({ err: error, bot, person: id }, 'A person could not be looked up');
        return { identity: anonymousMember, uncertain: true };
      }
    },
    wasMember: (bot, id) => lastKnownMembership.get(`${bot} ${id}`) ?? false,
    chat: ({ bot, directory }, chatId) =>
      chatMembersCache
        .get(`${bot} ${chatId}`, () => directory.chat(chatId))
        .catch((error: unknown) => {
          log.warn(
            { err: error, bot, chatId },
            "A chat's members could not be read, so answers there go to the asker privately",
          );
          throw error;
        }),
    invalidateChatMembers: (bot, chatId) => chatMembersCache.invalidate(`${bot} ${chatId}`),
    async expandGroups(references) {
      const { groups } = workspace.config();
      const expanded: string[] = [];
      for (const reference of references) {
        const group = Object.hasOwn(groups, reference) && groups[reference];
        expanded.push(...(group ? [...group.members, ...((await loadRoster(group))?.keys() ?? [])] : [reference]));
      }
      return [...new Set(expanded.map(normalizeReference))];
    },
    resolveReference: ({ bot, directory }, reference) =>
      referenceCache.get(`${bot} ${reference}`, () => directory.resolveReference(reference)),
    // Chats are not refreshed, because each chat lookup counts against Feishu's monthly quota.
    refresh: async () =>
      void (await Promise.all([personCache, referenceCache, rosterCache].map((cache) => cache.refresh()))),
  };
}
