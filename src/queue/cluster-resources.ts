import type { RunNextTurn, WakeQueue } from './wake-queue.js';

/** What the processes of one deployment have in common besides the store. A lone process has none of it. */
export interface ClusterResources {
  readonly redis?: SharedRedis;
}

/** Nothing here fails when Redis is down: each process then goes on alone. */
export interface SharedRedis {
  connected(): boolean;
  /** Runs `work` as one of at most `size` under this name in all processes, in order of arrival. */
  inSlot<T>(name: string, size: number, signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T>;
  getCached<T>(key: string): Promise<T | undefined>;
  setCached(key: string, value: unknown, ttlMs: number): Promise<void>;
  openQueue(concurrency: number, take: RunNextTurn): Promise<WakeQueue>;
  close(): void;
}
