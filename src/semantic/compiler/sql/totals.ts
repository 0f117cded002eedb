import { metricParts } from '../../metrics/metric-parts.js';
import type { Metric, MetricPart } from '../../model.js';
import { requireTable } from '../../schema-lookup.js';
import type { Grouping, MetricQueryPlan } from '../plan.js';
import type { MetricRowSet } from '../row-sets.js';
import { aggregateBeforeJoin } from './aggregate-before-join.js';
import { type AggregationPass, groupIntoPasses, writeAggregationPass } from './aggregation-pass.js';
import type { SqlWriteContext } from './join-builder.js';
import { roundFloatError, stripOuterParentheses } from './metric-sql.js';
import { rowSetsOf, type SharedPass, sharePasses, writeSharedPass } from './shared-pass.js';
import type { StatementAliases } from './syntax/aliases.js';
import {
  defineStage,
  isColumnReference,
  lineBreakMarker,
  type SelectClauses,
  withSqlAlias,
  writeSelect,
} from './syntax/select.js';

/** A query with one row per group. The caller picks its columns with `key` and `value`. */
export interface GroupTotals {
  readonly select: SelectClauses;
  readonly ctes: readonly (readonly [name: string, query: string])[];
  key(group: Grouping): string;
  value(metric: MetricPart, rowSet: MetricRowSet): string;
}

interface MetricSlot {
  readonly metric: MetricPart;
  readonly rowSet: MetricRowSet;
}

/** Each table is aggregated on its own, and only then are the results put together, so no join multiplies a row. */
export function buildGroupTotals(
  plan: MetricQueryPlan,
  rowSets: readonly MetricRowSet[],
  aliases: StatementAliases,
  writeContext: SqlWriteContext,
): GroupTotals {
  const planPasses = (sets: readonly MetricRowSet[], groups: readonly Grouping[]): AggregationPass[] =>
    sharePasses(
      sets.flatMap((rowSet) => groupIntoPasses(partsForRowSet(rowSet, plan), rowSet, groups, writeContext)),
      groups,
      writeContext,
    );
  const [split, whole] = [rowSets.filter(({ wholeOf }) => !wholeOf), rowSets.filter(({ wholeOf }) => wholeOf)];
  const passes = [...planPasses(split, plan.groups), ...planPasses(whole, [])];
  const [first] = passes;
  // A compared trend computes on its bucket, which MySQL allows only on a column of a subquery.
  if (!first || passes.length > 1 || rowSetsOf(first).some(({ shift }) => shift))
    return combinePasses(passes, plan.groups, aliases, writeContext);
  const select = writePass(first, plan.groups, writeContext);
  return {
    select,
    ctes: [],
    key: (group) => select.columns[plan.groups.indexOf(group)] ?? '',
    value: (metric, rowSet) =>
      roundFloatError(select.columns[plan.groups.length + slotIndex(first, { metric, rowSet })] ?? '', metric),
  };
}

/** The totals as a CTE, with a column for each group and each table metric. */
export function wrapTotalsInCte(
  totals: GroupTotals,
  plan: MetricQueryPlan,
  rowSets: readonly MetricRowSet[],
  aliases: StatementAliases,
  { dialect }: SqlWriteContext,
): GroupTotals {
  const slots = rowSets.flatMap((rowSet) => partsForRowSet(rowSet, plan).map((metric) => ({ metric, rowSet })));
  const columns = [
    ...plan.groups.map((group) => withSqlAlias(totals.key(group), aliases.sqlName(group))),
    ...slots.map(({ metric, rowSet }) =>
      withSqlAlias(stripOuterParentheses(totals.value(metric, rowSet)), aliases.sqlName(metric, rowSet.name)),
    ),
  ];
  const stage = defineStage(aliases.newCte('totals'), writeSelect({ ...totals.select, columns }), dialect);
  return {
    select: { columns: [], from: [stage.from] },
    ctes: [...totals.ctes, ...stage.ctes],
    key: (group) => aliases.sqlName(group),
    value: (metric, rowSet) => aliases.sqlName(metric, rowSet.name),
  };
}

/** MySQL reads a name inside an ORDER BY expression as a table's column first, even if a result column bears it. */
export function aliasShadowsColumn(
  totals: GroupTotals,
  group: Grouping,
  aliases: StatementAliases,
  writeContext: SqlWriteContext,
): boolean {
  if (isColumnReference(totals.key(group))) return false;
  const name = aliases.name(group).toLowerCase();
  return [...writeContext.tables].some((table) =>
    requireTable(writeContext.schema, table).columns.some((column) => column.name.toLowerCase() === name),
  );
}

