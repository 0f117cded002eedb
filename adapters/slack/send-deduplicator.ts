import { LRUCache } from 'lru-cache';
import { upToEntries } from '../../src/base/cache-limit.js';
import type { SendOptions } from '../../src/conversation/destination.js';
import { PlatformError } from '../shared/platform-error.js';

type SlackSendAttempt<T> = (uncertain: boolean) => Promise<T | undefined>;

/**
 * Slack has no idempotent send. This records what the process sent under each key, and tells a retry (through
 * `uncertain`) whether it must first search for an earlier message. An attempt that resolves to undefined sent nothing.
 */
export function createSendDeduplicator<T>(): (
  options: SendOptions,
  attempt: SlackSendAttempt<T>,
) => Promise<T | undefined> {
  const attempts = new LRUCache<string, Promise<T | undefined>>(upToEntries(10_000));
  return ({ key, uncertain = false }, attempt) => {
    const earlier = attempts.get(key) ?? Promise.resolve(undefined);
    const result = earlier.then(
      (sent) => sent ?? attempt(uncertain),
      () => attempt(true),
    );
    attempts.set(key, result);
    return result;
  };
}

/**
 * Call immediately before posting. A process that lost its lease must not send, because the new owner's search for
 * duplicates cannot find a message that is sent later.
 */
export function assertSendLeaseHeld(held: SendOptions['held']): void {
  if (held?.() === false) throw new PlatformError('failed', 'not_held', 'Another process may be sending this by now');
}
