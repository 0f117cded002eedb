import { approvalWords } from '../../../../cards/wording/approval.js';
import { unmatchedText } from '../../../../cards/wording/audit.js';
import { periodText } from '../../../../cards/wording/queries/period.js';
import { consoleActivityWords } from '../../../../cards/wording/web/console-activity.js';
import { findWithheldTables } from '../../../../src/access/grants/withheld-tables.js';
import type { PeopleService } from '../../../../src/access/people/people.js';
import { anonymousMember } from '../../../../src/access/people/people.js';
import type { Identity } from '../../../../src/access/people/person.js';
import type { Agent } from '../../../../src/agent/agent.js';
import type { ToolServers } from '../../../../src/agent/tools/tool-servers.js';
import type { PythonService } from '../../../../src/analysis/python-service.js';
import { findIdentity } from '../../../../src/app/admin/console-role.js';
import { type FormIssue, formError, toFormIssues } from '../../../../src/app/admin/form-error.js';
import { explainQuestionAs, listVisibleTables } from '../../../../src/app/admin/view-as.js';
import type { Config } from '../../../../src/app/config/config.js';
import type { BotChannels } from '../../../../src/conversation/bot-channel.js';
import type { ConversationStore } from '../../../../src/conversation/conversation-store.js';
import type { Models } from '../../../../src/llm/models.js';
import type { PromptRenderer } from '../../../../src/llm/prompt-renderer.js';
import type { NamedDefinition } from '../../../../src/semantic/model.js';
import { pickLabel } from '../../../../src/text/language.js';
import { formErrorText, inputField, selectField } from '../form-fields.js';
import { type HtmlContent, html } from '../html.js';
import type { ConsolePage, ConsolePageContext, ConsoleView } from '../page.js';
import { definitionList, emptyMessage, htmlCodeBlock, htmlPanel, htmlTable, statusTag } from '../widgets.js';
import { withheldTablesPanel } from '../withheld-tables.js';

const maxTables = 200;

interface ViewAsPageServices {
  readonly toolServers: ToolServers;
  readonly getConfig: () => Config;
  readonly getAgent: (name: string) => Promise<Agent>;
  readonly getModels: () => Models;
  readonly getPython: () => PythonService;
  readonly store: ConversationStore;
  readonly people: PeopleService;
  readonly prompts: PromptRenderer;
  readonly channels: BotChannels;
  readonly hasLeftCompany: (email: string) => Promise<boolean>;
  readonly now: () => number;
}

export const viewAsPage: ConsolePage<ViewAsPageServices> = { name: 'view-as', group: 'activity', show };

async function show(services: ViewAsPageServices, context: ConsolePageContext): Promise<ConsoleView> {
  const words = consoleActivityWords[context.language];
  const { agents, playground } = services.getConfig();
  const names = Object.keys(agents);
  let faults: readonly FormIssue[] = [];
  const found = await renderAccessReport(services, context, context.values.agent ?? names[0] ?? '').catch(
    (error: unknown) => {
      faults = toFormIssues(error);
      return undefined;
    },
  );
  const form = { ...context, faults };
  const suggestions = Object.values(playground.roles);
  const filters = html`<form class="filters wide">
    ${inputField(form, { name: 'question', label: words.optionalQuestion })}
    ${inputField(form, { name: 'person', label: context.words.person, placeholder: words.anyone, suggestions })}
    ${selectField(form, { name: 'agent', label: context.words.agent }, names)}
    <button class="primary">${context.words.show}</button>
  </form>`;
  return { body: html`${filters}${found}`, faults };
}

