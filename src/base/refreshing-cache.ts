import { LRUCache } from 'lru-cache';
import { upToEntries } from './cache-limit.js';
import { retryTransient } from './retry-transient.js';

interface RefreshingCache<V> {
  /** The value is never older than `maxAgeMs`. Failures are not cached. */
  get(key: string, load: () => Promise<V>): Promise<V>;
  invalidate(key: string): void;
  /**
   * Reloads, one at a time, the recently used entries that are older than half of `maxAgeMs`, so that callers do not
   * wait.
   */
  refresh(): Promise<void>;
}

const recentUseMs = 30 * 60_000;

/** When a load in `get` fails, it is retried after each delay in `retryDelaysMs`. */
export function createRefreshingCache<V>(
  maxAgeMs: number,
  now: () => number,
  retryDelaysMs: readonly number[] = [],
): RefreshingCache<V> {
  const entries = new LRUCache<string, { value: Promise<V>; load: () => Promise<V>; loadedAt: number; usedAt: number }>(
    upToEntries(50_000),
  );
  return {
    get(key, load) {
      const cached = entries.get(key);
      if (cached && now() - cached.loadedAt < maxAgeMs) {
        Object.assign(cached, { load, usedAt: now() });
        return cached.value;
      }
      const entry = { value: retryTransient(load, retryDelaysMs), load, loadedAt: now(), usedAt: now() };
      entries.set(key, entry);
      entry.value.catch(() => entries.peek(key) === entry && entries.delete(key));
      return entry.value;
    },
    invalidate: (key) => void entries.delete(key),
    async refresh() {
      for (const entry of [...entries.values()]) {
        const loadedAt = now();
        if (loadedAt - entry.usedAt > recentUseMs || loadedAt - entry.loadedAt < maxAgeMs / 2) continue;
        const value = entry.load();
        // If the reload fails, the old value stays until it expires, and the next caller then gets the error.
        await value.then(
          () => Object.assign(entry, { value, loadedAt }),
          () => {},
        );
      }
    },
  };
}
