import { groupBy } from '../../../../base/group-by.js';
import { addShift, type BoundedPeriod } from '../../../../text/periods/arithmetic.js';
import type { Grain } from '../../../../text/periods/period.js';
import type { MetricPart } from '../../../model.js';
import { averagedDays, splitIntoBuckets } from '../../counted-days.js';
import { countWeekdays, keptWeekdays, weekdayValue } from '../../kept-weekdays.js';
import type { Grouping, MetricQueryPlan } from '../../plan.js';
import type { MetricRowSet, MetricRowSets } from '../../row-sets.js';
import type { SqlWriteContext } from '../join-builder.js';
import { writeDay } from '../time.js';

interface GroupValues {
  key(group: Grouping): string;
  value(part: MetricPart, rowSet: MetricRowSet): string;
}

/**
 * Whether a pass gives the sum of the part's daily values, to be divided by the days. Any other average, such as that
 * of a daily maximum, has no value for a day without rows, and is taken over the days that have one.
 */
export function isDividedByDays({ timeRule, isZeroWhenEmpty }: MetricPart): boolean {
  return timeRule.kind === 'average' && isZeroWhenEmpty;
}

/** With a grain, the keys of `sums` must be plain columns: MySQL takes no expression over a computed group key. */
export function withDailyAverages<Totals extends GroupValues>(
  sums: Totals,
  plan: MetricQueryPlan,
  { wholePeriod = [] }: MetricRowSets,
  writeContext: SqlWriteContext,
): Totals {
  const { grain } = plan.query;
  const writeDays = (part: MetricPart, rowSet: MetricRowSet): string => {
    const ofGroup = writeDayCount(part, rowSet, { grain, groups: plan.groups }, sums.key, writeContext);
    const whole = wholePeriod.find(({ wholeOf }) => wholeOf === rowSet);
    if (!grain || !whole) return ofGroup;
    const ofWhole = writeDayCount(part, whole, { groups: [] }, sums.key, writeContext);
    return `CASE WHEN ${sums.key(grain)} IS NULL THEN ${ofWhole} ELSE ${ofGroup} END`;
  };
  const value: GroupValues['value'] = (part, rowSet) =>
    isDividedByDays(part)
      ? `(${sums.value(part, rowSet)} ${writeContext.dialect.divisionOperator} ${writeDays(part, rowSet)})`
      : sums.value(part, rowSet);
  return { ...sums, value };
}

/** The number of days that a group's sum is divided by; NULL if none is loaded. */
function writeDayCount(
  part: MetricPart,
  rowSet: MetricRowSet,
  { grain, groups }: { readonly grain?: Grain; readonly groups: readonly Grouping[] },
  key: (group: Grouping) => string,
  writeContext: SqlWriteContext,
): string {
  const days = averagedDays(part, rowSet, grain, writeContext);
  if (days.start === days.end) return 'NULL';
  const countIn = (period: BoundedPeriod): string => writeWeekdayCount(period, keptWeekdays(rowSet), groups, key);
  if (!grain) return countIn(days);
  const buckets = splitIntoBuckets(days, grain, rowSet, writeContext).map(({ bucket, start, end }) => ({
    shown: writeDay(rowSet.shift ? addShift(bucket, rowSet.shift) : bucket, writeContext),
    count: countIn({ start, end }),
  }));
  const bucket = key(grain);
  const [usual, ...others] = [...groupBy(buckets, ({ count }) => count)].sort((a, b) => b[1].length - a[1].length);
  const cases = others.map(
    ([count, same]) => `WHEN ${bucket} IN (${same.map(({ shown }) => shown).join(', ')}) THEN ${count} `,
  );
  return `CASE ${cases.join('')}WHEN ${bucket} BETWEEN ${buckets[0]?.shown} AND ${buckets.at(-1)?.shown} THEN ${usual?.[0]} END`;
}

/** A group by weekday or weekend has only its own days. */
function writeWeekdayCount(
  period: BoundedPeriod,
  weekdays: readonly number[],
  groups: readonly Grouping[],
  key: (group: Grouping) => string,
): string {
  const count = (kept: readonly number[]): string => String(countWeekdays(period, kept) || 'NULL');
  const dimensions = groups.filter((group) => typeof group !== 'string');
  const group =
    dimensions.find(({ timePart }) => timePart === 'weekday') ??
    dimensions.find(({ timePart }) => timePart === 'weekend');
  if (!group || countWeekdays(period, weekdays) === 0) return count(weekdays);
  const cases = [...groupBy(weekdays, (weekday) => weekdayValue(weekday, group.timePart))].map(
    ([value, kept]) => `WHEN ${value} THEN ${count(kept)}`,
  );
  return `CASE ${key(group)} ${cases.join(' ')} END`;
}
