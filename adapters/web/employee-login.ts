import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { consoleWords } from '../../cards/wording/web/console.js';
import { playgroundWords } from '../../cards/wording/web/playground.js';
import type { PeopleService } from '../../src/access/people/people.js';
import type { Identity } from '../../src/access/people/person.js';
import {
  endSession,
  findSessionUser,
  findSignInLinkUser,
  redeemSignInLink,
  signInPurposes,
} from '../../src/app/admin/sign-in.js';
import type { Config } from '../../src/app/config/config.js';
import { randomId } from '../../src/base/digest.js';
import type { BotChannels } from '../../src/conversation/bot-channel.js';
import type { ConversationStore } from '../../src/conversation/conversation-store.js';
import { webBot } from '../../src/conversation/web-bot.js';
import { cookieNameForPort, sessionCookieOptions, signInCode } from './browser-scope.js';
import { html } from './console/html.js';
import { httpError } from './http-error.js';
import { sendNoticePage } from './notice-page.js';
import { requestLanguage } from './request-language.js';

/** Someone who signed in by a link from a bot. That gives no role in the console. */
export interface SignedInEmployee {
  readonly identity: Identity;
  readonly bot: string;
}

export interface EmployeeLoginServices {
  readonly getConfig: () => Config;
  readonly store: ConversationStore;
  readonly people: PeopleService;
  readonly channels: BotChannels;
  readonly now: () => number;
}

const { path: signInPath, sessionTtlMs } = signInPurposes.web;
const sessionCookieName = (request: FastifyRequest): string => cookieNameForPort(request, 'tabletalk_employee');
const returnCookieName = 'tabletalk_return';
const returnCookieSeconds = 15 * 60;

/** The directory is asked for every request, so the session ends when the person leaves. */
export async function authenticateEmployee(
  request: FastifyRequest,
  services: EmployeeLoginServices,
): Promise<SignedInEmployee | undefined> {
  const session = request.cookies[sessionCookieName(request)];
  const user = session && (await findSessionUser(services.store, session, 'web'));
  if (!user) return undefined;
  const employee = await findEmployee(services, user);
  if (!employee) await endSession(services.store, session, 'web');
  return employee;
}

/** After signing in, this browser goes on to the answer that it asked for. */
export function returnToAnswer(request: FastifyRequest, reply: FastifyReply, answerId: string): void {
  reply.setCookie(returnCookieName, answerId, { ...sessionCookieOptions(request), maxAge: returnCookieSeconds });
}

export function registerEmployeeSignInRoutes(scope: FastifyInstance, services: EmployeeLoginServices): void {
  const refuse = (request: FastifyRequest, reply: FastifyReply): FastifyReply =>
    sendNoticePage(request, reply.code(401), html`<p>${consoleWords[requestLanguage(request)].linkSpent}</p>`);

  scope.get(signInPath, async (request, reply) => {
    const user = await findSignInLinkUser(services, signInCode(request), 'web');
    if (!user) return refuse(request, reply);
    const language = requestLanguage(request);
    const form = html`<p>${playgroundWords[language].ownGrants}</p><form method="post">
      <button class="primary">${consoleWords[language].signInAs(user.name ?? user.email ?? user.id)}</button></form>`;
    return sendNoticePage(request, reply, form);
  });

  scope.post(signInPath, async (request, reply) => {
    const user = await findSignInLinkUser(services, signInCode(request), 'web');
    const employee = user && (await findEmployee(services, user));
    const session = employee && (await redeemSignInLink(services, signInCode(request), 'web'));
    if (!session) return refuse(request, reply);
    const { id: person, email } = employee.identity;
    const record = { traceId: randomId(), action: 'sign_in', outcome: 'done', person, email, bot: webBot, chatId: '' };
    await services.store.audit.append(record);
    const answerId = request.cookies[returnCookieName];
    const options = sessionCookieOptions(request);
    return reply
      .setCookie(sessionCookieName(request), session, { ...options, maxAge: sessionTtlMs / 1000 })
      .clearCookie(returnCookieName, options)
      .redirect(answerId ? `/answers/${encodeURIComponent(answerId)}` : '/', 303);
  });

  scope.post('/sign-out', async (request, reply) => {
    await endSession(services.store, request.cookies[sessionCookieName(request)] ?? '', 'web');
    return reply.clearCookie(sessionCookieName(request), sessionCookieOptions(request)).redirect('/', 303);
  });
}

/**
 * Undefined for someone who has left, or whose bot is removed. While that cannot be known, the request fails and the
 * session is kept.
 */
async function findEmployee(
  { getConfig, people, channels }: EmployeeLoginServices,
  { id, bot = '' }: { readonly id: string; readonly bot?: string },
): Promise<SignedInEmployee | undefined> {
  if (!Object.hasOwn(getConfig().bots, bot)) return undefined;
  const directory = channels.get(bot)?.directory;
  const found = directory && (await people.identify({ bot, directory }, id));
  if (!found || found.uncertain) throw httpError(503);
  return found.identity.outsider ? undefined : { identity: found.identity, bot };
}
