import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { platformLimitsWording } from '../../cards/wording/platform-limits.js';
import type { FeishuBotConfig } from '../../src/config/bot.js';
import { type Connect, keepConnected } from '../connection.js';
import { inEditOrder } from '../edit-order.js';
import { hasCode } from '../platform-error.js';
import { dispatchEvent } from '../platform-event.js';
import { remembered } from '../remembered.js';
import { defaultSurfaceOptions, type Surface, type SurfaceContext, type SurfaceOptions } from '../surface.js';
import { webhookRoutes } from '../webhook.js';
import { feishuApi, notReleased, ownId } from './api.js';
import { feishuDirectory } from './directory.js';
import { readEvent } from './events.js';
import { download, filesIn } from './files.js';
import { longConnection } from './long-connection.js';
import { QuotaExhausted } from './quota.js';
import { feishuReaction } from './reaction.js';
import { feishuSender } from './sender.js';
import { feishuWebhook } from './webhook.js';

/** An edit that reaches Feishu before the click's acknowledgement fails or is undone. */
const afterClickMs = 200;
/** A progress card and each edit of it count against the monthly quota. */
const progressIntervalMs = 15_000;

const { en, 'zh-CN': zh } = platformLimitsWording;
const toast = { type: 'info', content: en.received, i18n: { en_us: en.received, zh_cn: zh.received } };

export function feishuSurface(
  config: FeishuBotConfig,
  context: SurfaceContext,
  overrides: Partial<SurfaceOptions> = {},
): Surface {
  const options = { ...defaultSurfaceOptions, ...overrides };
  const log = context.log.child({ bot: context.name });
  const api = feishuApi(config, options, context.quotaChanged);
  const sender = feishuSender(api, { ...context, log }, options.timeoutMs);
  const botId = remembered(() => ownId(api));
  const clicked = new LRUCache<string, Promise<unknown>>({ max: 1_000, ttl: 5_000 });

  /** Resolves to the body of the acknowledgement. */
  async function handle(payload: unknown): Promise<object> {
    const event = await readEvent(payload, botId);
    const stored = dispatchEvent(event, { ...context, log });
    if (event.kind === 'click' && options.paced) {
      clicked.set(
        event.messageId,
        Promise.allSettled([stored]).then(() => sleep(afterClickMs)),
      );
    }
    await stored;
    return event.kind === 'click' ? { toast } : {};
  }

  /** The console takes the event settings only from a running bot, and that comes before the app's release. */
  async function signIn(): Promise<void> {
    try {
      await botId();
    } catch (error) {
      if (hasCode(error, notReleased))
        log.info('The app is not released yet. Set up its events, then release a version');
      else if (!(error instanceof QuotaExhausted)) throw error;
    }
  }

  const { mode, encryptKey, verificationToken } = config;
  if (mode === 'http' && !encryptKey) throw new Error('mode: http needs encryptKey');
  const socket = mode === 'socket' ? longConnection(api, handle, options.timeoutMs, log) : undefined;
  const connect: Connect = async (closed, lost) => {
    if (!socket) return signIn();
    await socket(closed, lost);
    await signIn().catch((err: unknown) =>
      log.warn({ err }, "The bot's own id will be asked for at its first mention"),
    );
  };

  return {
    ...keepConnected(connect, options.timeoutMs, log),
    ...sender,
    update: inEditOrder(async (card, message) => {
      await clicked.get(message.messageId);
      await sender.update(card, message);
    }),
    acknowledge: feishuReaction(api, log),
    progressIntervalMs: options.paced ? progressIntervalMs : undefined,
    download: (file, maxBytes) => download(api, file, maxBytes),
    filesIn: (message) => filesIn(api, message),
    directory: feishuDirectory(api, log),
    routes:
      mode === 'http' && encryptKey
        ? webhookRoutes(context, feishuWebhook({ encryptKey, verificationToken }, handle))
        : undefined,
  };
}
