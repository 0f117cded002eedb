import { LRUCache } from 'lru-cache';
import type { GroupConfig } from '../config/config.js';
import { digest } from '../digest.js';
import type { Log } from '../log.js';
import type { Workspace } from '../workspace/workspace.js';
import type { ChatMembers, Directory } from './directory.js';
import { freshCache } from './fresh-cache.js';
import { type Identity, normalReference, type Person, referencesTo } from './person.js';
import { type Roster, readRoster } from './roster.js';

export interface Identified {
  readonly identity: Identity;
  /** A look-up failed, so the identity holds no more than `everyone` has. */
  readonly uncertain: boolean;
}

/** A bot's directory, under the bot's name. */
export interface Source {
  readonly bot: string;
  readonly directory: Directory;
}

/** Who people are, from the platforms' directories and the config's groups. */
export interface People {
  /** Never fails. */
  identify(source: Source, personId: string): Promise<Identified>;
  /** Whether the last look-up that worked, however old, found a member of the organisation. */
  wasMember(bot: string, personId: string): boolean;
  chat(source: Source, chatId: string): Promise<ChatMembers>;
  membersChanged(bot: string, chatId: string): void;
  /** Email addresses and platform ids, with the config's groups replaced by their members. */
  expand(references: readonly string[]): Promise<string[]>;
  /** The person ids behind one of those. */
  peopleIn(source: Source, reference: string): Promise<readonly string[]>;
  refresh(): Promise<void>;
}

/** A member of the organisation of whom nothing else is known. */
export const anyone: Identity = { id: 'everyone', memberOf: [], outsider: false, groups: {} };

/** How long a change in the directory, in a chat or in a company table can take to count. */
const directoryAgeMs = 5 * 60_000;
const membershipAgeMs = 60_000;
/** A platform's passing failure would otherwise cost a person their grants. A datasource retries by itself. */
const retryPausesMs = [150, 600];

export function openPeople(workspace: Workspace, now: () => number, log: Log): People {
  const persons = freshCache<Person>(directoryAgeMs, now, retryPausesMs);
  const standings = new LRUCache<string, boolean>({ max: 200_000 });
  const crowds = freshCache<readonly string[]>(directoryAgeMs, now, retryPausesMs);
  const chats = freshCache<ChatMembers>(membershipAgeMs, now, retryPausesMs);
  const rosters = freshCache<Roster>(membershipAgeMs, now);
  const rosterOf = ({ from }: GroupConfig): Promise<Roster> | undefined =>
    from && rosters.get(digest(from), async () => readRoster(await workspace.datasource(from.datasource), from.sql));

  async function withGroups(person: Person): Promise<Identity> {
    const references = referencesTo(person);
    const groups: Record<string, Record<string, readonly string[]>> = {};
    for (const [name, group] of Object.entries(workspace.config().groups)) {
      const roster = await rosterOf(group);
      const rows = references.flatMap((reference) => roster?.get(reference) ?? []);
      if (rows.length === 0 && !group.members.some((member) => references.includes(normalReference(member)))) continue;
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
        const person = await persons.get(`${bot} ${id}`, () => directory.person(id));
        standings.set(`${bot} ${id}`, !person.outsider);
        return { identity: person.outsider ? { ...person, groups: {} } : await withGroups(person), uncertain: false };
      } catch (error) {
        log.warn({ err: error, bot, person: id }, 'A person could not be looked up');
        return { identity: anyone, uncertain: true };
      }
    },
    wasMember: (bot, id) => standings.get(`${bot} ${id}`) ?? false,
    chat: ({ bot, directory }, chatId) =>
      chats
        .get(`${bot} ${chatId}`, () => directory.chat(chatId))
        .catch((error: unknown) => {
          log.warn(
            { err: error, bot, chatId },
            "A chat's members could not be read, so answers there go to the asker privately",
          );
          throw error;
        }),
    membersChanged: (bot, chatId) => chats.forget(`${bot} ${chatId}`),
    async expand(references) {
      const { groups } = workspace.config();
      const expanded: string[] = [];
      for (const reference of references) {
        const group = Object.hasOwn(groups, reference) && groups[reference];
        expanded.push(...(group ? [...group.members, ...((await rosterOf(group))?.keys() ?? [])] : [reference]));
      }
      return [...new Set(expanded.map(normalReference))];
    },
    peopleIn: ({ bot, directory }, reference) => crowds.get(`${bot} ${reference}`, () => directory.peopleIn(reference)),
    // Chats are left out: on Feishu, each look-up of one counts against the monthly quota.
    refresh: async () => void (await Promise.all([persons, crowds, rosters].map((cache) => cache.refresh()))),
  };
}
