import { consoleGuideWords, type GuideStepName } from '../../../../../cards/wording/web/console-guide.js';
import { isInConfigFile } from '../../../../../src/app/admin/settings.js';
import { readModelChecks } from '../../../../../src/app/finance/model-checks.js';
import type { Runtime } from '../../../../../src/app/runtime/runtime.js';
import type { CheckEntry } from '../../../../../src/semantic/load/model-file.js';
import { type HtmlContent, html } from '../../html.js';
import { type ConsolePage, type ConsolePageContext, type ConsoleView, consoleUrl } from '../../page.js';
import { buttonRow, htmlPanel } from '../../widgets.js';
import { bindChat } from '../bots.js';
import { renderFigureForm, saveFigureChoice } from '../finance/figure-form.js';
import { renderAskStep } from './ask-step.js';
import { addBot, type BotStepServices, renderBindStep, renderBotStep } from './bot-steps.js';
import { connect, renderConnectStep } from './connect-step.js';
import { draftAgent, redraftAgent, renderTablesStep } from './draft-steps.js';
import { goToStep, nextStepLink } from './guide-step.js';
import { renderReviewStep } from './review-step.js';

type GuideServices = Runtime & BotStepServices;

/** How far the setup has come, read from the setup itself. */
interface GuideProgress {
  readonly datasource?: string;
  readonly agent?: string;
  readonly checks: readonly CheckEntry[];
  readonly boundChats: readonly string[];
  readonly done: Readonly<Record<GuideStepName, boolean>>;
}

export const guidePage: ConsolePage<GuideServices> = {
  name: 'start',
  group: 'setup',
  show: (services, context) => show(services, context, false),
  actions: {
    connect,
    draft: draftAgent,
    redraft: redraftAgent,
    search: (services, context) => show(services, context, true),
    async save(services, context) {
      await saveFigureChoice(services, context);
      return goToStep({ step: 'ask', agent: context.values.agent, done: 'saved' });
    },
    ask: (services, context) => show(services, context, true),
    bot: addBot,
    async bind(services, context) {
      await bindChat(services, context);
      return goToStep({ step: 'bind', agent: context.values.agent });
    },
  },
};

/** With `isSubmitted`, the step also shows the result of its form. */
async function show(services: GuideServices, context: ConsolePageContext, isSubmitted: boolean): Promise<ConsoleView> {
  const { steps } = consoleGuideWords[context.language];
  const progress = await readProgress(services, context);
  const { datasource, agent, done } = progress;
  const names = Object.keys(steps) as GuideStepName[];
  const open = names.slice(0, agent ? undefined : datasource ? 2 : 1);
  const current = open.find((name) => name === context.values.step) ?? open.find((name) => !done[name]) ?? 'bind';
  const links = names.map(
    (step) =>
      html`<li class="${done[step] && 'done'}"><a ${open.includes(step) && html`href="${consoleUrl('start', { step, datasource, agent })}"`} ${step === current && html`aria-current="step"`}>${steps[step][0]}</a></li>`,
  );
  const [title, purpose] = steps[current];
  const body = await renderStep(services, context, current, progress, isSubmitted);
  return { body: html`<ol class="guide">${links}</ol>${htmlPanel(title, [html`<p>${purpose}</p>`, body])}` };
}

async function renderStep(
  services: GuideServices,
  context: ConsolePageContext,
  step: GuideStepName,
  { datasource = '', agent = '', checks, boundChats, done }: GuideProgress,
  isSubmitted: boolean,
): Promise<HtmlContent> {
  switch (step) {
    case 'connect':
      return renderConnectStep(services, context);
    case 'tables':
      return renderTablesStep(services, context, datasource);
    case 'review':
      return renderReviewStep(
        context,
        await services.getAgent(agent),
        !done.match && !isInFile(services, 'agents', agent),
      );
    case 'match':
      return [
        await renderFigureForm(services, context, { page: 'start', carried: { step, agent } }, isSubmitted),
        buttonRow(nextStepLink(context, { step: 'ask', agent }, done.match && !isSubmitted)),
      ];
    case 'ask':
      return renderAskStep(services, context, await services.getAgent(agent), {
        check: checks[0],
        asks: isSubmitted,
      });
    case 'bot':
      return renderBotStep(services, context, agent);
    case 'bind':
      return renderBindStep(services, context, agent, boundChats);
  }
}

/** Unless the address names them, it is about what was made in the console, and not about the demo. */
async function readProgress(services: GuideServices, { values }: ConsolePageContext): Promise<GuideProgress> {
  const { datasources, agents, bots } = services.getConfig();
  const pick = (section: 'agents' | 'datasources', names: readonly string[], given?: string): string | undefined =>
    names.find((name) => name === given) ?? names.findLast((name) => !isInFile(services, section, name));
  const onDatasource = Object.keys(agents).filter(
    (name) => !values.datasource || agents[name]?.datasource === values.datasource,
  );
  const agent = pick('agents', onDatasource, values.agent);
  const { datasource = pick('datasources', Object.keys(datasources), values.datasource), semantic } =
    agents[agent ?? ''] ?? {};
  const checks = readModelChecks(semantic);
  const boundChats = (await services.store.bindings.all()).flatMap((each) => (each.agent === agent ? each.chatId : []));
  const records = agent ? await services.store.audit.search({ agent, action: 'ask', limit: 1 }) : [];
  const done = {
    connect: Boolean(datasource),
    tables: Boolean(agent),
    review: checks.length > 0 || records.length > 0,
    match: checks.length > 0,
    ask: records.length > 0,
    bot: Boolean(agent) && Object.keys(bots).length > 0,
    bind: boundChats.length > 0,
  };
  return { datasource, agent, checks, boundChats, done };
}

function isInFile({ workspace }: GuideServices, section: 'agents' | 'datasources', name: string): boolean {
  return isInConfigFile(workspace.fileConfig(), { section, name });
}
