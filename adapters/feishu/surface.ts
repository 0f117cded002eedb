import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { FeishuBotConfig } from '../../src/config/bot.js';
import { type Connect, keepConnected } from '../connection.js';
import { inEditOrder } from '../edit-order.js';
import { remembered } from '../remembered.js';
import { defaultSurfaceOptions, type Surface, type SurfaceContext, type SurfaceOptions } from '../surface.js';
import { webhookRoutes } from '../webhook.js';
import { feishuApi, ownId } from './api.js';
import { feishuDirectory } from './directory.js';
import { changedChat, toChatEvent } from './events.js';
import { download, filesIn } from './files.js';
import { longConnection } from './long-connection.js';
import { feishuSender } from './sender.js';
import { feishuWebhook } from './webhook.js';

/** An edit that reaches Feishu before the click's acknowledgement fails or is undone. */
const afterClickMs = 200;

export function feishuSurface(
  config: FeishuBotConfig,
  context: SurfaceContext,
  overrides: Partial<SurfaceOptions> = {},
): Surface {
  const options = { ...defaultSurfaceOptions, ...overrides };
  const log = context.log.child({ bot: context.name });
  const api = feishuApi(config, options);
  const sender = feishuSender(api, { ...context, log }, options.timeoutMs);
  const botId = remembered(() => ownId(api));
  const clicked = new LRUCache<string, Promise<unknown>>({ max: 1_000, ttl: 5_000 });

  async function handle(data: unknown): Promise<void> {
    const changed = changedChat(data);
    if (changed) context.membersChanged?.(changed);
    const event = toChatEvent(data, await botId());
    if (!event) return;
    const stored = context.receive(event);
    if (event.kind === 'click' && options.paced) {
      clicked.set(
        event.messageId,
        Promise.allSettled([stored]).then(() => sleep(afterClickMs)),
      );
    }
    await stored;
  }

  const { mode, encryptKey, verificationToken } = config;
  if (mode === 'http' && !encryptKey) throw new Error('mode: http needs encryptKey');
  const socket = mode === 'socket' ? longConnection(api, handle, options.timeoutMs, log) : undefined;
  const connect: Connect = async (closed, lost) => {
    await botId();
    await socket?.(closed, lost);
  };

  return {
    ...keepConnected(connect, options.timeoutMs, log),
    ...sender,
    update: inEditOrder(async (card, message) => {
      await clicked.get(message.messageId);
      await sender.update(card, message);
    }),
    download: (file, maxBytes) => download(api, file, maxBytes),
    filesIn: (message) => filesIn(api, message),
    directory: feishuDirectory(api, log),
    routes:
      mode === 'http' && encryptKey
        ? webhookRoutes(context, feishuWebhook({ encryptKey, verificationToken }, handle))
        : undefined,
  };
}
