import { SocketModeReceiver } from '@slack/bolt';
import type { Log } from '../../src/log.js';
import type { Connect } from '../connection.js';
import type { SlackApi } from './api.js';
import { rethrow } from './errors.js';

interface Envelope {
  readonly body: unknown;
  ack(): Promise<void>;
}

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
    closed.addEventListener('abort', () => client.disconnect());
    await pacer.run([{ key: 'apps.connections.open', calls: 50, perMs: 60_000 }], async () => {
      if (!closed.aborted) await client.start().catch((error) => rethrow(error, 'appToken'));
    });
  };
}
