import { allTime, type Grain } from '../../../text/periods/period.js';
import { parseModelExpression, writeCondition } from '../../expression.js';
import { canInlineFilter } from '../../metrics/aggregate.js';
import { requireTimeColumn } from '../../metrics/metric-parts.js';
import type { MetricPart } from '../../model.js';
import { averagedDays } from '../counted-days.js';
import { type Grouping, requireJoinPath } from '../plan.js';
import type { MetricRowSet } from '../row-sets.js';
import { withJoinPaths, writeDimensionConditions } from './conditions.js';
import { type DimensionScope, writeGroupKey } from './dimension-sql.js';
import { type JoinBuilder, type SqlWriteContext, selectFrom } from './join-builder.js';
import { isOwnFilter, type PassWriter, writeAbsenceCondition } from './metric-kinds/absent-rows.js';
import { selectOpenRows } from './metric-kinds/open-rows.js';
import { countedPeriod, isProrated, prorate, selectedPeriod } from './metric-kinds/proration.js';
import { lastSnapshotConditions, writeSnapshotDays } from './metric-kinds/snapshot.js';
import { writeAggregate } from './metric-sql.js';
import { entityKeyOf, planPassStages } from './pass-stages.js';
import { referenceDays, writeRelativeDimension } from './relative-dimension.js';
import type { SelectClauses } from './syntax/select.js';
import { periodConditions, type ScopedTimeColumn, writeShiftedDay, writeTimeBucket } from './time.js';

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
    [...groups, ...rowSet.filters.map(({ on }) => on)].some(
      (each) => typeof each === 'string' || each.timePart || each.relative,
    );
  for (const metric of metrics) {
    const { table, time, timeRule, filter, sql } = metric;
    const isPlain = timeRule.kind === 'within';
    const sharesRows = isPlain || metric.isZeroWhenEmpty;
    const ownFilter = canInlineFilter(parseModelExpression(sql, table, writeContext)) && sharesRows ? '' : [filter];
    const key = JSON.stringify([
      table,
      (isTimed || !isPlain) && time,
      timeRule,
      ownFilter,
      entityKeyOf(metric, metrics, writeContext),
    ]);
    const others = passes.get(key)?.metrics;
    passes.set(key, { rowSet, metrics: others ? [...others, metric] : [metric] });
  }
  return [...passes.values()];
}

