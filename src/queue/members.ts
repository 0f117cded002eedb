import { LRUCache } from 'lru-cache';
import type { People } from '../access/people.js';
import { digest, randomId } from '../digest.js';
import type { Log } from '../log.js';
import type { KeyValue } from '../store/key-value.js';

/** Longer than any process remembers a chat's members. */
const keepMs = 10 * 60_000;

/**
 * Only one process hears that someone joined a chat, and any may be about to post there. The news goes through the
 * store, not Redis, since missing it would show an answer to someone who may not see it.
 */
export function sharingMembers(people: People, entries: KeyValue, log: Log): People {
  const seen = new LRUCache<string, string>({ max: 50_000 });
  const keyOf = (bot: string, chatId: string): string => `members:${digest(bot, chatId)}`;
  return {
    ...people,
    async chat(source, chatId) {
      const key = keyOf(source.bot, chatId);
      const change = await entries.get<string>(key);
      if (change && change !== seen.get(key)) {
        people.membersChanged(source.bot, chatId);
        seen.set(key, change);
      }
      return people.chat(source, chatId);
    },
    membersChanged(bot, chatId) {
      people.membersChanged(bot, chatId);
      entries
        .set(keyOf(bot, chatId), randomId(), keepMs)
        .catch((error: unknown) =>
          log.error({ err: error, bot }, 'Other processes were not told of a change of members'),
        );
    },
  };
}
