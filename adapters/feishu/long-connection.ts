import { EventDispatcher, type HttpInstance, WSClient } from '@larksuiteoapi/node-sdk';
import type { Log } from '../../src/base/log.js';
import { proxyAgent } from '../../src/base/proxy.js';
import type { OpenConnection } from '../shared/events/connection.js';
import type { FeishuApi } from './api.js';

/** The SDK acknowledges an event once its handler resolves, and answers 500 if it rejects. */
export function createLongConnection(
  { settings }: FeishuApi,
  handle: (payload: unknown) => Promise<object>,
  timeoutMs: number,
  log: Log,
): OpenConnection {
  /** The SDK's dispatcher silently drops events whose type has no registered handler. */
  class CatchAllDispatcher extends EventDispatcher {
    override async invoke(payload: unknown): Promise<object> {
      try {
        return await handle(payload);
      } catch (err) {
        log.error({ err }, 'An event was not stored, so it was not acknowledged');
        throw err;
      }
    }
  }
  const eventDispatcher = new CatchAllDispatcher({ logger: settings.logger });
  return (closed, onLost) =>
    new Promise((resolve, reject) => {
      closed.throwIfAborted();
      const client = new WSClient({
        ...settings,
        httpInstance: withErrorCallback(settings.httpInstance, reject),
        agent: proxyAgent(),
        handshakeTimeoutMs: timeoutMs,
        wsConfig: { pingTimeout: timeoutMs / 1_000 },
        onReady: resolve,
        onError: onLost,
        onReconnecting: onLost,
      });
      closed.addEventListener('abort', () => client.close({ force: true }));
      client.start({ eventDispatcher }).catch(reject);
    });
}

/** The SDK only logs a failure to fetch the socket URL, so the error is captured at the HTTP client. */
function withErrorCallback(http: HttpInstance, onError: (error: unknown) => void): HttpInstance {
  return {
    ...http,
    request: async (options) => {
      try {
        return await http.request(options);
      } catch (error) {
        onError(error);
        throw error;
      }
    },
  };
}
