import type { IncomingMessage, ServerResponse } from 'node:http';
import fastify, { type FastifyInstance } from 'fastify';
import type { PeopleService } from '../../src/access/people/people.js';
import type { Config } from '../../src/app/config/config.js';
import { digest } from '../../src/base/digest.js';
import { createLock } from '../../src/base/lock.js';
import type { Log } from '../../src/base/log.js';
import type { BotChannel } from '../../src/conversation/bot-channel.js';
import type { ConversationStore } from '../../src/conversation/conversation-store.js';
import { UnrenderableReplyError } from '../../src/conversation/delivery/deliver-outbox.js';
import { recordQuota } from '../../src/conversation/delivery/quota-alert.js';
import { UndeliverableError } from '../../src/conversation/destination.js';
import { openInbox } from '../../src/conversation/inbox/inbox.js';
import type { TurnWorker } from '../../src/conversation/worker/worker.js';
import type { ChatAdapter, ChatAdapterContext } from './chat-adapter.js';
import { createCardChannel } from './delivery/card-channel.js';
import { PlatformError, PlatformRateLimitError } from './platform-error.js';

/** Describes a bot that should be running. The bot is restarted when its `settings` change. */
export interface BotSpec {
  readonly name: string;
  readonly settings: unknown;
  readonly defaultAgent: BotChannel['defaultAgent'];
  /** The bot sends messages but receives no events. */
  readonly sendOnly?: boolean;
  open(context: ChatAdapterContext): Promise<ChatAdapter>;
}

/**
 * Manages the running bots. Each has its own router, so that bots can be added and removed while the server is
 * listening.
 */
export interface BotManager {
  /** Starts, restarts and stops bots to match `specs`. A bot that fails to start is retried on the next call. */
  sync(specs: readonly BotSpec[]): Promise<void>;
  /** Passes an HTTP request to the bot's router. Returns false if there is no such bot. */
  route(name: string, request: IncomingMessage, response: ServerResponse): boolean;
  /** Whether the bot can send messages and, unless it is send-only, receive events. */
  connected(name: string): boolean;
  /** Why a bot is not connected. Undefined while its first attempt is under way. */
  connectionError(name: string): unknown;
  /** Permanently stops receiving events. Replies can still be sent. */
  stop(): Promise<void>;
}

interface RunningBot {
  readonly settingsDigest: string;
  readonly adapter: ChatAdapter;
  readonly router: FastifyInstance;
  readonly sendOnly: boolean;
  started: boolean;
}

interface BotManagerServices {
  readonly getConfig: () => Config;
  readonly store: ConversationStore;
  readonly people: PeopleService;
  readonly channels: Map<string, BotChannel>;
  readonly wake: (thread: string) => void;
  readonly now: () => number;
  readonly log: Log;
  readonly worker: TurnWorker;
}

export function createBotManager(services: BotManagerServices, rasterize: ChatAdapterContext['rasterize']): BotManager {
  const { channels, people, worker, log } = services;
  const running = new Map<string, RunningBot>();
  const runExclusive = createLock();
  let stopped = false;

  /** The old adapter keeps sending until the new one is ready, so that a turn always finds its bot. */
  async function open({ name, settings, defaultAgent, sendOnly = false, open }: BotSpec): Promise<void> {
    const adapter = await open({
      name,
      receive: openInbox(services, worker, name),
      rasterize,
      log: log.child({ bot: name }),
      membersChanged: (chatId) => people.invalidateChatMembers(name, chatId),
      quotaChanged: (exhausted) =>
        void recordQuota(services, name, exhausted).catch((error: unknown) =>
          log.warn({ err: error, bot: name }, 'The state of the quota was not passed on'),
        ),
    });
    const router = fastify();
    if (adapter.routes && !sendOnly) await router.register(adapter.routes);
    await router.ready();
    await close(name);
    running.set(name, { settingsDigest: digest(settings), adapter, router, sendOnly, started: sendOnly });
    channels.set(name, withRenderErrors(createCardChannel(adapter, defaultAgent, rasterize)));
  }

  async function start(runningBot: RunningBot): Promise<void> {
    if (runningBot.started || stopped) return;
    await runningBot.adapter.start();
    runningBot.started = true;
  }

  async function close(name: string): Promise<void> {
    const runningBot = running.get(name);
    running.delete(name);
    await runningBot?.adapter.stop();
    await runningBot?.router.close();
  }

  async function reconcile(specs: readonly BotSpec[]): Promise<void> {
    const logStartFailure =
      (bot: string): ((error: unknown) => void) =>
      (error) =>
        log.error({ err: error, bot }, 'A bot did not start and will be tried again');
    if (stopped) return;
    for (const name of running.keys()) {
      if (specs.some((each) => each.name === name)) continue;
      channels.delete(name);
      await close(name);
    }
    const changed = specs.filter(({ name, settings }) => running.get(name)?.settingsDigest !== digest(settings));
    await Promise.all(changed.map((each) => open(each).catch(logStartFailure(each.name))));
    // Start the worker after all bots are opened, because approvers are looked up on every bot. Do not wait for the
    // connections, because sending does not need them.
    await worker.begin();
    await Promise.all([...running].map(([name, runningBot]) => start(runningBot).catch(logStartFailure(name))));
  }

  return {
    sync: (specs) => runExclusive(() => reconcile(specs)),
    route(name, request, response) {
      running.get(name)?.router.routing(request, response);
      return running.has(name);
    },
    connected(name) {
      const runningBot = running.get(name);
      return runningBot !== undefined && (runningBot.sendOnly || runningBot.adapter.connected());
    },
    connectionError: (name) => running.get(name)?.adapter.connectionError?.(),
    async stop() {
      stopped = true;
      // This also aborts any connection attempt that `sync` is waiting for.
      await Promise.all([...running.values()].map(({ adapter }) => adapter.stop()));
      await runExclusive(() => Promise.all([...running.keys()].map(close)));
    },
  };
}

/**
 * Platform failures are always one of three error classes. Any other error comes from our own code that builds the card
 * or the file.
 */
function withRenderErrors(channel: BotChannel): BotChannel {
  async function classifyErrors<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if ([PlatformError, PlatformRateLimitError, UndeliverableError].some((kind) => error instanceof kind))
        throw error;
      const { message, stack } = error as Error;
      throw Object.assign(new UnrenderableReplyError(message), { stack });
    }
  }
  return {
    ...channel,
    send: (...args) => classifyErrors(() => channel.send(...args)),
    update: (...args) => classifyErrors(() => channel.update(...args)),
  };
}
