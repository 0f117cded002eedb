import { LRUCache } from 'lru-cache';
import type { Shared } from '../queue/shared.js';
import type { Result } from './result.js';

export interface Fetched {
  readonly result: Result;
  /** When the query ran. */
  readonly at: number;
  /** It ran for an earlier request. */
  readonly cached: boolean;
}

type ResultCache = (
  key: string,
  options: { readonly fresh?: boolean; readonly signal?: AbortSignal },
  run: (signal: AbortSignal) => Promise<Result>,
) => Promise<Fetched>;

const mostBytes = 64 * 2 ** 20;
const longestTimerMs = 2 ** 31 - 2;

/** Keeps results for a while, and runs identical queries in flight once. A query ends when nobody waits for it. */
export function resultCache(keepMs: number, now: () => number, { redis }: Shared = {}): ResultCache {
  const done = new LRUCache<string, Fetched>({
    maxSize: mostBytes,
    sizeCalculation: ({ result }) => bytesOf(result),
    ttl: Math.min(Math.ceil(keepMs), longestTimerMs),
    ttlAutopurge: true,
  });
  const flying = new Map<string, { fetched: Promise<Fetched>; cancel: AbortController; waiting: number }>();

  function keep(key: string, fetched: Fetched): Fetched {
    if (keepMs === 0) return fetched;
    done.set(key, fetched);
    void redis?.remember(key, fetched, keepMs);
    return fetched;
  }

  return async (key, { fresh, signal }, run) => {
    // Redis comes first, since another process may have refreshed what this one remembers.
    const known = fresh || keepMs === 0 ? undefined : ((redis && (await redis.recall<Fetched>(key))) ?? done.get(key));
    signal?.throwIfAborted();
    if (known && now() - known.at < keepMs) return { ...known, cached: true };

    let flight = flying.get(key);
    if (!flight || flight.cancel.signal.aborted) {
      const cancel = new AbortController();
      const at = now();
      const fetched = run(cancel.signal)
        .then((result) => keep(key, { result, at, cached: false }))
        .finally(() => flying.get(key)?.cancel === cancel && flying.delete(key));
      flight = { fetched, cancel, waiting: 0 };
      flying.set(key, flight);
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

function bytesOf({ rows }: Result): number {
  let bytes = 1000;
  for (const row of rows) for (const cell of row) bytes += 32 + (cell?.length ?? 0) * 2;
  return bytes;
}
