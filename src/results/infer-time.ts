import type { ResultColumn } from '../sql/result.js';
import { columnNameSuggests } from '../text/column-name-hints.js';
import type { Grain } from '../text/periods/period.js';
import {
  bucketsBetween,
  dayMs,
  monthIndexToMs,
  monthsPerGrain,
  parseWallClockTime,
  toMonthIndex,
  type WallClockTime,
} from '../text/periods/wall-clock-time.js';

/** Whether an undescribed column holds time, and in what buckets; a timestamp has no grain. */
export function inferTimeColumn(
  column: ResultColumn,
  cells: readonly string[],
): { readonly grain?: Grain } | undefined {
  if (cells.length === 0) return column.type === 'date' || column.type === 'datetime' ? {} : undefined;
  const moments: WallClockTime[] = [];
  for (const cell of cells) {
    const moment = parseWallClockTime(cell);
    if (!moment || (/^\d+$/.test(cell) && !digitsAreTime(column, cell, moment))) return undefined;
    moments.push(moment);
  }

  const written = new Set(moments.map((moment) => moment.written));
  if (written.has('clock')) return {};
  if (written.size > 1) return undefined;
  const grain = moments[0]?.written as Grain;
  // `%Y-%W` and `year || '-' || quarter` write what looks like a month.
  if (grain === 'month' && (columnNameSuggests(column.name, 'week') || columnNameSuggests(column.name, 'quarter')))
    return undefined;
  return { grain: grain === 'day' ? inferGrainFromDates(column.name, moments) : grain };
}

/** 2026 can be an amount or a year, so only the column name can decide. */
function digitsAreTime({ name, type }: ResultColumn, cell: string, { written }: WallClockTime): boolean {
  if (!/^(1[5-9]|2[01])/.test(cell) || written === 'clock') return false;
  if (type === 'text' && /^(strftime|to_char|date_format|substr)/i.test(name)) return true;
  const counted = (['aggregate', 'quantity', 'duration'] as const).some((hint) => columnNameSuggests(name, hint));
  return !counted && columnNameSuggests(name, written);
}

/**
 * Truncated dates are each bucket's first day. Unless the column name confirms the grain, consecutive buckets are
 * required as evidence.
 */
function inferGrainFromDates(name: string, moments: readonly WallClockTime[]): Grain {
  const days = [...new Set(moments.map((moment) => moment.ms))].sort((a, b) => a - b);
  const fitting = (['year', 'quarter', 'month', 'week'] as const).filter((grain) =>
    days.every((day) =>
      grain === 'week'
        ? (day - (days[0] ?? 0)) % (7 * dayMs) === 0
        : day === monthIndexToMs(toMonthIndex(day)) && toMonthIndex(day) % monthsPerGrain[grain] === 0,
    ),
  );
  const named = fitting.findLast((grain) => columnNameSuggests(name, grain));
  if (named) return named;
  if (days.length < 3 || (columnNameSuggests(name, 'day') && !/trunc/i.test(name))) return 'day';
  const hasAdjacentBuckets = (grain: Grain): boolean =>
    days.some((day, i) => bucketsBetween(days[i - 1] ?? day, day, grain) === 1);
  return fitting.find(hasAdjacentBuckets) ?? 'day';
}
