import { type BoundedPeriod, periodContaining } from '../text/periods/arithmetic.js';
import { addDays } from '../text/periods/days.js';
import { type Calendar, type Grain, grains, type Period } from '../text/periods/period.js';
import type { Metric, TimeColumn } from './model.js';

/** The week, month, quarter or year that each row stands for. Undefined for rows of a moment or a day. */
export function rowSpanOf(time: TimeColumn | undefined): Exclude<Grain, 'day'> | undefined {
  return time?.covers === 'day' ? undefined : time?.covers;
}

/** The days of the row that holds `day`. */
export function rowContaining(day: string, time: TimeColumn, calendar: Pick<Calendar, 'weekStart'>): BoundedPeriod {
  return periodContaining(day, time.covers ?? 'day', calendar, time.firstMonth);
}

/** The rows that lie partly inside the period and partly outside: at most one at each end. */
export function rowsCutBy({ start, end }: Period, time: TimeColumn, calendar: Calendar): BoundedPeriod[] {
  const cut = [start, end].flatMap((day) => {
    const row = day ? rowContaining(day, time, calendar) : undefined;
    return row && row.start !== day ? [row] : [];
  });
  return cut[0]?.start === cut[1]?.start ? cut.slice(0, 1) : cut;
}

/** Whether a period with this end leaves out the rest of a row. */
export function endsWithinRow(end: string | null | undefined, time: TimeColumn, calendar: Calendar): boolean {
  return Boolean(end && rowContaining(end, time, calendar).start !== end);
}

/** The period with each row that it touches made whole. */
export function widenToRows(period: Period, time: TimeColumn, calendar: Calendar): Period {
  return {
    ...period,
    start: period.start && rowContaining(period.start, time, calendar).start,
    end: period.end && rowContaining(addDays(period.end, -1), time, calendar).end,
  };
}

/** Whether each row lies within one bucket. `firstMonth` is the month that quarters and years are counted from. */
export function rowsFitGrain(time: TimeColumn | undefined, grain: Grain, firstMonth: number = 1): boolean {
  const span = rowSpanOf(time);
  if (!span) return true;
  if (span === 'week') return grain === 'week';
  if (grains.indexOf(grain) < grains.indexOf(span)) return false;
  return span === 'month' || ((time?.firstMonth ?? 1) - firstMonth) % (span === 'year' ? 12 : 3) === 0;
}

/** Whether the metric can be split by the grain without cutting a row. */
export function canSplitBy(metric: Metric, grain: Grain): boolean {
  return metric.parts.every(({ time }) => rowsFitGrain(time, grain));
}

/** The grain, or else the finest one that holds the metric's rows whole. */
export function grainForRows(metric: Metric, grain: Grain): Grain {
  return [grain, ...grains].find((each) => canSplitBy(metric, each)) ?? grain;
}
