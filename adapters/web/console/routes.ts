import type { AddressInfo } from 'node:net';
import type { FastifyInstance, FastifyPluginAsync, FastifyReply, FastifyRequest } from 'fastify';
import { consoleWords } from '../../../cards/wording/console.js';
import { faultsOf, refusal } from '../../../src/admin/refusal.js';
import { noteListening } from '../../../src/admin/sign-in.js';
import type { Standing } from '../../../src/admin/standing.js';
import { serveAssets } from '../assets.js';
import type { Login } from '../login.js';
import { doorRoutes, languageOf, sendPage, turnAway, whoIs } from './door.js';
import { framed } from './frame.js';
import { html } from './html.js';
import { menuFor, pages } from './menu.js';
import { address, type Call, type Handler, type Page, type Response } from './page.js';
import { type Posted, readForm, valuesIn } from './read-form.js';

type Tools = Pick<Call, 'desk' | 'hosts' | 'rasterize'>;

/** The admin console. Only its static files and its door need no login. */
export function consoleRoutes(tools: Tools, login: Login): FastifyPluginAsync {
  const { desk: runtime } = tools;
  async function plugin(scope: FastifyInstance): Promise<void> {
    scope.addHook('onListen', () => noteListening(runtime, (scope.server.address() as AddressInfo).port));
    scope.setErrorHandler((error: Error & { statusCode?: number }, request, reply) => {
      const status = error.statusCode ?? 500;
      if (status >= 500) runtime.log.error({ err: error }, 'A console request failed');
      return turnAway(request, reply, status, 'failed');
    });
    // The door's forms have no fields.
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser('*', async () => undefined);
    await login.prepare(scope);
    await serveAssets(scope);
    doorRoutes(scope, runtime, login);
    await scope.register(async (inner) => pageRoutes(inner, tools, login));
  }
  return async (server) => void (await server.register(plugin, { prefix: '/console' }));
}

function pageRoutes(scope: FastifyInstance, tools: Tools, login: Login): void {
  const standings = new WeakMap<FastifyRequest, Standing>();
  scope.addHook('onRequest', async (request, reply) => {
    const standing = await whoIs(request, tools.desk, login);
    if (!standing) return turnAway(request, reply, 401, 'signInHow');
    standings.set(request, standing);
  });
  const standingOf = (request: FastifyRequest): Standing => standings.get(request) as Standing;
  scope.addContentTypeParser(['application/x-www-form-urlencoded', 'multipart/form-data'], readForm);

  scope.get('/', (request, reply) => {
    languageOf(request, reply);
    return reply.redirect(address(menuFor(standingOf(request))[0]?.name ?? ''), 303);
  });
  scope.get('/*', (request, reply) => turnAway(request, reply, 404, 'notFound'));
  for (const page of pages) {
    const route = (method: 'get' | 'post', path: string, handler: Handler): unknown =>
      scope[method](`/${path}`, (request, reply) =>
        serve(request, reply, { ...tools, standing: standingOf(request) }, { page, path, handler }),
      );
    route('get', page.name, page.show);
    for (const [name, handler] of Object.entries(page.views ?? {})) route('get', `${page.name}/${name}`, handler);
    for (const [name, handler] of Object.entries(page.actions ?? {})) route('post', `${page.name}/${name}`, handler);
  }
}

async function serve(
  request: FastifyRequest,
  reply: FastifyReply,
  given: Tools & Pick<Call, 'standing'>,
  { page, path, handler }: { page: Page; path: string; handler: Handler },
): Promise<FastifyReply> {
  const menu = menuFor(given.standing);
  if (!menu.includes(page)) return turnAway(request, reply, 403, 'adminsOnly');
  const language = languageOf(request, reply);
  const query = valuesIn(Object.entries(request.query as object));
  const { values, upload, over } = (request.body ?? {}) as Partial<Posted>;
  const call = {
    ...given,
    language,
    words: consoleWords[language],
    values: { ...query, ...values },
    upload,
    faults: [],
  };

  const response = await (over ? Promise.reject(refusal('too_large', undefined, over)) : handler(call)).catch(
    async (error: unknown): Promise<Response> => {
      const faults = faultsOf(error);
      return { ...(handler === page.show ? { body: html`` } : await page.show({ ...call, faults })), faults };
    },
  );
  if ('redirect' in response) return reply.redirect(response.redirect, 303);
  if ('bytes' in response) {
    if (response.name) reply.header('content-disposition', `attachment; filename="${response.name}"`);
    return reply.type(response.type).send(response.bytes);
  }
  const shown = request.method === 'POST' ? { path: page.name, query: {} } : { path, query };
  const text = await framed(call, { menu, page, ...shown }, response);
  return sendPage(reply.code(response.faults?.length ? 400 : 200), text);
}
