import { Queue as Jobs, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import type { Queue, Take } from './queue.js';

interface Parts {
  connect(): Redis;
  connected(): boolean;
  readonly prefix: string;
  readonly concurrency: number;
  readonly take: Take;
}

interface Wake {
  readonly thread: string;
  readonly lineAt: number;
}

/** BullMQ has this many priorities. Counted in seconds they wrap every 24 days, which only reorders one backlog. */
const priorities = 2 ** 21 - 1;

/**
 * A job only names a thread; order and ownership are settled in the store. So jobs are neither retried nor
 * deduplicated, which would tie a thread to a killed worker until its job was found stalled.
 */
export function redisQueue({ connect, connected, prefix, concurrency, take }: Parts): Queue {
  const connection = connect();
  const once = { removeOnComplete: true, removeOnFail: true };
  const jobs = new Jobs<Wake>('turns', {
    connection,
    prefix,
    defaultJobOptions: once,
    streams: { events: { maxLen: 100 } },
  });
  let paused = false;
  // A fetch that was under way at the pause can still bring a job.
  const handle = async ({ thread, lineAt }: Wake): Promise<void> => (paused ? wake : take)(thread, lineAt);
  const worker = new Worker<Wake>('turns', ({ data }) => handle(data), {
    connection,
    prefix,
    concurrency,
    runRetryDelay: 1000,
  });
  // An outage is logged once, by the connection that `connected` speaks for.
  connection.on('error', () => {});
  jobs.on('error', () => {});
  worker.on('error', () => {});

  function wake(thread: string, lineAt: number): void {
    const here = (): Promise<void> => take(thread, lineAt);
    const priority = 1 + (Math.floor(lineAt / 1000) % priorities);
    void (connected() ? jobs.add('wake', { thread, lineAt }, { priority }).catch(here) : here());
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
