import { openPeople } from './access/people.js';
import type { LoadedConfig } from './config/load-config.js';
import type { Channel } from './conversation/channel.js';
import type { Desk } from './conversation/desk.js';
import { startWorker, type Worker } from './conversation/worker.js';
import { randomId } from './digest.js';
import { openPrompts } from './llm/prompts.js';
import type { Log } from './log.js';
import { sharingMembers } from './queue/members.js';
import type { Shared } from './queue/shared.js';
import { openStore, type Store } from './store/store.js';
import { startTracing } from './telemetry/tracing.js';
import { openWorkspace, type WorkspaceParts } from './workspace/workspace.js';

/** The core, running. Adapters add their channels to it. */
export interface Runtime extends Desk {
  readonly channels: Map<string, Channel>;
  readonly worker: Worker;
  readonly shared: Shared;
  /** Lets running turns finish first. */
  close(): Promise<void>;
}

export type RuntimeParts = Omit<WorkspaceParts, 'store' | 'shared'>;

export async function openRuntime(loaded: LoadedConfig, parts: RuntimeParts): Promise<Runtime> {
  const { now, log } = parts;
  const { config } = loaded;

  const opened: (() => unknown)[] = [];
  async function close(): Promise<void> {
    for (const each of opened.splice(0).reverse()) await each();
  }
  try {
    // The OpenTelemetry SDK reads its other settings from the process too.
    opened.push(await startTracing(process.env, log));
    const store = await openStore(config.store, now);
    opened.push(store.close);
    const shared = await openShared(config.redis, store, log);
    opened.push(() => shared.redis?.close());
    const workspace = await openWorkspace(loaded, { ...parts, store, shared });
    opened.push(workspace.close);
    const desk = {
      workspace,
      store,
      people: sharingMembers(openPeople(workspace, now, log), store.entries, log),
      prompts: openPrompts(log),
      channels: new Map<string, Channel>(),
      wake: (thread: string): void => worker.wake(thread),
      now,
      log,
    };
    const worker = startWorker(desk, shared);
    opened.push(() => worker.close());
    return { ...desk, worker, shared, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** A deployment is the processes on one store, however each of them spells its address. */
async function openShared(url: string | undefined, store: Store, log: Log): Promise<Shared> {
  if (!url) return {};
  const deployment = store.records<string>('deployment');
  await deployment.create('id', randomId());
  const { openRedis } = await import('./queue/redis.js');
  return { redis: await openRedis(url, `tabletalk:${await deployment.get('id')}`, log) };
}
