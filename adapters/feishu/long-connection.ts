import { EventDispatcher, type HttpInstance, WSClient } from '@larksuiteoapi/node-sdk';
import type { Log } from '../../src/log.js';
import { proxyAgent } from '../../src/proxy.js';
import type { Connect } from '../connection.js';
import type { FeishuApi } from './api.js';
import { feishuCallbacks, feishuEvents } from './setup.js';

/** The SDK acknowledges an event once its handler resolves, and answers 500 if it rejects. */
export function longConnection(
  { settings }: FeishuApi,
  handle: (data: unknown) => Promise<void>,
  timeoutMs: number,
  log: Log,
): Connect {
  async function handler(data: unknown): Promise<object> {
    try {
      await handle(data);
      return {};
    } catch (err) {
      log.error({ err }, 'An event was not stored, so it was not acknowledged');
      throw err;
    }
  }
  const eventDispatcher = new EventDispatcher({ logger: settings.logger }).register(
    Object.fromEntries([...feishuEvents, ...feishuCallbacks].map((type) => [type, handler])),
  );
  return (closed, lost) =>
    new Promise((resolve, reject) => {
      closed.throwIfAborted();
      const client = new WSClient({
        ...settings,
        httpInstance: reporting(settings.httpInstance, reject),
        agent: proxyAgent(),
        handshakeTimeoutMs: timeoutMs,
        wsConfig: { pingTimeout: timeoutMs / 1_000 },
        onReady: resolve,
        onError: lost,
        onReconnecting: lost,
      });
      closed.addEventListener('abort', () => client.close({ force: true }));
      client.start({ eventDispatcher }).catch(reject);
    });
}

/** The SDK only logs why it could not get an address to connect to. */
function reporting(http: HttpInstance, report: (error: unknown) => void): HttpInstance {
  return {
    ...http,
    request: async (options) => {
      try {
        return await http.request(options);
      } catch (error) {
        report(error);
        throw error;
      }
    },
  };
}
