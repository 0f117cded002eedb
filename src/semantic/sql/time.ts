import { addDays } from '../../time/days.js';
import type { Grain, Period } from '../../time/period.js';
import { columnAt, decline } from '../lookup.js';
import type { TimeColumn } from '../model.js';
import type { CompileContext } from './scope.js';
import { clockText, isSteady, sameZone, startOfDay, toCalendarZone } from './zone-shift.js';

/** A time column as one SELECT spells it, and the period that its rows are kept to. */
export interface Timed {
  readonly time: TimeColumn;
  readonly sql: string;
  readonly period: Period;
  /** The month that quarters and years are counted from. */
  readonly firstMonth: number;
}

/** The conditions that keep rows to the period. Each bound is put on the bare column, so that an index can serve. */
export function withinPeriod(timed: Timed, context: CompileContext): string[] {
  const { start, end } = timed.period;
  if (!end) return start ? bound('>=', start, timed, context) : [];
  const after = start ? bound('>=', start, timed, context) : isSet(timed.time, timed.sql, context);
  return [...after, ...bound('<', end, timed, context)];
}

/** Where a time is kept in a number or text, 0 and '' stand for "not set", and lie in no period. */
export function isSet(time: TimeColumn, sql: string, { schema, dialect }: CompileContext): string[] {
  if (time.storage === 'epoch' || time.storage === 'epoch_ms') return [`${sql} > 0`];
  const { type } = columnAt(schema, time);
  if (time.storage === 'yyyymmdd') return [`${sql} > ${type === 'text' && !dialect.looseTypes ? "'0'" : 0}`];
  return type === 'text' || dialect.looseTypes ? [`${sql} > ''`] : [];
}

/** The first day of the row's bucket, on the calendar's clock. */
export function bucketOf(timed: Timed, grain: Grain, context: CompileContext): string {
  const { dialect, calendar, schema } = context;
  const moment = localMoment(timed, context);
  const { storage } = timed.time;
  const isDay =
    storage === 'yyyymmdd' ||
    (storage === 'date' && columnAt(schema, timed.time).type === 'date' && !dialect.looseTypes);
  const startOf = (day: string, unit: Grain): string => dialect.time.startOf(day, unit, calendar.weekStart);
  if (grain === 'day') return isDay ? moment : startOf(moment, grain);
  if (timed.firstMonth === 1) return startOf(moment, grain);
  const { add } = dialect.time;
  return add(
    startOf(add(startOf(moment, 'month'), 1 - timed.firstMonth, 'month'), grain),
    timed.firstMonth - 1,
    'month',
  );
}

export function checkStorage({ table, column, storage }: TimeColumn): void {
  if (storage !== 'unknown') return;
  decline(`It is not clear how ${table}.${column} stores time; an admin can set storage beside it in the model file.`);
}

function bound(sign: '>=' | '<', day: string, timed: Timed, context: CompileContext): string[] {
  const { dialect, calendar, dataTimezone, schema } = context;
  const { time, sql } = timed;
  const { zones } = dialect.time;
  const is = (value: string | number): string => `${sql} ${sign} ${value}`;
  const storage = storageOf(timed, context);
  if (storage === 'date') return [is(`'${day}'`)];
  if (storage === 'yyyymmdd') {
    const digits = day.replaceAll('-', '');
    return [is(columnAt(schema, time).type === 'text' && !dialect.looseTypes ? `'${digits}'` : digits)];
  }
  const isClock = storage === 'datetime' || storage === 'text';
  if (isClock && sameZone(dataTimezone, calendar.timezone)) return [is(`'${day}'`)];

  const edge = startOfDay(day, calendar.timezone);
  if (storage === 'epoch') return [is(edge.epochMilliseconds / 1000)];
  if (storage === 'epoch_ms') return [is(edge.epochMilliseconds)];
  const instant = zones.kind === 'named' ? clockText(edge) + edge.offset : clockText(edge.withTimeZone('UTC'));
  if (storage === 'zoned')
    return [is(zones.kind === 'named' ? `'${instant}'` : zones.zonedAt(edge.epochMilliseconds / 1000))];
  const clock = clockText(edge.withTimeZone(dataTimezone));
  if (storage === 'datetime') return [is(`'${clock}'`)];

  // Text sorts by time only as far as the day, since a space or a T may follow. No two zones are two days apart.
  const outerDay = addDays(day, sign === '<' ? 2 : -2);
  const [read, exact] = isClock ? [dialect.time.fromText(sql), clock] : [dialect.time.fromZonedText(sql), instant];
  return [is(`'${outerDay}'`), `${read} ${sign} '${exact}'`];
}

function localMoment(timed: Timed, context: CompileContext): string {
  const { dialect, calendar, dataTimezone, schema } = context;
  const { time, sql, period } = timed;
  const { zones } = dialect.time;
  const local = (instant: string): string =>
    zones.kind === 'named'
      ? `(${instant} AT TIME ZONE ${dialect.quoteText(calendar.timezone)})`
      : toCalendarZone(instant, 'UTC', period, context);
  const storage = storageOf(timed, context);
  if (storage === 'yyyymmdd') return dialect.time.fromDigits(sql);
  if (storage === 'epoch' || storage === 'epoch_ms')
    return local(
      dialect.time.fromEpoch(period.start ? sql : `NULLIF(${sql}, 0)`, storage === 'epoch' ? 'second' : 'millisecond'),
    );
  if (storage === 'zoned_text') return local(dialect.time.fromZonedText(sql));
  if (storage === 'zoned') return local(zones.kind === 'named' ? sql : zones.fromZoned(sql));

  const staysPut = storage === 'date' || sameZone(dataTimezone, calendar.timezone);
  const needsReading = dialect.looseTypes ? !staysPut : columnAt(schema, time).type === 'text';
  const moment = needsReading ? dialect.time.fromText(sql) : sql;
  return staysPut ? moment : toCalendarZone(moment, dataTimezone, period, context);
}

/** The driver shows zoned columns in the datasource's zone. Where that has one offset, they read like any other. */
function storageOf(
  { time, period }: Timed,
  { dialect, dataTimezone, calendar }: CompileContext,
): TimeColumn['storage'] {
  checkStorage(time);
  if (time.storage === 'datetime' && dialect.looseTypes) return 'text';
  const isPlain =
    time.storage === 'zoned' && dialect.time.zones.kind === 'offsets' && isSteady(dataTimezone, period, calendar.today);
  return isPlain ? 'datetime' : time.storage;
}
