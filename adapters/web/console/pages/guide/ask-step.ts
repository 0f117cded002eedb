import { renderHtml } from '../../../../../cards/render/html.js';
import { buildReplyCard } from '../../../../../cards/reply-card.js';
import { consoleGuideWords } from '../../../../../cards/wording/web/console-guide.js';
import type { Agent } from '../../../../../src/agent/agent.js';
import { suggestDirectQuestions } from '../../../../../src/agent/suggestions.js';
import { operatorRole } from '../../../../../src/app/admin/console-role.js';
import type { Runtime } from '../../../../../src/app/runtime/runtime.js';
import { runCall } from '../../../../../src/conversation/inbox/call.js';
import type { CheckEntry } from '../../../../../src/semantic/load/model-file.js';
import { findByName } from '../../../../../src/semantic/queries/query-fields.js';
import { pickLabel } from '../../../../../src/text/language.js';
import { calendarAt } from '../../../../../src/text/periods/calendar.js';
import { addDays, addMonths } from '../../../../../src/text/periods/days.js';
import { inputField } from '../../form-fields.js';
import { type Html, html, trustedHtml } from '../../html.js';
import type { ConsolePageContext } from '../../page.js';
import { buttonRow, consoleLink, postButton } from '../../widgets.js';
import { guideForm, nextStepLink } from './guide-step.js';

/** With `asks`, the question goes through an ordinary turn, under the admin's own grants. */
export async function renderAskStep(
  runtime: Runtime,
  context: ConsolePageContext,
  agent: Agent,
  { check, asks }: { readonly check?: CheckEntry; readonly asks: boolean },
): Promise<Html> {
  const { language, role, values } = context;
  const words = consoleGuideWords[language];
  const place = { step: 'ask', agent: agent.name } as const;
  const answer = asks && values.question && (await ask(runtime, context, agent.name, values.question));
  const suggestions = await suggestDirectQuestions(
    { language },
    {
      reader: await agent.getReader(role.identity),
      values: agent.catalog.valuesFor(agent.getValueSampler(role.identity)),
      calendar: calendarAt(runtime.now(), runtime.getConfig()),
    },
  );
  const metric = check && findByName(check.metric, agent.model.metrics);
  const first = metric ? `${pickLabel(metric.names, language)} ${typedPeriod(check)}` : (suggestions[0] ?? '');
  const form = { ...context, values: { question: first, ...values } };
  return html`${guideForm('ask', place, [
    inputField(form, { name: 'question', label: context.words.question, required: true }),
    buttonRow(html`<button class="${!answer && 'primary'}">${words.ask}</button>`),
  ])}
    ${answer && html`<div class="proposal">${answer}</div>`}
    ${suggestions.length > 0 && html`<small>${words.tryOne}</small>`}
    <div class="tools suggestions">${suggestions.map((question) => postButton(question, 'start/ask', { ...place, question }))}</div>
    ${!runtime.getModels().has('sql') && html`<small>${words.noModel} ${consoleLink(words.setModel, 'models')}</small>`}
    ${buttonRow(
      nextStepLink(context, { step: 'bot', agent: agent.name }, Boolean(answer)),
      role === operatorRole && html`<a class="button" href="/?lang=${language}">${words.playground}</a>`,
    )}`;
}

/** Charts and buttons need a chat to belong to, so they are left out. */
async function ask(runtime: Runtime, { role }: ConsolePageContext, agent: string, text: string): Promise<Html> {
  const reply = await runCall(runtime, runtime.worker, { via: 'api', agent, text, as: role.identity.email });
  // The page has suggestions of its own.
  const content = 'suggestions' in reply.content ? { ...reply.content, suggestions: [] } : reply.content;
  const card = buildReplyCard({ ...reply, content, actions: [] });
  return trustedHtml(renderHtml({ ...card, blocks: card.blocks.filter(({ kind }) => kind !== 'chart') }, () => ''));
}

function typedPeriod({ from, to }: CheckEntry): string {
  return from.endsWith('-01') && addMonths(from, 1) === addDays(to, 1) ? from.slice(0, 7) : `${from} ~ ${to}`;
}
