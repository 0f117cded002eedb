import { consoleFormWords } from '../../../../cards/wording/web/console-forms.js';
import { grantSchema } from '../../../../src/access/grants/grant.js';
import { findOverriddenGrants } from '../../../../src/access/grants/overridden-grants.js';
import { findWithheldTables } from '../../../../src/access/grants/withheld-tables.js';
import { writeAgentConfig } from '../../../../src/app/admin/setting-texts.js';
import { yamlContent } from '../../../../src/base/config-file/edit-yaml.js';
import { formErrorText } from '../form-fields.js';
import {
  addEntryLink,
  agentPageView,
  entryButtons,
  entryPanel,
  type ShownAgent,
  yamlDownload,
} from '../forms/agent-page.js';
import { joinWords } from '../forms/entry-codecs.js';
import { entryFormRoutes } from '../forms/entry-routes.js';
import { grantForm } from '../forms/grant-form.js';
import { approvalForm, approvalSummary } from '../forms/people-forms.js';
import { type HtmlContent, html } from '../html.js';
import type { AgentSettingServices, ConsoleDownload, ConsolePage, ConsolePageContext } from '../page.js';
import { consoleLink, htmlTable, statusTag } from '../widgets.js';
import { withheldTablesPanel } from '../withheld-tables.js';
import { modelFileName } from './semantic.js';

const { views, actions } = entryFormRoutes([grantForm, approvalForm]);

export const accessPage: ConsolePage<AgentSettingServices> = {
  name: 'access',
  group: 'setup',
  show: (services, context) =>
    agentPageView(services, context, 'access', (shown) => listRules(services, context, shown)),
  views: { ...views, download },
  actions,
};

async function download(services: AgentSettingServices, { values }: ConsolePageContext): Promise<ConsoleDownload> {
  const { agent = '' } = values;
  return yamlDownload(`${agent}.config.yaml`, await writeAgentConfig(services, agent, modelFileName(agent)));
}

async function listRules(
  services: AgentSettingServices,
  context: ConsolePageContext,
  shown: ShownAgent,
): Promise<HtmlContent> {
  const words = consoleFormWords[context.language];
  const label = (field: keyof typeof words.fields): string => words.fields[field][0] ?? '';
  const written = yamlContent(shown.fields.access || (grantForm.textWhenEmpty ?? '')) as unknown[];
  const grants = grantSchema.array().parse(written);
  const agent = await services.getAgent(shown.agent).catch(() => undefined);
  const source = agent && ([agent.schema, agent.model, agent.datasource.dialect] as const);
  const rows = grants.map(({ who, tables, rows: rules = {}, hide, reveal, modelSql }, index) => [
    html`<b>#${index + 1} ${joinWords(who, ', ')}</b>`,
    tables === '*' ? words.allTables : joinWords(tables, ', '),
    [
      Object.entries(rules).map(([table, rule]) => html`<code class="clipped">${table}: ${rule}</code>`),
      hide && html`<small>${label('grant.hide')}: ${joinWords(hide, ', ')}</small>`,
      reveal && html`<small>${label('grant.reveal')}: ${joinWords(reveal, ', ')}</small>`,
      modelSql === false && statusTag(words.metricsOnly),
    ],
    entryButtons(context, grantForm, shown, { key: index + 1 }, written[index]),
  ]);
  const approval = services.getConfig().agents[shown.agent]?.approval;
  return [
    (source ? findOverriddenGrants(grants, ...source) : []).map(
      (warning) => html`<p class="banner warn">#${Number(warning.path[0]) + 1} ${formErrorText(context, warning)}</p>`,
    ),
    entryPanel(
      'grants',
      words.sections.grants,
      addEntryLink(context, grantForm, shown),
      htmlTable([label('grant.who'), label('grant.tables'), words.limits, ''], rows, words.noGrants),
    ),
    source && withheldTablesPanel(findWithheldTables(grants, ...source), context.language),
    entryPanel(
      'approval',
      words.editing.approval,
      consoleLink(
        shown.isInFile ? context.words.view : context.words.edit,
        'access/approval',
        { agent: shown.agent },
        'button',
      ),
      approval && approvalSummary(words, approval),
    ),
  ];
}
