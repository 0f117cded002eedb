import { setupWords } from '../../../../cards/wording/console-setup.js';
import { splitPassword } from '../../../../src/admin/setting-form.js';
import { recordChange } from '../../../../src/admin/standing.js';
import type { Table } from '../../../../src/datasources/schema.js';
import { hidden, input } from '../fields.js';
import { type Html, html } from '../html.js';
import { backTo, type Call, type Page, type View } from '../page.js';
import { editorRoutes } from '../setting-editor.js';
import { settingList } from '../setting-list.js';
import { link, panel, postButton, table, tag } from '../widgets.js';

const mostTables = 100;

const { views, actions } = editorRoutes({
  section: 'datasources',
  fields: (draw) => [
    draw.text('url', { required: true, placeholder: 'mysql://reader@db.example.com/shop' }),
    draw.secret('password'),
    draw.yaml('more', 'timeout: 10s\nmaxRows: 2000\ntimezone: Asia/Shanghai'),
  ],
});

export const datasourcesPage: Page = {
  name: 'datasources',
  group: 'setup',
  show,
  views: { ...views, browse },
  actions: {
    ...actions,
    async test({ desk, values: { name = '' } }) {
      await (await desk.workspace.datasource(name)).refresh(true);
      return backTo('datasources', 'passed');
    },
    async refresh({ desk, standing, values: { name = '' } }) {
      await (await desk.workspace.datasource(name)).refresh(true);
      await recordChange(desk.store, standing, 'refresh_datasource', name);
      return backTo('datasources/browse', 'refreshed', { name });
    },
  },
};

async function show(call: Call): Promise<View> {
  const words = setupWords[call.language];
  const agents = Object.entries(call.desk.workspace.config().agents);
  const list = await settingList(call, {
    section: 'datasources',
    heads: [words.fields.url[0] ?? '', words.usedBy],
    cells: (name, { url }) => [
      html`<code class="address">${splitPassword(url).url.replace(/\?.*/s, '')}</code>`,
      agents.flatMap(([agent, { datasource }]) => (datasource === name ? agent : [])).join(', '),
    ],
    tools: (name) => [
      link(words.browse, 'datasources/browse', { name }, 'button'),
      postButton(call.words.test, 'datasources/test', { name }),
    ],
  });
  return { tools: link(words.adding.datasources, 'datasources/edit', {}, 'button primary'), body: panel('', list) };
}

/** Names and types only. Cells are seen through an agent's grants or not at all. */
async function browse(call: Call): Promise<View> {
  const { name = '', find = '' } = call.values;
  const words = setupWords[call.language];
  const { tables } = await (await call.desk.workspace.datasource(name)).schema();
  const shown = tables.filter((each) => each.name.toLowerCase().includes(find.toLowerCase())).slice(0, mostTables);
  const search = html`<form class="filters">${hidden({ name })}${input(call, { name: 'find', label: words.findTable, type: 'search' })}
    <button>${call.words.show}</button></form>`;
  return {
    title: name,
    tools: postButton(words.refresh, 'datasources/refresh', { name }),
    body: html`${search}${panel(
      words.tableCount(shown.length, tables.length),
      shown.map((each) => tableFold(call, each)),
    )}`,
  };
}

function tableFold({ language }: Call, { name, kind, comment, columns, primaryKey, foreignKeys }: Table): Html {
  const words = setupWords[language];
  const rows = columns.map((column) => [
    html`<code>${column.name}</code>`,
    column.nativeType,
    [
      primaryKey.includes(column.name) && tag(words.primaryKey),
      foreignKeys.filter((key) => key.columns.includes(column.name)).map((key) => tag(`→ ${key.table}`)),
    ],
    column.comment,
  ]);
  return html`<details class="fold">
    <summary><b>${name}</b>${kind === 'view' && tag(words.isView)}<small>${words.columnCount(columns.length)}</small><small>${comment}</small></summary>
    ${table([words.column, words.type, words.key, words.comment], rows, '')}
  </details>`;
}
