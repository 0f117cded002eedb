import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { ClusterResources } from '../queue/cluster-resources.js';
import type { Result } from '../sql/result.js';
import { resultSchema } from '../sql/result.js';

export const timestampedResultSchema = z.object({
  result: resultSchema,
  /** When the query ran. */
  at: z.number(),
  /** True if the result came from the cache. */
  cached: z.boolean(),
});

export type TimestampedResult = Readonly<z.infer<typeof timestampedResultSchema>>;

type ResultCache = (
  key: string,
  options: { readonly fresh?: boolean; readonly signal?: AbortSignal },
  run: (signal: AbortSignal) => Promise<Result>,
) => Promise<TimestampedResult>;

const maxCacheBytes = 64 * 2 ** 20;
const maxTimerMs = 2 ** 31 - 2;

/**
 * Caches results for `ttlMs`, and runs identical concurrent queries only once. A query is cancelled when no caller is
 * waiting for it.
 */
export function createResultCache(ttlMs: number, now: () => number, { redis }: ClusterResources = {}): ResultCache {
  const localCache = new LRUCache<string, TimestampedResult>({
    maxSize: maxCacheBytes,
    sizeCalculation: ({ result }) => estimateBytes(result),
    ttl: Math.min(Math.ceil(ttlMs), maxTimerMs),
    ttlAutopurge: true,
  });
  const inFlight = new Map<string, { fetched: Promise<TimestampedResult>; cancel: AbortController; waiting: number }>();

  function saveToCache(key: string, fetched: TimestampedResult): TimestampedResult {
    if (ttlMs === 0) return fetched;
    localCache.set(key, fetched);
    void redis?.setCached(key, fetched, ttlMs);
    return fetched;
  }

  return async (key, { fresh, signal }, run) => {
    // Redis comes first, since another process may have refreshed what this one remembers.
    const known =
      fresh || ttlMs === 0
        ? undefined
        : ((redis && (await redis.getCached<TimestampedResult>(key))) ?? localCache.get(key));
    signal?.throwIfAborted();
    if (known && now() - known.at < ttlMs) return { ...known, cached: true };

    let flight = inFlight.get(key);
    if (!flight || flight.cancel.signal.aborted) {
      const cancel = new AbortController();
      const at = now();
      const fetched = run(cancel.signal)
        .then((result) => saveToCache(key, { result, at, cached: false }))
        .finally(() => inFlight.get(key)?.cancel === cancel && inFlight.delete(key));
      flight = { fetched, cancel, waiting: 0 };
      inFlight.set(key, flight);
    }

    const joined = flight;
    joined.waiting += 1;
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        joined.waiting -= 1;
        if (joined.waiting === 0) joined.cancel.abort(signal?.reason);
        reject(signal?.reason);
      };
      signal?.addEventListener('abort', leave);
      joined.fetched.then(resolve, reject).finally(() => signal?.removeEventListener('abort', leave));
    });
  };
}

function estimateBytes({ rows }: Result): number {
  let bytes = 1000;
  for (const row of rows) for (const cell of row) bytes += 32 + (cell?.length ?? 0) * 2;
  return bytes;
}
