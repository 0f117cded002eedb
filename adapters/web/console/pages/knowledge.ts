import { setupWords } from '../../../../cards/wording/console-setup.js';
import { workWords } from '../../../../cards/wording/console-work.js';
import { faultsOf, refusal } from '../../../../src/admin/refusal.js';
import { recordChange } from '../../../../src/admin/standing.js';
import type { Knowledge, Listed } from '../../../../src/knowledge/knowledge.js';
import { faultText, input, select, textArea } from '../fields.js';
import { type Content, type Html, html } from '../html.js';
import { address, backTo, type Call, type Handler, type Page, type View } from '../page.js';
import { carefulButton, panel, table, tag, tools } from '../widgets.js';

export const knowledgePage: Page = {
  name: 'knowledge',
  group: 'setup',
  show,
  actions: {
    upload: change('add', async (knowledge, { upload }) => {
      if (!upload) throw refusal('required', 'file');
      return knowledge.add(upload.name, upload.bytes);
    }),
    term: change('add', (knowledge, { values: { names = '', means = '' } }) =>
      knowledge.addTerm({ names: names.split(/[,，、]/).filter((name) => name.trim()), means }),
    ),
    pair: change('add', (knowledge, { values: { question = '', answer = '' } }) =>
      knowledge.addPair({ question, answer }),
    ),
    remove: change('remove', (knowledge, { values: { name = '' } }) => knowledge.remove(name).then(() => ({ name }))),
  },
};

async function show(call: Call): Promise<View> {
  const words = workWords[call.language];
  const agent = agentOf(call);
  let { faults } = call;
  // An agent whose datasource is down cannot be opened, and the others must stay within reach.
  const entries = await call.desk.workspace.agent(agent).then(
    ({ knowledge }) => knowledge.list(),
    (error: unknown) => {
      faults = faultsOf(error);
      return [];
    },
  );
  const picker = html`<form class="filters">
    ${select(call, { name: 'agent', label: call.words.agent }, Object.keys(call.desk.workspace.config().agents))}
    <button>${call.words.show}</button></form>`;
  // The agent is in the address, since a form that is too large loses its fields.
  const adder = (kind: Listed['kind'], action: string, fields: Content): Html =>
    panel(
      words.kinds[kind],
      html`<form class="stack" method="post" action="${address(`knowledge/${action}`, { agent })}"
        ${kind === 'document' && html`enctype="multipart/form-data"`}>
        ${fields}${tools(html`<button>${kind === 'document' ? words.upload : call.words.add}</button>`)}</form>`,
    );
  const heads = [call.words.name, words.kind, words.passages, setupWords[call.language].origin, ''];
  const rows = entries.map((entry) => row(call, entry));
  return {
    faults,
    tools: picker,
    body: html`<div class="trio">
      ${adder('document', 'upload', input(call, { name: 'file', label: words.file, type: 'file', required: true }))}
      ${adder('term', 'term', [
        input(call, { name: 'names', label: words.termNames, required: true }),
        textArea(call, { name: 'means', label: words.meaning, required: true }),
      ])}
      ${adder('pair', 'pair', [
        input(call, { name: 'question', label: call.words.question, required: true }),
        textArea(call, { name: 'answer', label: words.answer, required: true }),
      ])}
    </div>${panel('', table(heads, rows, call.words.empty))}`,
  };
}

function row(call: Call, { name, aliases, kind, text, problem, passages, origin }: Listed): Content[] {
  const words = workWords[call.language];
  const uploaded = origin === 'uploaded';
  return [
    html`<b>${[name, ...aliases].join(' · ')}</b><small class="clipped">${text}</small>${problem && html`<p class="fault">${faultText(call, { message: problem })}</p>`}`,
    words.kinds[kind],
    passages,
    tag(uploaded ? setupWords[call.language].console : words.inFolder),
    uploaded && tools(carefulButton(call, call.words.remove, 'knowledge/remove', { agent: agentOf(call), name })),
  ];
}

function change(verb: 'add' | 'remove', act: (knowledge: Knowledge, call: Call) => Promise<{ name: string }>): Handler {
  return async (call) => {
    const agent = agentOf(call);
    const { name } = await act((await call.desk.workspace.agent(agent)).knowledge, call);
    await recordChange(call.desk.store, call.standing, `${verb}_knowledge`, name, agent);
    return backTo('knowledge', verb === 'add' ? 'saved' : 'removed', { agent });
  };
}

function agentOf({ desk, values }: Call): string {
  return values.agent ?? Object.keys(desk.workspace.config().agents)[0] ?? '';
}
