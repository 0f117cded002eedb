import { setupWords } from '../../../../cards/wording/console-setup.js';
import { refusal } from '../../../../src/admin/refusal.js';
import { recordChange } from '../../../../src/admin/standing.js';
import { hidden, input, select } from '../fields.js';
import { type Html, html } from '../html.js';
import { address, backTo, type Call, type Page, type Redirect, type View } from '../page.js';
import { editorRoutes } from '../setting-editor.js';
import { settingList } from '../setting-list.js';
import { carefulButton, link, panel, table, tag, tools } from '../widgets.js';

const longestChatId = 191;

const { views, actions } = editorRoutes({
  section: 'bots',
  fresh: { platform: 'feishu' },
  fields: (draw, { desk, values: { platform }, words }) => [
    hidden({ platform }),
    draw.choice('agent', [...Object.keys(desk.workspace.config().agents), ['', words.none]]),
    draw.choice('mode', ['socket', 'http']),
    platform === 'slack'
      ? (['botToken', 'appToken', 'signingSecret'] as const).map(draw.secret)
      : [
          draw.text('appId', { required: true, placeholder: 'cli_…' }),
          (['appSecret', 'encryptKey', 'verificationToken'] as const).map(draw.secret),
        ],
    draw.text('apiUrl'),
  ],
});

export const botsPage: Page = { name: 'bots', group: 'setup', show, views, actions: { ...actions, bind, unbind } };

async function show(call: Call): Promise<View> {
  const words = setupWords[call.language];
  const list = await settingList(call, {
    section: 'bots',
    heads: [words.fields.platform[0] ?? '', words.state, words.fields.agent[0] ?? ''],
    cells: (name, { platform, mode, agent }) => [
      `${words.platforms[platform]} · ${mode}`,
      call.hosts.connected(name) ? tag(words.connected, 'good') : tag(words.disconnected, 'bad'),
      agent,
    ],
  });
  const adders = Object.entries(words.platforms).map(([platform, label]) =>
    link(words.addBot(label), 'bots/edit', { platform }, 'button primary'),
  );
  return { tools: tools(adders), body: html`${panel('', list)}${panel(words.bindings, await bindings(call))}` };
}

async function bindings(call: Call): Promise<Html> {
  const { store, workspace } = call.desk;
  const words = setupWords[call.language];
  const { bots, agents } = workspace.config();
  const rows = (await store.bindings.all()).map(({ bot, chatId, agent }) => [
    bot,
    html`<code>${chatId}</code>`,
    agent,
    tools(carefulButton(call, words.unbind, 'bots/unbind', { bot, chatId })),
  ]);
  const recent = (await store.audit.search({ limit: 300 })).filter(({ bot }) => bot in bots);
  const suggestions = [...new Set(recent.map(({ chatId }) => chatId))];
  const form = html`<form class="filters" method="post" action="${address('bots/bind')}">
    ${select(call, { name: 'bot', label: words.bot }, Object.keys(bots))}
    ${input(call, { name: 'chatId', label: words.chat, required: true, suggestions })}
    ${select(call, { name: 'agent', label: call.words.agent }, Object.keys(agents))}
    <button>${words.bind}</button>
  </form><small>${words.bindHint}</small>`;
  return html`${table([words.bot, words.chat, call.words.agent, ''], rows, call.words.empty)}${Object.keys(bots).length > 0 && form}`;
}

async function bind({ desk, standing, values: { bot = '', chatId, agent = '' } }: Call): Promise<Redirect> {
  const { bots, agents } = desk.workspace.config();
  if (!Object.hasOwn(bots, bot)) throw refusal('missing', undefined, bot);
  if (!Object.hasOwn(agents, agent)) throw refusal('missing', undefined, agent);
  if (!chatId) throw refusal('required', 'chatId');
  if (chatId.length > longestChatId) throw refusal('too_large', 'chatId', String(longestChatId));
  await desk.store.together(async (store) => {
    await store.bindings.set({ bot, chatId }, agent);
    await recordChange(store, standing, 'bind', `${bot} ${chatId}`, agent);
  });
  return backTo('bots', 'saved');
}

async function unbind({ desk, standing, values: { bot = '', chatId = '' } }: Call): Promise<Redirect> {
  await desk.store.together(async (store) => {
    const agent = await store.bindings.of({ bot, chatId });
    if (!agent) throw refusal('missing', undefined, chatId);
    await store.bindings.set({ bot, chatId }, undefined);
    await recordChange(store, standing, 'unbind', `${bot} ${chatId}`, agent);
  });
  return backTo('bots', 'saved');
}
