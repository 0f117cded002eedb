import type { BoundedPeriod } from '../../text/periods/arithmetic.js';
import { daysBetween, isoWeekday } from '../../text/periods/days.js';
import type { MetricFilter, TimePart } from '../queries/metric-query.js';
import type { Grouping } from './plan.js';
import type { MetricRowSet } from './row-sets.js';

/** The value that a weekday (1 for Monday) has in a time part. An hour says nothing of it. */
export function weekdayValue(weekday: number, part: TimePart | undefined): number | undefined {
  if (part === 'weekday') return weekday;
  return part === 'weekend' ? Number(weekday > 5) : undefined;
}

export function splitsByWeekday(group: Grouping): boolean {
  return typeof group !== 'string' && weekdayValue(1, group.timePart) !== undefined;
}

/** The weekdays that the filters keep. A daily average over weekends is divided by those days only. */
export function keptWeekdays({ filters }: Pick<MetricRowSet, 'filters'>): number[] {
  return [1, 2, 3, 4, 5, 6, 7].filter((weekday) =>
    filters.every(({ on, filter }) => {
      const value = weekdayValue(weekday, on.timePart);
      return value === undefined || passes(value, filter);
    }),
  );
}

export function countWeekdays({ start, end }: BoundedPeriod, weekdays: readonly number[]): number {
  const [days, first] = [daysBetween(start, end), isoWeekday(start)];
  return weekdays.reduce((sum, weekday) => sum + Math.ceil((days - ((weekday - first + 7) % 7)) / 7), 0);
}

function passes(value: number, { op, values }: MetricFilter): boolean {
  const [from = 0, to = 0] = values.map(Number);
  const results: Partial<Record<MetricFilter['op'], boolean>> = {
    in: values.includes(value),
    not_in: !values.includes(value),
    '>': value > from,
    '>=': value >= from,
    '<': value < from,
    '<=': value <= from,
    between: from <= value && value <= to,
  };
  return results[op] ?? true;
}
