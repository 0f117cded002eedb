import { throwProblem } from '../../../base/problem.js';
import { typedLiteral } from '../../../sql/dialect.js';
import type { PeriodShift } from '../../../text/periods/arithmetic.js';
import { addDays } from '../../../text/periods/days.js';
import type { Grain, Period } from '../../../text/periods/period.js';
import type { TimeColumn } from '../../model.js';
import type { TimePart } from '../../queries/metric-query.js';
import { columnByRef } from '../../schema-lookup.js';
import { holdsMonths } from '../../time-storage.js';
import type { CompileContext } from './join-builder.js';
import { formatSqlDateTime, hasFixedOffset, sameZone, startOfDay, toCalendarZone } from './zone-shift.js';

/** A time column with its SQL in one SELECT, and the period to filter by. */
export interface ScopedTimeColumn {
  readonly time: TimeColumn;
  readonly sql: string;
  readonly period: Period;
  /** The month that quarters and years are counted from. */
  readonly firstMonth: number;
}

/** The conditions that keep rows to the period. Each bound is put on the bare column, so that an index can serve. */
export function periodConditions(timeColumn: ScopedTimeColumn, context: CompileContext): string[] {
  const { start, end } = timeColumn.period;
  if (!end) return start ? boundConditions('>=', start, timeColumn, context) : [];
  const after = start
    ? boundConditions('>=', start, timeColumn, context)
    : timeIsSetConditions(timeColumn.time, timeColumn.sql, context);
  return [...after, ...boundConditions('<', end, timeColumn, context)];
}

/** Where a time is kept in a number or text, 0 and '' stand for "not set", and lie in no period. */
export function timeIsSetConditions(time: TimeColumn, sql: string, { schema, dialect }: CompileContext): string[] {
  if (time.storage === 'epoch' || time.storage === 'epoch_ms') return [`${sql} > 0`];
  const { type } = columnByRef(schema, time);
  if (time.storage === 'yyyymmdd' || time.storage === 'yyyymm')
    return [`${sql} > ${type === 'text' && !dialect.hasDynamicTypes ? "'0'" : 0}`];
  return type === 'text' || dialect.hasDynamicTypes ? [`${sql} > ''`] : [];
}

/** The first day of the row's bucket, in the calendar's time zone. */
export function writeTimeBucket(timeColumn: ScopedTimeColumn, grain: Grain, context: CompileContext): string {
  const { dialect, calendar, schema } = context;
  const moment = writeLocalTime(timeColumn, context);
  const { storage } = timeColumn.time;
  const isDay =
    storage === 'yyyymmdd' ||
    holdsMonths(timeColumn.time) ||
    (storage === 'date' && columnByRef(schema, timeColumn.time).type === 'date' && !dialect.hasDynamicTypes);
  const startOf = (day: string, unit: Grain): string => dialect.time.startOf(day, unit, calendar.weekStart);
  if (grain === 'day') return isDay ? moment : startOf(moment, grain);
  if (timeColumn.firstMonth === 1) return startOf(moment, grain);
  const { add } = dialect.time;
  return add(
    startOf(add(startOf(moment, 'month'), 1 - timeColumn.firstMonth, 'month'), grain),
    timeColumn.firstMonth - 1,
    'month',
  );
}

/** The row's hour, weekday or weekend flag in the calendar's time zone, safe to use as an operand. */
export function writeTimePart(timeColumn: ScopedTimeColumn, part: TimePart, context: CompileContext): string {
  const { hour, weekday } = context.dialect.time;
  const moment = writeLocalTime(timeColumn, context);
  if (part === 'hour') return hour(moment);
  return part === 'weekday'
    ? weekday(moment)
    : `(CASE WHEN ${weekday(moment)} > 5 THEN 1 WHEN ${weekday(moment)} <= 5 THEN 0 END)`;
}

function requireKnownStorage({ table, column, storage }: TimeColumn): void {
  if (storage !== 'unknown') return;
  throwProblem('time_storage_unclear', { table, column });
}

