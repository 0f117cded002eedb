import { EventDispatcher, type HttpInstance, WSClient } from '@larksuiteoapi/node-sdk';
import type { Log } from '../../src/log.js';
import { proxyAgent } from '../../src/proxy.js';
import type { Connect } from '../connection.js';
import type { FeishuApi } from './api.js';

/** The SDK acknowledges an event once its handler resolves, and answers 500 if it rejects. */
export function longConnection(
  { settings }: FeishuApi,
  handle: (payload: unknown) => Promise<object>,
  timeoutMs: number,
  log: Log,
): Connect {
  /** The SDK's own dispatcher drops, unseen, each event that has no handler registered under its type. */
  class Dispatcher extends EventDispatcher {
    override async invoke(payload: unknown): Promise<object> {
      try {
        return await handle(payload);
      } catch (err) {
        log.error({ err }, 'An event was not stored, so it was not acknowledged');
        throw err;
      }
    }
  }
  const eventDispatcher = new Dispatcher({ logger: settings.logger });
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
