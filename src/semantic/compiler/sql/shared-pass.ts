import type { Period } from '../../../text/periods/period.js';
import { parseModelExpression } from '../../expression.js';
import { canInlineFilter } from '../../metrics/aggregate.js';
import { isReadEachDay } from '../../metrics/metric-capabilities.js';
import { requireTimeColumn } from '../../metrics/metric-parts.js';
import type { MetricPart } from '../../model.js';
import { rowSpanOf, rowsCutBy, rowsFitGrain } from '../../row-spans.js';
import { type Grouping, requireJoinPath } from '../plan.js';
import type { MetricRowSet } from '../row-sets.js';
import { type AggregationPass, writeMetricFilters } from './aggregation-pass.js';
import { withJoinPaths, writeDimensionConditions } from './conditions.js';
import { writeGroupKey } from './dimension-sql.js';
import { type GroupingSets, isKeyUsed, writeGroupingSets, writePlainGrouping } from './grouping-sets.js';
import { type JoinBuilder, type SqlWriteContext, selectFrom } from './join-builder.js';
import { hasPercentile } from './metric-kinds/percentile.js';
import { lastSnapshotConditions } from './metric-kinds/snapshot.js';
import { writeAggregate } from './metric-sql.js';
import type { SelectClauses } from './syntax/select.js';
import { periodConditions, type ScopedTimeColumn, writeShiftedDay, writeTimeBucket } from './time.js';

/** One pass over a table for several row sets, or for several groupings. Each row set has its own aggregates. */
export interface SharedPass extends AggregationPass {
  readonly otherRowSets: readonly MetricRowSet[];
  /** With these, the first group stands for the number of the set. */
  readonly sets?: GroupingSets;
}

/** Whether the pass is one plain aggregation, in which a row means the same whatever the period and the groups. */
export function canSharePass(
  { metrics, rowSet }: AggregationPass,
  groups: readonly Grouping[],
  writeContext: SqlWriteContext,
): boolean {
  // Rows that stand for a month or another span are divided where a period cuts them.
  const countsWholeRows = ({ time, timeRule }: MetricPart): boolean => {
    const { period, uncut = period } = rowSet;
    return (
      timeRule.kind === 'within' &&
      !groups.some((group) => isGrain(group) && !rowsFitGrain(time, group, rowSet.firstMonth)) &&
      uncut?.start === period?.start &&
      uncut?.end === period?.end &&
      !(time && period && rowsCutBy(period, time, writeContext.calendar).length > 0)
    );
  };
  const isPlain = (part: MetricPart): boolean =>
    (part.timeRule.kind === 'within' || (part.timeRule.kind === 'last' && !groups.some(isGrain))) &&
    !(part.per || part.absent || isReadEachDay(part) || hasPercentile(part, writeContext)) &&
    (!rowSpanOf(part.time) || countsWholeRows(part)) &&
    canInlineFilter(parseModelExpression(part.sql, part.table, writeContext));
  return (
    // The smallest group is counted in each row set on its own.
    (writeContext.model.minGroupSize ?? 1) <= 1 &&
    !rowSet.shift &&
    metrics.every(isPlain) &&
    [...groups, ...rowSet.filters.map(({ on }) => on)].every((each) => isGrain(each) || !each.relative)
  );
}

/** Puts together the passes that read one table for the same parts, such as those of two periods. */
export function sharePasses(
  passes: readonly AggregationPass[],
  groups: readonly Grouping[],
  writeContext: SqlWriteContext,
): (AggregationPass | SharedPass)[] {
  const found = new Map<unknown, AggregationPass | SharedPass>();
  for (const pass of passes) {
    const { metrics, rowSet } = pass;
    // A filter across a to-many join is a subquery, and so is the day of a snapshot. Neither belongs in an aggregate.
    const toMany = rowSet.filters.filter(({ on }) =>
      requireJoinPath(writeContext.model, metrics[0], on, 'filtered').some((step) => step.toMany),
    );
    const parts = JSON.stringify([
      metrics.map(({ name }) => name),
      toMany.map(({ filter }) => filter),
      rowSet.firstMonth,
    ]);
    const earlier = found.get(parts);
    const isShared =
      metrics[0].timeRule.kind === 'within' &&
      canSharePass({ metrics, rowSet: { ...rowSet, shift: undefined } }, groups, writeContext) &&
      (earlier ? rowSetsOf(earlier).every((other) => haveOneBucketPerRow(rowSet, other)) : !rowSet.shift);
    const key = isShared ? parts : pass;
    const first = found.get(key);
    found.set(key, first ? { ...first, otherRowSets: [...rowSetsOf(first).slice(1), rowSet] } : pass);
  }
  return [...found.values()];
}

