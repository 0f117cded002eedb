import { finished } from 'node:stream/promises';
import type { FastifyError, FastifyPluginAsync, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { ReplyJson } from '../../../cards/render/json.js';
import { apiKeysIn } from '../../../src/access/api-keys.js';
import { within } from '../../../src/catalog/keeping.js';
import { Problem } from '../../../src/problem.js';
import type { Runtime } from '../../../src/runtime.js';
import type { McpEndpoint } from '../../mcp/http.js';
import { checked } from '../../request.js';
import { streamEvents } from '../event-stream.js';
import { openApiDocument } from './openapi.js';
import { type Caller, operationsOn } from './operations.js';
import { fields } from './schemas.js';
import { statusCodeOf } from './status-code.js';

/** Room for the longest question in any script, or a metric query with long lists of values. */
const bodyLimit = 128 * 1024;
/** At shutdown the worker has already let turns finish; this is for their answers to go out. */
const graceMs = 5000;

/** The API and MCP over HTTP. Every response of the API that is not a listing has the shape of an answer. */
export function apiRoutes(runtime: Runtime): FastifyPluginAsync {
  const operations = operationsOn(runtime);
  const keys = apiKeysIn(runtime.store, runtime.now);
  const callerOf = (request: FastifyRequest): Caller => request.getDecorator<Caller>('caller');
  const answering = new Set<Promise<unknown>>();
  let mcp: Promise<McpEndpoint> | undefined;

  /** Before the body is read, so that nobody without a key can make the server parse one. */
  async function authenticate(request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply | undefined> {
    reply.headers({ 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' });
    const key = await keys.verify(/^bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '');
    if (key)
      return void request.setDecorator<Caller>('caller', {
        via: 'api',
        as: key.person,
        agents: key.agents,
        apiKey: key.name,
      });
    const problem = new Problem('bad_request', 'Send a valid API key as "Authorization: Bearer KEY".');
    return send(reply.header('www-authenticate', 'Bearer'), operations.failure(problem), 401);
  }

  async function ask(request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    const signal = hangUpOf(reply);
    const wanted = await operations.read(callerOf(request), request.body);
    if (!request.headers.accept?.includes('text/event-stream'))
      return send(reply, await operations.ask(wanted, { signal }));
    const stream = streamEvents(reply, (emit) => {
      void operations
        .ask(wanted, { signal, onProgress: emit })
        .catch(operations.failure)
        .then((result) => {
          emit({ type: 'result', result });
          stream.end();
        });
      return () => {};
    });
    return reply;
  }

  function hangUpOf({ raw }: FastifyReply): AbortSignal {
    const hangUp = new AbortController();
    const ended = finished(raw).catch(() => hangUp.abort());
    answering.add(ended);
    void ended.then(() => answering.delete(ended));
    return hangUp.signal;
  }

  return async (scope) => {
    const guarded = { bodyLimit, onRequest: authenticate };
    scope.decorateRequest('caller', null);
    scope.removeContentTypeParser('text/plain');
    scope.setErrorHandler((error: FastifyError, _request, reply) => {
      const status = error.statusCode && error.statusCode < 500 ? error.statusCode : undefined;
      const message = status === 415 ? 'Send the body as "Content-Type: application/json".' : error.message;
      return send(reply, operations.failure(status ? new Problem('bad_request', message) : error), status);
    });
    scope.addHook(
      'preClose',
      async () => void (await within(graceMs, Promise.all([...answering, mcp?.then(({ close }) => close())]))),
    );
    scope.addHook('onClose', operations.idle);

    scope.get('/openapi.json', async () => openApiDocument());
    scope.post('/api/v1/ask', guarded, ask);
    scope.get('/api/v1/agents', guarded, (request) => operations.agents(callerOf(request)));
    scope.get('/api/v1/metrics', guarded, (request) =>
      operations.metrics(callerOf(request), checked(z.object({ agent: fields.agent.optional() }), request.query).agent),
    );
    scope.all('/api/v1/*', guarded, (request, reply) => {
      const problem = new Problem('bad_request', `There is no such ${request.method} route; see /openapi.json.`);
      return send(reply, operations.failure(problem), 404);
    });
    scope.all('/mcp', guarded, async (request, reply) => {
      const signal = hangUpOf(reply);
      mcp ??= import('../../mcp/http.js').then(({ mcpEndpoint }) => mcpEndpoint(operations, runtime.log));
      return (await mcp).respond(request, callerOf(request), signal);
    });
  };
}

function send(reply: FastifyReply, answer: ReplyJson, status: number = statusCodeOf(answer)): FastifyReply {
  if (answer.error?.code === 'rate_limited') reply.header('retry-after', 60);
  return reply.code(status).send(answer);
}
