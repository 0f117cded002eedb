import { problemCauseText } from '../../../../../cards/wording/problems/problem-text.js';
import { consoleSetupWords } from '../../../../../cards/wording/web/console-setup.js';
import { consoleTaskWords } from '../../../../../cards/wording/web/console-tasks.js';
import type { Agent } from '../../../../../src/agent/agent.js';
import { auditAdminChange } from '../../../../../src/app/admin/console-role.js';
import { formError, toFormIssues } from '../../../../../src/app/admin/form-error.js';
import type { Config } from '../../../../../src/app/config/config.js';
import { Problem } from '../../../../../src/base/problem.js';
import type { ConversationStore } from '../../../../../src/conversation/conversation-store.js';
import type { Knowledge, KnowledgeListItem } from '../../../../../src/knowledge/knowledge.js';
import { targetKey } from '../../../../../src/knowledge/readers.js';
import { inputField } from '../../form-fields.js';
import { type Html, type HtmlContent, html } from '../../html.js';
import {
  type ConsoleHandler,
  type ConsolePage,
  type ConsolePageContext,
  type ConsoleView,
  consoleUrl,
  redirectWithSuccess,
} from '../../page.js';
import {
  agentTabs,
  buttonRow,
  consoleLink,
  htmlPanel,
  htmlTable,
  postButtonWithConfirm,
  statusTag,
} from '../../widgets.js';
import { changeEntry, entryFields, saveEntry, showEntryForm } from './knowledge-entry.js';
import { readWho, whoCell, whoField } from './knowledge-who.js';

interface KnowledgePageServices {
  readonly getConfig: () => Config;
  readonly getAgent: (name: string) => Promise<Agent>;
  readonly store: ConversationStore;
}

export const knowledgePage: ConsolePage<KnowledgePageServices> = {
  name: 'knowledge',
  group: 'setup',
  show,
  views: { edit: showEntryForm },
  actions: {
    upload: knowledgeAction('add', async (knowledge, context, config) => {
      const { upload } = context;
      if (!upload) throw formError('required', 'file');
      return knowledge.add(upload.name, upload.bytes, readWho(config, context, 'documentWho'));
    }),
    term: knowledgeAction('add', (knowledge, context, config) => saveEntry('term', knowledge, context, config)),
    pair: knowledgeAction('add', (knowledge, context, config) => saveEntry('pair', knowledge, context, config)),
    change: (services, context) =>
      knowledgeAction('change', changeEntry)(services, context).catch((error: unknown) =>
        showEntryForm(services, { ...context, faults: toFormIssues(error) }),
      ),
    who: knowledgeAction('change', changeWho),
    remove: knowledgeAction('remove', (knowledge, { values: { name = '', revision = '' } }) =>
      knowledge.remove(name, revision).then(() => ({ name })),
    ),
  },
};

async function show(services: KnowledgePageServices, context: ConsolePageContext): Promise<ConsoleView> {
  const words = consoleTaskWords[context.language];
  const agents = Object.keys(services.getConfig().agents);
  const agent = context.values.agent ?? agents[0] ?? '';
  let { faults } = context;
  // An agent cannot be opened while its datasource is down. Still render the page, so that another agent can be
  // selected.
  const [entries, folders] = await services.getAgent(agent).then(
    ({ knowledge }) => Promise.all([knowledge.list(), knowledge.listFolders()]),
    (error: unknown) => {
      faults = toFormIssues(error);
      return [[], []] as const;
    },
  );
  // Links and not a list to choose from, which could show one agent while the forms still act on another.
  const picker = agentTabs('knowledge', agents, agent);
  // The agent is passed in the URL, because the fields of an oversized form are discarded.
  const addForm = (kind: KnowledgeListItem['kind'], action: string, fields: HtmlContent): Html =>
    htmlPanel(
      words.kinds[kind],
      html`<form class="stack" method="post" action="${consoleUrl(`knowledge/${action}`, { agent })}"
        ${kind === 'document' && html`enctype="multipart/form-data"`}>
        ${fields}${whoField(context, `${kind}Who`)}${buttonRow(html`<button>${kind === 'document' ? words.upload : context.words.add}</button>`)}</form>`,
    );
  const { origin } = consoleSetupWords[context.language];
  const headers = [context.words.name, words.kind, words.readers, words.passages, origin, ''];
  const rows = entries.map((entry) => entryRow(context, agent, entry));
  const folderRows = folders.map((folder) => {
    const { path, name } = folder.target;
    return [
      html`<b>${path === '.' ? words.inFolder : [path, name].filter(Boolean).join(' › ')}</b>
        ${folder.missing && html`<p class="fault">${words.missingFromFolder}</p>`}`,
      whoCell(context, agent, folder),
    ];
  });
  return {
    faults,
    body: html`${picker}<div class="trio">
      ${addForm('document', 'upload', inputField(context, { name: 'file', label: words.file, type: 'file', required: true }))}
      ${addForm('term', 'term', entryFields('term', context))}
      ${addForm('pair', 'pair', entryFields('pair', context))}
    </div>${htmlPanel('', [htmlTable(headers, rows, context.words.empty), html`<small>${words.readersHint}</small>`])}
    ${folders.length > 0 && htmlPanel(words.folders, htmlTable([context.words.name, words.readers], folderRows, ''))}`,
  };
}

function entryRow(context: ConsolePageContext, agent: string, entry: KnowledgeListItem): HtmlContent[] {
  const { name, aliases, kind, text, problem, detail, passages, origin } = entry;
  const words = consoleTaskWords[context.language];
  const uploaded = origin === 'uploaded';
  return [
    html`<b>${[name, ...aliases].join(' · ')}</b><small class="clipped">${text}</small>${problem && html`<p class="fault">${problemCauseText({ message: problem, detail }, context.language) || problem}</p>`}`,
    words.kinds[kind],
    whoCell(context, agent, entry),
    passages,
    statusTag(uploaded ? consoleSetupWords[context.language].console : words.inFolder),
    uploaded &&
      buttonRow(
        kind !== 'document' && consoleLink(context.words.edit, 'knowledge/edit', { agent, existing: name }, 'button'),
        postButtonWithConfirm(context, context.words.remove, 'knowledge/remove', {
          agent,
          name,
          revision: entry.revision,
        }),
      ),
  ];
}

async function changeWho(knowledge: Knowledge, context: ConsolePageContext, config: Config): Promise<{ name: string }> {
  const { path, name, revision } = context.values;
  const label = [path, name].filter(Boolean).join(' › ');
  const current = [...(await knowledge.list()), ...(await knowledge.listFolders())].find(
    ({ target }) => targetKey(target) === targetKey({ path, name }),
  );
  if (!current) throw new Problem('entry_missing', { name: label });
  if (current.rule?.fixed) throw formError('in_file', undefined, label);
  const who = readWho(config, context, 'who');
  await knowledge.setWho(current.target, who, revision);
  return { name: `${label}: [${who?.join(', ') ?? ''}]` };
}

function knowledgeAction(
  verb: 'add' | 'change' | 'remove',
  apply: (knowledge: Knowledge, context: ConsolePageContext, config: Config) => Promise<{ name: string }>,
): ConsoleHandler<KnowledgePageServices> {
  return async (services, context) => {
    const { agent } = context.values;
    if (!agent) throw formError('required', 'agent');
    const { name } = await apply((await services.getAgent(agent)).knowledge, context, services.getConfig());
    await auditAdminChange(services.store, context.role, `${verb}_knowledge`, name, agent);
    return redirectWithSuccess('knowledge', verb === 'remove' ? 'removed' : 'saved', { agent });
  };
}
