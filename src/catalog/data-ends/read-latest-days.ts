import { Problem } from '../../base/problem.js';
import type { CompileContext } from '../../semantic/compiler/compile.js';
import {
  buildDailyRowsSql,
  buildLatestTimeSql,
  type DailyRows,
  readDailyRows,
  readOnlyDay,
} from '../../semantic/compiler/daily-rows.js';
import type { TimeColumn } from '../../semantic/model.js';
import { rowSpanOf } from '../../semantic/row-spans.js';
import type { Result } from '../../sql/result.js';
import { addDays, addMonths } from '../../text/periods/days.js';
import { minHabitDays } from './judge-data-end.js';

/** Eight of each weekday. */
const habitDays = 56;
/** A table with few rows is read further back, so that a monthly or quarterly habit shows. */
const sparseHabitDays = 400;
export const maxDaysRead = sparseHabitDays + habitDays;

/** The last weeks in which a table has rows. When `known` still holds, only its last two days and later ones are read. */
export async function readLatestDays(
  time: TimeColumn,
  known: readonly DailyRows[],
  context: CompileContext,
  read: (sql: string) => Promise<Result>,
): Promise<DailyRows[]> {
  if (rowSpanOf(time)) return readLastSpan(time, context, read);
  const readFrom = async (start: string): Promise<DailyRows[]> =>
    readDailyRows(time, await read(buildDailyRowsSql(time, start, context)), context);

  const overlap = known.at(-2);
  if (overlap && overlap.day <= context.calendar.today) {
    const latest = await readFrom(overlap.day);
    if (latest[0]?.day === overlap.day) return trim([...known.slice(0, -2), ...latest]);
  }
  const findLastDay = async (): Promise<string | undefined> =>
    readOnlyDay(time, await read(buildLatestTimeSql(time, context)), context);
  try {
    const recent = await readFrom(addDays(context.calendar.today, -habitDays));
    if (recent.length >= 2 * minHabitDays) return recent;
    const lastDay = recent.at(-1)?.day ?? (await findLastDay());
    if (!lastDay) return [];
    const days = recent.length > 0 ? recent : await readFrom(addDays(lastDay, -habitDays));
    return days.length >= 2 * minHabitDays ? days : trim(await readFrom(addDays(lastDay, -sparseHabitDays)));
  } catch (error) {
    if (!(error instanceof Problem && error.code === 'query_timeout')) throw error;
    // Grouping rows by day costs far more than scanning them, so one week may still be read in time.
    const lastDay = await findLastDay();
    return lastDay ? readFrom(addDays(lastDay, -minHabitDays)) : [];
  }
}

/** Only the date of the last row matters, and a plan has rows for years to come. */
async function readLastSpan(
  time: TimeColumn,
  context: CompileContext,
  read: (sql: string) => Promise<Result>,
): Promise<DailyRows[]> {
  const calendar = { ...context.calendar, today: addMonths(context.calendar.today, 120) };
  const day = readOnlyDay(time, await read(buildLatestTimeSql(time, { ...context, calendar })), context);
  return day ? [{ day, rows: 1, firstMinute: 0, lastMinute: 0 }] : [];
}

function trim(days: readonly DailyRows[]): DailyRows[] {
  const last = days.at(-1);
  return days.filter(
    ({ day }, index) => index >= days.length - 2 * minHabitDays || (last && day >= addDays(last.day, -habitDays)),
  );
}
