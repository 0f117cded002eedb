import { randomUUID } from 'node:crypto';
import { request } from 'undici';
import type { WebSocket, WebSocketServer } from 'ws';

export interface SignedRequest {
  readonly headers: Record<string, string>;
  readonly body: string;
}

/** How a platform puts its events on the wire. */
export interface FakeWireProtocol {
  sign(payload: object, atMs: number): SignedRequest;
  greet(socket: WebSocket): void;
  frames(payload: object, id: string): (string | Uint8Array)[];
  /** Hears the body of a webhook's answer. */
  answered?(body: string): void;
  /** Answers pings, and reads acknowledgements. */
  hear(socket: WebSocket, data: Buffer): { id: string; ok: boolean } | undefined;
}

/** Both platforms wait this long for an acknowledgement. */
const ackMs = 3_000;

export function createEventDelivery(wire: FakeWireProtocol, server: WebSocketServer) {
  const live = new Set<WebSocket>();
  const waiting = new Map<string, { socket: WebSocket; settle(ok: boolean): void }>();
  const state = { urls: [] as string[], turn: 0 };

  server.on('connection', (socket) => {
    live.add(socket);
    socket.on('error', () => socket.terminate());
    socket.on('ping', (data) => live.has(socket) && socket.pong(data));
    socket.on('message', (data: Buffer) => {
      const ack = live.has(socket) ? wire.hear(socket, data) : undefined;
      if (ack) waiting.get(ack.id)?.settle(ack.ok);
    });
    socket.on('close', () => {
      live.delete(socket);
      for (const entry of waiting.values()) if (entry.socket === socket) entry.settle(false);
    });
    wire.greet(socket);
  });

  /** One try, to one of the webhooks if any are set, or else to one of the sockets. Whether it was acknowledged in time. */
  function attempt(payload: object) {
    const pick = <T>(items: T[]) => items[state.turn++ % items.length];
    if (state.urls.length > 0) return overHttp(pick(state.urls), payload);
    return live.size > 0 ? overSocket(pick([...live]), payload) : Promise.resolve(false);
  }

  async function overHttp(url: string, payload: object) {
    try {
      const signal = AbortSignal.timeout(ackMs);
      const reply = await request(url, { method: 'POST', ...wire.sign(payload, Date.now()), signal });
      wire.answered?.(await reply.body.text());
      return reply.statusCode === 200;
    } catch {
      return false;
    }
  }

  function overSocket(socket: WebSocket, payload: object) {
    const id = randomUUID();
    return new Promise<boolean>((resolve) => {
      const timer = setTimeout(() => settle(false), ackMs);
      function settle(ok: boolean) {
        clearTimeout(timer);
        waiting.delete(id);
        resolve(ok);
      }
      waiting.set(id, { socket, settle });
      for (const frame of wire.frames(payload, id)) socket.send(frame);
    });
  }

  return { attempt, live, state };
}