async function renderAccessReport(
  services: ViewAsPageServices,
  context: ConsolePageContext,
  name: string,
): Promise<HtmlContent> {
  const { language } = context;
  const { person, question } = context.values;
  const words = consoleActivityWords[language];
  const identity = person ? /@|:user:/.test(person) && (await findIdentity(services, person)) : anonymousMember;
  if (!identity) throw formError('bad_person', 'person');
  if (identity.outsider) return htmlPanel('', emptyMessage(words.outsider));

  const agent = await services.getAgent(name);
  const { schema, model, allowsFreeSql, grants } = agent.getAccess(identity);
  const { when, approvers } = agent.config.approval;
  const tags = (items: readonly string[]): HtmlContent =>
    items.length > 0 ? items.map((each) => statusTag(each)) : context.words.none;
  const labels = (items: readonly NamedDefinition[]): HtmlContent =>
    tags(items.map(({ names }) => pickLabel(names, language)));
  const groups = Object.entries(identity.groups).map(([group, attributes]) =>
    [group, ...Object.entries(attributes).map(([key, values]) => `${key} = ${values.join(', ')}`)].join(' · '),
  );
  const rows = listVisibleTables(agent, identity, maxTables).map(({ name, rowCondition, masked, hidden }) => [
    html`<b>${name}</b>`,
    rowCondition
      ? html`${statusTag(words.someRows, 'warn')}<code class="address">${rowCondition}</code>`
      : words.allRows,
    masked.join(', '),
    hidden.join(', '),
  ]);
  const visible = new Set(schema.tables.map((table) => table.name));
  const withheld = findWithheldTables(agent.config.access, agent.schema, agent.model, agent.datasource.dialect)
    .map((each) => ({ ...each, tables: each.tables.filter((table) => !visible.has(table)) }))
    .filter(({ grant, tables }) => grants.includes(grant) && tables.length > 0);
  const mayRead = agent.getKnowledgeAccess(identity);
  const knowledge = await agent.knowledge.list();
  const knowledgeNames = (readable: boolean): HtmlContent =>
    knowledge
      .filter(({ who }) => mayRead(who) === readable)
      .map((entry) => entry.name)
      .join(' · ') || context.words.none;
  const count = `${rows.length < schema.tables.length ? `${rows.length} / ` : ''}${schema.tables.length}`;
  return [
    question && htmlPanel(words.questionPreview, await renderExplanation(services, context, identity, name, question)),
    htmlPanel(
      identity.name ?? person ?? words.anyone,
      definitionList([
        [words.groups, tags(['everyone', ...groups])],
        [words.memberOf, identity.memberOf.length > 0 && tags(identity.memberOf)],
        [words.grants, tags(grants.map((position) => `#${position + 1}`))],
        [words.freeSql, allowsFreeSql ? words.allowed : words.metricsOnly],
        [words.approvalRules, describeApprovalRules(agent, context)],
        [words.approvers, when.length > 0 && (approvers.join(', ') || words.askerConfirms)],
        [words.metrics, labels(model.metrics)],
        [words.dimensions, labels(model.dimensions)],
        [words.readableKnowledge, knowledgeNames(true)],
        [words.withheldKnowledge, knowledgeNames(false)],
      ]),
    ),
    htmlPanel(
      `${words.tables} (${count})`,
      htmlTable([words.table, words.rowsSeen, words.masked, words.hidden], rows, words.noTables),
    ),
    withheldTablesPanel(withheld, language),
  ];
}

function describeApprovalRules({ config }: Agent, { language, words }: ConsolePageContext): string {
  const { when, costlyRows } = config.approval;
  const { reasons } = approvalWords[language];
  const threshold = consoleActivityWords[language].overRows(costlyRows.toLocaleString('en'));
  return when.map((reason) => reasons[reason] + (reason === 'costly' ? threshold : '')).join('\n') || words.none;
}

async function renderExplanation(
  services: ViewAsPageServices,
  context: ConsolePageContext,
  identity: Identity,
  agent: string,
  question: string,
): Promise<HtmlContent> {
  const words = consoleActivityWords[context.language];
  try {
    const { route, unmatched, period, tables, sql, promptTokens, approvalReasons } = await explainQuestionAs(
      services,
      identity,
      agent,
      question,
    );
    const { when } = (await services.getAgent(agent)).config.approval;
    const reasons = approvalReasons.map((reason) => approvalWords[context.language].reasons[reason]);
    const otherwise = route === 'model' && when.length > 0 ? words.approvalDepends : words.noApproval;
    const details = definitionList([
      [words.route, route === 'direct' && !sql ? words.noQuery : words.routes[route]],
      [words.unmatched, unmatched && unmatchedText(unmatched, context.language)],
      [words.period, period && periodText(period, context.language)],
      [
        words.approval,
        reasons.length > 0 ? [statusTag(words.waitsForApproval, 'warn'), reasons.join(' · ')] : otherwise,
      ],
      [words.shownTables, route === 'model' && tables.join(', ')],
      [words.promptTokens, promptTokens > 0 && promptTokens],
    ]);
    return [details, sql && htmlCodeBlock(sql)];
  } catch (error) {
    return toFormIssues(error).map((fault) => html`<p class="fault">${formErrorText(context, fault)}</p>`);
  }
}
