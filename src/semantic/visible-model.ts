import type { ColumnRef, Join, Schema } from '../sql/schema.js';
import { findJoinPath } from './join-path.js';
import { metricParts, replaceParts } from './metrics/metric-parts.js';
import type { Dimension, MetricPart, SemanticModel, TableModel, TimeColumn } from './model.js';
import { visibleOverviews } from './queries/overview-query.js';
import { pluckNames } from './schema-lookup.js';
import { visibleSequences } from './sequences/visible-sequences.js';

interface ColumnVisibility {
  /** Whether the column is there, perhaps masked. */
  isVisible(ref: ColumnRef): boolean;
  /** Whether it is there unmasked. */
  isUnmasked(ref: ColumnRef): boolean;
  /** Whether the person can use the full model's join path between two tables. A different path is not accepted. */
  canJoin(from: string, to: string, via?: ColumnRef): boolean;
}

/** Whether the person may read what the subqueries of an expression over these tables read. */
export type SubqueryTest = (expression: string, tables: readonly string[]) => boolean;

/**
 * The part of the model that a person can use. A metric gives the same numbers as in the full model, or is left out.
 */
export function visibleModel(model: SemanticModel, schema: Schema, mayRun: SubqueryTest): SemanticModel {
  const tables = new Map(schema.tables.map((table) => [table.name, table.columns]));
  const find = ({ table, column }: ColumnRef): { masked?: boolean } | undefined =>
    tables.get(table)?.find(({ name }) => name === column);
  const reads = (ref: ColumnRef): boolean => {
    const column = find(ref);
    return column !== undefined && !column.masked;
  };
  const isJoinReadable = (join: Join): boolean =>
    join.columns.every((column) => reads({ table: join.from, column })) &&
    join.references.every((column) => reads({ table: join.to, column }));
  const visibility: ColumnVisibility = {
    isVisible: (ref) => find(ref) !== undefined,
    isUnmasked: reads,
    canJoin(from, to, via) {
      const route = findJoinPath(model, from, to, via);
      return route.kind === 'found' && route.steps.every((step) => isJoinReadable(step.join));
    },
  };
  const computable = (field: Pick<MetricPart, 'table' | 'sql' | 'reads' | 'filter'>): boolean => {
    const { table, sql, reads: columns } = field;
    const over = [table, ...columns.map((ref) => ref.table)];
    return (
      tables.has(table) &&
      columns.every((ref) => reads(ref) && visibility.canJoin(table, ref.table)) &&
      [sql, field.filter].every((text) => !text || mayRun(text, over))
    );
  };

  const joins = model.joins.filter(isJoinReadable);
  const dimensions = model.dimensions.filter((each) => computable(each) && (!each.via || reads(each.via)));
  const available = new Set(
    pluckNames(
      metricParts(model.metrics).filter(
        (part) => computable(part) && (part.timeRule.kind === 'within' || visibleTime(part, part.table, visibility)),
      ),
    ),
  );
  const visible = {
    ...model,
    tables: model.tables.filter(({ name }) => tables.has(name)).map((table) => visibleTable(table, visibility, mayRun)),
    // Reuse the same array, because join paths are cached by its identity.
    joins: joins.length === model.joins.length ? model.joins : joins,
    metrics: model.metrics.filter(({ parts }) => parts.every(({ name }) => available.has(name))),
    dimensions,
  };
  const hasSameJoinPaths = visible.joins === model.joins && visible.metrics.length === model.metrics.length;
  const reroutedByTable = new Map<string, string[]>();
  const narrow = (metric: MetricPart): MetricPart => {
    const { table } = metric;
    if (!hasSameJoinPaths && !reroutedByTable.has(table))
      reroutedByTable.set(table, findReroutedDimensions(table, visible, visibility));
    return { ...metric, time: visibleTime(metric, table, visibility), outOfReach: reroutedByTable.get(table) };
  };
  const sequences = visibleSequences(model, visible, (step) => computable({ ...step, sql: '' }), reads);
  const metrics = visible.metrics.map((metric) =>
    !metric.target || visible.metrics.some(({ name }) => name === metric.target)
      ? metric
      : { ...metric, target: undefined },
  );
  return {
    ...visible,
    sequences,
    overviews: visibleOverviews(visible),
    metrics: replaceParts(metrics, metricParts(visible.metrics).map(narrow)),
  };
}

function findReroutedDimensions(from: string, visible: SemanticModel, visibility: ColumnVisibility): string[] {
  const isRerouted = ({ table, via }: Dimension): boolean =>
    !visibility.canJoin(from, table, via) && findJoinPath(visible, from, table, via).kind === 'found';
  return pluckNames(visible.dimensions.filter(isRerouted));
}

function visibleTable(table: TableModel, visibility: ColumnVisibility, mayRun: SubqueryTest): TableModel {
  const has = (column: string): boolean => visibility.isVisible({ table: table.name, column });
  const hidesFilter = table.filterReads?.every(has) === false || !mayRun(table.filter ?? '', [table.name]);
  return {
    ...table,
    key: table.key.every(has) ? table.key : [],
    time: visibleTime(table, table.name, visibility),
    otherTimes: table.otherTimes?.filter(visibility.isUnmasked),
    columns: table.columns.filter(({ name }) => has(name)),
    title: table.title && has(table.title) ? table.title : undefined,
    ...(hidesFilter && { filter: undefined, filterReads: undefined }),
  };
}

function visibleTime(
  { time }: MetricPart | TableModel,
  table: string,
  visibility: ColumnVisibility,
): TimeColumn | undefined {
  return time && visibility.isUnmasked(time) && visibility.canJoin(table, time.table) ? time : undefined;
}
