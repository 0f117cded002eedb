import { throwProblem } from '../../../base/problem.js';
import { canInlineFilter } from '../../aggregate.js';
import { parseModelExpression, writeCondition } from '../../expression.js';
import type { MetricPart } from '../../model.js';
import { type Grouping, requireJoinPath } from '../plan.js';
import type { MetricRowSet } from '../row-sets.js';
import { writeDimensionConditions } from './conditions.js';
import { writeGroupKey } from './dimension-sql.js';
import { type JoinBuilder, type SqlWriteContext, selectFrom } from './join-builder.js';
import { writeAggregate } from './metric-sql.js';
import { countedPeriod, isProrated, prorate, selectedPeriod } from './proration.js';
import type { SelectClauses } from './select.js';
import { lastSnapshotConditions } from './snapshot.js';
import { periodConditions, type ScopedTimeColumn, writeTimeBucket } from './time.js';

/** Metrics that are aggregated in one pass over one table, which only many-to-one joins are added to. */
export interface AggregationPass {
  readonly rowSet: MetricRowSet;
  readonly metrics: readonly [MetricPart, ...MetricPart[]];
}

export function groupIntoPasses(
  metrics: readonly MetricPart[],
  rowSet: MetricRowSet,
  groups: readonly Grouping[],
  writeContext: SqlWriteContext,
): AggregationPass[] {
  const passes = new Map<string, AggregationPass>();
  const isTimed =
    rowSet.period !== null ||
    [...groups, ...rowSet.filters.map(({ on }) => on)].some((each) => typeof each === 'string' || each.timePart);
  for (const metric of metrics) {
    const { table, time, timeRule, filter, sql } = metric;
    const isPlain = timeRule.kind === 'within';
    const ownFilter = canInlineFilter(parseModelExpression(sql, table, writeContext)) && isPlain ? '' : [filter];
    const key = JSON.stringify([table, (isTimed || !isPlain) && time, timeRule, ownFilter]);
    const others = passes.get(key)?.metrics;
    passes.set(key, { rowSet, metrics: others ? [...others, metric] : [metric] });
  }
  return [...passes.values()];
}

/** The pass as a SELECT whose columns, not yet named, are the groups and then the metrics. */
export function writeAggregationPass(
  { rowSet, metrics }: AggregationPass,
  groups: readonly Grouping[],
  writeContext: SqlWriteContext,
): SelectClauses {
  const [firstMetric] = metrics;
  const { table, timeRule } = firstMetric;
  const { shift } = rowSet;
  const { model, dialect } = writeContext;
  const grain = groups.find((group) => typeof group === 'string');
  const [period = null] = metrics.map((metric) => selectedPeriod(metric, rowSet, grain, writeContext));
  const proratedTo = isProrated(firstMetric, rowSet, writeContext) ? countedPeriod(firstMetric, rowSet) : null;
  const timeIn = (scope: JoinBuilder): ScopedTimeColumn => {
    const time = firstMetric.time ?? throwProblem('period_needs_time_column', { metric: firstMetric.name });
    return {
      time,
      sql: scope.columnWriter([])(time),
      period: period ?? { start: null, end: null },
      firstMonth: rowSet.firstMonth,
    };
  };
  const shiftDay = (day: string, times: number = 1): string =>
    shift ? dialect.time.add(day, (shift.months || shift.days) * times, shift.months ? 'month' : 'day') : day;

  return selectFrom(table, writeContext, (scope) => {
    const getTime = (): ScopedTimeColumn => timeIn(scope);
    const keys = groups.map((group) =>
      typeof group === 'string'
        ? shiftDay(writeTimeBucket(timeIn(scope), group, writeContext))
        : writeGroupKey(
            group,
            { writeColumn: scope.columnWriter(requireJoinPath(model, firstMetric, group, 'grouped')), getTime },
            writeContext,
          ),
    );
    const metricFilters = metrics.map(
      ({ filter }) =>
        filter && writeCondition(parseModelExpression(filter, table, writeContext), scope.columnWriter([])),
    );
    const distinct = [...new Set(metricFilters)];
    const filters = rowSet.filters.map(({ on, filter }) => ({
      dimension: on,
      filter,
      steps: requireJoinPath(model, firstMetric, on, 'filtered'),
    }));
    const where = period ? periodConditions(timeIn(scope), writeContext) : [];
    if (rowSet.skipsLeapDay) {
      const day = writeTimeBucket(timeIn(scope), 'day', writeContext);
      where.push(`${shiftDay(shiftDay(day), -1)} = ${day}`);
    }
    if (distinct.every(Boolean)) where.push(distinct.length === 1 ? distinct.join('') : `(${distinct.join(' OR ')})`);
    where.push(...writeDimensionConditions(filters, scope, writeContext, getTime));
    if (timeRule.kind === 'last')
      where.push(...lastSnapshotConditions({ ...timeRule, table, timeIn, grain }, scope, writeContext));
    const values = metrics.map((metric, index) =>
      writeAggregate(
        metric,
        scope.columnWriter([]),
        distinct.length > 1 ? metricFilters[index] : undefined,
        writeContext,
        proratedTo ? (value) => prorate(value, proratedTo, timeIn(scope), writeContext) : undefined,
      ),
    );
    return {
      columns: [...keys, ...values],
      where,
      groupBy: keys.map((key, index) => (isColumnReference(key) ? key : String(index + 1))),
    };
  });
}

/** Whether the SQL is one column and nothing more. */
export function isColumnReference(sql: string): boolean {
  return /^(?:(?:[a-z]\w*|"[^"]+"|`[^`]+`)(?:\.|$))+$/i.test(sql);
}