/** The pass as a SELECT whose columns, not yet named, are the groups and then the metrics. */
export function writeAggregationPass(
  { rowSet: asked, metrics }: AggregationPass,
  groups: readonly Grouping[],
  writeContext: SqlWriteContext,
): SelectClauses {
  const [firstMetric] = metrics;
  const { table, timeRule } = firstMetric;
  const { shift } = asked;
  const { model, dialect } = writeContext;
  const grain = groups.find((group) => typeof group === 'string');
  const rowSet = ownRowSet(firstMetric, asked, grain, writeContext);
  const stages = planPassStages(metrics, grain, writeContext);
  const [period = null] = metrics.map((metric) => selectedPeriod(metric, rowSet, grain, writeContext));
  const proratedTo = isProrated(firstMetric, rowSet, writeContext) ? countedPeriod(firstMetric, rowSet) : null;
  const timeIn = (scope: JoinBuilder): ScopedTimeColumn => {
    const time = requireTimeColumn(firstMetric);
    return { time, sql: scope.columnWriter([])(time), period: period ?? allTime, firstMonth: rowSet.firstMonth };
  };
  const shiftDay = (day: string, times: number = 1): string =>
    shift ? writeShiftedDay(day, shift, writeContext, times) : day;

  const writePass: PassWriter = (part, rows, keys) =>
    writeAggregationPass({ rowSet: rows, metrics: [part] }, keys, writeContext);

  const select = selectFrom(table, writeContext, (scope) => {
    const open =
      timeRule.kind === 'open'
        ? selectOpenRows(firstMetric, { ...timeRule, from: timeIn(scope).time }, { rowSet, grain }, scope, writeContext)
        : undefined;
    const writeBucket = (unit: Grain): string => open?.bucket ?? writeTimeBucket(timeIn(scope), unit, writeContext);
    const days = referenceDays(timeRule, { period, grain, closingDay: open?.closingDay, writeBucket }, writeContext);
    const counted: Omit<DimensionScope, 'writeColumn'> = {
      getTime: () => timeIn(scope),
      writeRelative: (dimension, rule, writeColumn) =>
        writeRelativeDimension(dimension, rule, days, { scope, writeColumn }, writeContext),
    };
    const keys = groups.map((group) =>
      typeof group === 'string'
        ? shiftDay(writeBucket(group))
        : writeGroupKey(
            group,
            { writeColumn: scope.columnWriter(requireJoinPath(model, firstMetric, group, 'grouped')), ...counted },
            writeContext,
          ),
    );
    const metricFilters = writeMetricFilters(metrics, scope, writeContext);
    const filters = withJoinPaths(rowSet.filters, firstMetric, model);
    const where = [...(open?.conditions ?? (period ? periodConditions(timeIn(scope), writeContext) : []))];
    if (rowSet.skipsLeapDay) {
      const day = writeBucket('day');
      where.push(`${shiftDay(shiftDay(day), -1)} = ${day}`);
    }
    where.push(...metricFilters.where);
    where.push(...writeDimensionConditions(filters, scope, writeContext, counted));
    for (const absent of firstMetric.absent ?? [])
      where.push(writeAbsenceCondition(firstMetric, absent, { rowSet: asked, scope, writePass }, writeContext));
    if (timeRule.kind === 'last')
      where.push(...lastSnapshotConditions({ ...timeRule, table, timeIn, grain }, scope, writeContext));
    const writeColumn = scope.columnWriter([]);
    const dayCount =
      timeRule.kind === 'last' && timeRule.eachDay
        ? writeSnapshotDays({ table, timeIn, grain }, scope, writeContext)
        : open?.dayCount;
    const writeTotal = (metric: MetricPart, index: number): string =>
      writeAggregate(metric, writeColumn, writeContext, {
        condition: metricFilters.own[index],
        scale: proratedTo ? (value) => prorate(value, proratedTo, timeIn(scope), writeContext) : undefined,
      });
    const writeValue = (metric: MetricPart, index: number): string => {
      if (!dayCount) return writeTotal(metric, index);
      return `(${writeTotal(metric, index)} ${dialect.divisionOperator} COALESCE(MAX(${dayCount}), 1))`;
    };
    return stages.first({ keys, where, writeColumn, writeValue, writeDay: () => writeBucket('day') });
  });
  return stages.rest(select, groups.length);
}

/** The parts' filters: what they leave of the table together, and what each then needs inside its own aggregate. */
export function writeMetricFilters(
  parts: readonly MetricPart[],
  scope: JoinBuilder,
  writeContext: SqlWriteContext,
): { where: string[]; own: (string | undefined)[] } {
  const own = parts.map(
    ({ filter, table }) =>
      filter && writeCondition(parseModelExpression(filter, table, writeContext), scope.columnWriter([])),
  );
  const distinct = [...new Set(own)];
  const any = distinct.length === 1 ? distinct.join('') : `(${distinct.join(' OR ')})`;
  return { where: distinct.every(Boolean) ? [any] : [], own: distinct.length > 1 ? own : [] };
}

/** The period and the filters that select the part's own rows. */
function ownRowSet(
  part: MetricPart,
  rowSet: MetricRowSet,
  grain: Grain | undefined,
  writeContext: SqlWriteContext,
): MetricRowSet {
  const own = { ...rowSet, filters: rowSet.filters.filter((filter) => isOwnFilter(part, filter, writeContext)) };
  if (part.timeRule.kind === 'average')
    return { ...own, period: averagedDays(part, rowSet, grain, writeContext), uncut: undefined };
  return !part.time && part.absent?.some(({ inPeriod }) => inPeriod) ? { ...own, period: null } : own;
}
