import { LRUCache } from 'lru-cache';
import { overBlips } from '../blips.js';

interface FreshCache<V> {
  /** Never older than the cache's limit. A failure is not remembered. */
  get(key: string, load: () => Promise<V>): Promise<V>;
  forget(key: string): void;
  /** Loads again, one at a time, what is in use and past half its age, so that nobody has to wait for it. */
  refresh(): Promise<void>;
}

const inUseMs = 30 * 60_000;

/** A load that someone waits for is tried again after each of the pauses. */
export function freshCache<V>(maxAgeMs: number, now: () => number, pausesMs: readonly number[] = []): FreshCache<V> {
  const entries = new LRUCache<string, { value: Promise<V>; load: () => Promise<V>; loadedAt: number; usedAt: number }>(
    { max: 50_000 },
  );
  return {
    get(key, load) {
      const known = entries.get(key);
      if (known && now() - known.loadedAt < maxAgeMs) {
        Object.assign(known, { load, usedAt: now() });
        return known.value;
      }
      const entry = { value: overBlips(load, pausesMs), load, loadedAt: now(), usedAt: now() };
      entries.set(key, entry);
      entry.value.catch(() => entries.peek(key) === entry && entries.delete(key));
      return entry.value;
    },
    forget: (key) => void entries.delete(key),
    async refresh() {
      for (const entry of [...entries.values()]) {
        const loadedAt = now();
        if (loadedAt - entry.usedAt > inUseMs || loadedAt - entry.loadedAt < maxAgeMs / 2) continue;
        const value = entry.load();
        // If it fails, the old value runs out its time and the next caller meets the failure.
        await value.then(
          () => Object.assign(entry, { value, loadedAt }),
          () => {},
        );
      }
    },
  };
}
