import { finished } from 'node:stream/promises';
import type { FastifyError, FastifyPluginAsync, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { ReplyJson } from '../../../cards/render/json.js';
import { openApiKeys } from '../../../src/access/api-keys.js';
import type { Runtime } from '../../../src/app/runtime/runtime.js';
import { Problem } from '../../../src/base/problem.js';
import { resolveWithin } from '../../../src/base/resolve-within.js';
import type { McpEndpoint } from '../../mcp/http.js';
import { parseOrBadRequest } from '../../shared/api/caller-request.js';
import { type ApiCaller, createApiOperations } from '../../shared/api/operations.js';
import { apiRequestFields } from '../../shared/api/schemas.js';
import { streamEvents } from '../event-stream.js';
import { buildOpenApiDocument } from './openapi.js';
import { httpStatusForAnswer } from './status-code.js';

/** Large enough for the longest question in any language, or a metric query with long lists of values. */
const bodyLimit = 128 * 1024;
/** At shutdown the turns have already finished. This is the time allowed for sending their responses. */
const shutdownGraceMs = 5000;

/** The API and MCP over HTTP. Every response of the API that is not a listing has the shape of an answer. */
export function apiRoutes(runtime: Runtime): FastifyPluginAsync {
  const operations = createApiOperations(runtime);
  const keys = openApiKeys(runtime.store, runtime.now);
  const getCaller = (request: FastifyRequest): ApiCaller => request.getDecorator<ApiCaller>('caller');
  const openResponses = new Set<Promise<unknown>>();
  let mcp: Promise<McpEndpoint> | undefined;

  /** Before the body is read, so that nobody without a key can make the server parse one. */
  async function authenticate(request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply | undefined> {
    reply.headers({ 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' });
    const key = await keys.verify(/^bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '');
    if (key)
      return void request.setDecorator<ApiCaller>('caller', {
        via: 'api',
        as: key.person,
        agents: key.agents,
        apiKey: key.name,
      });
    const problem = new Problem('api_key_invalid');
    return sendAnswer(reply.header('www-authenticate', 'Bearer'), operations.errorResponse(problem), 401);
  }

  async function ask(request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    const signal = disconnectSignal(reply);
    const parsedRequest = await operations.parseRequest(getCaller(request), request.body);
    if (!request.headers.accept?.includes('text/event-stream'))
      return sendAnswer(reply, await operations.ask(parsedRequest, { signal }));
    const stream = streamEvents(reply, (emit) => {
      void operations
        .ask(parsedRequest, { signal, onProgress: emit })
        .catch(operations.errorResponse)
        .then((result) => {
          emit({ type: 'result', result });
          stream.end();
        });
      return () => {};
    });
    return reply;
  }

  function disconnectSignal({ raw }: FastifyReply): AbortSignal {
    const disconnect = new AbortController();
    const ended = finished(raw).catch(() => disconnect.abort());
    openResponses.add(ended);
    void ended.then(() => openResponses.delete(ended));
    return disconnect.signal;
  }

  return async (scope) => {
    const authenticatedRoute = { bodyLimit, onRequest: authenticate };
    scope.decorateRequest('caller', null);
    scope.removeContentTypeParser('text/plain');
    scope.setErrorHandler((error: FastifyError, _request, reply) => {
      const status = error.statusCode && error.statusCode < 500 ? error.statusCode : undefined;
      const problem =
        status === 415 ? new Problem('request_not_json') : new Problem('request_invalid', { issues: error.message });
      return sendAnswer(reply, operations.errorResponse(status ? problem : error), status);
    });
    scope.addHook(
      'preClose',
      async () =>
        void (await resolveWithin(shutdownGraceMs, Promise.all([...openResponses, mcp?.then(({ close }) => close())]))),
    );
    scope.addHook('onClose', operations.waitUntilIdle);

    scope.get('/openapi.json', async () => buildOpenApiDocument());
    scope.post('/api/v1/ask', authenticatedRoute, ask);
    scope.get('/api/v1/agents', authenticatedRoute, (request) => operations.listAgents(getCaller(request)));
    scope.get('/api/v1/metrics', authenticatedRoute, (request) =>
      operations.listMetrics(
        getCaller(request),
        parseOrBadRequest(z.object({ agent: apiRequestFields.agent.optional() }), request.query).agent,
      ),
    );
    scope.all('/api/v1/*', authenticatedRoute, (request, reply) => {
      const problem = new Problem('route_unknown', { method: request.method });
      return sendAnswer(reply, operations.errorResponse(problem), 404);
    });
    scope.all('/mcp', authenticatedRoute, async (request, reply) => {
      const signal = disconnectSignal(reply);
      mcp ??= import('../../mcp/http.js').then(({ createMcpEndpoint }) => createMcpEndpoint(operations, runtime.log));
      return (await mcp).respond(request, getCaller(request), signal);
    });
  };
}

function sendAnswer(
  reply: FastifyReply,
  answer: ReplyJson,
  status: number = httpStatusForAnswer(answer),
): FastifyReply {
  if (answer.error?.code === 'rate_limited') reply.header('retry-after', 60);
  return reply.code(status).send(answer);
}