/** A compared trend moves its rows to other buckets, so no row may be in both, and none may be left out afterwards. */
function haveOneBucketPerRow(a: MetricRowSet, b: MetricRowSet): boolean {
  const isBefore = ({ period }: MetricRowSet, { period: later }: MetricRowSet): boolean =>
    Boolean(period?.end && later?.start && period.end <= later.start);
  return (
    !(a.shift || b.shift) ||
    ((isBefore(a, b) || isBefore(b, a)) && ![a, b].some((each) => each.mayExceedData || each.skipsLeapDay))
  );
}

export function rowSetsOf(pass: AggregationPass | SharedPass): MetricRowSet[] {
  return [pass.rowSet, ...('otherRowSets' in pass ? pass.otherRowSets : [])];
}

/** A SELECT whose columns, not yet named, are the groups and then the metrics of each row set. */
export function writeSharedPass(
  pass: SharedPass,
  groups: readonly Grouping[],
  writeContext: SqlWriteContext,
): SelectClauses {
  const { metrics, sets, rowSet: first } = pass;
  const [part] = metrics;
  const { table, timeRule } = part;
  const { model } = writeContext;
  const rowSets = rowSetsOf(pass);
  const whole = coveringPeriod(rowSets);
  const timeIn = (scope: JoinBuilder, period: Period = whole): ScopedTimeColumn => {
    const time = requireTimeColumn(part);
    return { time, sql: scope.columnWriter([])(time), period, firstMonth: first.firstMonth };
  };

  return selectFrom(table, writeContext, (scope) => {
    const getTime = (): ScopedTimeColumn => timeIn(scope);
    const writePeriod = (period: Period | null): string[] =>
      period?.start || period?.end ? periodConditions(timeIn(scope, period), writeContext) : [];
    const moveBucket = (bucket: string): string => {
      const moved = rowSets.flatMap(({ period, shift }) =>
        shift ? `WHEN ${writePeriod(period).join(' AND ')} THEN ${writeShiftedDay(bucket, shift, writeContext)}` : [],
      );
      return moved.length > 0 ? `CASE ${moved.join(' ')} ELSE ${bucket} END` : bucket;
    };
    const keys = groups.slice(sets ? 1 : 0).map((group, at) => {
      if (sets && !isKeyUsed(sets, at)) return 'NULL';
      if (isGrain(group)) return moveBucket(writeTimeBucket(getTime(), group, writeContext));
      const writeColumn = scope.columnWriter(requireJoinPath(model, part, group, 'grouped'));
      return writeGroupKey(group, { writeColumn, getTime }, writeContext);
    });
    const conditions = rowSets.map(({ period, filters }) => [
      ...writePeriod(period),
      ...writeDimensionConditions(withJoinPaths(filters, part, model), scope, writeContext, { getTime }),
    ]);
    // The covering period stands by itself, so that an index, a partition or a row rule's subquery can use it.
    const common = [
      ...new Set([
        ...(rowSets.every(({ period }) => period) ? writePeriod(whole) : []),
        ...(conditions[0] ?? []).filter((each) => conditions.every((others) => others.includes(each))),
      ]),
    ];
    const own = conditions.map((each) => each.filter((condition) => !common.includes(condition)).join(' AND '));
    const filters = writeMetricFilters(metrics, scope, writeContext);
    const where = [
      ...common,
      ...(own.every(Boolean) && !fillsPeriod(rowSets)
        ? [`(${[...new Set(own)].map((each) => `(${each})`).join(' OR ')})`]
        : []),
      ...filters.where,
      ...(timeRule.kind === 'last' ? lastSnapshotConditions({ ...timeRule, table, timeIn }, scope, writeContext) : []),
    ];
    const values = own.flatMap((condition) =>
      metrics.map((metric, index) =>
        writeAggregate(metric, scope.columnWriter([]), writeContext, {
          condition: [condition, filters.own[index]].filter(Boolean).join(' AND '),
        }),
      ),
    );
    const grouped = sets ? writeGroupingSets(keys, sets, scope, writeContext) : writePlainGrouping(keys);
    return { columns: [...grouped.columns, ...values], where, groupBy: grouped.groupBy };
  });
}

function isGrain(group: Grouping): group is Extract<Grouping, string> {
  return typeof group === 'string';
}

function coveringPeriod(rowSets: readonly MetricRowSet[]): Period {
  const days = (bound: 'start' | 'end'): (string | null)[] => {
    const all = rowSets.map(({ period }) => period?.[bound] ?? null);
    return all.includes(null) ? [] : all.sort();
  };
  return { start: days('start')[0] ?? null, end: days('end').at(-1) ?? null };
}

/** Whether the row sets differ only in their periods, and each of those ends where another starts. */
function fillsPeriod(rowSets: readonly MetricRowSet[]): boolean {
  const { end } = coveringPeriod(rowSets);
  return rowSets.every(
    ({ period, filters }) =>
      filters === rowSets[0]?.filters &&
      period?.end &&
      (period.end === end || rowSets.some((other) => other.period?.start === period.end)),
  );
}
