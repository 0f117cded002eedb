import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { platformLimitWords } from '../../cards/wording/platform-limits.js';
import type { FeishuBotConfig } from '../../src/app/config/bot-config.js';
import { createCachedLoader } from '../shared/cached-loader.js';
import {
  type ChatAdapter,
  type ChatAdapterContext,
  type ChatAdapterOptions,
  defaultChatAdapterOptions,
} from '../shared/chat-adapter.js';
import { serializeEdits } from '../shared/delivery/serialize-edits.js';
import { keepConnected, type OpenConnection } from '../shared/events/connection.js';
import { dispatchEvent } from '../shared/events/dispatch-event.js';
import { webhookRoutes } from '../shared/events/webhook.js';
import { hasPlatformCode } from '../shared/platform-error.js';
import { appNotReleasedCode, createFeishuApi, fetchFeishuBotId } from './api.js';
import { createFeishuDirectory } from './directory.js';
import { createFeishuDocuments } from './documents/linked-documents.js';
import { parseFeishuEvent } from './events.js';
import { downloadFeishuFile, listFeishuMessageFiles } from './files.js';
import { createLongConnection } from './long-connection.js';
import { QuotaExhaustedError } from './quota.js';
import { createFeishuAcknowledger } from './reaction.js';
import { createFeishuSender } from './sender.js';
import { createFeishuWebhookHandler } from './webhook.js';

/** An edit that reaches Feishu before the click's acknowledgement fails or is undone. */
const editDelayAfterClickMs = 200;
/** A progress card and each edit of it count against the monthly quota. */
const progressIntervalMs = 15_000;

const { en, 'zh-CN': zh } = platformLimitWords;
const toast = { type: 'info', content: en.received, i18n: { en_us: en.received, zh_cn: zh.received } };

export function createFeishuAdapter(
  config: FeishuBotConfig,
  context: ChatAdapterContext,
  overrides: Partial<ChatAdapterOptions> = {},
): ChatAdapter {
  const options = { ...defaultChatAdapterOptions, ...overrides };
  const log = context.log.child({ bot: context.name });
  const api = createFeishuApi(config, options, context.quotaChanged);
  const sender = createFeishuSender(api, { ...context, log }, options.timeoutMs);
  const directory = createFeishuDirectory(api, log);
  const getBotId = createCachedLoader(() => fetchFeishuBotId(api));
  const pendingClicks = new LRUCache<string, Promise<unknown>>({ max: 1_000, ttl: 5_000 });

  /** Resolves to the body of the acknowledgement. */
  async function handle(payload: unknown): Promise<object> {
    const event = await parseFeishuEvent(payload, getBotId);
    const stored = dispatchEvent(event, { ...context, log });
    if (event.kind === 'click' && options.paced) {
      pendingClicks.set(
        event.messageId,
        Promise.allSettled([stored]).then(() => sleep(editDelayAfterClickMs)),
      );
    }
    await stored;
    return event.kind === 'click' ? { toast } : {};
  }

  /**
   * Tolerates an unreleased app: Feishu's developer console saves event settings only while the bot is connected, and
   * they must be saved before the release.
   */
  async function signIn(): Promise<void> {
    try {
      await getBotId();
    } catch (error) {
      if (hasPlatformCode(error, appNotReleasedCode))
        log.info('The app is not released yet. Set up its events, then release a version');
      else if (!(error instanceof QuotaExhaustedError)) throw error;
    }
  }

  const { mode, encryptKey, verificationToken } = config;
  if (mode === 'http' && !encryptKey) throw new Error('mode: http needs encryptKey');
  const socket = mode === 'socket' ? createLongConnection(api, handle, options.timeoutMs, log) : undefined;
  const connect: OpenConnection = async (closed, onLost) => {
    if (!socket) return signIn();
    await socket(closed, onLost);
    await signIn().catch((err: unknown) =>
      log.warn({ err }, "The bot's own id will be asked for at its first mention"),
    );
  };

  return {
    ...keepConnected(connect, options.timeoutMs, log),
    ...sender,
    update: serializeEdits(async (card, message) => {
      await pendingClicks.get(message.messageId);
      await sender.update(card, message);
    }),
    acknowledge: createFeishuAcknowledger(api, log),
    progressIntervalMs: options.paced ? progressIntervalMs : undefined,
    download: (file, maxBytes) => downloadFeishuFile(api, file, maxBytes),
    listMessageFiles: (message) => listFeishuMessageFiles(api, message),
    directory,
    documents: createFeishuDocuments(api, directory),
    routes:
      mode === 'http' && encryptKey
        ? webhookRoutes(context, createFeishuWebhookHandler({ encryptKey, verificationToken }, handle))
        : undefined,
  };
}
