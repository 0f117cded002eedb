import { createPeopleService } from '../../access/people/people.js';
import { shareMemberChanges } from '../../access/share-member-changes.js';
import { readStoredState } from '../../agent/state.js';
import { randomId } from '../../base/digest.js';
import type { Log } from '../../base/log.js';
import { startTracing } from '../../base/telemetry/tracing.js';
import type { BotChannel } from '../../conversation/bot-channel.js';
import type { ConversationPayloads } from '../../conversation/conversation-store.js';
import type { Services } from '../../conversation/services.js';
import { startWorker, type TurnWorker } from '../../conversation/worker/worker.js';
import { createPromptRenderer } from '../../llm/prompt-renderer.js';
import type { ClusterResources } from '../../queue/cluster-resources.js';
import { openStore, type Store } from '../../store/store.js';
import { createSignInLink } from '../admin/sign-in.js';
import type { Config } from '../config/config.js';
import type { LoadedConfig } from '../config/load-config.js';
import type { Workspace } from '../workspace/workspace.js';
import { openWorkspace, type WorkspaceDependencies } from '../workspace/workspace.js';
import { hasLeftCompany } from './departed-people.js';

/** The running core services. Adapters add their channels to it. */
export interface Runtime extends Services {
  readonly getConfig: () => Config;
  readonly workspace: Workspace;
  readonly channels: Map<string, BotChannel>;
  readonly worker: TurnWorker;
  readonly shared: ClusterResources;
  /** Lets running turns finish first. */
  close(): Promise<void>;
}

export type RuntimeDependencies = Omit<WorkspaceDependencies, 'store' | 'shared'>;

export async function openRuntime(loaded: LoadedConfig, dependencies: RuntimeDependencies): Promise<Runtime> {
  const { now, log } = dependencies;
  const { config } = loaded;

  const cleanups: (() => unknown)[] = [];
  async function close(): Promise<void> {
    for (const each of cleanups.splice(0).reverse()) await each();
  }
  try {
    // The OpenTelemetry SDK reads its other settings from the process too.
    cleanups.push(await startTracing(process.env, log));
    const store = await openStore<ConversationPayloads>(config.store, now, (state, turnId) =>
      readStoredState(state, turnId, log),
    );
    cleanups.push(store.close);
    const shared = await openShared(config.redis, store, log);
    cleanups.push(() => shared.redis?.close());
    const workspace = await openWorkspace(loaded, { ...dependencies, store, shared });
    cleanups.push(workspace.close);
    const services = {
      getConfig: workspace.config,
      getAgent: workspace.agent,
      getModels: workspace.models,
      getPython: workspace.python,
      uploads: workspace.uploads,
      resultTables: workspace.resultTables,
      toolServers: workspace.toolServers,
      store,
      people: shareMemberChanges(createPeopleService(workspace, now, log), store.entries, log),
      prompts: createPromptRenderer(log),
      channels: new Map<string, BotChannel>(),
      createSignInLink: (...link: Parameters<Services['createSignInLink']>): Promise<string> =>
        createSignInLink(services, ...link),
      hasLeftCompany: (email: string): Promise<boolean> => hasLeftCompany(services, email),
      wake: (thread: string): void => worker.wake(thread),
      now,
      log,
    };
    const worker = startWorker(services, shared);
    cleanups.push(() => worker.close());
    return { ...services, workspace, worker, shared, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/**
 * All processes that use one store form one deployment. Its id is kept in the store, because each process may write the
 * store's address differently.
 */
async function openShared(url: string | undefined, store: Store, log: Log): Promise<ClusterResources> {
  if (!url) return {};
  const deployment = store.records<string>('deployment');
  await deployment.create('id', randomId());
  const { openRedis } = await import('../../queue/redis.js');
  return { redis: await openRedis(url, `tabletalk:${await deployment.get('id')}`, log) };
}
