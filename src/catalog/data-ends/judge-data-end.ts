import type { DailyRows } from '../../semantic/compiler/daily-rows.js';
import { addDays, daysBetween, isoWeekday } from '../../text/periods/days.js';

/** Where a time column's data ends. It holds no count and no time of day, so anyone who may read the table may know it. */
export interface DataEnd {
  /** The first day that is not complete. It is today at the latest. */
  readonly completeUntil: string;
  /** The last day that has rows, up to today. */
  readonly lastDay?: string;
  /** The days after `lastDay` are empty as this table's days often are, and not because a load is missing. */
  readonly quiet: boolean;
  /** Where rows stand for a span, such as a month: the day after the last one, which for a plan is in the future. */
  readonly rowsUntil?: string;
}

/** A table whose rows stand for a span has all the days of its last row. */
export function spanDataEnd(rowsUntil: string, today: string): DataEnd {
  return rowsUntil > today
    ? { completeUntil: today, lastDay: today, quiet: true, rowsUntil }
    : { completeUntil: rowsUntil, lastDay: addDays(rowsUntil, -1), quiet: false, rowsUntil };
}

/** With fewer days of rows, a table shows no habit. */
export const minHabitDays = 7;

/** Judges the latest days of a table by the days before them. `allDays` is oldest first, and holds none after today. */
export function judgeDataEnd(allDays: readonly DailyRows[], today: string): DataEnd {
  const days = withoutStrayDays(allDays);
  const last = days.at(-1);
  if (!last) return { completeUntil: today, quiet: true };
  const lastDay = last.day;
  if (lastDay >= today) return { completeUntil: today, lastDay, quiet: false };
  if (stopsEarly(last, days.slice(0, -1))) return { completeUntil: lastDay, lastDay, quiet: false };
  return {
    completeUntil: isUsualSilence(days, today) ? today : addDays(lastDay, 1),
    lastDay,
    quiet: isUsualSilence(days, addDays(today, 1)),
  };
}

/** A few rows after an unusual gap were dated ahead when they were loaded. They do not show a later load. */
function withoutStrayDays(days: readonly DailyRows[]): readonly DailyRows[] {
  const usual = upperMedian(days.map(({ rows }) => rows));
  const lastFull = days.findLastIndex(({ rows }) => rows * 10 > usual);
  const stray = days.findIndex(({ day }, index) => index > lastFull && !isUsualSilence(days.slice(0, index), day));
  return stray < 0 ? days : days.slice(0, stray);
}

/** Whether the table's habit explains that no day has rows from the last of `days` until `end`. */
function isUsualSilence(days: readonly DailyRows[], end: string): boolean {
  const dates = days.map(({ day }) => day);
  const [first = end, last = end] = [dates[0], dates.at(-1)];
  const showsHabit =
    dates.length >= minHabitDays || (dates.length > 1 && upperMedian(days.map(({ rows }) => rows)) >= 5);
  // A weekday that never has rows is a day off.
  const knowsWeek = dates.length >= minHabitDays && daysBetween(first, last) >= 14;
  const weekdays = new Set(dates.map(isoWeekday));
  const emptyDays = (after: string, before: string): number => {
    const count = daysBetween(after, before) - 1;
    if (!knowsWeek) return count;
    const weekday = isoWeekday(after);
    return [...weekdays].reduce((sum, each) => sum + Math.floor((count + 6 - ((each - weekday + 6) % 7)) / 7), 0);
  };
  const gaps = dates
    .slice(1)
    .map((day, index) => emptyDays(dates[index] ?? day, day))
    .filter((gap) => gap > 0);
  // A holiday or an outage now and then does not make a table sparse.
  const isDaily = showsHabit && gaps.length <= dates.length / 15;
  return emptyDays(last, end) <= (isDaily ? 0 : Math.max(showsHabit ? 0 : 31, 2 * Math.max(0, ...gaps)));
}

/** Whether the load stopped within the day. The time of its last row shows that, or else only the number of rows can. */
function stopsEarly(last: DailyRows, earlier: readonly DailyRows[]): boolean {
  // A table's first day is often a part of one too.
  const whole = earlier.slice(1);
  const sameWeekday = whole.filter(({ day }) => isoWeekday(day) === isoWeekday(last.day));
  const peers = sameWeekday.length >= 4 ? sameWeekday : whole;
  if (peers.length < 3) return false;
  const counts = peers.map(({ rows }) => rows);
  if (last.rows >= upperMedian(counts)) return false;
  if (peers.some(({ firstMinute, lastMinute }) => firstMinute !== lastMinute)) {
    const minutes = peers.map(({ lastMinute }) => lastMinute);
    const earliest = lowestUsual(minutes);
    return last.lastMinute < earliest - Math.max(60, 2 * (upperMedian(minutes) - earliest));
  }
  const fewest = lowestUsual(counts);
  return last.rows <= 0.6 * fewest && (fewest >= 10 || new Set(counts).size === 1);
}

function upperMedian(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;
}

/** The lowest value but for one in six, so that one odd day does not set the limit. */
function lowestUsual(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 6)] ?? 0;
}
