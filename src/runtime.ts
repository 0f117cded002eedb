import { openPeople } from './access/people.js';
import type { LoadedConfig } from './config/load-config.js';
import type { Channel } from './conversation/channel.js';
import type { Desk } from './conversation/desk.js';
import { startWorker, type Worker } from './conversation/worker.js';
import { openPrompts } from './llm/prompts.js';
import { localQueue } from './queue/local-queue.js';
import { openStore } from './store/store.js';
import { openWorkspace, type WorkspaceParts } from './workspace/workspace.js';

/** The core, running. Adapters add their channels to it. */
export interface Runtime extends Desk {
  readonly channels: Map<string, Channel>;
  readonly worker: Worker;
  /** Lets running turns finish first. */
  close(): Promise<void>;
}

export type RuntimeParts = Omit<WorkspaceParts, 'store' | 'shared'>;

export async function openRuntime(loaded: LoadedConfig, parts: RuntimeParts): Promise<Runtime> {
  const { now, log } = parts;
  const store = await openStore(loaded.config.store, now);
  const workspace = await openWorkspace(loaded, { ...parts, store, shared: {} });
  const queue = localQueue(loaded.config.limits.turnsAtOnce);
  const people = openPeople(workspace, now, log);
  const desk = {
    workspace,
    store,
    people,
    prompts: openPrompts(log),
    channels: new Map<string, Channel>(),
    wake: queue.wake,
    now,
    log,
  };
  const worker = startWorker(desk, queue);
  return {
    ...desk,
    worker,
    async close() {
      await worker.close();
      await workspace.close();
      await store.close();
    },
  };
}
