import { monthsBetween, parseIsoDay } from '../../../text/periods/days.js';
import type { TimeColumn } from '../../model.js';
import { columnByRef } from '../../schema-lookup.js';
import { holdsMonths } from '../../time-storage.js';
import { readTimeValues, type TimeValueReader } from './time-values.js';

/** Daily rows end the search at once, and tables of months are small. */
const timeoutMs = 10_000;
const maxDates = 600;
const firstTryRows = 2000;

/**
 * Settles what span of time each row stands for. Dates show it only if every one is a 1st, and they are a month, a
 * quarter or a year apart. A snapshot's date is the day on which it was taken, so it shows nothing.
 */
export async function detectCovers(
  time: TimeColumn,
  isSnapshot: boolean,
  reader: TimeValueReader,
): Promise<TimeColumn> {
  const { covers, storage } = time;
  if (holdsMonths(time)) return { ...time, covers: covers === 'quarter' || covers === 'year' ? covers : 'month' };
  const isZoneless = ['date', 'yyyymmdd', 'datetime', 'text'].includes(storage);
  if (!isZoneless || covers === 'day' || (isSnapshot && !covers)) return time;
  const firsts = covers === 'week' || covers === 'month' ? [] : await readMonthStarts(time, reader);
  const unit = covers ?? unitBetween(firsts);
  if (!unit) return time;
  return {
    ...time,
    // Such a date names its span, so it must not move with a time zone.
    storage: storage === 'yyyymmdd' ? storage : 'date',
    covers: unit,
    ...(firsts[0] && unit !== 'month' && { firstMonth: parseIsoDay(firsts[0]).month }),
  };
}

/** The column's dates in order, or none unless every value is the first moment of a month. */
async function readMonthStarts(time: TimeColumn, reader: TimeValueReader): Promise<string[]> {
  const { dialect, schema } = reader;
  const { fromDigits, fromText, startOf } = dialect.time;
  const comparable = (moment: string): string => (dialect.hasDynamicTypes ? fromText(moment) : moment);
  const momentOf = (name: string): string => {
    if (time.storage === 'yyyymmdd') return fromDigits(name);
    return !dialect.hasDynamicTypes && columnByRef(schema, time).type === 'text' ? fromText(name) : name;
  };
  const monthOf = (name: string): string => startOf(momentOf(name), 'month', 1);
  // MySQL reads all of a limited subquery before it tests a row, so a short one is tried first.
  const most = reader.maxScannedRows;
  for (const maxScannedRows of most && most > firstTryRows ? [firstTryRows, most] : [most]) {
    const otherDays = await readTimeValues(
      time,
      { ...reader, maxScannedRows },
      ({ name, scannedRows }) =>
        `SELECT 1 ${scannedRows} AND ${comparable(momentOf(name))} <> ${comparable(monthOf(name))} ${dialect.limitClause(1)}`,
      timeoutMs,
    );
    if (otherDays?.length !== 0) return [];
  }
  const months = await readTimeValues(
    time,
    reader,
    ({ name, scannedRows }) => `SELECT DISTINCT ${monthOf(name)} ${scannedRows} ${dialect.limitClause(maxDates)}`,
    timeoutMs,
  );
  return months?.sort() ?? [];
}

function unitBetween(firsts: readonly string[]): TimeColumn['covers'] {
  const gaps = firsts.slice(1).map((first, index) => monthsBetween(firsts[index] ?? first, first));
  const isStep = (months: number): boolean => gaps.includes(months) && gaps.every((gap) => gap % months === 0);
  if (isStep(1)) return 'month';
  if (isStep(3)) return 'quarter';
  return isStep(12) ? 'year' : undefined;
}
