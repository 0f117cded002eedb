import type { ColumnRef, Schema } from '../datasources/schema.js';
import { namesIn, parseFormula, partNamed, withParts } from './formula.js';
import { namesOf } from './lookup.js';
import type { Dimension, Join, Metric, SemanticModel, TableMetric, TableModel, TimeColumn } from './model.js';
import { routeBetween } from './route.js';

interface Sight {
  /** Whether the column is there, perhaps masked. */
  has(ref: ColumnRef): boolean;
  /** Whether it is there unmasked. */
  reads(ref: ColumnRef): boolean;
  /** Whether the way that the whole model takes between two tables is open. No other way will do. */
  reaches(from: string, to: string, via?: ColumnRef): boolean;
}

/** Whether the person may read what the subqueries of an expression over these tables read. */
export type SubqueryTest = (expression: string, tables: readonly string[]) => boolean;

/** The part of the model that a person's view of the schema supports. It gives the whole model's numbers or none. */
export function visibleModel(model: SemanticModel, schema: Schema, mayRun: SubqueryTest = () => true): SemanticModel {
  const tables = new Map(schema.tables.map((table) => [table.name, table.columns]));
  const find = ({ table, column }: ColumnRef): { masked?: boolean } | undefined =>
    tables.get(table)?.find(({ name }) => name === column);
  const reads = (ref: ColumnRef): boolean => {
    const column = find(ref);
    return column !== undefined && !column.masked;
  };
  const isOpen = (join: Join): boolean =>
    join.columns.every((column) => reads({ table: join.from, column })) &&
    join.references.every((column) => reads({ table: join.to, column }));
  const sight: Sight = {
    has: (ref) => find(ref) !== undefined,
    reads,
    reaches(from, to, via) {
      const route = routeBetween(model, from, to, via);
      return route.kind === 'found' && route.steps.every((step) => isOpen(step.join));
    },
  };
  const computable = (field: TableMetric | Dimension): boolean => {
    const { table, sql, reads: columns } = field;
    const over = [table, ...columns.map((ref) => ref.table)];
    return (
      tables.has(table) &&
      columns.every((ref) => reads(ref) && sight.reaches(table, ref.table)) &&
      [sql, 'filter' in field ? field.filter : undefined].every((text) => !text || mayRun(text, over))
    );
  };

  const joins = model.joins.filter(isOpen);
  const dimensions = model.dimensions.filter((each) => computable(each) && (!each.via || reads(each.via)));
  const available = model.metrics.filter(
    (metric) =>
      metric.kind === 'formula' ||
      (computable(metric) && (!metric.overTime || visibleTime(metric, metric.table, sight))),
  );
  const isWhole = (metric: Metric): boolean =>
    withParts(model, [metric]).every(
      (part) =>
        part.kind === 'table' || namesIn(parseFormula(part.formula)).every((name) => partNamed(available, name)),
    );
  const seen = {
    ...model,
    tables: model.tables.filter(({ name }) => tables.has(name)).map((table) => visibleTable(table, sight, mayRun)),
    // The same array keeps the routes that were already worked out.
    joins: joins.length === model.joins.length ? model.joins : joins,
    metrics: available.filter(isWhole),
    dimensions,
  };
  const routesAlike = seen.joins === model.joins && seen.metrics.length === model.metrics.length;
  const detours = new Map<string, string[]>();
  const narrow = (metric: TableMetric): TableMetric => {
    const { table } = metric;
    if (!routesAlike && !detours.has(table)) detours.set(table, detoursFrom(table, seen, sight));
    return { ...metric, time: visibleTime(metric, table, sight), outOfReach: detours.get(table) };
  };
  return { ...seen, metrics: seen.metrics.map((metric) => (metric.kind === 'table' ? narrow(metric) : metric)) };
}

function detoursFrom(from: string, seen: SemanticModel, sight: Sight): string[] {
  const isDetour = ({ table, via }: Dimension): boolean =>
    !sight.reaches(from, table, via) && routeBetween(seen, from, table, via).kind === 'found';
  return namesOf(seen.dimensions.filter(isDetour));
}

function visibleTable(table: TableModel, sight: Sight, mayRun: SubqueryTest): TableModel {
  const has = (column: string): boolean => sight.has({ table: table.name, column });
  const hidesFilter = table.filterReads?.every(has) === false || !mayRun(table.filter ?? '', [table.name]);
  return {
    ...table,
    key: table.key.every(has) ? table.key : [],
    time: visibleTime(table, table.name, sight),
    columns: table.columns.filter(({ name }) => has(name)),
    ...(hidesFilter && { filter: undefined, filterReads: undefined }),
  };
}

function visibleTime({ time }: TableMetric | TableModel, table: string, sight: Sight): TimeColumn | undefined {
  return time && sight.reads(time) && sight.reaches(table, time.table) ? time : undefined;
}
