import { Queue as Jobs, Worker } from 'bullmq';
import type { RedisClient } from './redis-client.js';
import type { RunNextTurn, WakeQueue } from './wake-queue.js';

interface RedisQueueOptions {
  /** The queue closes it. */
  readonly connection: RedisClient;
  connected(): boolean;
  failed(error: unknown): void;
  readonly prefix: string;
  readonly concurrency: number;
  readonly take: RunNextTurn;
}

interface WakeJob {
  readonly thread: string;
  readonly lineAt: number;
}

/** BullMQ has this many priorities. Counted in seconds they wrap every 24 days, which only reorders one backlog. */
const priorityCount = 2 ** 21 - 1;

/**
 * A job only names a thread; order and ownership are settled in the store. So jobs are neither retried nor
 * deduplicated, which would tie a thread to a killed worker until its job was found stalled.
 */
export function createRedisQueue({ connection, connected, concurrency, take, ...parts }: RedisQueueOptions): WakeQueue {
  // BullMQ's scripts need all keys on one node of a cluster, which goes by the part in braces.
  const prefix = `${parts.prefix}:{queue}`;
  const jobOptions = { removeOnComplete: true, removeOnFail: true };
  const jobs = new Jobs<WakeJob>('turns', {
    connection,
    prefix,
    defaultJobOptions: jobOptions,
    streams: { events: { maxLen: 100 } },
  });
  let paused = false;
  // A fetch that was under way at the pause can still bring a job.
  const handle = async ({ thread, lineAt }: WakeJob): Promise<void> => (paused ? wake : take)(thread, lineAt);
  const worker = new Worker<WakeJob>('turns', ({ data }) => handle(data), {
    connection,
    prefix,
    concurrency,
    runRetryDelay: 1000,
  });
  // Closing fails the calls that are under way.
  const failed = (error: unknown): void => void (paused || parts.failed(error));
  connection.on('error', failed);
  jobs.on('error', failed);
  worker.on('error', failed);

  function wake(thread: string, lineAt: number): void {
    if (!connected()) return void take(thread, lineAt);
    const priority = 1 + (Math.floor(lineAt / 1000) % priorityCount);
    jobs.add('wake', { thread, lineAt }, { priority }).catch((error: unknown) => {
      failed(error);
      return take(thread, lineAt);
    });
  }

  // Neither close is waited for, since the server may be down.
  return {
    wake,
    pause() {
      paused = true;
      worker.close(true).catch(() => {});
    },
    close() {
      jobs.close().catch(() => {});
      connection.disconnect();
    },
  };
}
