import { webApi } from '@slack/bolt';
import { WebSocket } from 'ws';
import { z } from 'zod';
import type { Log } from '../../src/base/log.js';
import { parseJsonOrUndefined } from '../../src/base/parse-json.js';
import { proxyAgent } from '../../src/base/proxy.js';
import type { OpenConnection } from '../shared/events/connection.js';
import { PlatformError } from '../shared/platform-error.js';
import type { SlackApi } from './api.js';
import { rethrowSlackError } from './errors.js';

const envelopeSchema = z.object({ envelope_id: z.string(), payload: z.unknown().optional() });
const controlMessageSchema = z.object({ type: z.enum(['hello', 'disconnect']), reason: z.string().optional() });
const refreshReasons = ['warning', 'refresh_requested'];

/**
 * Slack warns before it closes a socket and never resends a click, so the old socket stays open while the new one
 * connects. The SDK's client does this only with automatic reconnection on, which crashes the process when offline.
 */
export function createSocketModeConnection(
  { settings, rateLimiter }: SlackApi,
  appToken: string,
  handle: (payload: unknown) => Promise<void>,
  log: Log,
): OpenConnection {
  const client = new webApi.WebClient(appToken, settings);
  const timeoutMs = settings.timeout ?? 0;

  async function fetchSocketUrl(): Promise<string> {
    const { url } = await rateLimiter.run([{ key: 'apps.connections.open', calls: 50, perMs: 60_000 }], () =>
      client.apps.connections.open().catch((error: unknown) => rethrowSlackError(error, 'appToken')),
    );
    if (url && URL.canParse(url)) return url;
    throw new PlatformError('failed', 'no_address', 'Slack gave no address to connect to');
  }

  return (closed, onLost) => {
    const sockets = new Set<WebSocket>();
    /** The active socket: if it closes, the connection is lost. Undefined while it is being replaced. */
    let current: WebSocket | undefined;
    closed.addEventListener('abort', () => {
      for (const socket of sockets) socket.terminate();
    });

    async function open(): Promise<void> {
      closed.throwIfAborted();
      const url = await fetchSocketUrl();
      closed.throwIfAborted();
      const socket = new WebSocket(url, { agent: proxyAgent(), handshakeTimeout: timeoutMs });
      sockets.add(socket);
      terminateWhenUnresponsive(socket, timeoutMs);
      await new Promise<void>((resolve, reject) => {
        const fail = (reason: string): void =>
          reject(new PlatformError('failed', 'unreachable', `Slack's socket could not be opened (${reason})`));
        socket.on('error', ({ code, message }: NodeJS.ErrnoException) => fail(code ?? message));
        socket.on('close', () => {
          sockets.delete(socket);
          fail('it closed');
          if (socket === current) onLost();
        });
        socket.on('message', (data) => {
          const message = parseJsonOrUndefined(String(data));
          const { type, reason = '' } = controlMessageSchema.safeParse(message).data ?? {};
          if (type === 'hello') {
            current = socket;
            resolve();
          } else if (type !== 'disconnect') void receive(message, socket);
          else if (!refreshReasons.includes(reason)) socket.close();
          else if (socket === current) replaceSocket();
        });
      });
    }

    function replaceSocket(): void {
      current = undefined;
      const timer = setTimeout(onLost, 2 * timeoutMs).unref();
      open()
        .catch(onLost)
        .finally(() => clearTimeout(timer));
    }

    async function receive(message: unknown, socket: WebSocket): Promise<void> {
      const { envelope_id, payload } = envelopeSchema.safeParse(message).data ?? {};
      if (!envelope_id) return;
      try {
        await handle(payload);
        // The socket that brought it may have been replaced meanwhile.
        const open = [socket, ...sockets].find(({ readyState }) => readyState === WebSocket.OPEN);
        if (!open) throw new Error('The socket has closed');
        open.send(JSON.stringify({ envelope_id }));
      } catch (err) {
        log.error({ err }, 'An event was not acknowledged');
      }
    }

    return open();
  };
}

/** A connection that a firewall has dropped gives no sign, except that pings go unanswered. */
function terminateWhenUnresponsive(socket: WebSocket, timeoutMs: number): void {
  socket.once('open', () => {
    let unanswered = 0;
    const pingTimer = setInterval(() => (unanswered++ < 3 ? socket.ping() : socket.terminate()), timeoutMs / 3);
    socket.on('pong', () => {
      unanswered = 0;
    });
    socket.on('close', () => clearInterval(pingTimer));
  });
}
