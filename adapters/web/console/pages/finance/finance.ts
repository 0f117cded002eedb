import { figureMatchWords } from '../../../../../cards/wording/figure-match.js';
import { problemCauseText } from '../../../../../cards/wording/problems/problem-text.js';
import { consoleFinanceWords } from '../../../../../cards/wording/web/console-finance.js';
import { editSemanticModel } from '../../../../../src/app/admin/edit-setting.js';
import { isInConfigFile } from '../../../../../src/app/admin/settings.js';
import { removeCheckEdits } from '../../../../../src/app/finance/definition-edits.js';
import { runModelChecks } from '../../../../../src/app/finance/model-checks.js';
import { calendarAt } from '../../../../../src/text/periods/calendar.js';
import { withoutFields } from '../../form-fields.js';
import { type Html, html } from '../../html.js';
import type { AgentSettingServices } from '../../page.js';
import { type ConsolePage, type ConsolePageContext, type ConsoleView, redirectWithSuccess } from '../../page.js';
import {
  agentTabs,
  buttonRow,
  emptyMessage,
  htmlPanel,
  htmlTable,
  postButtonWithConfirm,
  statusTag,
} from '../../widgets.js';
import { renderFigureForm, saveFigureChoice } from './figure-form.js';

export const financePage: ConsolePage<AgentSettingServices> = {
  name: 'finance',
  group: 'setup',
  show: (services, context) => show(services, context, false),
  actions: {
    search: (services, context) => show(services, context, true),
    async save(services, context) {
      await saveFigureChoice(services, context);
      return redirectWithSuccess('finance', 'saved', { agent: context.values.agent });
    },
    async remove(services, { role, values: { agent = '', checked = '', from = '', to = '' } }) {
      await withoutFields(
        editSemanticModel(services, role, agent, (model) => removeCheckEdits(model, checked, { from, to })),
      );
      return redirectWithSuccess('finance', 'removed', { agent });
    },
  },
};

async function show(
  services: AgentSettingServices,
  context: ConsolePageContext,
  searches: boolean,
): Promise<ConsoleView> {
  const words = consoleFinanceWords[context.language];
  const names = Object.keys(services.getConfig().agents);
  const agent = names.find((name) => name === context.values.agent) ?? names[0];
  if (!agent) return { body: htmlPanel('', emptyMessage(words.noAgent)) };
  const form = await renderFigureForm(services, context, { page: 'finance', carried: { agent } }, searches);
  return {
    tools: names.length > 1 ? agentTabs('finance', names, agent) : undefined,
    body: html`${htmlPanel('', form)}${!searches && htmlPanel(words.checks, await renderChecks(services, context, agent))}`,
  };
}

async function renderChecks(services: AgentSettingServices, context: ConsolePageContext, agent: string): Promise<Html> {
  const { language } = context;
  const words = consoleFinanceWords[language];
  const { config, datasource } = await services.getAgent(agent);
  const calendar = calendarAt(services.now(), services.getConfig());
  const outcomes = config.semantic ? await runModelChecks(config.semantic, datasource, calendar) : [];
  const isInFile = isInConfigFile(services.workspace.fileConfig(), { section: 'agents', name: agent });
  const rows = outcomes.map(({ check: { metric, from, to, equals }, failure }) => [
    html`<b>${metric}</b>`,
    figureMatchWords[language].days(from, to),
    equals,
    failure
      ? [statusTag(words.fails, 'bad'), html`<small>${problemCauseText(failure.mistake ?? failure, language)}</small>`]
      : statusTag(words.passes, 'good'),
    !isInFile &&
      buttonRow(
        postButtonWithConfirm(context, context.words.remove, 'finance/remove', { agent, checked: metric, from, to }),
      ),
  ]);
  const table = htmlTable([words.metric, words.period, words.figure, words.state, ''], rows, words.noChecks);
  return html`${table}<small>${words.checksHint}</small>`;
}
