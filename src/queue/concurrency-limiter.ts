import pLimit from 'p-limit';
import type { ClusterResources } from './cluster-resources.js';

/** Waits for a slot, and rejects with the signal's reason as soon as that aborts. */
type ConcurrencyLimiter = <T>(signal: AbortSignal | undefined, work: () => Promise<T>) => Promise<T>;

/** At most `size` at once: in all processes together while Redis is up, and in each of them otherwise. */
export function createConcurrencyLimiter(name: string, size: number, { redis }: ClusterResources): ConcurrencyLimiter {
  const local = pLimit(size);
  return (signal, work) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const onAbort = (): void => reject(signal?.reason);
      signal?.addEventListener('abort', onAbort);
      const run = (): ReturnType<typeof work> => {
        signal?.throwIfAborted();
        return redis ? redis.inSlot(name, size, signal, work) : work();
      };
      local(run)
        .then(resolve, reject)
        .finally(() => signal?.removeEventListener('abort', onAbort));
    });
}
