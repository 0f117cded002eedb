import type { IncomingHttpHeaders } from 'node:http';
import type { FastifyPluginAsync } from 'fastify';
import type { ChatAdapterContext } from '../chat-adapter.js';

/** Resolves to the response body once the event is stored, or to undefined if the request fails verification. */
export type WebhookHandler = (body: Buffer, headers: IncomingHttpHeaders) => Promise<object | undefined>;

/** Several times the largest message either platform delivers. */
const bodyLimit = 1024 * 1024;
const maxRequestAgeMs = 5 * 60_000;

/** Serves POST /bots/NAME/events with the body as it was sent, since signatures are over its exact bytes. */
export function webhookRoutes({ name, log }: ChatAdapterContext, handle: WebhookHandler): FastifyPluginAsync {
  return async (server) => {
    server.removeAllContentTypeParsers();
    server.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
    const path = `/bots/${name.replaceAll(':', '::')}/events`;
    server.post<{ Body: Buffer | undefined }>(path, { bodyLimit }, async (request, reply) => {
      try {
        const answer = await handle(request.body ?? Buffer.alloc(0), request.headers);
        if (answer) return answer;
        log.warn({ bot: name }, 'Refused a webhook request with a wrong signature or timestamp');
        return reply.code(401).send({ error: 'Wrong signature or timestamp' });
      } catch (err) {
        log.error({ err, bot: name }, 'An event was not stored, so it was not acknowledged');
        return reply.code(503).send({ error: 'The event was not stored' });
      }
    });
  };
}

/** Protects against replay of old requests that have a valid signature. */
export function isRecentRequest(sentAtMs: number, nowMs: number): boolean {
  return Math.abs(nowMs - sentAtMs) <= maxRequestAgeMs;
}
