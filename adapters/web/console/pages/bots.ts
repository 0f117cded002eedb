import { consoleSetupWords } from '../../../../cards/wording/web/console-setup.js';
import type { SaveSettingServices } from '../../../../src/app/admin/change-settings.js';
import { auditAdminChange } from '../../../../src/app/admin/console-role.js';
import { formError } from '../../../../src/app/admin/form-error.js';
import { parseSettingForm } from '../../../../src/app/admin/setting-form.js';
import type { BotConfig } from '../../../../src/app/config/bot-config.js';
import { Problem } from '../../../../src/base/problem.js';
import type { BotManager } from '../../../shared/bot-manager.js';
import { formErrorText, hiddenFields, inputField, selectField, withoutFields } from '../form-fields.js';
import { type Html, type HtmlContent, html } from '../html.js';
import {
  type ConsolePage,
  type ConsolePageContext,
  type ConsoleRedirect,
  type ConsoleView,
  consoleUrl,
  redirectWithSuccess,
} from '../page.js';
import { settingEditorRoutes } from '../setting-editor.js';
import { renderSettingList } from '../setting-list.js';
import {
  buttonRow,
  consoleLink,
  htmlPanel,
  htmlTable,
  postButton,
  postButtonWithConfirm,
  statusTag,
} from '../widgets.js';
import { type BotTestServices, describeBotError, preventsConnecting, testBot } from './bot-test.js';

const maxChatIdLength = 191;

const { views, actions } = settingEditorRoutes<BotTestServices>({
  section: 'bots',
  defaults: { platform: 'feishu' },
  fields: (fieldRenderer, { values: { platform }, words, language }, { agents }) => [
    hiddenFields({ platform }),
    fieldRenderer.choice('agent', [...Object.keys(agents), ['', words.none]]),
    fieldRenderer.choice('mode', Object.entries(consoleSetupWords[language].modes)),
    platform === 'slack'
      ? (['botToken', 'appToken', 'signingSecret'] as const).map(fieldRenderer.secret)
      : [
          fieldRenderer.text('appId', { required: true, placeholder: 'cli_…' }),
          (['appSecret', 'encryptKey', 'verificationToken'] as const).map(fieldRenderer.secret),
        ],
    fieldRenderer.text('apiUrl'),
  ],
  check: async (services, { fields, secrets }, purpose) =>
    testBot(
      services,
      parseSettingForm('bots', { ...fields, ...secrets }) as BotConfig,
      purpose === 'save' ? preventsConnecting : undefined,
    ),
});

export interface BotsPageServices extends SaveSettingServices, BotTestServices {
  readonly botManager: Pick<BotManager, 'connected' | 'connectionError'>;
}

export const botsPage: ConsolePage<BotsPageServices> = {
  name: 'bots',
  group: 'setup',
  show,
  views,
  actions: { ...actions, test, bind, unbind },
};

async function show(services: BotsPageServices, context: ConsolePageContext): Promise<ConsoleView> {
  const words = consoleSetupWords[context.language];
  const list = await renderSettingList(services, context, {
    section: 'bots',
    headers: [words.fields.platform[0] ?? '', words.state, words.fields.agent[0] ?? ''],
    cells: (name, { platform, mode, agent }) => [
      `${words.platforms[platform]} · ${words.modes[mode]}`,
      renderBotState(services, context, name),
      [agent].flat().join(', '),
    ],
    tools: (name) => postButton(context.words.test, 'bots/test', { name }),
  });
  const addButtons = Object.entries(words.platforms).map(([platform, label]) =>
    consoleLink(words.addBot(label), 'bots/edit', { platform }, 'button primary'),
  );
  return {
    tools: buttonRow(addButtons),
    body: html`${htmlPanel('', list)}${htmlPanel(words.bindings, await renderBindings(services, context))}`,
  };
}

