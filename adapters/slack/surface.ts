import type { SlackBotConfig } from '../../src/config/bot.js';
import { type Connect, keepConnected } from '../connection.js';
import { inEditOrder } from '../edit-order.js';
import { dispatchEvent } from '../platform-event.js';
import { defaultSurfaceOptions, type Surface, type SurfaceContext, type SurfaceOptions } from '../surface.js';
import { webhookRoutes } from '../webhook.js';
import { slackApi } from './api.js';
import { slackDirectory } from './directory.js';
import { readEvent } from './events.js';
import { download, filesIn } from './files.js';
import { slackSender } from './sender.js';
import { socketMode } from './socket-mode.js';
import { slackThreadStatus } from './thread-status.js';
import { slackWebhook } from './webhook.js';

export function slackSurface(
  config: SlackBotConfig,
  context: SurfaceContext,
  overrides: Partial<SurfaceOptions> = {},
): Surface {
  const options = { ...defaultSurfaceOptions, ...overrides };
  const log = context.log.child({ bot: context.name });
  const api = slackApi(config, options);
  const sender = slackSender(api, { ...context, log }, options.timeoutMs);

  async function handle(payload: unknown): Promise<void> {
    await dispatchEvent(readEvent(payload, await api.self()), { ...context, log });
  }

  const http = config.mode === 'http';
  const secret = http ? config.signingSecret : config.appToken;
  if (!secret) throw new Error(http ? 'mode: http needs signingSecret' : 'Socket Mode needs appToken');
  const socket = http ? undefined : socketMode(api, secret, handle, log);
  const connect: Connect = async (closed, lost) => {
    await api.self();
    await socket?.(closed, lost);
  };

  return {
    ...keepConnected(connect, options.timeoutMs, log),
    ...sender,
    update: inEditOrder(sender.update),
    acknowledge: slackThreadStatus(api, log),
    download: (file, maxBytes) => download(api, file, maxBytes),
    filesIn: (message) => filesIn(api, message),
    directory: slackDirectory(api),
    routes: http ? webhookRoutes(context, slackWebhook(secret, handle)) : undefined,
  };
}
