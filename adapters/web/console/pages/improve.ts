import type { z } from 'zod';
import { auditLabel } from '../../../../cards/wording/audit.js';
import { consoleImproveWords } from '../../../../cards/wording/web/console-improve.js';
import type { Agent } from '../../../../src/agent/agent.js';
import { editSemanticModel } from '../../../../src/app/admin/edit-setting.js';
import { formError, toFormIssues } from '../../../../src/app/admin/form-error.js';
import { isInConfigFile } from '../../../../src/app/admin/settings.js';
import { buildImprovementReport, type ImprovementItem } from '../../../../src/app/improve/improvement-report.js';
import { maxWordings } from '../../../../src/app/improve/missed-questions.js';
import { nameTargetSchema, proposalEdit, proposalSchema } from '../../../../src/app/improve/proposal.js';
import { parseJsonOrUndefined } from '../../../../src/base/parse-json.js';
import { Problem } from '../../../../src/base/problem.js';
import { dayRangeField, selectedDays } from '../day-range.js';
import { selectField, withoutFields } from '../form-fields.js';
import { type HtmlContent, html } from '../html.js';
import type { AgentSettingServices } from '../page.js';
import {
  type ConsolePage,
  type ConsolePageContext,
  type ConsoleRedirect,
  type ConsoleView,
  consoleUrl,
  redirectWithSuccess,
} from '../page.js';
import { consoleLink, emptyMessage, htmlCodeBlock, htmlPanel, htmlTable, statusTag } from '../widgets.js';
import { meaningPicker, proposalCells } from './improve-proposal.js';

/** It quotes everyone's questions and SQL, so it is for admins only, as the audit log is. */
export const improvePage: ConsolePage<AgentSettingServices> = {
  name: 'improve',
  group: 'work',
  show,
  actions: { accept },
};

async function show(services: AgentSettingServices, context: ConsolePageContext): Promise<ConsoleView> {
  const agents = Object.keys(services.getConfig().agents);
  const name = context.values.agent ?? agents[0];
  if (!name) return { body: htmlPanel('', emptyMessage(context.words.empty)) };
  const tools = html`<form class="filters" action="${consoleUrl('improve')}">${dayRangeField(context)}
    ${selectField(context, { name: 'agent', label: context.words.agent }, agents)}<button>${context.words.show}</button></form>`;
  // Another agent can still be chosen while this one's datasource is down.
  return renderReport(services, context, name).then(
    (body) => ({ tools, body: html`${body}` }),
    (error: unknown) => ({ tools, body: html``, faults: toFormIssues(error) }),
  );
}

async function renderReport(
  services: AgentSettingServices,
  context: ConsolePageContext,
  name: string,
): Promise<HtmlContent> {
  const { language, values } = context;
  const words = consoleImproveWords[language];
  const agent = await services.getAgent(name);
  const chosen =
    values.word && values.means ? { word: values.word, target: parseField(nameTargetSchema, values.means) } : undefined;
  const report = await buildImprovementReport(services, { agent, days: selectedDays(context), chosen });
  const place = { context, agent, isEditable: isEditable(services, agent) };
  const example = ({ example: { text, traceId } }: ImprovementItem): HtmlContent =>
    html`<span class="clipped">${consoleLink(text.slice(0, 200), 'audit/trace', { id: traceId })}</span>`;
  const section = (
    title: string,
    subjectHeader: string,
    items: readonly ImprovementItem[],
    subject: (item: ImprovementItem) => HtmlContent,
    note: (item: ImprovementItem) => HtmlContent,
  ): HtmlContent =>
    htmlPanel(
      title,
      html`<div class="proposals">${htmlTable(
        [subjectHeader, words.asked, words.proposal, words.wouldAnswer, ''],
        items.map((item) => [subject(item), item.count, ...proposalCells(place, item.tried, note(item))]),
        context.words.empty,
      )}</div>`,
    );
  return [
    !place.isEditable && html`<p class="banner">${words.readOnly}</p>`,
    report.isPartial && html`<p class="banner">${words.partial(maxWordings)}</p>`,
    section(
      words.words,
      words.word,
      report.words,
      (item) => html`<b>${item.subject}</b>${example(item)}`,
      ({ word = '' }) => meaningPicker(place, word),
    ),
    section(
      words.statements,
      'SQL',
      report.statements,
      (item) => [example(item), htmlCodeBlock(item.subject)],
      ({ tried }) => !tried && html`<small>${words.noMetric}</small>`,
    ),
    section(
      words.unanswered,
      context.words.question,
      report.unanswered,
      (item) => [example(item), statusTag(auditLabel('outcome', item.example.outcome, language))],
      ({ tried, word }) => !tried && (word ? meaningPicker(place, word) : html`<small>${words.noName}</small>`),
    ),
  ];
}

async function accept(services: AgentSettingServices, { role, values }: ConsolePageContext): Promise<ConsoleRedirect> {
  const { agent: name = '', days } = values;
  const proposal = parseField(proposalSchema, values.proposal ?? '');
  const agent = await services.getAgent(name);
  if (!isEditable(services, agent)) throw formError('in_file', undefined, name);
  await withoutFields(
    editSemanticModel(services, role, name, (content) => {
      const edit = proposalEdit(proposal, agent.model, content);
      if (!edit) throw new Problem('changed_meanwhile');
      return [edit];
    }),
  );
  return redirectWithSuccess('improve', 'saved', { agent: name, days });
}

/** Metrics that were inferred from a file would be lost once the agent had a semantic model of its own. */
function isEditable({ workspace }: AgentSettingServices, { name, config, model }: Agent): boolean {
  const isInferred = !config.semantic && model.metrics.length > 0;
  return !isInferred && !isInConfigFile(workspace.fileConfig(), { section: 'agents', name });
}

function parseField<Value>(schema: z.ZodType<Value>, text: string): Value {
  const { data } = schema.safeParse(parseJsonOrUndefined(text));
  if (!data) throw new Problem('changed_meanwhile');
  return data;
}
