import { LRUCache } from 'lru-cache';
import { upToEntries } from '../base/cache-limit.js';
import { digest, randomId } from '../base/digest.js';
import type { Log } from '../base/log.js';
import type { KeyValueStore } from '../store/key-value.js';
import type { PeopleService } from './people/people.js';

/** Longer than any process remembers a chat's members. */
const ttlMs = 10 * 60_000;

/**
 * Only one process receives the event that someone joined a chat, but any process may post there. The change is shared
 * through the store, not Redis, because missing it would show an answer to someone who may not see it.
 */
export function shareMemberChanges(people: PeopleService, entries: KeyValueStore, log: Log): PeopleService {
  const seen = new LRUCache<string, string>(upToEntries(50_000));
  const changeKey = (bot: string, chatId: string): string => `members:${digest(bot, chatId)}`;
  return {
    ...people,
    async chat(source, chatId) {
      const key = changeKey(source.bot, chatId);
      const change = await entries.get<string>(key);
      if (change && change !== seen.get(key)) {
        people.invalidateChatMembers(source.bot, chatId);
        seen.set(key, change);
      }
      return people.chat(source, chatId);
    },
    invalidateChatMembers(bot, chatId) {
      people.invalidateChatMembers(bot, chatId);
      entries
        .set(changeKey(bot, chatId), randomId(), ttlMs)
        .catch((error: unknown) =>
          log.error({ err: error, bot }, 'Other processes were not told of a change of members'),
        );
    },
  };
}
