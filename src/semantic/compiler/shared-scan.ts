import { distinctBy } from '../../base/distinct-by.js';
import type { Cell, Result, ResultColumn } from '../../sql/result.js';
import { metricParts } from '../metrics/metric-parts.js';
import type { Dimension, MetricPart } from '../model.js';
import type { Grouping, MetricQueryPlan } from './plan.js';
import type { MetricRowSet, MetricRowSets } from './row-sets.js';
import { type AggregationPass, groupIntoPasses } from './sql/aggregation-pass.js';
import { groupingSetNumber } from './sql/grouping-sets.js';
import type { SqlWriteContext } from './sql/join-builder.js';
import { stripOuterParentheses, writeMetric } from './sql/metric-sql.js';
import { canSharePass, rowSetsOf, sharePasses } from './sql/shared-pass.js';
import { createStatementAliases } from './sql/syntax/aliases.js';
import { withSqlAlias, writeSelect, writeStatement } from './sql/syntax/select.js';
import { combinePasses } from './sql/totals.js';

/** A metric query as a part of a scan that answers others too. */
export interface ScanRequest {
  /** Requests with the same key count the same parts, and can share a scan. */
  readonly key: string;
  readonly plan: MetricQueryPlan;
  /** The current rows, then those that they are compared with. */
  readonly rowSets: readonly MetricRowSet[];
  readonly columns: readonly ResultColumn[];
  readonly writeContext: SqlWriteContext;
}

export interface SharedScan {
  readonly sql: string;
  /**
   * Each request's rows in the columns of its own statement, with no changes worked out. If the scan was truncated, a
   * request that it cut short has no result, unless it is too large by itself.
   */
  split(result: Result, maxRows: number): (Result | undefined)[];
}

/** Undefined unless the query only groups, filters rows and compares totals. */
export function toScanRequest(
  plan: MetricQueryPlan,
  { current, compared }: MetricRowSets,
  columns: readonly ResultColumn[],
  writeContext: SqlWriteContext,
): ScanRequest | undefined {
  const { query, groups, selectedMetrics, valueFilters, targets } = plan;
  const parts = metricParts(selectedMetrics);
  const rowSets = [current, ...compared];
  const isPlain =
    !(query.order || query.limit || query.share || query.running || valueFilters.length + targets.length > 0) &&
    compared.length <= 1 &&
    !groups.some((group) => typeof group !== 'string' && group.bands) &&
    !parts.some(({ valueColumn }) => valueColumn) &&
    rowSets.every((rowSet) => parts.every((part) => canSharePass({ rowSet, metrics: [part] }, groups, writeContext)));
  const key = JSON.stringify([selectedMetrics.map(({ name }) => name), parts, current.firstMonth]);
  return isPlain ? { key, plan, rowSets, columns, writeContext } : undefined;
}

