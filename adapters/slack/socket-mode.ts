import { webApi } from '@slack/bolt';
import { WebSocket } from 'ws';
import { z } from 'zod';
import type { Log } from '../../src/log.js';
import { proxyAgent } from '../../src/proxy.js';
import type { Connect } from '../connection.js';
import { parseJson } from '../parse-json.js';
import { PlatformError } from '../platform-error.js';
import type { SlackApi } from './api.js';
import { rethrow } from './errors.js';

const envelope = z.object({ envelope_id: z.string(), payload: z.unknown().optional() });
const notice = z.object({ type: z.enum(['hello', 'disconnect']), reason: z.string().optional() });
const refreshReasons = ['warning', 'refresh_requested'];

/**
 * Slack gives notice before it closes a socket, and never sends a click again, so the old socket stays open beside
 * the new one. The SDK's client does that only with its own reconnecting on, which crashes the process when offline.
 */
export function socketMode(
  { settings, pacer }: SlackApi,
  appToken: string,
  handle: (payload: unknown) => Promise<void>,
  log: Log,
): Connect {
  const client = new webApi.WebClient(appToken, settings);
  const timeoutMs = settings.timeout ?? 0;

  async function address(): Promise<string> {
    const { url } = await pacer.run([{ key: 'apps.connections.open', calls: 50, perMs: 60_000 }], () =>
      client.apps.connections.open().catch((error: unknown) => rethrow(error, 'appToken')),
    );
    if (url && URL.canParse(url)) return url;
    throw new PlatformError('failed', 'no_address', 'Slack gave no address to connect to');
  }

  return (closed, lost) => {
    const sockets = new Set<WebSocket>();
    /** The socket whose loss is the link's. There is none while it is being replaced. */
    let current: WebSocket | undefined;
    closed.addEventListener('abort', () => {
      for (const socket of sockets) socket.terminate();
    });

    async function open(): Promise<void> {
      closed.throwIfAborted();
      const url = await address();
      closed.throwIfAborted();
      const socket = new WebSocket(url, { agent: proxyAgent(), handshakeTimeout: timeoutMs });
      sockets.add(socket);
      endWhenSilent(socket, timeoutMs);
      await new Promise<void>((resolve, reject) => {
        const fail = (reason: string): void =>
          reject(new PlatformError('failed', 'unreachable', `Slack's socket could not be opened (${reason})`));
        socket.on('error', ({ code, message }: NodeJS.ErrnoException) => fail(code ?? message));
        socket.on('close', () => {
          sockets.delete(socket);
          fail('it closed');
          if (socket === current) lost();
        });
        socket.on('message', (data) => {
          const message = parseJson(String(data));
          const { type, reason = '' } = notice.safeParse(message).data ?? {};
          if (type === 'hello') {
            current = socket;
            resolve();
          } else if (type !== 'disconnect') void receive(message, socket);
          else if (!refreshReasons.includes(reason)) socket.close();
          else if (socket === current) replace();
        });
      });
    }

    function replace(): void {
      current = undefined;
      const timer = setTimeout(lost, 2 * timeoutMs).unref();
      open()
        .catch(lost)
        .finally(() => clearTimeout(timer));
    }

    async function receive(message: unknown, socket: WebSocket): Promise<void> {
      const { envelope_id, payload } = envelope.safeParse(message).data ?? {};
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
function endWhenSilent(socket: WebSocket, timeoutMs: number): void {
  socket.once('open', () => {
    let unanswered = 0;
    const pinging = setInterval(() => (unanswered++ < 3 ? socket.ping() : socket.terminate()), timeoutMs / 3);
    socket.on('pong', () => {
      unanswered = 0;
    });
    socket.on('close', () => clearInterval(pinging));
  });
}
