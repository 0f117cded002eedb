import type { Queue, Take } from './queue.js';

/** What the processes of one deployment have in common besides the store. A lone process has none of it. */
export interface Shared {
  readonly redis?: SharedRedis;
}

/** Nothing here fails when Redis is down: each process then goes on alone. */
export interface SharedRedis {
  connected(): boolean;
  /** Runs `work` as one of at most `size` under this name in all processes, in order of arrival. */
  inSlot<T>(name: string, size: number, signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T>;
  recall<T>(key: string): Promise<T | undefined>;
  remember(key: string, value: unknown, keepMs: number): Promise<void>;
  openQueue(concurrency: number, take: Take): Promise<Queue>;
  close(): void;
}
