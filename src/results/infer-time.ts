import type { Grain } from '../time/period.js';
import { nameSays } from './column-names.js';
import { bucketsBetween, dayMs, type Moment, momentOf, monthNumber, monthStart, monthsIn } from './moment.js';
import type { ResultColumn } from './result.js';

/** Whether an undescribed column holds time, and in what buckets; a timestamp has no grain. */
export function inferTime(column: ResultColumn, cells: readonly string[]): { readonly grain?: Grain } | undefined {
  if (cells.length === 0) return column.type === 'date' || column.type === 'datetime' ? {} : undefined;
  const moments: Moment[] = [];
  for (const cell of cells) {
    const moment = momentOf(cell);
    if (!moment || (/^\d+$/.test(cell) && !digitsAreTime(column, cell, moment))) return undefined;
    moments.push(moment);
  }

  const written = new Set(moments.map((moment) => moment.written));
  if (written.has('clock')) return {};
  if (written.size > 1) return undefined;
  const grain = moments[0]?.written as Grain;
  // `%Y-%W` and `year || '-' || quarter` write what looks like a month.
  if (grain === 'month' && (nameSays(column.name, 'week') || nameSays(column.name, 'quarter'))) return undefined;
  return { grain: grain === 'day' ? grainOfDays(column.name, moments) : grain };
}

/** 2026 is as good an amount as it is a year, so only the name can tell. */
function digitsAreTime({ name, type }: ResultColumn, cell: string, { written }: Moment): boolean {
  if (!/^(1[5-9]|2[01])/.test(cell) || written === 'clock') return false;
  if (type === 'text' && /^(strftime|to_char|date_format|substr)/i.test(name)) return true;
  const counted = (['aggregate', 'quantity', 'duration'] as const).some((hint) => nameSays(name, hint));
  return !counted && nameSays(name, written);
}

/** Truncated dates are each bucket's first day. Unless the name agrees, it takes a run of buckets to believe it. */
function grainOfDays(name: string, moments: readonly Moment[]): Grain {
  const days = [...new Set(moments.map((moment) => moment.ms))].sort((a, b) => a - b);
  const fitting = (['year', 'quarter', 'month', 'week'] as const).filter((grain) =>
    days.every((day) =>
      grain === 'week'
        ? (day - (days[0] ?? 0)) % (7 * dayMs) === 0
        : day === monthStart(monthNumber(day)) && monthNumber(day) % monthsIn[grain] === 0,
    ),
  );
  const named = fitting.findLast((grain) => nameSays(name, grain));
  if (named) return named;
  if (days.length < 3 || (nameSays(name, 'day') && !/trunc/i.test(name))) return 'day';
  const adjoin = (grain: Grain): boolean => days.some((day, i) => bucketsBetween(days[i - 1] ?? day, day, grain) === 1);
  return fitting.find(adjoin) ?? 'day';
}
