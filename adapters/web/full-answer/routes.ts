import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { reportCss } from '../../../cards/report/style.js';
import { fullAnswerWords } from '../../../cards/wording/web/full-answer.js';
import { randomId } from '../../../src/base/digest.js';
import type { Rasterizer } from '../../../src/charts/render/rasterizer.js';
import { type FullAnswer, findFullAnswer } from '../../../src/conversation/full-answers/full-answer.js';
import { type FullAnswerServices, mayOpenAnswer } from '../../../src/conversation/full-answers/may-open-answer.js';
import { isSampleRole, webBot } from '../../../src/conversation/web-bot.js';
import { serveChartLibraries } from '../assets.js';
import { contentSecurityPolicy, sendHtmlPage } from '../browser-scope.js';
import { html } from '../console/html.js';
import {
  authenticateEmployee,
  type EmployeeLoginServices,
  returnToAnswer,
  type SignedInEmployee,
} from '../employee-login.js';
import { sendNoticePage } from '../notice-page.js';
import type { OperatorLogin } from '../operator-login.js';
import { requestLanguage } from '../request-language.js';
import { importMapSource, renderFullAnswerPage } from './page.js';

export type FullAnswerRouteServices = FullAnswerServices & EmployeeLoginServices & Pick<Rasterizer, 'rasterize'>;
type AnswerPageRequest = FastifyRequest<{ Params: { id: string } }>;

/** The pages that cards link to. The address is no secret: who may open it is decided for each request. */
export function registerFullAnswerRoutes(
  scope: FastifyInstance,
  services: FullAnswerRouteServices,
  login: OperatorLogin,
): void {
  /** An answer that has expired and one that is not for this person get the same page. */
  async function openAnswer(
    request: AnswerPageRequest,
  ): Promise<{ answer: FullAnswer; viewerId: string; email?: string } | 'signed_out' | 'refused'> {
    const [employee, isOperator] = [await authenticateEmployee(request, services), await login.isSignedIn(request)];
    const answer = (employee || isOperator) && (await findFullAnswer(services.store.entries, request.params.id));
    const isPlayed = answer && isOperator && isSampleRole(answer.asker.id);
    const viewerId = isPlayed ? answer.asker.id : answer && employee && (await idOnBot(services, employee, answer.bot));
    if (answer && viewerId && (await mayOpenAnswer(services, answer, viewerId)))
      return { answer, viewerId, email: isPlayed ? undefined : employee?.identity.email };
    return employee || isPlayed || (isOperator && !answer) ? 'refused' : 'signed_out';
  }

  function refuse(request: AnswerPageRequest, reply: FastifyReply, reason: 'signed_out' | 'refused'): FastifyReply {
    const language = requestLanguage(request);
    if (reason === 'refused')
      return sendNoticePage(request, reply.code(404), html`<p>${fullAnswerWords[language].refused}</p>`);
    returnToAnswer(request, reply, request.params.id);
    return sendNoticePage(request, reply.code(401), html`<p>${fullAnswerWords[language].signIn}</p>`);
  }

  serveChartLibraries(scope);
  scope.get('/assets/report.css', (_, reply) => reply.type('text/css; charset=utf-8').send(reportCss));

  scope.get('/answers/:id', async (request: AnswerPageRequest, reply) => {
    const opened = await openAnswer(request);
    if (typeof opened === 'string') return refuse(request, reply, opened);
    const { answer, viewerId: person, email } = opened;
    const what = { action: 'open_in_full', outcome: 'done', about: answer.reply.traceId, agent: answer.agent };
    await services.store.audit.append({ ...what, traceId: randomId(), person, email, bot: webBot, chatId: '' });
    reply.header('content-security-policy', contentSecurityPolicy(importMapSource));
    return sendHtmlPage(reply, (await renderFullAnswerPage(answer)).page);
  });

  scope.get('/answers/:id/charts/:name', async (request: AnswerPageRequest, reply) => {
    const opened = await openAnswer(request);
    const spec = typeof opened === 'object' && (await renderFullAnswerPage(opened.answer)).charts.get(request.url);
    return spec ? reply.type('image/png').send(await services.rasterize(spec)) : reply.code(404).send();
  });
}

/** Each bot has its own ids for people, so another bot's is found by the email address. */
async function idOnBot(
  { people, channels }: FullAnswerServices,
  { identity, bot: ownBot }: SignedInEmployee,
  bot: string,
): Promise<string | undefined> {
  if (bot === ownBot || bot === webBot) return identity.id;
  const directory = channels.get(bot)?.directory;
  return directory && identity.email && (await people.resolveReference({ bot, directory }, identity.email))[0];
}
