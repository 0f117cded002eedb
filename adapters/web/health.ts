import type { FastifyPluginAsync } from 'fastify';
import type { Runtime } from '../../src/app/runtime/runtime.js';
import { resolveWithin } from '../../src/base/resolve-within.js';
import { startPrometheusMetrics } from '../../src/base/telemetry/prometheus.js';
import { anyBot } from '../../src/conversation/turn.js';
import { probeStoreWrite } from '../../src/store/probe-store-write.js';
import type { BotManager } from '../shared/bot-manager.js';
import { createCachedLoader } from '../shared/cached-loader.js';

/** Probes give up after a few seconds, and a store that takes this long cannot acknowledge events in time. */
const storeTimeoutMs = 2000;
/** Anyone may ask, so callers share one trial write for this long. */
const trialMs = 1000;

/** `/healthz`, `/readyz` and `/metrics`. They need no sign-in, so they show no business data. */
export function healthRoutes(runtime: Runtime, botManager: BotManager): FastifyPluginAsync {
  const { store, workspace, worker, shared, channels, log } = runtime;

  let failing = false;
  const writable = createCachedLoader(async () => {
    try {
      await probeStoreWrite(store);
      if (failing) log.info('The store can be written again');
      failing = false;
    } catch (err) {
      if (!failing) log.error({ err }, 'The store cannot be written');
      failing = true;
    }
    return !failing;
  }, trialMs);

  async function checkHealth(): Promise<{
    queued?: number;
    store: boolean;
    queue: boolean;
    bots: Record<string, boolean>;
  }> {
    const [waiting, written] = await Promise.all([
      resolveWithin(
        storeTimeoutMs,
        store.turnQueue.countWaiting([...channels.keys(), anyBot]).catch(() => undefined),
      ),
      resolveWithin(storeTimeoutMs, writable()),
    ]);
    return {
      queued: waiting?.all,
      store: waiting !== undefined && written === true,
      queue: shared.redis?.connected() ?? true,
      bots: Object.fromEntries(Object.keys(workspace.config().bots).map((name) => [name, botManager.connected(name)])),
    };
  }

  return async (server) => {
    const metrics = startPrometheusMetrics(async () => {
      const { queued, bots, ...components } = await checkHealth();
      const botStates = Object.entries(bots).map(([name, up]) => [`bot:${name}`, up]);
      return { queued, running: worker.runningCount(), up: { ...components, ...Object.fromEntries(botStates) } };
    });
    server.addHook('onClose', async () => metrics.stop());

    server.get('/healthz', async () => ({ ok: true }));
    server.get('/metrics', async (_request, reply) => reply.type(metrics.contentType).send(await metrics.read()));
    server.get('/readyz', async (_request, reply) => {
      const { store, queue, bots } = await checkHealth();
      const working = worker.isWorking();
      // Redis does not affect readiness: questions are still answered without it, and taking every instance out of
      // service would only lose clicks.
      const ok = working && store && Object.values(bots).every(Boolean);
      return reply.code(ok ? 200 : 503).send({ ok, working, store, queue, bots });
    });
  };
}
