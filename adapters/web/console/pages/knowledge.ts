import { problemCauseText } from '../../../../cards/wording/problems/problem-text.js';
import { consoleSetupWords } from '../../../../cards/wording/web/console-setup.js';
import { consoleTaskWords } from '../../../../cards/wording/web/console-tasks.js';
import type { Agent } from '../../../../src/agent/agent.js';
import { auditAdminChange } from '../../../../src/app/admin/console-role.js';
import { formError, toFormIssues } from '../../../../src/app/admin/form-error.js';
import type { Config } from '../../../../src/app/config/config.js';
import type { ConversationStore } from '../../../../src/conversation/conversation-store.js';
import type { Knowledge, KnowledgeListItem } from '../../../../src/knowledge/knowledge.js';
import { inputField, selectField, textAreaField } from '../form-fields.js';
import { type Html, type HtmlContent, html } from '../html.js';
import {
  type ConsoleHandler,
  type ConsolePage,
  type ConsolePageContext,
  type ConsoleView,
  consoleUrl,
  redirectWithSuccess,
} from '../page.js';
import { buttonRow, htmlPanel, htmlTable, postButtonWithConfirm, statusTag } from '../widgets.js';

interface KnowledgePageServices {
  readonly getConfig: () => Config;
  readonly getAgent: (name: string) => Promise<Agent>;
  readonly store: ConversationStore;
}

export const knowledgePage: ConsolePage<KnowledgePageServices> = {
  name: 'knowledge',
  group: 'setup',
  show,
  actions: {
    upload: knowledgeAction('add', async (knowledge, { upload }) => {
      if (!upload) throw formError('required', 'file');
      return knowledge.add(upload.name, upload.bytes);
    }),
    term: knowledgeAction('add', (knowledge, { values: { names = '', means = '' } }) =>
      knowledge.addTerm({ names: names.split(/[,，、]/).filter((name) => name.trim()), means }),
    ),
    pair: knowledgeAction('add', (knowledge, { values: { question = '', answer = '' } }) =>
      knowledge.addPair({ question, answer }),
    ),
    remove: knowledgeAction('remove', (knowledge, { values: { name = '' } }) =>
      knowledge.remove(name).then(() => ({ name })),
    ),
  },
};

async function show(services: KnowledgePageServices, context: ConsolePageContext): Promise<ConsoleView> {
  const words = consoleTaskWords[context.language];
  const agent = selectedAgent(services.getConfig, context);
  let { faults } = context;
  // An agent cannot be opened while its datasource is down. Still render the page, so that another agent can be
  // selected.
  const entries = await services.getAgent(agent).then(
    ({ knowledge }) => knowledge.list(),
    (error: unknown) => {
      faults = toFormIssues(error);
      return [];
    },
  );
  const picker = html`<form class="filters">
    ${selectField(context, { name: 'agent', label: context.words.agent }, Object.keys(services.getConfig().agents))}
    <button>${context.words.show}</button></form>`;
  // The agent is passed in the URL, because the fields of an oversized form are discarded.
  const addForm = (kind: KnowledgeListItem['kind'], action: string, fields: HtmlContent): Html =>
    htmlPanel(
      words.kinds[kind],
      html`<form class="stack" method="post" action="${consoleUrl(`knowledge/${action}`, { agent })}"
        ${kind === 'document' && html`enctype="multipart/form-data"`}>
        ${fields}${buttonRow(html`<button>${kind === 'document' ? words.upload : context.words.add}</button>`)}</form>`,
    );
  const headers = [context.words.name, words.kind, words.passages, consoleSetupWords[context.language].origin, ''];
  const rows = entries.map((entry) => entryRow(services.getConfig, context, entry));
  return {
    faults,
    tools: picker,
    body: html`<div class="trio">
      ${addForm('document', 'upload', inputField(context, { name: 'file', label: words.file, type: 'file', required: true }))}
      ${addForm('term', 'term', [
        inputField(context, { name: 'names', label: words.termNames, required: true }),
        textAreaField(context, { name: 'means', label: words.meaning, required: true }),
      ])}
      ${addForm('pair', 'pair', [
        inputField(context, { name: 'question', label: context.words.question, required: true }),
        textAreaField(context, { name: 'answer', label: words.answer, required: true }),
      ])}
    </div>${htmlPanel('', htmlTable(headers, rows, context.words.empty))}`,
  };
}

function entryRow(
  getConfig: () => Config,
  context: ConsolePageContext,
  { name, aliases, kind, text, problem, detail, passages, origin }: KnowledgeListItem,
): HtmlContent[] {
  const words = consoleTaskWords[context.language];
  const uploaded = origin === 'uploaded';
  return [
    html`<b>${[name, ...aliases].join(' · ')}</b><small class="clipped">${text}</small>${problem && html`<p class="fault">${problemCauseText({ message: problem, detail }, context.language) || problem}</p>`}`,
    words.kinds[kind],
    passages,
    statusTag(uploaded ? consoleSetupWords[context.language].console : words.inFolder),
    uploaded &&
      buttonRow(
        postButtonWithConfirm(context, context.words.remove, 'knowledge/remove', {
          agent: selectedAgent(getConfig, context),
          name,
        }),
      ),
  ];
}

function knowledgeAction(
  verb: 'add' | 'remove',
  apply: (knowledge: Knowledge, context: ConsolePageContext) => Promise<{ name: string }>,
): ConsoleHandler<KnowledgePageServices> {
  return async (services, context) => {
    const agent = selectedAgent(services.getConfig, context);
    const { name } = await apply((await services.getAgent(agent)).knowledge, context);
    await auditAdminChange(services.store, context.role, `${verb}_knowledge`, name, agent);
    return redirectWithSuccess('knowledge', verb === 'add' ? 'saved' : 'removed', { agent });
  };
}

function selectedAgent(getConfig: () => Config, { values }: ConsolePageContext): string {
  return values.agent ?? Object.keys(getConfig().agents)[0] ?? '';
}
