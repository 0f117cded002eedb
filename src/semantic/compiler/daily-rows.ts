import { Temporal } from 'temporal-polyfill';
import { z } from 'zod';
import { throwProblem } from '../../base/problem.js';
import type { Result } from '../../sql/result.js';
import { addDays } from '../../text/periods/days.js';
import type { TimeColumn } from '../model.js';
import { type CompileContext, selectFrom } from './sql/join-builder.js';
import { writeSelect, writeStatement } from './sql/syntax/select.js';
import { periodConditions, type ScopedTimeColumn, writeTimeBucket } from './sql/time.js';

/** One day of a table, in the calendar's time zone. Minutes are counted from midnight. */
export const dailyRowsSchema = z.object({
  day: z.string(),
  rows: z.number(),
  firstMinute: z.number(),
  lastMinute: z.number(),
});

export type DailyRows = Readonly<z.infer<typeof dailyRowsSchema>>;

/** Selects the latest time up to the end of today, in a form that can use an index. */
export function buildLatestTimeSql(time: TimeColumn, context: CompileContext): string {
  return selectUpToToday(time, null, context, ({ sql }) => ({ columns: [`MAX(${sql})`] }));
}

export function buildEarliestTimeSql(time: TimeColumn, context: CompileContext): string {
  return selectUpToToday(time, null, context, ({ sql }) => ({ columns: [`MIN(${sql})`] }));
}

/** The day of the latest or the earliest time. */
export function readOnlyDay(time: TimeColumn, { rows }: Result, context: CompileContext): string | undefined {
  const cell = rows[0]?.[0];
  return cell ? toLocalTime(cell, time, context).toPlainDate().toString() : undefined;
}

/** Selects a row for each day that has rows, from `start` to today. */
export function buildDailyRowsSql(time: TimeColumn, start: string, context: CompileContext): string {
  return selectUpToToday(time, start, context, (column) => ({
    columns: [writeTimeBucket(column, 'day', context), 'COUNT(*)', `MIN(${column.sql})`, `MAX(${column.sql})`],
    groupBy: ['1'],
  }));
}

/** Oldest first. */
export function readDailyRows(time: TimeColumn, { rows }: Result, context: CompileContext): DailyRows[] {
  const minuteOf = (cell: string): number => {
    const { hour, minute } = toLocalTime(cell, time, context);
    return hour * 60 + minute;
  };
  return rows
    .flatMap(([day, count, first, last]) =>
      day && first && last
        ? [{ day: day.slice(0, 10), rows: Number(count), firstMinute: minuteOf(first), lastMinute: minuteOf(last) }]
        : [],
    )
    .sort((a, b) => a.day.localeCompare(b.day));
}

function selectUpToToday(
  time: TimeColumn,
  start: string | null,
  context: CompileContext,
  write: (column: ScopedTimeColumn) => { columns: string[]; groupBy?: string[] },
): string {
  const period = { start, end: addDays(context.calendar.today, 1) };
  const select = selectFrom(time.table, { ...context, tables: new Set() }, (scope) => {
    const column = { time, sql: scope.columnWriter([])(time), period, firstMonth: 1 };
    return { ...write(column), where: periodConditions(column, context) };
  });
  return writeStatement(writeSelect(select));
}

function toLocalTime(
  cell: string,
  { table, column, storage }: TimeColumn,
  { calendar, dataTimezone }: CompileContext,
): Temporal.PlainDateTime {
  const local = (instant: Temporal.Instant): Temporal.PlainDateTime =>
    instant.toZonedDateTimeISO(calendar.timezone).toPlainDateTime();
  try {
    if (storage === 'date' || storage === 'yyyymmdd') return Temporal.PlainDate.from(cell).toPlainDateTime();
    if (storage === 'month' || storage === 'yyyymm')
      return Temporal.PlainYearMonth.from(cell).toPlainDate({ day: 1 }).toPlainDateTime();
    if (storage === 'zoned_text') return local(Temporal.Instant.from(cell.replace(/ (?=[+-])/, '')));
    if (storage === 'epoch' || storage === 'epoch_ms')
      return local(Temporal.Instant.fromEpochMilliseconds(Math.floor(Number(cell) * (storage === 'epoch' ? 1000 : 1))));
    return local(Temporal.PlainDateTime.from(cell).toZonedDateTime(dataTimezone).toInstant());
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return throwProblem('time_values_invalid', { table, column, storage });
  }
}
