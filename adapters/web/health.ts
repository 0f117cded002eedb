import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyPluginAsync } from 'fastify';
import { anyBot } from '../../src/conversation/turn.js';
import type { Runtime } from '../../src/runtime.js';
import { tryWrite } from '../../src/store/try-write.js';
import { startMetrics } from '../../src/telemetry/metrics.js';
import type { Hosts } from '../hosts.js';
import { remembered } from '../remembered.js';

/** Probes give up after a few seconds, and a store that takes this long cannot acknowledge events in time. */
const patienceMs = 2000;
/** Anyone may ask, so callers share one trial write for this long. */
const trialMs = 1000;

/** `/healthz`, `/readyz` and `/metrics`. They need no sign-in, so they show no business data. */
export function healthRoutes(runtime: Runtime, hosts: Hosts): FastifyPluginAsync {
  const { store, workspace, worker, shared, channels, log } = runtime;

  let failing = false;
  const writable = remembered(async () => {
    try {
      await tryWrite(store);
      if (failing) log.info('The store can be written again');
      failing = false;
    } catch (err) {
      if (!failing) log.error({ err }, 'The store cannot be written');
      failing = true;
    }
    return !failing;
  }, trialMs);

  async function look(): Promise<{ queued?: number; store: boolean; queue: boolean; bots: Record<string, boolean> }> {
    const late = sleep(patienceMs, undefined, { ref: false });
    const [waiting, written] = await Promise.all([
      Promise.race([store.line.waiting([...channels.keys(), anyBot]).catch(() => undefined), late]),
      Promise.race([writable(), late]),
    ]);
    return {
      queued: waiting?.all,
      store: waiting !== undefined && written === true,
      queue: shared.redis?.connected() ?? true,
      bots: Object.fromEntries(Object.keys(workspace.config().bots).map((name) => [name, hosts.connected(name)])),
    };
  }

  return async (server) => {
    const metrics = startMetrics(async () => {
      const { queued, bots, ...parts } = await look();
      const named = Object.entries(bots).map(([name, up]) => [`bot:${name}`, up]);
      return { queued, running: worker.running(), up: { ...parts, ...Object.fromEntries(named) } };
    });
    server.addHook('onClose', async () => metrics.stop());

    server.get('/healthz', async () => ({ ok: true }));
    server.get('/metrics', async (_request, reply) => reply.type(metrics.contentType).send(await metrics.read()));
    server.get('/readyz', async (_request, reply) => {
      const { store, queue, bots } = await look();
      const working = worker.working();
      // Without Redis every question is still answered, so taking all instances out of service would only lose clicks.
      const ok = working && store && Object.values(bots).every(Boolean);
      return reply.code(ok ? 200 : 503).send({ ok, working, store, queue, bots });
    });
  };
}
