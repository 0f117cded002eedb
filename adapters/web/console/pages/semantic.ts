import { consoleFormWords } from '../../../../cards/wording/web/console-forms.js';
import { requireSettingTexts } from '../../../../src/app/admin/setting-texts.js';
import { valueAt, yamlContent } from '../../../../src/base/config-file/edit-yaml.js';
import { hiddenFields } from '../form-fields.js';
import {
  addEntryLink,
  agentPageView,
  entryButtons,
  entryPanel,
  type ShownAgent,
  yamlDownload,
} from '../forms/agent-page.js';
import { dimensionForm } from '../forms/dimension-form.js';
import { joinWords } from '../forms/entry-codecs.js';
import { entryFormRoutes } from '../forms/entry-routes.js';
import { inferredModelWarning } from '../forms/entry-view.js';
import { metricForm } from '../forms/metric-form.js';
import { joinForm, tableForm } from '../forms/table-forms.js';
import { type HtmlContent, html } from '../html.js';
import type { AgentSettingServices } from '../page.js';
import { type ConsoleDownload, type ConsolePage, type ConsolePageContext, consoleUrl } from '../page.js';
import { buttonRow, htmlTable, statusTag } from '../widgets.js';

const { views, actions } = entryFormRoutes([metricForm, dimensionForm, joinForm, tableForm]);
const maxListedKeys = 200;

export const semanticPage: ConsolePage<AgentSettingServices> = {
  name: 'semantic',
  group: 'setup',
  show: (services, context) =>
    agentPageView(services, context, 'semantic', (shown) => listEntries(services, context, shown)),
  views: { ...views, download },
  actions,
};

export function modelFileName(agent: string): string {
  return `${agent}.semantic.yaml`;
}

async function download(services: AgentSettingServices, { values }: ConsolePageContext): Promise<ConsoleDownload> {
  const { agent: name = '' } = values;
  const { fields } = await requireSettingTexts(services, { section: 'agents', name });
  return yamlDownload(modelFileName(name), fields.semantic || '{}');
}

async function listEntries(
  services: AgentSettingServices,
  context: ConsolePageContext,
  shown: ShownAgent,
): Promise<HtmlContent> {
  const words = consoleFormWords[context.language];
  const { name, empty } = context.words;
  const content = yamlContent(shown.fields.semantic ?? '');
  // The list of an agent that does not open must still show, so that the entry at fault can be deleted.
  const agent = await services.getAgent(shown.agent).catch(() => undefined);
  const entries = (...path: string[]): [string, unknown][] => Object.entries(valueAt(content, path) ?? {});
  const text = (entry: unknown, key: string): string => joinWords(valueAt(entry, [key]), ', ');
  const title = (key: string, entry: unknown): HtmlContent => html`<b>${key}</b><small>${text(entry, 'names')}</small>`;
  const code = (sql: string): HtmlContent => sql && html`<code class="clipped">${sql}</code>`;
  const label = (field: keyof typeof words.fields): string => words.fields[field][0] ?? '';

  const definitions = (section: 'metrics' | 'dimensions'): HtmlContent => {
    const form = section === 'metrics' ? metricForm : dimensionForm;
    const rows = entries(section).map(([key, entry]) => [
      title(key, entry),
      text(entry, 'table'),
      [
        code(text(entry, 'sql') || text(entry, 'formula')),
        code(text(entry, 'filter') && `WHERE ${text(entry, 'filter')}`),
      ],
      entryButtons(context, form, shown, { key }, entry),
    ]);
    return entryPanel(
      section,
      words.sections[section],
      addEntryLink(context, form, shown),
      htmlTable([name, label('table'), 'SQL', ''], rows, empty),
    );
  };
  const joins = [
    ...entries('tables').flatMap(([table]) =>
      entries('tables', table, 'joins').map(([key, to]) => [
        `${table}.${key}`,
        joinWords(to, ', '),
        entryButtons(context, joinForm, shown, { table, key }, to),
      ]),
    ),
    ...(agent?.schema.tables ?? [])
      .flatMap((from) => from.foreignKeys.map((key) => ({ ...key, from: from.name })))
      .slice(0, maxListedKeys)
      .map(({ from, columns, table, references }) => [
        `${from}.${columns.join(', ')}`,
        `${table}.${references.join(', ')}`,
        html`<div class="tools">${statusTag(words.foreignKey)}</div>`,
      ]),
  ];
  const tables = entries('tables').map(([table, entry]) => [
    title(table, entry),
    text(entry, 'time'),
    code(text(entry, 'filter')),
    entryButtons(context, tableForm, shown, { table }, entry),
  ]);
  const tablePicker = html`<form class="tools" action="${consoleUrl('semantic/table')}">${hiddenFields({ agent: shown.agent })}
    <select name="table" aria-label="${label('table')}">${agent?.schema.tables.map((table) => html`<option>${table.name}</option>`)}</select>
    <button>${words.adding.table}</button></form>`;
  return [
    inferredModelWarning(words, agent),
    buttonRow(
      (['dimensions', 'joins', 'tables'] as const).map((id) => html`<a href="#${id}">↓ ${words.sections[id]}</a>`),
    ),
    definitions('metrics'),
    definitions('dimensions'),
    entryPanel(
      'joins',
      words.sections.joins,
      addEntryLink(context, joinForm, shown),
      htmlTable([label('join.key'), label('join.to'), ''], joins, empty),
    ),
    entryPanel(
      'tables',
      words.sections.tables,
      tablePicker,
      htmlTable([name, label('table.time'), label('table.filter'), ''], tables, empty),
    ),
  ];
}
