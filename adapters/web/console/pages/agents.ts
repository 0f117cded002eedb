import { stringify } from 'yaml';
import { setupWords } from '../../../../cards/wording/console-setup.js';
import { refusal } from '../../../../src/admin/refusal.js';
import { isDeclared } from '../../../../src/admin/settings.js';
import { readText } from '../../../../src/config/yaml-file.js';
import { html } from '../html.js';
import type { Call, Page, View } from '../page.js';
import { drawing, type Editor, editorRoutes } from '../setting-editor.js';
import { settingList } from '../setting-list.js';
import { link, panel } from '../widgets.js';

const semanticExample = `tables:
  orders: { time: ordered_at }
metrics:
  revenue: { names: [revenue, 销售额], table: orders, sql: sum(amount) }
dimensions:
  region: { names: [region, 地区], table: orders, sql: region }`;

const editor: Editor = {
  section: 'agents',
  fresh: { access: '- who: everyone\n  tables: "*"' },
  fields: (draw, { desk }) => [
    draw.choice('datasource', Object.keys(desk.workspace.config().datasources)),
    draw.text('description'),
    draw.prose('instructions'),
    draw.yaml('access', '- who: finance\n  tables: [orders, customers]'),
    draw.yaml('approval', 'when: [analysis, costly]\napprovers: [managers]'),
    draw.yaml('semantic', semanticExample),
    draw.yaml('more', 'valuesToModel: true\nminGroupSize: 5\nblockedTopics: [salaries]\ndailyTokens: 20000000'),
  ],
};

const { views, actions } = editorRoutes(editor);

export const agentsPage: Page = { name: 'agents', group: 'setup', show, views: { ...views, view }, actions };

async function show(call: Call): Promise<View> {
  const words = setupWords[call.language];
  const list = await settingList(call, {
    section: 'agents',
    heads: [words.fields.datasource[0] ?? '', words.fields.description[0] ?? ''],
    cells: (_name, { datasource, description }) => [datasource, description],
    tools: (name, declared) => [
      link(call.words.pages['view-as'][0], 'view-as', { agent: name }, 'button'),
      declared && link(call.words.view, 'agents/view', { name }, 'button'),
    ],
  });
  return { tools: link(words.adding.agents, 'agents/edit', {}, 'button primary'), body: panel('', list) };
}

/** One that the file declares, in the editor's own form. */
async function view(call: Call): Promise<View> {
  const { name = '' } = call.values;
  const declared = call.desk.workspace.declared();
  const agent = isDeclared(declared, { section: 'agents', name }) && declared.agents[name];
  if (!agent) throw refusal('missing', undefined, name);
  const { datasource, description = '', instructions = '', semantic, access, approval, ...more } = agent;
  const yaml = (value: unknown): string => stringify(value)?.trimEnd() ?? '';
  const texts = {
    access: yaml(access),
    approval: yaml(approval),
    more: yaml(more),
    semantic: semantic ? readText(semantic) : '',
  };
  const draw = drawing({ ...call, values: { datasource, description, instructions, ...texts } }, [], true);
  return {
    title: name,
    body: html`<p class="banner">${setupWords[call.language].readOnly}</p>
      ${panel('', html`<div class="stack">${editor.fields(draw, call)}</div>`)}`,
  };
}