function boundConditions(
  sign: '>=' | '<',
  day: string,
  timeColumn: ScopedTimeColumn,
  context: CompileContext,
): string[] {
  const { dialect, calendar, dataTimezone, schema } = context;
  const { time, sql } = timeColumn;
  const { zones } = dialect.time;
  const is = (value: string | number): string => `${sql} ${sign} ${value}`;
  const storage = effectiveStorage(timeColumn, context);
  const literal = (text: string): string => typedLiteral(text, columnByRef(schema, time).type, dialect);
  if (storage === 'date') return [is(literal(day))];
  // A month lies on the same side of a bound as its first day does.
  const month = (day.endsWith('-01') ? day : addDays(`${day.slice(0, 7)}-01`, 31)).slice(0, 7);
  if (storage === 'month') return [is(`'${month}'`)];
  if (storage === 'yyyymmdd' || storage === 'yyyymm') {
    const digits = (storage === 'yyyymm' ? month : day).replaceAll('-', '');
    return [is(columnByRef(schema, time).type === 'text' && !dialect.hasDynamicTypes ? `'${digits}'` : digits)];
  }
  const isZoneless = storage === 'datetime' || storage === 'text';
  if (isZoneless && sameZone(dataTimezone, calendar.timezone)) return [is(literal(day))];

  const edge = startOfDay(day, calendar.timezone);
  if (storage === 'epoch') return [is(edge.epochMilliseconds / 1000)];
  if (storage === 'epoch_ms') return [is(edge.epochMilliseconds)];
  const instant =
    zones.kind === 'named'
      ? zones.instantAt(formatSqlDateTime(edge) + edge.offset)
      : `'${formatSqlDateTime(edge.withTimeZone('UTC'))}'`;
  if (storage === 'zoned') return [is(zones.kind === 'named' ? instant : zones.zonedAt(edge.epochMilliseconds / 1000))];
  const clock = typedLiteral(formatSqlDateTime(edge.withTimeZone(dataTimezone)), 'datetime', dialect);
  if (storage === 'datetime') return [is(clock)];

  // Text sorts by time only as far as the day, since a space or a T may follow. No two zones are two days apart.
  const outerDay = addDays(day, sign === '<' ? 2 : -2);
  const [read, exact] = isZoneless ? [dialect.time.fromText(sql), clock] : [dialect.time.fromZonedText(sql), instant];
  return [is(`'${outerDay}'`), `${read} ${sign} ${exact}`];
}

/** The row's date or time, in the calendar's time zone. */
export function writeLocalTime(timeColumn: ScopedTimeColumn, context: CompileContext): string {
  const { dialect, calendar, dataTimezone, schema } = context;
  const { time, sql, period } = timeColumn;
  const { zones } = dialect.time;
  const local = (instant: string): string =>
    zones.kind === 'named'
      ? zones.toLocal(instant, dialect.quoteText(calendar.timezone))
      : toCalendarZone(instant, 'UTC', period, context);
  const storage = effectiveStorage(timeColumn, context);
  if (storage === 'yyyymmdd') return dialect.time.fromDigits(sql);
  if (holdsMonths(time)) return dialect.time.fromMonthDigits(storage === 'month' ? `REPLACE(${sql}, '-', '')` : sql);
  if (storage === 'epoch' || storage === 'epoch_ms')
    return local(
      dialect.time.fromEpoch(period.start ? sql : `NULLIF(${sql}, 0)`, storage === 'epoch' ? 'second' : 'millisecond'),
    );
  if (storage === 'zoned_text') return local(dialect.time.fromZonedText(sql));
  if (storage === 'zoned') return local(zones.kind === 'named' ? sql : zones.fromZoned(sql));

  const needsNoZoneShift = storage === 'date' || sameZone(dataTimezone, calendar.timezone);
  const needsParsing = dialect.hasDynamicTypes ? !needsNoZoneShift : columnByRef(schema, time).type === 'text';
  const moment = needsParsing ? dialect.time.fromText(sql) : sql;
  return needsNoZoneShift ? moment : toCalendarZone(moment, dataTimezone, period, context);
}

/** The driver shows zoned columns in the datasource's zone. Where that has one offset, they read like any other. */
function effectiveStorage(
  { time, period }: ScopedTimeColumn,
  { dialect, dataTimezone, calendar }: CompileContext,
): TimeColumn['storage'] {
  requireKnownStorage(time);
  if (time.storage === 'datetime' && dialect.hasDynamicTypes) return 'text';
  const isPlain =
    time.storage === 'zoned' &&
    dialect.time.zones.kind === 'offsets' &&
    hasFixedOffset(dataTimezone, period, calendar.today);
  return isPlain ? 'datetime' : time.storage;
}

/** A day as a value of the type that buckets have. */
export function writeDay(day: string, { dialect }: Pick<CompileContext, 'dialect'>): string {
  return dialect.hasDynamicTypes ? `'${day}'` : `DATE '${day}'`;
}

export function writeShiftedDay(
  day: string,
  { months, days }: PeriodShift,
  { dialect }: Pick<CompileContext, 'dialect'>,
  times: number = 1,
): string {
  return dialect.time.add(day, (months || days) * times, months ? 'month' : 'day');
}
