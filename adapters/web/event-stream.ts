import { PassThrough } from 'node:stream';
import type { FastifyReply } from 'fastify';

/** Proxies close a connection that stays silent for 30 seconds or more. */
const heartbeatMs = 20_000;
/** A client with this much unread data is disconnected, and gets the full state when it reconnects. */
const maxBacklogBytes = 16 * 2 ** 20;

/** Responds with server-sent events until either side closes. `subscribe` returns a function that unsubscribes. */
export function streamEvents(
  reply: FastifyReply,
  subscribe: (send: (event: object) => void) => () => void,
): PassThrough {
  const stream = new PassThrough();
  const write = (text: string): void => {
    if (stream.writableLength > maxBacklogBytes) stream.destroy();
    else if (stream.writable) stream.write(text);
  };
  write(':\n\n');
  const unsubscribe = subscribe((event) => write(`data: ${JSON.stringify(event)}\n\n`));
  const heartbeat = setInterval(write, heartbeatMs, ':\n\n').unref();
  stream.once('close', () => {
    clearInterval(heartbeat);
    unsubscribe();
  });
  reply.headers({ 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' }).send(stream);
  return stream;
}
