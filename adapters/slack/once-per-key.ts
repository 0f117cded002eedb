import { LRUCache } from 'lru-cache';
import type { SendOptions } from '../../src/conversation/place.js';
import { PlatformError } from '../platform-error.js';

type Attempt<T> = (uncertain: boolean) => Promise<T | undefined>;

/**
 * Slack has no idempotent send. This remembers what the process sent under each key, and tells a repeat
 * whether it must look for an earlier attempt first. An attempt that resolves to nothing sent nothing.
 */
export function oncePerKey<T>(): (options: SendOptions, attempt: Attempt<T>) => Promise<T | undefined> {
  const attempts = new LRUCache<string, Promise<T | undefined>>({ max: 10_000 });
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

/** The last step before a post. A look-up cannot find what another process has yet to send, so that one must not send. */
export function requireHeld(held: SendOptions['held']): void {
  if (held?.() === false) throw new PlatformError('failed', 'not_held', 'Another process may be sending this by now');
}
