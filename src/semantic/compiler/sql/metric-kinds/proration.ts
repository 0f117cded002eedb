import { Problem } from '../../../../base/problem.js';
import { daysBetween } from '../../../../text/periods/days.js';
import type { Grain, Period } from '../../../../text/periods/period.js';
import { parseModelExpression } from '../../../expression.js';
import { isSumOfRows } from '../../../metrics/aggregate.js';
import type { MetricPart } from '../../../model.js';
import { endsWithinRow, rowSpanOf, rowsCutBy, rowsFitGrain, widenToRows } from '../../../row-spans.js';
import type { MetricRowSet } from '../../row-sets.js';
import type { CompileContext } from '../join-builder.js';
import { periodConditions, type ScopedTimeColumn } from '../time.js';

/** The days that a metric counts in a row set. */
export function countedPeriod({ time }: MetricPart, { period, uncut }: MetricRowSet): Period | null {
  return rowSpanOf(time) ? (uncut ?? period) : period;
}

/** Whether only a part of some row counts, in proportion to its days in the period. */
export function isProrated(metric: MetricPart, rowSet: MetricRowSet, { calendar }: CompileContext): boolean {
  const period = countedPeriod(metric, rowSet);
  return Boolean(period && metric.time && !metric.isLevel && rowsCutBy(period, metric.time, calendar).length > 0);
}

/** The period that selects the metric's rows. Throws if the period or the grain cuts rows that cannot be divided. */
export function selectedPeriod(
  metric: MetricPart,
  rowSet: MetricRowSet,
  grain: Grain | undefined,
  context: CompileContext,
): Period | null {
  const { name, time } = metric;
  const { calendar } = context;
  const [span, period] = [rowSpanOf(time), countedPeriod(metric, rowSet)];
  if (!time || !span || metric.timeRule.kind === 'open') return period;
  if (grain && !rowsFitGrain(time, grain, rowSet.firstMonth))
    throw new Problem('grain_cuts_rows', { metric: name, span, grain });
  if (!period) return null;
  // A snapshot is read where the period ends, and the current row holds the latest value.
  const { end } = period;
  const isUndivided = metric.isLevel
    ? end && end < calendar.today && endsWithinRow(end, time, calendar)
    : isProrated(metric, rowSet, context) && !isSumOfRows(parseModelExpression(metric.sql, metric.table, context));
  if (isUndivided) throw new Problem('period_cuts_rows', { metric: name, span });
  return widenToRows(period, time, calendar);
}

/** Scales a row's value to the share of its days that lie in the period. */
export function prorate(value: string, period: Period, column: ScopedTimeColumn, context: CompileContext): string {
  const cases = rowsCutBy(period, column.time, context.calendar).map((row) => {
    const start = period.start && period.start > row.start ? period.start : row.start;
    const end = period.end && period.end < row.end ? period.end : row.end;
    const isRow = periodConditions({ ...column, period: row }, context).join(' AND ');
    const share = `${daysBetween(start, end)}.0 ${context.dialect.divisionOperator} ${daysBetween(row.start, row.end)}`;
    return `WHEN ${isRow} THEN (${value}) * ${share}`;
  });
  // ClickHouse has no type that holds both a decimal and a quotient.
  return `CASE ${cases.join(' ')} ELSE (${value}) ${context.dialect.divisionOperator} 1 END`;
}
