import { throwProblem } from '../../base/problem.js';
import type { Table } from '../../sql/schema.js';
import { checkTimeNotUsedAsNumber, requireByName } from '../compiler/fields.js';
import { joinsOfTable } from '../join-path.js';
import { canGroupBy, isDefinedBy } from '../metrics/metric-capabilities.js';
import { ownPart } from '../metrics/metric-parts.js';
import type { Dimension, Metric, MetricPart, SemanticModel, TimeColumn } from '../model.js';
import { findTableModel } from '../model-lookup.js';
import { isRangeOperator, type MetricFilter } from '../queries/metric-query.js';
import { findDateColumns } from '../queries/query-fields.js';
import { rowSpanOf } from '../row-spans.js';
import {
  columnField,
  findKeyColumns,
  findTitleColumn,
  isToOne,
  type ListField,
  type ListSource,
  listDetails,
  requireListField,
  requireListTable,
} from './list-fields.js';
import type { ListQuery } from './list-query.js';

/** A list query with its names looked up. */
export interface ListPlan {
  readonly table: Table;
  readonly shown: readonly (ListField & { readonly isReason: boolean })[];
  readonly filters: readonly { readonly field: ListField; readonly filter: MetricFilter }[];
  /** Ends with the table's key, which settles every tie. */
  readonly sorts: readonly { readonly field: ListField; readonly direction: 'asc' | 'desc' }[];
  /** The column that the period applies to. */
  readonly time?: TimeColumn;
  /** The metric whose rows are listed. */
  readonly counted?: MetricPart;
}

const maxLookupMetrics = 8;

export function planList(query: ListQuery, source: ListSource): ListPlan {
  const { model } = source;
  const table = requireListTable(query.table, source);
  const single = (name: string): ListField => {
    const field = requireListField(name, table, source);
    return isToOne(field) ? field : throwProblem('list_field_fans_out', { table: table.name, name });
  };
  const counted = findCountedPart(query, table.name, model);
  const time = findListTime(query, table.name, model);
  if (query.period && !query.withMetrics && !time) throwProblem('list_needs_time_column', { table: table.name });

  const filters = (query.filters ?? []).map((filter) => {
    const field = requireListField(filter.field, table, source);
    return { field, filter: withStoredValues(filter, field.dimension) };
  });
  // Of the orders that "paid orders" counts, none is cancelled, and an empty list would not say why.
  for (const { field, filter } of filters)
    if (counted && filter.op === 'in' && isDefinedBy(counted, field.dimension))
      throwProblem('dimension_defines_metric', { metric: counted.name, dimension: field.dimension.name });
  const timeField = time && single(`${time.table}.${time.column}`);
  const asked = query.order && {
    field: query.order.by === 'time' && timeField ? timeField : single(query.order.by),
    direction: query.order.direction,
  };
  if (asked?.field.column?.masked) throwProblem('field_unknown', { name: asked.field.dimension.name });
  const title = findTitleColumn(table, model);
  const identifying = [...(title && !time ? [title] : []), ...findKeyColumns(table, model)]
    .filter(({ masked }) => !masked)
    .map((column) => ({ field: columnField(table, column, [], model), direction: 'asc' as const }));
  const sorts = [asked ?? [], timeField ? { field: timeField, direction: 'desc' as const } : [], identifying].flat();

  // The reader must see the value that a row was picked for.
  const reasons = [
    ...(asked ? [asked.field] : []),
    ...(timeField && query.timeColumn ? [timeField] : []),
    ...filters.filter(({ field, filter }) => isToOne(field) && isRangeOperator(filter.op)).map(({ field }) => field),
  ];
  const shown = query.columns?.map(single) ?? [...listDetails(table, source), ...reasons];
  for (const { dimension } of [...shown, ...reasons, ...filters.map(({ field }) => field)])
    checkTimeNotUsedAsNumber(dimension);
  return {
    table,
    shown: distinctFields(shown, (field) => field).map((field) => ({
      ...field,
      isReason: reasons.some((reason) => fieldKey(reason) === fieldKey(field)),
    })),
    filters,
    sorts: distinctFields(sorts, ({ field }) => field),
    time,
    counted,
  };
}

/** `table` is spelled as the schema spells it. */
export function findListTime(query: ListQuery, table: string, model: SemanticModel): TimeColumn | undefined {
  const { timeColumn: name } = query;
  if (name === undefined) return findCountedPart(query, table, model)?.time ?? findTableModel(model, table)?.time;
  const found = findDateColumns(name, model);
  const chosen = found.length === 1 ? found[0] : found.find(({ time }) => time.table === table);
  return chosen?.time ?? throwProblem('date_column_unknown', { name });
}

/** The metrics that a look-up shows: those of other tables' rows that each belong to one value of the dimension. */
export function listLookupMetrics(dimension: Dimension, hasPeriod: boolean, model: SemanticModel): Metric[] {
  const keys = joinsOfTable(model, dimension.table).filter(({ to }) => to === dimension.table);
  // One customer's number of buyers is 1.
  const countsItself = ({ nature, reads: [first] }: MetricPart): boolean =>
    nature === 'distinct' && keys.some(({ from, columns }) => from === first?.table && columns.includes(first.column));
  const fits = ({ table, time }: MetricPart): boolean =>
    table !== dimension.table &&
    !(time && rowSpanOf(time)) &&
    (!hasPeriod || (time?.storage ?? 'unknown') !== 'unknown');
  return model.metrics
    .filter(
      (metric) =>
        metric.parts.every((part) => fits(part) && !countsItself(part)) &&
        !metric.timeUsedAsNumber &&
        canGroupBy(model, metric, dimension),
    )
    .slice(0, maxLookupMetrics);
}

function findCountedPart({ metric: name }: ListQuery, table: string, model: SemanticModel): MetricPart | undefined {
  if (name === undefined) return undefined;
  const part = ownPart(requireByName(name, model.metrics, 'metric'));
  return part?.table === table && countsPlainRows(part)
    ? part
    : throwProblem('list_metric_unsuitable', { metric: name, table });
}

/** Whether its filter and period alone decide which rows it counts. */
export function countsPlainRows({ timeRule, nature, sql }: MetricPart): boolean {
  return timeRule.kind === 'within' && nature !== 'distinct' && !/\b(case|filter|count_?if|if)\b/i.test(sql);
}

/** Whether it is the number of its rows, so that its names are words for them. */
export function countsRows(part: MetricPart): boolean {
  return /^count ?\( ?[*1] ?\)$/i.test(part.sql) && countsPlainRows(part);
}

function withStoredValues(filter: MetricFilter, { values: labels }: Dimension): MetricFilter {
  if (filter.op !== 'in' && filter.op !== 'not_in') return filter;
  const values = filter.values.flatMap((value) => {
    const text = String(value);
    const meant = Object.keys(labels).filter((key) =>
      labels[key]?.some((word) => word.toLowerCase() === text.toLowerCase()),
    );
    return meant.length === 0 || Object.hasOwn(labels, text) ? [value] : meant;
  });
  return { ...filter, values };
}

function distinctFields<Item>(items: readonly Item[], fieldOf: (item: Item) => ListField): Item[] {
  const keys = items.map((item) => fieldKey(fieldOf(item)));
  return items.filter((_, at) => keys.indexOf(keys[at] as string) === at);
}

/** The same for a column and for the dimension that is that column. */
function fieldKey({ column, dimension, steps }: ListField): string {
  return JSON.stringify([steps.map(({ columns }) => columns), column ? dimension.reads : dimension.name]);
}
