import { distinctBy } from '../../base/distinct-by.js';
import type { ColumnRef } from '../../sql/schema.js';
import { findColumnMeaning, findColumnModel } from '../column-meaning.js';
import { metricParts } from '../metrics/metric-parts.js';
import type { ColumnModel, Dimension, NamedDefinition, SemanticModel, TimeColumn } from '../model.js';
import { hasTable, requireTable } from '../schema-lookup.js';
import { type MetricQuery, type TimePart, timeParts } from './metric-query.js';

const weekdayNames = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');

const timePartWords: Readonly<Record<TimePart, Pick<Dimension, 'names' | 'values'>>> = {
  hour: {
    names: ['hour', '小时'],
    values: Object.fromEntries(
      Array.from({ length: 24 }, (_, hour) => [hour, [`${String(hour).padStart(2, '0')}:00`]]),
    ),
  },
  weekday: {
    names: ['weekday', '星期'],
    values: Object.fromEntries(
      weekdayNames.map((name, at) => [at + 1, [name.slice(0, 3), `周${'一二三四五六日'[at]}`, name]]),
    ),
  },
  weekend: {
    names: ['day type', '日期类型'],
    values: { 0: ['Mon–Fri', '周一至周五', 'false'], 1: ['Weekend', '周末', 'true'] },
  },
};

/** They have no table: the compiler reads them from each metric's own time column. */
const timePartDimensions: readonly Dimension[] = timeParts.map((name) => ({
  name,
  ...timePartWords[name],
  reads: [],
  table: '',
  sql: '',
  timePart: name,
}));

/** By its key, or else by one of its words, in any case. */
export function findByName<T extends Pick<NamedDefinition, 'name' | 'names'>>(
  name: string,
  definitions: readonly T[],
): T | undefined {
  const is = (word: string): boolean => word.toLowerCase() === name.toLowerCase();
  return definitions.find((each) => is(each.name)) ?? definitions.find((each) => each.names.some(is));
}

/** One of the model's dimensions, or else a built-in field. */
export function findDimension(name: string, model: SemanticModel): Dimension | undefined {
  return findByName(name, model.dimensions) ?? findBuiltInField(name, model);
}

/** A field that the model does not define as a dimension: a time part, or a column as `table.column`. */
export function findBuiltInField(name: string, model: SemanticModel): Dimension | undefined {
  const part = timePartDimensions.find((each) => each.name === name.toLowerCase());
  if (part) return part;
  for (const table of model.tables) {
    const column = table.columns.find((each) => `${table.name}.${each.name}`.toLowerCase() === name.toLowerCase());
    if (column && !model.source) return columnDimension(table.name, column);
  }
  const dot = name.lastIndexOf('.');
  const schema = model.source?.schema;
  if (!schema || dot < 0 || !hasTable(schema, name.slice(0, dot).toLowerCase())) return undefined;
  const table = requireTable(schema, name.slice(0, dot));
  const column = table.columns.find((each) => each.name.toLowerCase() === name.slice(dot + 1).toLowerCase());
  if (!column) return undefined;
  const { names = [], values, format, unit, scale } = findColumnMeaning(model, table, column.name);
  const entry = findColumnModel(model, { table: table.name, column: column.name });
  return columnDimension(table.name, { ...entry, name: column.name, names, values, format, unit, scale });
}

/** Whether it reads a column that no metric or dimension gives. Only someone who may run free SQL on it may do so. */
export function namesColumns(
  { by = [], filters = [], timeColumn }: Pick<MetricQuery, 'by' | 'filters' | 'timeColumn'>,
  model: SemanticModel,
): boolean {
  const isColumn = (name: string): boolean =>
    !findByName(name, [...model.metrics, ...model.dimensions]) && findBuiltInField(name, model)?.column !== undefined;
  return timeColumn !== undefined || [...by, ...filters.map(({ field }) => field)].some(isColumn);
}

/** A column that a query's `timeColumn` can name. `name` is `table.column`. */
export interface DateColumnField extends NamedDefinition {
  readonly time: TimeColumn;
}

export function listDateColumns(model: SemanticModel): DateColumnField[] {
  const times = [
    ...model.tables.flatMap(({ time, otherTimes = [] }) => [...otherTimes, ...(time ? [time] : [])]),
    ...metricParts(model.metrics).flatMap(({ time }) => time ?? []),
  ];
  const fields = times.map((time): DateColumnField => {
    const column = findColumnModel(model, time);
    return { name: `${time.table}.${time.column}`, names: columnNames(time, column), reads: [time], time };
  });
  return distinctBy(fields, ({ name }) => name);
}

/** Written as `table.column`, as the bare column or as one of its words. The last two may fit several tables. */
export function findDateColumns(name: string, model: SemanticModel): DateColumnField[] {
  return listDateColumns(model).filter((field) =>
    [field.name, field.time.column, ...field.names].some((word) => word.toLowerCase() === name.toLowerCase()),
  );
}

function columnDimension(table: string, column: ColumnModel): Dimension {
  const ref = { table, column: column.name };
  const { values = {} } = column;
  return {
    name: `${table}.${column.name}`,
    names: columnNames(ref, column),
    reads: [ref],
    table,
    sql: '',
    values,
    column,
  };
}

function columnNames(ref: ColumnRef, column: ColumnModel | undefined): readonly string[] {
  return column?.names.length ? column.names : [ref.column.replaceAll('_', ' ')];
}
