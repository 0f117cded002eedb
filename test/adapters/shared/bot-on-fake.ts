import Fastify from 'fastify';
import { onTestFinished } from 'vitest';
import { createFeishuAdapter } from '../../../adapters/feishu/adapter.js';
import type { ChatAdapterContext, ChatAdapterOptions } from '../../../adapters/shared/chat-adapter.js';
import { createSlackAdapter } from '../../../adapters/slack/adapter.js';
import type { BotConfig } from '../../../src/app/config/bot-config.js';
import { createLog } from '../../../src/base/log.js';
import type { ChatEvent } from '../../../src/conversation/chat-event.js';
import type { Destination } from '../../../src/conversation/destination.js';
import type { ChatFakeOptions } from '../../fakes/chat/chat-fake.js';
import type { ChatFake, Said } from '../../fakes/chat-fakes.js';

interface Setup extends Partial<ChatAdapterOptions>, Partial<ChatAdapterContext> {
  readonly mode?: 'socket' | 'http';
  readonly started?: boolean;
}

/** A adapter that records what it hands to the core. Its "PNG" is the spec's JSON, so a test can tell charts apart. */
export function surfaceFor(config: BotConfig, { paced = false, timeoutMs = 10_000, ...overrides }: Setup = {}) {
  const events: ChatEvent[] = [];
  const changed: string[] = [];
  const logs: string[] = [];
  const context: ChatAdapterContext = {
    name: 'bot',
    receive: async (event) => void events.push(event),
    rasterize: async (spec) => Buffer.from(JSON.stringify(spec)),
    membersChanged: (chatId) => changed.push(chatId),
    log: createLog('trace', { write: (line) => logs.push(line) }),
    ...overrides,
  };
  const options = { paced, timeoutMs };
  const adapter =
    config.platform === 'feishu'
      ? createFeishuAdapter(config, context, options)
      : createSlackAdapter(config, context, options);
  onTestFinished(() => adapter.stop());
  return { adapter, events, changed, logs };
}

/** A fake with one person in one group, and a bot on it. All of it ends with the test. */
export async function botOnFake<Fake extends ChatFake>(
  startFake: (options: ChatFakeOptions) => Promise<Fake>,
  setup: Setup = {},
) {
  const { mode = 'socket', started = true, paced = false } = setup;
  const fake = await startFake({ rateLimits: paced });
  onTestFinished(() => fake.close());
  const config = fake.botConfig(mode);
  const bot = surfaceFor(config, setup);
  let webhook = '';
  if (bot.adapter.routes) {
    const server = Fastify({ forceCloseConnections: true }).register(bot.adapter.routes);
    onTestFinished(() => server.close());
    webhook = `${await server.listen({ host: '127.0.0.1', port: 0 })}/bots/bot/events`;
    fake.deliverTo(webhook);
  }
  if (started) await bot.adapter.start();
  const ana = fake.addUser({ name: 'Ana', email: 'ana@example.com' });
  const chat = fake.addChat({ members: [ana] });
  const place: Destination = { kind: 'chat', chatId: chat.id, direct: false };
  const count = (operation: string) => fake.calls.filter((call) => call.operation === operation).length;
  return { ...bot, fake, config, webhook, ana, chat, place, count };
}

export function replyingTo(question: Said, direct = false): Destination {
  return {
    kind: 'chat',
    chatId: question.chatId,
    direct,
    replyTo: { messageId: question.id, rootId: question.threadId },
  };
}
