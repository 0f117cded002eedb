import { formError } from '../../../../src/app/admin/form-error.js';
import { isTimeOrDuration } from '../../../../src/sql/schema.js';
import { html } from '../html.js';
import { listCodec, textCodec } from './entry-codecs.js';
import { createEntryFieldRenderer, fieldRow } from './entry-fields.js';
import type { EntryForm } from './entry-form.js';
import { type ColumnChoice, columnPicker, conditionPicker, listColumnChoices, tableNames } from './pickers.js';
import { previewMetricQuery } from './preview-parts.js';

const tableFields = ['table', 'sql', 'filter', 'time', 'overTime'];
const textFields = ['description', ...tableFields, 'formula', 'format', 'unit', 'better', 'target'];

export const metricForm: EntryForm = {
  kind: 'metric',
  page: 'semantic',
  field: 'semantic',
  required: ['key'],
  codecs: {
    names: listCodec,
    ...Object.fromEntries(textFields.map((name) => [name, textCodec])),
    explainBy: listCodec,
  },
  path: ({ key = '' }) => ['metrics', key],
  shown: (stored) => ({ format: 'number', ...(stored as object) }),

  applicable(values) {
    const isFormula = values.source === 'formula';
    const missing = (isFormula ? ['formula'] : ['table', 'sql']).find((name) => !values[name]);
    if (missing) throw formError('required', missing);
    const unused = isFormula ? tableFields : ['formula'];
    return Object.fromEntries(Object.entries(values).filter(([name]) => !unused.includes(name)));
  },

  async fields(context) {
    const { services, formWords, words, isNew } = context;
    const values = { source: context.values.formula ? 'formula' : 'table', ...context.values };
    const { agent: agentName = '', table, key } = context.values;
    const agent = await services.getAgent(agentName);
    const field = createEntryFieldRenderer({ ...context, values });
    const columns = listColumnChoices(agent, table, 'joined');
    const metrics = agent.model.metrics.map(({ name }) => name).filter((name) => name !== key);
    const metricPicker = html`<div class="picker"><select data-insert="formula" aria-label="${formWords.insertMetric}">
      <option value="">${formWords.insertMetric}</option>${metrics.map((name) => html`<option>${name}</option>`)}</select></div>`;
    return [
      field.text('metric.key', { required: true, readonly: !isNew, placeholder: 'revenue' }),
      field.list('names'),
      field.choice('metric.source', Object.entries(formWords.sources)),
      html`<div class="stack" data-source="table">
        ${field.choice('table', tableNames(agent), '')}
        ${field.sql('metric.sql', 'sum(amount)', columnPicker(context, 'sql', columns, usualAggregate))}
        ${field.sql('metric.filter', "status = 'paid'", await conditionPicker(context, agent, 'filter', columns))}
        ${fieldRow(
          field.choice('metric.time', timeChoices(columns), formWords.tableTime),
          field.choice('metric.overTime', Object.entries(formWords.overTime)),
        )}
      </div>`,
      html`<div data-source="formula">${field.sql('metric.formula', 'revenue / orders', metricPicker)}</div>`,
      fieldRow(
        field.choice('metric.format', Object.entries(formWords.formats)),
        field.text('metric.unit', { suggestions: ['CNY', 'USD', 'EUR'] }),
      ),
      fieldRow(
        field.choice('metric.better', Object.entries(formWords.better), words.none),
        field.choice('metric.target', metrics, words.none),
      ),
      field.list(
        'metric.explainBy',
        agent.model.dimensions.map(({ name }) => name),
      ),
      field.note('description'),
    ];
  },

  preview: (context, { text }) => previewMetricQuery(context, text, { metrics: [context.values.key ?? ''] }),
};

/** Numbers and text can hold a time too, so they come after the columns that surely do. */
export function timeChoices(columns: readonly ColumnChoice[]): string[] {
  const rank = ({ column }: ColumnChoice): number => (isTimeOrDuration(column) ? 0 : 1);
  return columns.toSorted((a, b) => rank(a) - rank(b)).map(({ name }) => name);
}

function usualAggregate({ table, column, sql }: ColumnChoice): string {
  const keys = [...table.primaryKey, ...table.foreignKeys.flatMap(({ columns }) => columns)];
  return column.type === 'number' && !keys.includes(column.name) ? `sum(${sql})` : `count(distinct ${sql})`;
}
