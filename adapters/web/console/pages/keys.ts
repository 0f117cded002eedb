import { workWords } from '../../../../cards/wording/console-work.js';
import { apiKeysIn } from '../../../../src/access/api-keys.js';
import { refusal } from '../../../../src/admin/refusal.js';
import { recordChange } from '../../../../src/admin/standing.js';
import { input, select } from '../fields.js';
import { html } from '../html.js';
import { address, backTo, type Call, type Page, type Redirect, type View } from '../page.js';
import { carefulButton, clockOf, code, panel, table, tools } from '../widgets.js';

export const keysPage: Page = { name: 'keys', group: 'setup', show, actions: { create, revoke } };

async function show(call: Call): Promise<View> {
  const { desk } = call;
  const words = workWords[call.language];
  const clock = clockOf(call);
  const rows = (await apiKeysIn(desk.store).list()).map(({ id, name, person, agents, createdAt }) => [
    html`<b>${name}</b>`,
    html`<code>tt_${id}_…</code>`,
    person,
    agents?.join(', ') ?? call.words.any,
    clock(createdAt),
    tools(carefulButton(call, words.revoke, 'keys/revoke', { id })),
  ]);
  const heads = [call.words.name, words.key, call.words.person, call.words.agent, words.created, ''];
  const form = html`<form class="filters" method="post" action="${address('keys/create')}">
    ${input(call, { name: 'name', label: call.words.name, required: true })}
    ${input(call, { name: 'person', label: words.actsAs, type: 'email', required: true })}
    ${select(call, { name: 'agent', label: call.words.agent }, [['', call.words.any], ...Object.keys(desk.workspace.config().agents)])}
    <button class="primary">${words.create}</button>
  </form>`;
  return { body: html`${panel('', table(heads, rows, call.words.empty))}${panel(words.newKey, form)}` };
}

/** The reply to this request is the only place where the key ever appears. */
async function create(call: Call): Promise<View> {
  const { desk, standing } = call;
  const { name = '', person = '', agent } = call.values;
  if (agent && !Object.hasOwn(desk.workspace.config().agents, agent)) throw refusal('missing', 'agent', agent);
  const { key } = await desk.store.together(async (store) => {
    const made = await apiKeysIn(store, desk.now).create({ name, person, agents: agent ? [agent] : undefined });
    await recordChange(store, standing, 'add_key', `${made.name} (${made.person})`, agent);
    return made;
  });
  const { body } = await show({ ...call, values: {} });
  return {
    body: html`<div class="banner good" role="status">${workWords[call.language].copyNow}${code(key)}</div>${body}`,
  };
}

async function revoke({ desk, standing, values: { id = '' } }: Call): Promise<Redirect> {
  await desk.store.together(async (store) => {
    const key = (await apiKeysIn(store).list()).find((each) => each.id === id);
    if (!key || !(await apiKeysIn(store).revoke(id))) throw refusal('missing', undefined, id);
    await recordChange(store, standing, 'remove_key', `${key.name} (${key.person})`);
  });
  return backTo('keys', 'removed');
}
