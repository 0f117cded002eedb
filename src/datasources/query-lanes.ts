import type { ClusterResources } from '../queue/cluster-resources.js';
import { createConcurrencyLimiter } from '../queue/concurrency-limiter.js';

/**
 * `question` is the one statement that a person waits for. `bulk` is one of many: those of an analysis, an overview or
 * the sampling of tables. `background` was asked to run with the longer time limit.
 */
export type QueryLane = 'question' | 'bulk' | 'background';

type LaneLimiter = <T>(lane: QueryLane, signal: AbortSignal | undefined, work: () => Promise<T>) => Promise<T>;

/** Shares `size` connections so that, unless there is only one, other work never holds all of them from questions. */
export function createQueryLanes(name: string, size: number, shared: ClusterResources): LaneLimiter {
  const limitTo = (suffix: string, most: number): ReturnType<typeof createConcurrencyLimiter> =>
    createConcurrencyLimiter(name + suffix, Math.max(1, Math.floor(most)), shared);
  const all = limitTo('', size);
  const notQuestions = limitTo(':other', size - 1);
  const own = { bulk: limitTo(':bulk', size / 2), background: limitTo(':background', size / 4) };
  return (lane, signal, work) =>
    lane === 'question' ? all(signal, work) : own[lane](signal, () => notQuestions(signal, () => all(signal, work)));
}
