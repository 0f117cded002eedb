import type { SlackBotConfig } from '../../src/app/config/bot-config.js';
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
import { createSlackApi } from './api.js';
import { createSlackDirectory } from './directory.js';
import { parseSlackEvent } from './events.js';
import { downloadSlackFile, listSlackMessageFiles } from './files.js';
import { createSlackSender } from './sender.js';
import { createSocketModeConnection } from './socket-mode.js';
import { createSlackAcknowledger } from './thread-status.js';
import { createSlackWebhookHandler } from './webhook.js';

export function createSlackAdapter(
  config: SlackBotConfig,
  context: ChatAdapterContext,
  overrides: Partial<ChatAdapterOptions> = {},
): ChatAdapter {
  const options = { ...defaultChatAdapterOptions, ...overrides };
  const log = context.log.child({ bot: context.name });
  const api = createSlackApi(config, options);
  const sender = createSlackSender(api, { ...context, log }, options.timeoutMs);

  async function handle(payload: unknown): Promise<void> {
    await dispatchEvent(parseSlackEvent(payload, await api.botIdentity()), { ...context, log });
  }

  const http = config.mode === 'http';
  const secret = http ? config.signingSecret : config.appToken;
  if (!secret) throw new Error(http ? 'mode: http needs signingSecret' : 'Socket Mode needs appToken');
  const socket = http ? undefined : createSocketModeConnection(api, secret, handle, log);
  const connect: OpenConnection = async (closed, onLost) => {
    await api.botIdentity();
    await socket?.(closed, onLost);
  };

  return {
    ...keepConnected(connect, options.timeoutMs, log),
    ...sender,
    update: serializeEdits(sender.update),
    acknowledge: createSlackAcknowledger(api, log),
    download: (file, maxBytes) => downloadSlackFile(api, file, maxBytes),
    listMessageFiles: (message) => listSlackMessageFiles(api, message),
    directory: createSlackDirectory(api),
    routes: http ? webhookRoutes(context, createSlackWebhookHandler(secret, handle)) : undefined,
  };
}
