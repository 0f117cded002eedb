import { SocketModeReceiver } from '@slack/bolt';
import { z } from 'zod';
import type { Log } from '../../src/log.js';
import type { Connect } from '../connection.js';
import { parseJson } from '../parse-json.js';
import type { SlackApi } from './api.js';
import { rethrow } from './errors.js';

interface Envelope {
  readonly body: unknown;
  ack(): Promise<void>;
}

const refreshNotice = z.object({ type: z.literal('disconnect'), reason: z.enum(['warning', 'refresh_requested']) });

/** Bolt's `App` acknowledges an event before its listeners run, so the receiver's socket is listened to directly. */
export function socketMode(
  { settings, pacer }: SlackApi,
  appToken: string,
  handle: (payload: unknown) => Promise<void>,
  log: Log,
): Connect {
  async function onEnvelope({ body, ack }: Envelope): Promise<void> {
    try {
      await handle(body);
      await ack();
    } catch (err) {
      log.error({ err }, 'An event was not acknowledged');
    }
  }

  return async (closed, lost) => {
    closed.throwIfAborted();
    const { client } = new SocketModeReceiver({
      appToken,
      logger: settings.logger,
      autoReconnectEnabled: false,
      clientPingTimeout: settings.timeout,
      installerOptions: { clientOptions: { ...settings } },
    });
    client.on('slack_event', onEnvelope);
    client.on('disconnected', lost);
    renewWhenAsked(client, lost, 2 * (settings.timeout ?? 0));
    closed.addEventListener('abort', () => client.disconnect());
    await pacer.run([{ key: 'apps.connections.open', calls: 50, perMs: 60_000 }], async () => {
      if (!closed.aborted) await client.start().catch((error) => rethrow(error, 'appToken'));
    });
  };
}

/**
 * Slack gives notice before it closes a socket, and never sends a click again. With its reconnecting off, the SDK
 * would hang up on that notice; `start` instead keeps the old socket open beside the new one.
 */
function renewWhenAsked(client: SocketModeReceiver['client'], lost: () => void, timeoutMs: number): void {
  const [sdk] = client.listeners('ws_message');
  let renewing: NodeJS.Timeout | undefined;
  client.removeAllListeners('ws_message');
  client.on('ws_message', (data: unknown, isBinary: boolean, socket: unknown) => {
    const isNotice = socket === client.websocket && refreshNotice.safeParse(parseJson(String(data))).success;
    if (!isNotice) return sdk?.(data, isBinary, socket);
    if (renewing) return;
    renewing = setTimeout(lost, timeoutMs).unref();
    client
      .start()
      .catch(lost)
      .finally(() => {
        clearTimeout(renewing);
        renewing = undefined;
      });
  });
}
