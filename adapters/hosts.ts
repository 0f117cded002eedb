import type { IncomingMessage, ServerResponse } from 'node:http';
import fastify, { type FastifyInstance } from 'fastify';
import type { Channel } from '../src/conversation/channel.js';
import { Unshowable } from '../src/conversation/deliver.js';
import { openInbox } from '../src/conversation/inbox.js';
import { Undeliverable } from '../src/conversation/place.js';
import { recordQuota } from '../src/conversation/quota-alert.js';
import { digest } from '../src/digest.js';
import type { Runtime } from '../src/runtime.js';
import { cardChannel } from './card-channel.js';
import { PlatformError, RateLimited } from './platform-error.js';
import type { Surface, SurfaceContext } from './surface.js';

/** A surface that ought to be running. It is restarted when its `settings` change. */
export interface Wanted {
  readonly name: string;
  readonly settings: unknown;
  readonly defaultAgent: Channel['defaultAgent'];
  /** Its chats exist only in this process. */
  readonly local?: boolean;
  /** It sends, but takes no events. */
  readonly deaf?: boolean;
  open(context: SurfaceContext): Promise<Surface>;
}

/** The running surfaces. Each has a router of its own, so that it can come and go while the server listens. */
export interface Hosts {
  /** Starts, restarts and stops surfaces to match. One that fails to start is tried again at the next call. */
  sync(wanted: readonly Wanted[]): Promise<void>;
  /** False if there is no such surface. */
  route(name: string, request: IncomingMessage, response: ServerResponse): boolean;
  /** Whether it can send and, unless it takes no events, hear. */
  connected(name: string): boolean;
  /** Stops events from arriving, for good. Replies can still be sent. */
  stop(): Promise<void>;
}

interface Host {
  readonly key: string;
  readonly surface: Surface;
  readonly router: FastifyInstance;
  readonly deaf: boolean;
  started: boolean;
}

export function createHosts(runtime: Runtime, rasterize: SurfaceContext['rasterize']): Hosts {
  const { channels, people, worker, log } = runtime;
  const running = new Map<string, Host>();
  let syncing = Promise.resolve();
  let stopped = false;

  /** The old surface sends until the new one is ready, so that no turn finds its bot missing. */
  async function open({ name, settings, defaultAgent, local, deaf = false, open }: Wanted): Promise<void> {
    const surface = await open({
      name,
      receive: openInbox(runtime, worker, name, local),
      rasterize,
      log: log.child({ bot: name }),
      membersChanged: (chatId) => people.membersChanged(name, chatId),
      quotaChanged: (exhausted) =>
        void recordQuota(runtime, name, exhausted).catch((error: unknown) =>
          log.warn({ err: error, bot: name }, 'The state of the quota was not passed on'),
        ),
    });
    const router = fastify();
    if (surface.routes && !deaf) await router.register(surface.routes);
    await router.ready();
    await close(name);
    running.set(name, { key: digest(settings), surface, router, deaf, started: deaf });
    channels.set(name, blamingOurselves(cardChannel(surface, defaultAgent, rasterize)));
  }

  async function start(host: Host): Promise<void> {
    if (host.started || stopped) return;
    await host.surface.start();
    host.started = true;
  }

  async function close(name: string): Promise<void> {
    const host = running.get(name);
    running.delete(name);
    await host?.surface.stop();
    await host?.router.close();
  }

  async function match(wanted: readonly Wanted[]): Promise<void> {
    const failed =
      (bot: string): ((error: unknown) => void) =>
      (error) =>
        log.error({ err: error, bot }, 'A bot did not start and will be tried again');
    if (stopped) return;
    for (const name of running.keys()) {
      if (wanted.some((each) => each.name === name)) continue;
      channels.delete(name);
      await close(name);
    }
    const changed = wanted.filter(({ name, settings }) => running.get(name)?.key !== digest(settings));
    await Promise.all(changed.map((each) => open(each).catch(failed(each.name))));
    // Not before: approvers are looked for on every bot. Not later: sending needs no connection.
    await worker.begin();
    await Promise.all([...running].map(([name, host]) => start(host).catch(failed(name))));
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
    connected(name) {
      const host = running.get(name);
      return host !== undefined && (host.deaf || host.surface.connected());
    },
    async stop() {
      stopped = true;
      // This also ends any try at connecting that a sync is waiting for.
      await Promise.all([...running.values()].map(({ surface }) => surface.stop()));
      await inTurn(() => Promise.all([...running.keys()].map(close)));
    },
  };
}

/** Whatever a platform says arrives as one of three errors. Any other comes from building the card or the file. */
function blamingOurselves(channel: Channel): Channel {
  async function sorted<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if ([PlatformError, RateLimited, Undeliverable].some((kind) => error instanceof kind)) throw error;
      const { message, stack } = error as Error;
      throw Object.assign(new Unshowable(message), { stack });
    }
  }
  return {
    ...channel,
    send: (...letter) => sorted(() => channel.send(...letter)),
    update: (...letter) => sorted(() => channel.update(...letter)),
  };
}
