import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { consoleWords } from '../../../cards/wording/console.js';
import { endSession, linkHolder, redeem, sessionHolder } from '../../../src/admin/sign-in.js';
import { operator, recordChange, type Standing, standingOf } from '../../../src/admin/standing.js';
import type { Desk } from '../../../src/conversation/desk.js';
import type { Language } from '../../../src/language.js';
import { cookieName, cookieOptions, type Login } from '../login.js';
import { languageFor } from '../request-language.js';
import { lonePage } from './frame.js';
import { html } from './html.js';
import { address } from './page.js';

const sessionCookie = (request: FastifyRequest): string => cookieName(request, 'tabletalk_person');
const languageCookie = 'tabletalk_language';

/** Signing in by a one-time link, and signing out. */
export function doorRoutes(scope: FastifyInstance, desk: Desk, login: Login): void {
  const codeIn = ({ query }: FastifyRequest): string => String((query as { code?: unknown }).code);

  scope.get('/sign-in', async (request, reply) => {
    const language = languageOf(request, reply);
    const words = consoleWords[language];
    const person = await linkHolder(desk, codeIn(request));
    if (!person) return turnAway(request, reply, 401, 'linkSpent');
    const form = html`<form method="post" action="${address('sign-in', { code: codeIn(request) })}">
      <button class="primary">${words.signInAs(person.name ?? person.email ?? person.id)}</button></form>`;
    return sendPage(reply, lonePage(language, words.signIn, form));
  });

  scope.post('/sign-in', async (request, reply) => {
    const person = await linkHolder(desk, codeIn(request));
    const standing = person && (await standingOf(desk, person.id));
    if (person && !standing) return turnAway(request, reply, 403, 'noStanding');
    const session = await redeem(desk, codeIn(request));
    if (!session || !standing) return turnAway(request, reply, 401, 'linkSpent');
    await recordChange(desk.store, standing, 'sign_in');
    return reply.setCookie(sessionCookie(request), session, cookieOptions(request)).redirect('/console', 303);
  });

  scope.post('/sign-out', async (request, reply) => {
    const session = request.cookies[sessionCookie(request)];
    if (session && (await sessionHolder(desk, session))) await endSession(desk, session);
    login.signOut(request, reply);
    return reply.clearCookie(sessionCookie(request), cookieOptions(request)).redirect('/console', 303);
  });
}

/** A person's own session comes before the operator's, so that what they do is audited under their name. */
export async function whoIs(request: FastifyRequest, desk: Desk, login: Login): Promise<Standing | undefined> {
  const session = request.cookies[sessionCookie(request)];
  const person = session && (await sessionHolder(desk, session));
  return (person && (await standingOf(desk, person.id))) || (login.admits(request) ? operator : undefined);
}

/** One that the address names is remembered. */
export function languageOf(request: FastifyRequest, reply: FastifyReply): Language {
  const remembered = request.cookies[languageCookie];
  const named = Object.hasOwn(request.query as object, 'lang');
  if (!named && (remembered === 'en' || remembered === 'zh-CN')) return remembered;
  const language = languageFor(request);
  if (named) reply.setCookie(languageCookie, language, { ...cookieOptions(request), maxAge: 365 * 86_400 });
  return language;
}

export function turnAway(
  request: FastifyRequest,
  reply: FastifyReply,
  status: number,
  why: 'signInHow' | 'linkSpent' | 'noStanding' | 'adminsOnly' | 'notFound' | 'failed',
): FastifyReply {
  const language = languageOf(request, reply);
  const words = consoleWords[language];
  return sendPage(reply.code(status), lonePage(language, words.title, html`<p>${words[why]}</p>`));
}

export function sendPage(reply: FastifyReply, page: string): FastifyReply {
  return reply.type('text/html; charset=utf-8').send(page);
}
