import { LRUCache } from 'lru-cache';
import type { SendOptions } from '../../src/conversation/place.js';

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