/** One statement for a list that `groupByScan` gave. It reads each table once, whatever their groups and periods. */
export function compileSharedScan(requests: readonly [ScanRequest, ...ScanRequest[]]): SharedScan {
  const [{ plan, writeContext }] = requests;
  const metrics = plan.selectedMetrics;
  const groups = distinctBy(
    requests.flatMap((each) => each.plan.groups),
    groupId,
  );
  const rowSets = distinctBy(
    requests.flatMap((each) => each.rowSets),
    rowSetId,
  ).map((rowSet, index) => ({ ...rowSet, name: String(index + 1) }));
  const placed = requests.map((request) => {
    const keysAt = request.plan.groups.map((own) => groups.findIndex((group) => groupId(group) === groupId(own)));
    const set = groups.map((_, at) => keysAt.includes(at));
    const rowSetsAt = request.rowSets.map((own) => rowSets.findIndex((each) => rowSetId(each) === rowSetId(own)));
    return { request, keysAt, set, number: groupingSetNumber(set), rowSetsAt };
  });
  const sets = distinctBy(placed, ({ number }) => number);
  const setsOf = ({ metrics: [{ table }] }: AggregationPass): boolean[][] =>
    sets
      .filter(({ request }) => metricParts(request.plan.selectedMetrics).some((part) => part.table === table))
      .map(({ set }) => set);

  // A grain keeps parts with different time columns apart, which suits every row set.
  const tables = groupIntoPasses(metricParts(metrics), rowSets[0] as MetricRowSet, ['day'], writeContext).map(
    withRowCount,
  );
  const passes = sharePasses(
    rowSets.flatMap((rowSet) => tables.map((pass) => ({ ...pass, rowSet }))),
    groups,
    writeContext,
  )
    .map((pass) => ({ ...pass, otherRowSets: rowSetsOf(pass).slice(1), sets: setsOf(pass) }))
    // PostgreSQL takes the type of a column from the first SELECTs of a UNION.
    .sort((a, b) => b.sets.length - a.sets.length);
  const setGroup: Dimension = { name: 'grouping set', names: [], table: '', sql: '', values: {}, reads: [] };
  const aliases = createStatementAliases({ ...plan, groups }, writeContext);
  const totals = combinePasses(passes, [setGroup, ...groups], aliases, writeContext);
  const countRows = (at: number): string =>
    tables
      .map(({ metrics: parts }) => totals.value(parts.at(-1) as MetricPart, rowSets[at] as MetricRowSet))
      .join(' + ');
  const wantedRows = sets.map(({ number }) => {
    const counted = new Set(placed.flatMap((each) => (each.number === number ? each.rowSetsAt : [])));
    return `WHEN ${number} THEN ${[...counted].map(countRows).join(' + ')}`;
  });
  const values = rowSets.flatMap((rowSet, at) => [
    countRows(at),
    ...metrics.map((metric) =>
      stripOuterParentheses(writeMetric(metric, (part) => totals.value(part, rowSet), writeContext)),
    ),
  ]);
  const select = writeSelect({
    ...totals.select,
    columns: [
      ...[setGroup, ...groups].map(totals.key),
      ...values.map((value, at) => withSqlAlias(value, aliases.newColumn(`value_${at + 1}`))),
    ],
    having: [`CASE ${totals.key(setGroup)} ${wantedRows.join(' ')} END > 0`],
    orderBy: [totals.key(setGroup)],
  });

  /** Where a row set's count of rows is. Its metrics follow. */
  const countAt = (rowSetAt: number): number => 1 + groups.length + rowSetAt * (1 + metrics.length);
  return {
    sql: writeStatement(select, totals.ctes),
    split: (result, maxRows) =>
      placed.map(({ request, keysAt, number, rowSetsAt }) => {
        const ofSet = result.rows.filter((row) => Number(row[0]) === number);
        const found = ofSet.filter((row) => rowSetsAt.some((at) => Number(row[countAt(at)]) > 0));
        const isCut = result.truncated && number >= Number(result.rows.at(-1)?.[0] ?? 0);
        const truncated = found.length > maxRows || (isCut && ofSet.length === result.rows.length);
        if (isCut && !truncated) return undefined;
        const metricsAt = request.plan.selectedMetrics.map((own) => metrics.findIndex(({ name }) => name === own.name));
        let metricAt = -1;
        const sources = request.columns.map(({ derived }, at) => {
          if (at < keysAt.length) return 1 + (keysAt[at] as number);
          if (!derived) metricAt++;
          const rowSetAt = derived ? (derived.kind === 'previous' ? rowSetsAt[1] : undefined) : rowSetsAt[0];
          return rowSetAt === undefined ? -1 : countAt(rowSetAt) + 1 + (metricsAt[metricAt] as number);
        });
        // A total has one row, even where there is nothing to count.
        const rows = (keysAt.length === 0 && found.length === 0 ? [[]] : found).map((row: readonly Cell[]) =>
          sources.map((at) => row[at] ?? null),
        );
        const columns = request.columns.map((column, at) => result.columns[sources[at] ?? -1] ?? column);
        return { ...result, columns, rows: sortLargestFirst(rows, keysAt.length), truncated };
      }),
  };
}

/** A group belongs to a request only if the request's own row sets have rows in it. */
function withRowCount({ rowSet, metrics }: AggregationPass): AggregationPass {
  const [first] = metrics;
  const filters = [...new Set(metrics.map(({ filter }) => filter))];
  const anyFilter = filters.length === 1 ? filters[0] : filters.map((filter) => `(${filter})`).join(' OR ');
  const count = {
    ...first,
    name: `${first.name} rows`,
    sql: 'count(*)',
    filter: filters.every(Boolean) ? anyFilter : undefined,
    isZeroWhenEmpty: true,
    exactDecimals: undefined,
  };
  return { rowSet, metrics: [...metrics, count] };
}

/** Ties go by the keys, so that the order does not depend on the engine. */
function sortLargestFirst(rows: Cell[][], keyCount: number): Cell[][] {
  const keyOf = (row: readonly Cell[]): string => String(row.slice(0, keyCount));
  return rows.sort((a, b) => Number(b[keyCount]) - Number(a[keyCount]) || (keyOf(a) < keyOf(b) ? -1 : 1));
}

export function groupId(group: Grouping): string {
  return typeof group === 'string' ? group : `dimension ${group.name}`;
}

export function rowSetId({ period, filters }: MetricRowSet): string {
  return JSON.stringify([period?.start, period?.end, filters.map(({ filter }) => filter)]);
}
