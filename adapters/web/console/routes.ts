import type { AddressInfo } from 'node:net';
import type { FastifyInstance, FastifyPluginAsync, FastifyReply, FastifyRequest } from 'fastify';
import { consoleWords } from '../../../cards/wording/web/console.js';
import type { ConsoleRole } from '../../../src/app/admin/console-role.js';
import { formError, toFormIssues } from '../../../src/app/admin/form-error.js';
import { saveConsoleAddress } from '../../../src/app/admin/sign-in.js';
import { serveAssets } from '../assets.js';
import { ignoreRequestBodies, sendHtmlPage } from '../browser-scope.js';
import type { OperatorLogin } from '../operator-login.js';
import { html } from './html.js';
import { renderConsolePage } from './layout.js';
import { type ConsoleServices, consolePages, pagesForRole } from './menu.js';
import { type ConsoleHandler, type ConsolePage, type ConsoleResponse, consoleUrl } from './page.js';
import { normalizeFormValues, type PostedForm, readPostedForm } from './read-form.js';
import { authenticateConsoleUser, registerSignInRoutes, resolveConsoleLanguage, sendErrorPage } from './sign-in.js';

interface PageRoute {
  readonly page: ConsolePage<ConsoleServices>;
  readonly path: string;
  readonly handler: ConsoleHandler<ConsoleServices>;
}

/** The admin console. Everything requires a login except static files and the sign-in routes. */
export function consoleRoutes(services: ConsoleServices, login: OperatorLogin): FastifyPluginAsync {
  async function plugin(scope: FastifyInstance): Promise<void> {
    scope.addHook('onListen', () => saveConsoleAddress(services, (scope.server.address() as AddressInfo).port));
    scope.setErrorHandler((error: Error & { statusCode?: number }, request, reply) => {
      const status = error.statusCode ?? 500;
      if (status >= 500) services.log.error({ err: error }, 'A console request failed');
      return sendErrorPage(request, reply, status, 'failed');
    });
    ignoreRequestBodies(scope);
    await login.prepare(scope);
    await serveAssets(scope);
    registerSignInRoutes(scope, services, login);
    await scope.register(async (inner) => registerPageRoutes(inner, services, login));
  }
  return async (server) => void (await server.register(plugin, { prefix: '/console' }));
}

function registerPageRoutes(scope: FastifyInstance, services: ConsoleServices, login: OperatorLogin): void {
  const roles = new WeakMap<FastifyRequest, ConsoleRole>();
  scope.addHook('onRequest', async (request, reply) => {
    const role = await authenticateConsoleUser(request, services, login);
    // A browser stays on its page after a 204, so the form is not lost. The page's script says what happened.
    if (!role && request.method === 'POST' && request.headers.accept?.includes('text/html'))
      return reply.code(204).send();
    if (!role) return sendErrorPage(request, reply, 401, 'signInHow');
    roles.set(request, role);
  });
  const getRole = (request: FastifyRequest): ConsoleRole => roles.get(request) as ConsoleRole;
  scope.addContentTypeParser(['application/x-www-form-urlencoded', 'multipart/form-data'], readPostedForm);

  scope.get('/', (request, reply) => {
    resolveConsoleLanguage(request, reply);
    const isEmpty = Object.keys(services.getConfig().agents).length === 0;
    return reply.redirect(consoleUrl(isEmpty ? 'start' : (pagesForRole(getRole(request))[0]?.name ?? '')), 303);
  });
  scope.get('/session', (_request, reply) => reply.code(204).send());
  scope.get('/*', (request, reply) => sendErrorPage(request, reply, 404, 'notFound'));
  for (const page of consolePages) {
    const route = (method: 'get' | 'post', path: string, handler: ConsoleHandler<ConsoleServices>): unknown =>
      scope[method](`/${path}`, (request, reply) =>
        handlePageRequest(request, reply, services, getRole(request), { page, path, handler }),
      );
    route('get', page.name, page.show);
    for (const [name, handler] of Object.entries(page.views ?? {})) route('get', `${page.name}/${name}`, handler);
    for (const [name, handler] of Object.entries(page.actions ?? {})) route('post', `${page.name}/${name}`, handler);
  }
}

async function handlePageRequest(
  request: FastifyRequest,
  reply: FastifyReply,
  services: ConsoleServices,
  role: ConsoleRole,
  { page, path, handler }: PageRoute,
): Promise<FastifyReply> {
  const menu = pagesForRole(role);
  if (!menu.includes(page)) return sendErrorPage(request, reply, 403, 'adminsOnly');
  const language = resolveConsoleLanguage(request, reply);
  const query = normalizeFormValues(Object.entries(request.query as object));
  const { values, upload, exceededLimit } = (request.body ?? {}) as Partial<PostedForm>;
  const context = {
    role,
    timezone: services.getConfig().timezone,
    language,
    words: consoleWords[language],
    values: { ...query, ...values },
    upload,
    faults: [],
  };

  const response = await (exceededLimit
    ? Promise.reject(formError('too_large', undefined, exceededLimit))
    : handler(services, context)
  ).catch(async (error: unknown): Promise<ConsoleResponse> => {
    const faults = toFormIssues(error);
    return {
      ...(handler === page.show ? { body: html`` } : await page.show(services, { ...context, faults })),
      faults,
    };
  });
  if ('redirect' in response) return reply.redirect(response.redirect, 303);
  if ('bytes' in response) {
    if (response.name) reply.header('content-disposition', `attachment; filename="${response.name}"`);
    return reply.type(response.type).send(response.bytes);
  }
  const isPosted = request.method === 'POST';
  const location = isPosted ? { path: page.name, query: {} } : { path, query };
  const text = await renderConsolePage(services, context, { menu, page, isPosted, ...location }, response);
  return sendHtmlPage(reply.code(response.faults?.length ? 400 : 200), text);
}
