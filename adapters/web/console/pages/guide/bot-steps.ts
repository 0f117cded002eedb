import { consoleGuideWords } from '../../../../../cards/wording/web/console-guide.js';
import { consoleSetupWords } from '../../../../../cards/wording/web/console-setup.js';
import { saveSetting } from '../../../../../src/app/admin/change-settings.js';
import { formError } from '../../../../../src/app/admin/form-error.js';
import { buildSettingDraft } from '../../../../../src/app/admin/setting-draft.js';
import { parseSettingForm, settingForms } from '../../../../../src/app/admin/setting-form.js';
import { unusedSettingName } from '../../../../../src/app/admin/settings.js';
import type { BotConfig } from '../../../../../src/app/config/bot-config.js';
import type { AppSetup } from '../../../../shared/app-setup.js';
import { inputField, selectField } from '../../form-fields.js';
import { type Html, html } from '../../html.js';
import type { ConsolePageContext, ConsoleRedirect } from '../../page.js';
import { createSettingFieldRenderer } from '../../setting-fields.js';
import { buttonRow, consoleLink, definitionList, emptyMessage, htmlCodeBlock } from '../../widgets.js';
import { preventsConnecting, testBot } from '../bot-test.js';
import { type BotsPageServices, listRecentChats, renderBotState } from '../bots.js';
import { goToStep, guideForm, nextStepLink } from './guide-step.js';

export interface BotStepServices extends BotsPageServices {
  readonly apps: readonly AppSetup[];
}

export function renderBotStep(services: BotStepServices, context: ConsolePageContext, agent: string): Html {
  const { language, values } = context;
  const words = consoleGuideWords[language];
  const preferred = values.app ?? (language === 'en' ? 'slack' : 'feishu');
  const app = services.apps.find(({ name }) => name === preferred) ?? (services.apps[0] as AppSetup);
  const { platform, apiUrl = '' } = app.preset;
  const fields = createSettingFieldRenderer({ ...context, values: { apiUrl, ...values } }, []);
  const hasBots = Object.keys(services.getConfig().bots).length > 0;
  const tabs = services.apps.map(({ name, title }) =>
    consoleLink(
      words.titles[title] ?? title,
      'start',
      { step: 'bot', agent, app: name },
      name === app.name ? 'button primary' : 'button',
    ),
  );
  return html`${renderBots(services, context)}${buttonRow(tabs)}
    <ol class="instructions">${words.appSteps[platform].map((step) => html`<li>${step}</li>`)}</ol>
    ${Object.entries(app.snippets).map(([title, text]) => html`<details><summary>${words.titles[title] ?? title}</summary>${htmlCodeBlock(text)}</details>`)}
    ${guideForm('bot', { step: 'bot', agent, app: app.name }, [
      app.credentials.map(({ key }) => {
        const name = key as Parameters<typeof fields.text>[0];
        return settingForms.bots.secretFields.includes(key)
          ? fields.secret(name)
          : fields.text(name, { required: true });
      }),
      fields.text('apiUrl'),
      buttonRow(
        html`<button class="${!hasBots && 'primary'}">${words.addBot}</button>`,
        nextStepLink(context, { step: 'bind', agent }, hasBots),
      ),
    ])}`;
}

export async function addBot(
  services: BotStepServices,
  { role, values }: ConsolePageContext,
): Promise<ConsoleRedirect> {
  const app = services.apps.find(({ name }) => name === values.app);
  if (!app) throw formError('missing', undefined, values.app);
  const name = unusedSettingName(services.getConfig(), 'bots', app.name);
  const submitted = { ...values, platform: app.preset.platform, mode: 'socket' };
  const draft = await buildSettingDraft(services, { section: 'bots', name }, submitted, true);
  const bot = parseSettingForm('bots', { ...draft.fields, ...draft.secrets }) as BotConfig;
  await testBot(services, bot, preventsConnecting);
  await saveSetting(services, role, draft);
  return goToStep({ step: 'bind', agent: values.agent, done: 'saved' });
}

export async function renderBindStep(
  services: BotStepServices,
  context: ConsolePageContext,
  agent: string,
  boundChats: readonly string[],
): Promise<Html> {
  const words = consoleGuideWords[context.language];
  const setup = consoleSetupWords[context.language];
  const bots = Object.keys(services.getConfig().bots);
  if (bots.length === 0) return emptyMessage(words.needsBot);
  const suggestions = await listRecentChats(services);
  return html`${boundChats.length > 0 && html`<p class="banner good">${words.finished(boundChats.join(', '))}</p>`}
    ${renderBots(services, context)}
    ${guideForm('bind', { step: 'bind', agent }, [
      selectField(context, { name: 'bot', label: setup.bot }, bots.toReversed()),
      inputField(context, {
        name: 'chatId',
        label: setup.chat,
        hint: words.bindOptional(agent),
        required: true,
        suggestions,
      }),
      buttonRow(
        html`<button class="${boundChats.length === 0 && 'primary'}">${setup.bind}</button>`,
        consoleLink(words.refresh, 'start', { step: 'bind', agent }, 'button'),
      ),
    ])}`;
}

function renderBots(services: BotStepServices, context: ConsolePageContext): Html | false {
  const names = Object.keys(services.getConfig().bots);
  return names.length > 0 && definitionList(names.map((name) => [name, renderBotState(services, context, name)]));
}
