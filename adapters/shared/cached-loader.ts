import { LRUCache } from 'lru-cache';

/** Loads a value once and shares it among callers. Loads it again after a failure or when `ttlMs` has passed. */
export function createCachedLoader<T extends NonNullable<unknown>>(
  load: () => Promise<T>,
  ttlMs: number = 0,
): () => Promise<T> {
  const cache = new LRUCache<'value', T>({ max: 1, ttl: ttlMs, fetchMethod: load });
  return () => cache.forceFetch('value');
}
