import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { consoleWords } from '../../../cards/wording/web/console.js';
import type { ConsoleRoleServices } from '../../../src/app/admin/console-role.js';
import {
  auditAdminChange,
  type ConsoleRole,
  operatorRole,
  resolveConsoleRole,
} from '../../../src/app/admin/console-role.js';
import { endSession, findSessionUser, findSignInLinkUser, redeemSignInLink } from '../../../src/app/admin/sign-in.js';
import type { ConversationStore } from '../../../src/conversation/conversation-store.js';
import type { Language } from '../../../src/text/language.js';
import { cookieNameForPort, sendHtmlPage, sessionCookieOptions, signInCode } from '../browser-scope.js';
import type { OperatorLogin } from '../operator-login.js';
import { requestLanguage } from '../request-language.js';
import { html } from './html.js';
import { renderStandalonePage } from './layout.js';
import { consoleUrl } from './page.js';

const sessionCookieName = (request: FastifyRequest): string => cookieNameForPort(request, 'tabletalk_person');
const languageCookieName = 'tabletalk_language';

interface SignInServices extends ConsoleRoleServices {
  readonly store: ConversationStore;
  readonly now: () => number;
}

/** Signing in by a one-time link, and signing out. */
export function registerSignInRoutes(scope: FastifyInstance, services: SignInServices, login: OperatorLogin): void {
  scope.get('/sign-in', async (request, reply) => {
    const language = resolveConsoleLanguage(request, reply);
    const words = consoleWords[language];
    const person = await findSignInLinkUser(services, signInCode(request), 'console');
    if (!person) return sendErrorPage(request, reply, 401, 'linkSpent');
    const form = html`<form method="post" action="${consoleUrl('sign-in', { code: signInCode(request) })}">
      <button class="primary">${words.signInAs(person.name ?? person.email ?? person.id)}</button></form>`;
    return sendHtmlPage(reply, renderStandalonePage(language, words.signIn, form));
  });

  scope.post('/sign-in', async (request, reply) => {
    const person = await findSignInLinkUser(services, signInCode(request), 'console');
    const role = person && (await resolveConsoleRole(services, person.id));
    if (person && !role) return sendErrorPage(request, reply, 403, 'noRole');
    const session = await redeemSignInLink(services, signInCode(request), 'console');
    if (!session || !role) return sendErrorPage(request, reply, 401, 'linkSpent');
    await auditAdminChange(services.store, role, 'sign_in');
    return reply
      .setCookie(sessionCookieName(request), session, sessionCookieOptions(request))
      .redirect('/console', 303);
  });

  scope.post('/sign-out', async (request, reply) => {
    const session = request.cookies[sessionCookieName(request)];
    if (session) await endSession(services.store, session, 'console');
    await login.signOut(request, reply);
    return reply.clearCookie(sessionCookieName(request), sessionCookieOptions(request)).redirect('/console', 303);
  });
}

/** A personal session takes priority over the operator's, so that actions are audited under the person's name. */
export async function authenticateConsoleUser(
  request: FastifyRequest,
  services: SignInServices,
  login: OperatorLogin,
): Promise<ConsoleRole | undefined> {
  const session = request.cookies[sessionCookieName(request)];
  const person = session && (await findSessionUser(services.store, session, 'console'));
  return (
    (person && (await resolveConsoleRole(services, person.id))) ||
    ((await login.isSignedIn(request)) ? operatorRole : undefined)
  );
}

/** A language given in the URL is saved in a cookie. */
export function resolveConsoleLanguage(request: FastifyRequest, reply: FastifyReply): Language {
  const savedLanguage = request.cookies[languageCookieName];
  const isInUrl = Object.hasOwn(request.query as object, 'lang');
  if (!isInUrl && (savedLanguage === 'en' || savedLanguage === 'zh-CN')) return savedLanguage;
  const language = requestLanguage(request);
  if (isInUrl)
    reply.setCookie(languageCookieName, language, { ...sessionCookieOptions(request), maxAge: 365 * 86_400 });
  return language;
}

export function sendErrorPage(
  request: FastifyRequest,
  reply: FastifyReply,
  status: number,
  reason: 'signInHow' | 'linkSpent' | 'noRole' | 'adminsOnly' | 'notFound' | 'failed',
): FastifyReply {
  const language = resolveConsoleLanguage(request, reply);
  const words = consoleWords[language];
  return sendHtmlPage(reply.code(status), renderStandalonePage(language, words.title, html`<p>${words[reason]}</p>`));
}
