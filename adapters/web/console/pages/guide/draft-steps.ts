import { stringify } from 'yaml';
import { consoleGuideWords } from '../../../../../cards/wording/web/console-guide.js';
import { consoleSetupWords } from '../../../../../cards/wording/web/console-setup.js';
import { anonymousMember } from '../../../../../src/access/people/people.js';
import { editSetting } from '../../../../../src/app/admin/edit-setting.js';
import { formError } from '../../../../../src/app/admin/form-error.js';
import { unusedSettingName } from '../../../../../src/app/admin/settings.js';
import { draftSemanticModel } from '../../../../../src/app/drafting/draft-model.js';
import { formatModelDraft } from '../../../../../src/app/drafting/model-draft.js';
import { selectTablesToExpose } from '../../../../../src/app/drafting/select-tables.js';
import { readModelChecks } from '../../../../../src/app/finance/model-checks.js';
import { inlineYaml } from '../../../../../src/base/config-file/yaml-file.js';
import { Problem } from '../../../../../src/base/problem.js';
import type { Models } from '../../../../../src/llm/models.js';
import type { PromptRenderer } from '../../../../../src/llm/prompt-renderer.js';
import type { Table } from '../../../../../src/sql/schema.js';
import { calendarAt } from '../../../../../src/text/periods/calendar.js';
import { inputField, textAreaField, withoutFields } from '../../form-fields.js';
import { type Html, type HtmlContent, html } from '../../html.js';
import type { AgentSettingServices, ConsolePageContext, ConsoleRedirect } from '../../page.js';
import { buttonRow, consoleLink } from '../../widgets.js';
import { goToStep, guideForm } from './guide-step.js';

interface DraftServices extends AgentSettingServices {
  readonly getModels: () => Models;
  readonly prompts: PromptRenderer;
}

const maxListedStatements = 30;

const tableField = ({ name }: Table): string => `table:${name}`;

export async function renderTablesStep(
  services: DraftServices,
  context: ConsolePageContext,
  datasource: string,
): Promise<Html> {
  const { language, values, faults } = context;
  const words = consoleGuideWords[language];
  const schema = await (await services.workspace.datasource(datasource)).schema();
  const ordinary = new Set(selectTablesToExpose(schema, undefined));
  const isChosen = (table: Table): boolean => {
    if (faults.length > 0) return tableField(table) in values;
    return values.select ? values.select === 'all' : ordinary.has(table);
  };
  const boxes = schema.tables.map(
    (table) =>
      html`<label><input type="checkbox" name="${tableField(table)}" ${isChosen(table) && 'checked'}>
        <span>${table.name} <small>${table.comment || consoleSetupWords[language].columnCount(table.columns.length)}</small></span></label>`,
  );
  const place = { step: 'tables', datasource } as const;
  const named = {
    ...context,
    values: { name: unusedSettingName(services.getConfig(), 'agents', datasource), ...values },
  };
  return guideForm('draft', place, [
    html`<div class="heading"><small>${words.tablesChosen(ordinary.size, schema.tables.length)}</small>${buttonRow(
      consoleLink(words.selectAll, 'start', { ...place, select: 'all' }, 'button'),
      consoleLink(words.selectNone, 'start', { ...place, select: 'none' }, 'button'),
    )}</div>`,
    html`<div class="table-choices">${boxes}</div>`,
    inputField(named, { name: 'name', label: words.agentName, hint: words.agentNameHint, required: true }),
    reportsBox(context),
    buttonRow(html`<button class="primary">${words.draft}</button>`),
    html`<small>${words.draftTakes}</small>`,
    !services.getModels().has('writer') &&
      html`<small>${words.draftsWithoutModel} ${consoleLink(words.setModel, 'models')}</small>`,
  ]);
}

export function reportsBox(context: ConsolePageContext, more?: HtmlContent): Html {
  const words = consoleGuideWords[context.language];
  const field = { name: 'reports', label: words.reportsLabel, hint: words.reportsHint, code: true };
  return html`<details ${context.values.reports && 'open'}><summary>${words.reports}</summary><div class="stack">${textAreaField(context, field)}${more}</div></details>`;
}

/** Makes the agent, with one grant that lists the chosen tables. */
export async function draftAgent(services: DraftServices, context: ConsolePageContext): Promise<ConsoleRedirect> {
  const { datasource = '', name } = context.values;
  if (!name) throw formError('required', 'name');
  const taken = formError('taken', 'name', name);
  if (Object.hasOwn(services.getConfig().agents, name)) throw taken;
  const schema = await (await services.workspace.datasource(datasource)).schema();
  const tables = schema.tables.filter((table) => tableField(table) in context.values);
  if (tables.length === 0) throw new Problem('guide_no_tables');
  const { semantic, gaps } = await draftModelText(services, context, datasource, tables);
  const access = stringify([{ who: 'everyone', tables: tables.map((table) => table.name) }]).trimEnd();
  await withoutFields(
    editSetting(services, context.role, { section: 'agents', name }, (stored) => {
      if (stored) throw taken;
      return { datasource, access, semantic };
    }),
  );
  return goToStep({ step: 'review', agent: name, ...gaps });
}

/** Drafts the agent's tables once more, with the pasted reports. */
export async function redraftAgent(services: DraftServices, context: ConsolePageContext): Promise<ConsoleRedirect> {
  const { agent: name = '' } = context.values;
  const agent = await services.getAgent(name);
  const known = new Set(
    [...agent.model.tables, ...agent.getAccess(anonymousMember).schema.tables].map((each) => each.name),
  );
  const tables = agent.schema.tables.filter((table) => known.has(table.name));
  const { semantic, gaps } = await draftModelText(services, context, agent.config.datasource, tables);
  await withoutFields(
    editSetting(services, context.role, { section: 'agents', name }, (stored) => {
      // A new draft would lose the figures that were matched since the page was opened.
      if (readModelChecks(stored?.semantic && inlineYaml('semantic', stored.semantic)).length > 0)
        throw new Problem('changed_meanwhile');
      return { ...stored, semantic };
    }),
  );
  return goToStep({ step: 'review', agent: name, ...gaps, done: 'saved' });
}

/** `gaps` tell the review step what is missing. */
async function draftModelText(
  { workspace, getConfig, getModels, prompts, now }: DraftServices,
  { values }: ConsolePageContext,
  datasource: string,
  tables: readonly Table[],
): Promise<{ semantic: string; gaps: Record<string, string> }> {
  const models = getModels();
  const gaps: Record<string, string> = {};
  const draft = await draftSemanticModel(
    tables,
    await workspace.datasource(datasource),
    calendarAt(now(), getConfig()),
    {
      reportSql: values.reports,
      writer: models.has('writer') ? { models, prompts } : undefined,
      onWarning: ({ kind, items }) => {
        gaps[kind] =
          kind === 'unread_statements' ? items.slice(0, maxListedStatements).join(',') : String(items.length);
      },
    },
  );
  return { semantic: formatModelDraft(draft, '').trimEnd(), gaps };
}