export function renderBotState(
  { botManager }: BotsPageServices,
  context: ConsolePageContext,
  name: string,
): HtmlContent {
  const words = consoleSetupWords[context.language];
  if (botManager.connected(name)) return statusTag(words.connected, 'good');
  const error = botManager.connectionError(name);
  if (!error) return statusTag(words.connecting, 'warn');
  return [
    statusTag(words.disconnected, 'bad'),
    html`<p class="fault">${formErrorText(context, describeBotError(error))}</p>`,
  ];
}

async function test(
  services: BotsPageServices,
  { values: { name = '' } }: ConsolePageContext,
): Promise<ConsoleRedirect> {
  const { bots } = services.getConfig();
  const bot = Object.hasOwn(bots, name) && bots[name];
  if (!bot) throw formError('missing', undefined, name);
  await withoutFields(testBot(services, bot));
  return redirectWithSuccess('bots', 'passed');
}

async function renderBindings(services: BotsPageServices, context: ConsolePageContext): Promise<Html> {
  const { store, getConfig } = services;
  const words = consoleSetupWords[context.language];
  const { bots, agents } = getConfig();
  const rows = (await store.bindings.all()).map(({ bot, chatId, agent }) => [
    bot,
    html`<code>${chatId}</code>`,
    agent,
    buttonRow(postButtonWithConfirm(context, words.unbind, 'bots/unbind', { bot, chatId, agent })),
  ]);
  const suggestions = await listRecentChats(services);
  const form = html`<form class="filters" method="post" action="${consoleUrl('bots/bind')}">
    ${selectField(context, { name: 'bot', label: words.bot }, Object.keys(bots))}
    ${inputField(context, { name: 'chatId', label: words.chat, required: true, suggestions })}
    ${selectField(context, { name: 'agent', label: context.words.agent }, Object.keys(agents))}
    <button>${words.bind}</button>
    <button name="keep" value="others">${words.bindToo}</button>
  </form><small>${words.bindHint}</small>`;
  return html`${htmlTable([words.bot, words.chat, context.words.agent, ''], rows, context.words.empty)}${Object.keys(bots).length > 0 && form}`;
}

export async function listRecentChats({ store, getConfig }: SaveSettingServices): Promise<string[]> {
  const recent = (await store.audit.search({ limit: 300 })).filter(({ bot }) => bot in getConfig().bots);
  return [...new Set(recent.map(({ chatId }) => chatId))];
}

async function bind(services: BotsPageServices, context: ConsolePageContext): Promise<ConsoleRedirect> {
  await bindChat(services, context);
  return redirectWithSuccess('bots', 'saved');
}

export async function bindChat(
  services: SaveSettingServices,
  { role, values: { bot = '', chatId, agent = '', keep } }: ConsolePageContext,
): Promise<void> {
  const { bots, agents } = services.getConfig();
  if (!Object.hasOwn(bots, bot)) throw formError('missing', undefined, bot);
  if (!Object.hasOwn(agents, agent)) throw formError('missing', undefined, agent);
  if (!chatId) throw formError('required', 'chatId');
  if (chatId.length > maxChatIdLength) throw formError('too_large', 'chatId', String(maxChatIdLength));
  await services.store.transaction(async (store) => {
    await (keep ? store.bindings.add({ bot, chatId }, agent) : store.bindings.replace({ bot, chatId }, [agent]));
    await auditAdminChange(store, role, 'bind', `${bot} ${chatId}`, agent);
  });
}

async function unbind(
  services: BotsPageServices,
  { role, values: { bot = '', chatId = '', agent = '' } }: ConsolePageContext,
): Promise<ConsoleRedirect> {
  await services.store.transaction(async (store) => {
    if (!(await store.bindings.remove({ bot, chatId }, agent))) throw new Problem('changed_meanwhile');
    await auditAdminChange(store, role, 'unbind', `${bot} ${chatId}`, agent);
  });
  return redirectWithSuccess('bots', 'saved');
}
