import type { IncomingMessage, ServerResponse } from 'node:http';
import fastify, { type FastifyInstance } from 'fastify';
import type { Channel } from '../src/conversation/channel.js';
import { openInbox } from '../src/conversation/inbox.js';
import { digest } from '../src/digest.js';
import type { Runtime } from '../src/runtime.js';
import { cardChannel } from './card-channel.js';
import type { Surface, SurfaceContext } from './surface.js';

/** A surface that ought to be running. It is restarted when its `settings` change. */
export interface Wanted {
  readonly name: string;
  readonly settings: unknown;
  readonly defaultAgent: Channel['defaultAgent'];
  open(context: SurfaceContext): Promise<Surface>;
}

/** The running surfaces. Each has a router of its own, so that it can come and go while the server listens. */
export interface Hosts {
  /** Starts, restarts and stops surfaces to match. One that fails to start is tried again at the next call. */
  sync(wanted: readonly Wanted[]): Promise<void>;
  /** False if there is no such surface. */
  route(name: string, request: IncomingMessage, response: ServerResponse): boolean;
  connected(name: string): boolean;
  /** Stops events from arriving. Replies can still be sent. */
  stop(): Promise<void>;
}

export function createHosts(runtime: Runtime, rasterize: SurfaceContext['rasterize']): Hosts {
  const { channels, people, log } = runtime;
  const running = new Map<string, { key: string; surface: Surface; router: FastifyInstance }>();
  let syncing = Promise.resolve();

  async function start({ name, settings, defaultAgent, open }: Wanted): Promise<void> {
    try {
      const receive = openInbox(runtime, runtime.worker, name);
      const surface = await open({
        name,
        receive,
        rasterize,
        log: log.child({ bot: name }),
        membersChanged: (chatId) => people.membersChanged(name, chatId),
      });
      const router = fastify();
      if (surface.routes) await router.register(surface.routes);
      await router.ready();
      running.set(name, { key: digest(settings), surface, router });
      channels.set(name, cardChannel(surface, defaultAgent));
      await surface.start();
    } catch (error) {
      log.error({ err: error, bot: name }, 'A bot did not start and will be tried again');
      channels.delete(name);
      await stop(name);
    }
  }

  async function stop(name: string): Promise<void> {
    const host = running.get(name);
    running.delete(name);
    await host?.surface.stop();
    await host?.router.close();
  }

  async function match(wanted: readonly Wanted[]): Promise<void> {
    for (const [name, { key }] of running) {
      if (wanted.some((each) => each.name === name && digest(each.settings) === key)) continue;
      channels.delete(name);
      await stop(name);
    }
    await Promise.all(wanted.filter(({ name }) => !running.has(name)).map(start));
  }

  const inTurn = (work: () => Promise<unknown>): Promise<void> => {
    syncing = syncing.then(work, work).then(() => {});
    return syncing;
  };
  return {
    sync: (wanted) => inTurn(() => match(wanted)),
    route(name, request, response) {
      running.get(name)?.router.routing(request, response);
      return running.has(name);
    },
    connected: (name) => running.get(name)?.surface.connected() ?? false,
    stop: () => inTurn(() => Promise.all([...running.keys()].map(stop))),
  };
}
