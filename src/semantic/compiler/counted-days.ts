import { throwProblem } from '../../base/problem.js';
import { type BoundedPeriod, periodContaining } from '../../text/periods/arithmetic.js';
import { addDays } from '../../text/periods/days.js';
import type { Grain } from '../../text/periods/period.js';
import { requireTimeColumn } from '../metrics/metric-parts.js';
import type { MetricPart } from '../model.js';
import type { MetricRowSet } from './row-sets.js';
import type { CompileContext } from './sql/join-builder.js';

/** The days of a bucket that lie in a period, with the first day of the whole bucket. */
export interface CountedBucket extends BoundedPeriod {
  readonly bucket: string;
}

/**
 * The days that a daily average is taken over: those of the period that are loaded and complete. A day in progress
 * counts only by itself, or as a bucket of its own. With no such day, the period returned is empty.
 */
export function averagedDays(
  part: MetricPart,
  { period }: MetricRowSet,
  grain: Grain | undefined,
  context: CompileContext,
): BoundedPeriod {
  const { today, completeUntil = today } = context.calendar;
  const start =
    latest(period?.start, findDataStart(part, context)) ?? throwProblem('period_needs_start', { metric: part.name });
  const loadedUntil = grain === 'day' || start === completeUntil ? addDays(completeUntil, 1) : completeUntil;
  const end = period?.end && period.end < loadedUntil ? period.end : loadedUntil;
  return { start, end: latest(start, end) ?? end };
}

/** The day on which a level is read: the period's last, or today. */
export function closingDay({ period }: Pick<MetricRowSet, 'period'>, { calendar }: CompileContext): string {
  return period?.end && period.end <= calendar.today ? addDays(period.end, -1) : calendar.today;
}

/** The days from the period's start, or else the data's, to its closing day. */
export function daysToClosing(part: MetricPart, rowSet: MetricRowSet, context: CompileContext): BoundedPeriod {
  const start =
    rowSet.period?.start ?? findDataStart(part, context) ?? throwProblem('period_needs_start', { metric: part.name });
  return { start, end: addDays(closingDay(rowSet, context), 1) };
}

export function splitIntoBuckets(
  { start, end }: BoundedPeriod,
  grain: Grain,
  { firstMonth }: MetricRowSet,
  { calendar }: CompileContext,
): CountedBucket[] {
  const buckets: CountedBucket[] = [];
  for (let day = start; day < end; day = buckets.at(-1)?.end ?? end) {
    const whole = periodContaining(day, grain, calendar, firstMonth);
    buckets.push({ bucket: whole.start, start: day, end: whole.end < end ? whole.end : end });
  }
  return buckets;
}

function findDataStart(part: MetricPart, context: CompileContext): string | undefined {
  return context.dataStart?.(requireTimeColumn(part));
}

function latest(...days: (string | null | undefined)[]): string | undefined {
  return days
    .flatMap((day) => day ?? [])
    .sort()
    .at(-1);
}
