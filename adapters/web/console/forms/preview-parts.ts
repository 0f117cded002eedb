import { resultTable } from '../../../../cards/blocks/result-table.js';
import { resultWords } from '../../../../cards/wording/result.js';
import type { Agent } from '../../../../src/agent/agent.js';
import { operatorRole } from '../../../../src/app/admin/console-role.js';
import { type FormIssue, hasIssue, toFormIssues } from '../../../../src/app/admin/form-error.js';
import {
  loadDraftModel,
  metricPreviewQuery,
  type PreviewQuery,
} from '../../../../src/app/admin/preview/preview-queries.js';
import { createPreviewReader } from '../../../../src/app/admin/preview/preview-reader.js';
import { editYaml } from '../../../../src/base/config-file/edit-yaml.js';
import { ignoreProblem } from '../../../../src/base/problem.js';
import { describeColumns } from '../../../../src/results/describe-columns.js';
import type { SemanticModel } from '../../../../src/semantic/model.js';
import type { MetricQuery } from '../../../../src/semantic/queries/metric-query.js';
import { requireTable } from '../../../../src/semantic/schema-lookup.js';
import type { Result } from '../../../../src/sql/result.js';
import { addUnits, periodContaining } from '../../../../src/text/periods/arithmetic.js';
import type { Calendar, Period } from '../../../../src/text/periods/period.js';
import { formErrorText } from '../form-fields.js';
import { type HtmlContent, html } from '../html.js';
import { emptyMessage, htmlCodeBlock } from '../widgets.js';
import type { EntryFormContext } from './entry-form.js';

const previewPeriods = {
  thisMonth: ['month', 0],
  lastMonth: ['month', -1],
  thisYear: ['year', 0],
  lastYear: ['year', -1],
} as const;
const rowCountMetric = 'preview_rows';
const maxPreviewRows = 10;

export function previewFaults(context: EntryFormContext, issues: readonly FormIssue[]): HtmlContent {
  if (hasIssue(issues, 'required')) return emptyMessage(context.formWords.previewWaits);
  return issues.map((issue) => html`<p class="fault">${formErrorText(context, issue)}</p>`);
}

/** Runs a statement as the admin. Its SQL is shown also when it is refused. */
export async function previewResult(
  context: EntryFormContext,
  agent: Agent,
  { sql, finish = (result) => result }: PreviewQuery,
  draft?: SemanticModel,
): Promise<HtmlContent> {
  const { services, role, formWords } = context;
  const reader = createPreviewReader(services.store, role, agent, draft);
  const shown = await reader.read(sql).then(
    (result) => [
      resultFigures(context, finish(result)),
      role !== operatorRole && html`<small>${formWords.ownRows}</small>`,
    ],
    (error: unknown) => previewFaults(context, toFormIssues(error)),
  );
  const whole = ignoreProblem(() => reader.guardedText(sql));
  return [
    shown,
    htmlCodeBlock(sql),
    whole && html`<details class="fold"><summary>${formWords.sqlAsRun}</summary>${htmlCodeBlock(whole)}</details>`,
  ];
}

/** The query's result on a model that is not saved yet, for the period that is picked above it. */
export async function previewMetricQuery(
  context: EntryFormContext,
  text: string,
  query: MetricQuery,
): Promise<HtmlContent> {
  const { services, values, formWords } = context;
  const agent = await services.getAgent(values.agent ?? '');
  const model = await loadDraftModel(agent, text);
  const calendar = await agent.getCalendar(services.now(), services.getConfig());
  const parts = model.metrics.find(({ name }) => name === query.metrics[0])?.parts ?? [];
  const isTimed = parts.every(({ time }) => time);
  const needsBounds = parts.some(
    ({ table, timeRule }) =>
      timeRule.kind === 'average' || 'eachDay' in timeRule || requireTable(agent.schema, table).partitioning,
  );
  const picked = values.period ?? (needsBounds ? 'lastMonth' : 'all');
  const options = Object.entries(formWords.periods).map(
    ([value, label]) => html`<option value="${value}" ${value === picked && 'selected'}>${label}</option>`,
  );
  const period = isTimed ? pickedPeriod(picked, calendar) : undefined;
  const show = async (): Promise<HtmlContent> =>
    previewResult(context, agent, metricPreviewQuery(agent, model, calendar, { ...query, period }), model);
  return [
    isTimed && html`<select name="period" form="entry" aria-label="${formWords.period}">${options}</select>`,
    // Another period may work, so the picker stays.
    await show().catch((error: unknown) => previewFaults(context, toFormIssues(error))),
  ];
}

/** Counts a table's rows, by a dimension if one is given. With `via`, they are the rows of the table that has that key. */
export function previewRowCount(context: EntryFormContext, text: string, dimension?: string): Promise<HtmlContent> {
  const table = context.values.via?.replace(/\.[^.]*$/, '') || context.values.table;
  const counted = editYaml(text, [{ path: ['metrics', rowCountMetric], value: { table, sql: 'count(*)' } }]);
  const grouping = dimension ? { by: [dimension], limit: maxPreviewRows } : {};
  return previewMetricQuery(context, counted, { metrics: [rowCountMetric], ...grouping });
}

function pickedPeriod(picked: string, calendar: Calendar): Period | undefined {
  const [unit, shift] = new Map(Object.entries(previewPeriods)).get(picked) ?? [];
  return (
    unit &&
    periodContaining(addUnits(periodContaining(calendar.today, unit, calendar).start, unit, shift ?? 0), unit, calendar)
  );
}

function resultFigures({ language, formWords }: EntryFormContext, result: Result): HtmlContent {
  const labels = new Map([
    [rowCountMetric, formWords.rowCount],
    ['all_rows', formWords.rowCount],
    ['matched_rows', formWords.matchedRows],
  ]);
  const named = result.columns.map((column) => {
    const label = labels.get(column.name);
    return label ? { ...column, names: [label], role: 'measure' as const } : column;
  });
  const described = describeColumns({ ...result, columns: named });
  const { columns, rows } = resultTable(result, described, resultWords[language], maxPreviewRows);
  if (rows.length === 1 && described.every(({ role }) => role === 'measure'))
    return html`<div class="figures">${columns.map(({ label }, at) => html`<p><small>${label}</small><strong>${rows[0]?.[at]}</strong></p>`)}</div>`;
  return html`<table><thead><tr>${columns.map(({ label }) => html`<th>${label}</th>`)}</tr></thead>
    <tbody>${rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody></table>`;
}
