import { consoleTaskWords } from '../../../../../cards/wording/web/console-tasks.js';
import type { Agent } from '../../../../../src/agent/agent.js';
import { formError } from '../../../../../src/app/admin/form-error.js';
import type { Config } from '../../../../../src/app/config/config.js';
import type { Knowledge, KnowledgeListItem, SeenEntry } from '../../../../../src/knowledge/knowledge.js';
import { hiddenFields, inputField, textAreaField } from '../../form-fields.js';
import { type HtmlContent, html } from '../../html.js';
import { type ConsolePageContext, type ConsoleView, consoleUrl } from '../../page.js';
import { buttonRow, consoleLink, htmlPanel } from '../../widgets.js';
import { readWho, splitNames, whoField } from './knowledge-who.js';

type TypedKind = Exclude<KnowledgeListItem['kind'], 'document'>;

export function entryFields(kind: TypedKind, context: ConsolePageContext): HtmlContent {
  const words = consoleTaskWords[context.language];
  return kind === 'term'
    ? [
        inputField(context, { name: 'names', label: words.termNames, required: true }),
        textAreaField(context, { name: 'means', label: words.meaning, required: true }),
      ]
    : [
        inputField(context, { name: 'question', label: context.words.question, required: true }),
        textAreaField(context, { name: 'answer', label: words.answer, required: true }),
      ];
}

export function saveEntry(
  kind: TypedKind,
  knowledge: Knowledge,
  context: ConsolePageContext,
  config: Config,
  replaces?: SeenEntry,
): Promise<KnowledgeListItem> {
  const { names, means = '', question = '', answer = '' } = context.values;
  const who = readWho(config, context, `${kind}Who`);
  return kind === 'term'
    ? knowledge.addTerm({ names: splitNames(names), means, who }, replaces)
    : knowledge.addPair({ question, answer, who }, replaces);
}

export function changeEntry(
  knowledge: Knowledge,
  context: ConsolePageContext,
  config: Config,
): Promise<KnowledgeListItem> {
  const { kind, existing: name = '', revision = '' } = context.values;
  return saveEntry(kind === 'term' ? 'term' : 'pair', knowledge, context, config, { name, revision });
}

/** After a refused save it shows what was typed, beside what is stored now. */
export async function showEntryForm(
  { getAgent }: { getAgent: (name: string) => Promise<Agent> },
  context: ConsolePageContext,
): Promise<ConsoleView> {
  const { words, faults } = context;
  const { agent = '', existing } = context.values;
  const entries = await (await getAgent(agent)).knowledge.list();
  const entry = entries.find(({ name, origin }) => name === existing && origin === 'uploaded');
  if (!entry || entry.kind === 'document') throw formError('missing', undefined, existing);
  const { kind, name, aliases, text = '', rule, revision } = entry;
  const stored = {
    ...(kind === 'term' ? { names: [name, ...aliases].join(', '), means: text } : { question: name, answer: text }),
    [`${kind}Who`]: rule?.who.join(', ') ?? '',
  };
  const isStale = faults.length > 0 && context.values.revision !== revision;
  const form = { ...context, values: faults.length > 0 ? context.values : stored };
  return {
    title: name,
    faults,
    body: html`${
      isStale &&
      htmlPanel(
        words.storedNow,
        Object.values(stored).map((value) => html`<p>${value}</p>`),
      )
    }
      ${htmlPanel(
        consoleTaskWords[context.language].kinds[kind],
        html`<form class="stack" method="post" action="${consoleUrl('knowledge/change', { agent })}">
        ${hiddenFields({ kind, existing, revision })}${entryFields(kind, form)}${whoField(form, `${kind}Who`)}
        ${buttonRow(
          html`<button class="primary">${isStale ? words.saveOver : words.save}</button>`,
          consoleLink(words.cancel, 'knowledge', { agent }, 'button'),
        )}</form>`,
      )}`,
  };
}
