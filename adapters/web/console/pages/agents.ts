import { consoleSetupWords } from '../../../../cards/wording/web/console-setup.js';
import { findWithheldTables } from '../../../../src/access/grants/withheld-tables.js';
import type { SaveSettingServices } from '../../../../src/app/admin/change-settings.js';
import { formError } from '../../../../src/app/admin/form-error.js';
import { requireSettingTexts } from '../../../../src/app/admin/setting-texts.js';
import { type HtmlContent, html } from '../html.js';
import type { AgentSettingServices, ConsolePage, ConsolePageContext, ConsoleView } from '../page.js';
import { type SettingEditor, settingEditorRoutes } from '../setting-editor.js';
import { createSettingFieldRenderer } from '../setting-fields.js';
import { renderSettingList } from '../setting-list.js';
import { consoleLink, htmlPanel } from '../widgets.js';
import { withheldTablesPanel } from '../withheld-tables.js';
import { yamlEditorAssets } from '../yaml-fields.js';
import { describeAgentRemovals } from './agent-removal.js';

const semanticExample = `tables:
  orders: { time: ordered_at }
metrics:
  revenue: { names: [revenue, 销售额], table: orders, sql: sum(amount) }
dimensions:
  region: { names: [region, 地区], table: orders, sql: region }`;

const editor: SettingEditor = {
  section: 'agents',
  defaults: { access: '- who: everyone\n  tables: "*"' },
  fields: (fieldRenderer, _context, { datasources }) => [
    fieldRenderer.choice('datasource', Object.keys(datasources)),
    fieldRenderer.text('description'),
    fieldRenderer.multiline('instructions'),
    fieldRenderer.yaml('access', '- who: finance\n  tables: [orders, customers]'),
    fieldRenderer.yaml('approval', 'when: [analysis, costly]\napprovers: [managers]'),
    fieldRenderer.yaml('semantic', semanticExample),
    fieldRenderer.yaml(
      'more',
      'valuesToModel: true\nminGroupSize: 5\nblockedTopics: [salaries]\ndailyTokens: 20000000',
    ),
  ],
};

const { views, actions } = settingEditorRoutes(editor);

export const agentsPage: ConsolePage<AgentSettingServices> = {
  name: 'agents',
  group: 'setup',
  show,
  views: { ...views, edit, view },
  actions,
};

async function show(services: SaveSettingServices, context: ConsolePageContext): Promise<ConsoleView> {
  const words = consoleSetupWords[context.language];
  const list = await renderSettingList(services, context, {
    section: 'agents',
    removeWarnings: await describeAgentRemovals(services, context),
    headers: [words.fields.datasource[0] ?? '', words.fields.description[0] ?? ''],
    cells: (_name, { datasource, description }) => [datasource, description],
    tools: (name, declared) => [
      consoleLink(context.words.pages.semantic[0], 'semantic', { agent: name }, 'button'),
      consoleLink(context.words.pages['view-as'][0], 'view-as', { agent: name }, 'button'),
      declared && consoleLink(context.words.view, 'agents/view', { name }, 'button'),
    ],
  });
  return { tools: consoleLink(words.adding.agents, 'agents/edit', {}, 'button primary'), body: htmlPanel('', list) };
}

async function edit(services: AgentSettingServices, context: ConsolePageContext): Promise<ConsoleView> {
  const form = (await views.edit?.(services, context)) as ConsoleView;
  return { ...form, body: html`${await renderWithheldTables(services, context, context.values.existing)}${form.body}` };
}

async function renderWithheldTables(
  { getAgent }: AgentSettingServices,
  { language }: ConsolePageContext,
  name: string | undefined,
): Promise<HtmlContent> {
  // The page of an agent that does not open must still show, so that the agent can be fixed there.
  const agent = name ? await getAgent(name).catch(() => undefined) : undefined;
  if (!agent) return undefined;
  const { config, schema, model, datasource } = agent;
  return withheldTablesPanel(findWithheldTables(config.access, schema, model, datasource.dialect), language);
}

/** One that the file declares, in the editor's own form. */
async function view(services: AgentSettingServices, context: ConsolePageContext): Promise<ConsoleView> {
  const { name = '' } = context.values;
  const { fields, isInFile } = await requireSettingTexts(services, { section: 'agents', name });
  if (!isInFile) throw formError('missing', undefined, name);
  const fieldRenderer = createSettingFieldRenderer({ ...context, values: fields }, [], true);
  return {
    title: name,
    body: html`<p class="banner">${consoleSetupWords[context.language].readOnly}</p>
      ${await renderWithheldTables(services, context, name)}
      ${htmlPanel('', html`<div class="stack">${editor.fields(fieldRenderer, context, services.getConfig())}</div>`)}${yamlEditorAssets}`,
  };
}
