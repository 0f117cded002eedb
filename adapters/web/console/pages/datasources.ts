import { consoleSetupWords } from '../../../../cards/wording/web/console-setup.js';
import type { SaveSettingServices } from '../../../../src/app/admin/change-settings.js';
import { auditAdminChange } from '../../../../src/app/admin/console-role.js';
import { splitPassword } from '../../../../src/app/admin/setting-form.js';
import type { Table } from '../../../../src/sql/schema.js';
import { hiddenFields, inputField } from '../form-fields.js';
import { type Html, html } from '../html.js';
import { type ConsolePage, type ConsolePageContext, type ConsoleView, redirectWithSuccess } from '../page.js';
import { settingEditorRoutes } from '../setting-editor.js';
import { renderSettingList } from '../setting-list.js';
import { consoleLink, htmlPanel, htmlTable, postButton, statusTag } from '../widgets.js';

const maxTables = 100;

const { views, actions } = settingEditorRoutes({
  section: 'datasources',
  fields: (fieldRenderer) => [
    fieldRenderer.text('url', { required: true, placeholder: 'mysql://reader@db.example.com/shop' }),
    fieldRenderer.secret('password'),
    fieldRenderer.yaml('more', 'timeout: 10s\nmaxRows: 2000\ntimezone: Asia/Shanghai'),
  ],
});

export const datasourcesPage: ConsolePage<SaveSettingServices> = {
  name: 'datasources',
  group: 'setup',
  show,
  views: { ...views, browse },
  actions: {
    ...actions,
    async test(services, { values: { name = '' } }) {
      await (await services.workspace.datasource(name)).refresh(true);
      return redirectWithSuccess('datasources', 'passed');
    },
    async refresh(services, { role, values: { name = '' } }) {
      await (await services.workspace.datasource(name)).refresh(true);
      await auditAdminChange(services.store, role, 'refresh_datasource', name);
      return redirectWithSuccess('datasources/browse', 'refreshed', { name });
    },
  },
};

async function show(services: SaveSettingServices, context: ConsolePageContext): Promise<ConsoleView> {
  const words = consoleSetupWords[context.language];
  const agents = Object.entries(services.getConfig().agents);
  const list = await renderSettingList(services, context, {
    section: 'datasources',
    headers: [words.fields.url[0] ?? '', words.usedBy],
    cells: (name, { url }) => [
      html`<code class="address">${splitPassword(url).url.replace(/\?.*/s, '')}</code>`,
      agents.flatMap(([agent, { datasource }]) => (datasource === name ? agent : [])).join(', '),
    ],
    tools: (name) => [
      consoleLink(words.browse, 'datasources/browse', { name }, 'button'),
      postButton(context.words.test, 'datasources/test', { name }),
    ],
  });
  return {
    tools: consoleLink(words.adding.datasources, 'datasources/edit', {}, 'button primary'),
    body: htmlPanel('', list),
  };
}

/** Shows only names and types. Data can be read only through an agent's grants. */
async function browse(services: SaveSettingServices, context: ConsolePageContext): Promise<ConsoleView> {
  const { name = '', find = '' } = context.values;
  const words = consoleSetupWords[context.language];
  const { tables } = await (await services.workspace.datasource(name)).schema();
  const shown = tables.filter((each) => each.name.toLowerCase().includes(find.toLowerCase())).slice(0, maxTables);
  const search = html`<form class="filters">${hiddenFields({ name })}${inputField(context, { name: 'find', label: words.findTable, type: 'search' })}
    <button>${context.words.show}</button></form>`;
  return {
    title: name,
    tools: postButton(words.refresh, 'datasources/refresh', { name }),
    body: html`${search}${htmlPanel(
      words.tableCount(shown.length, tables.length),
      shown.map((each) => renderTableDetails(context, each)),
    )}`,
  };
}

function renderTableDetails(
  { language }: ConsolePageContext,
  { name, kind, comment, columns, primaryKey, foreignKeys }: Table,
): Html {
  const words = consoleSetupWords[language];
  const rows = columns.map((column) => [
    html`<code>${column.name}</code>`,
    column.nativeType,
    [
      primaryKey.includes(column.name) && statusTag(words.primaryKey),
      foreignKeys.filter((key) => key.columns.includes(column.name)).map((key) => statusTag(`→ ${key.table}`)),
    ],
    column.comment,
  ]);
  return html`<details class="fold">
    <summary><b>${name}</b>${kind === 'view' && statusTag(words.isView)}<small>${words.columnCount(columns.length)}</small><small>${comment}</small></summary>
    ${htmlTable([words.column, words.type, words.key, words.comment], rows, '')}
  </details>`;
}