function partsForRowSet(rowSet: MetricRowSet, { selectedMetrics, requiredMetrics }: MetricQueryPlan): MetricPart[] {
  const metrics: readonly Metric[] = rowSet.name ? selectedMetrics : requiredMetrics;
  return metricParts(metrics);
}

function writePass(
  pass: AggregationPass | SharedPass,
  groups: readonly Grouping[],
  writeContext: SqlWriteContext,
): SelectClauses {
  const write = (keys: readonly Grouping[]): SelectClauses =>
    'otherRowSets' in pass ? writeSharedPass(pass, keys, writeContext) : writeAggregationPass(pass, keys, writeContext);
  return ('sets' in pass ? undefined : aggregateBeforeJoin(pass, groups, writeContext, write)) ?? write(groups);
}

/** The values that a pass gives, in the order of its columns. */
function slotsOf(pass: AggregationPass): MetricSlot[] {
  return rowSetsOf(pass).flatMap((rowSet) => pass.metrics.map((metric) => ({ metric, rowSet })));
}

function slotIndex(pass: AggregationPass, { metric, rowSet }: MetricSlot): number {
  return slotsOf(pass).findIndex((slot) => slot.metric === metric && (slot.rowSet.wholeOf ?? slot.rowSet) === rowSet);
}

/** UNION ALL and GROUP BY stand in for a full join, which MySQL lacks, and match NULL keys, which a join would not. */
export function combinePasses(
  passes: readonly AggregationPass[],
  groups: readonly Grouping[],
  aliases: StatementAliases,
  writeContext: SqlWriteContext,
): GroupTotals {
  const slots = passes.flatMap(slotsOf).filter(({ rowSet }) => !rowSet.wholeOf);
  const grain = groups.find((group) => typeof group === 'string');
  const marker =
    grain && passes.some(({ rowSet }) => rowSet.mayExceedData) ? aliases.newColumn('is_current') : undefined;
  const parts = passes.map((pass, position) => {
    const written = writePass(pass, pass.rowSet.wholeOf ? [] : groups, writeContext);
    const select = pass.rowSet.wholeOf
      ? { ...written, columns: [...groups.map(() => 'NULL'), ...written.columns] }
      : written;
    const values = slots.map(({ metric, rowSet }) => {
      const index = slotIndex(pass, { metric, rowSet });
      return index < 0
        ? emptyValueSql(metric, writeContext)
        : stripOuterParentheses(select.columns[groups.length + index] ?? '');
    });
    const names = [
      ...groups.map((group) => aliases.sqlName(group)),
      ...slots.map(({ metric, rowSet }) => aliases.sqlName(metric, rowSet.name)),
      marker,
    ];
    const columns = [
      ...select.columns.slice(0, groups.length),
      ...values,
      ...(marker ? [pass.rowSet.name && !pass.rowSet.wholeOf ? '0' : '1'] : []),
    ];
    return writeSelect({
      ...select,
      columns: position === 0 ? columns.map((column, index) => withSqlAlias(column, names[index] ?? '')) : columns,
    });
  });
  const union = parts.join(`${lineBreakMarker}UNION ALL${lineBreakMarker}`);
  const { from, ctes } = defineStage(aliases.newCte('parts'), union, writeContext.dialect);
  const time = grain && aliases.sqlName(grain);
  const where = marker ? [`(${marker} = 1 OR ${time} <= (SELECT MAX(${time}) FROM ${from} WHERE ${marker} = 1))`] : [];
  return {
    select: { columns: [], from: [from], where, groupBy: groups.map((group) => aliases.sqlName(group)) },
    ctes,
    key: (group) => aliases.sqlName(group),
    value: (metric, rowSet) =>
      roundFloatError(`${metric.valueColumn ? 'MAX' : 'SUM'}(${aliases.sqlName(metric, rowSet.name)})`, metric),
  };
}

function emptyValueSql(metric: MetricPart, writeContext: SqlWriteContext): string {
  if (metric.isZeroWhenEmpty) return '0';
  return writeContext.dialect.treatsUnionNullAsText
    ? `CAST(NULL AS ${metric.valueColumn?.nativeType ?? 'NUMERIC'})`
    : 'NULL';
}
