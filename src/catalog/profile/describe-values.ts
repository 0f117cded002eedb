import { groupBy } from '../../base/group-by.js';
import { isPlaceholderTime, storageOfValues } from '../../semantic/load/time/stored-time-format.js';
import type { Cell } from '../../sql/result.js';
import type { Column } from '../../sql/schema.js';
import { columnNameSuggests, columnNameToWords } from '../../text/column-name-hints.js';
import { maxValueLength, sortByFrequency } from '../samples/sample-probes.js';
import type { ColumnProfile } from './table-profile.js';

const maxTextValues = 200;
/** A whole-number column with no more values than this may hold codes. */
const maxCodes = 12;
const maxPatterns = 8;
const maxSpellings = 4;
const personalDataPattern = /[\w.+-]@[\w-]+\.[a-z]|(?<![\d.])(?:1[3-9]\d{9}|\d{15,18}[\dx])(?!\d)/i;
const textMarkerPattern = /^\s*(|-+|—|\/|\?|\\n|#?n\/a|null|none|nan|无|空|暂无)\s*$/i;
const timeMarkerPattern = /^(0000-00-00|0001-01-01|1900-01-01|1970-01-01|9999-?12-?31)|^(0|-1)$/;
/** A date in any order of its parts, with or without a time of day. */
const writtenDatePattern = /^(\d{4}[-/.年]\d\d?([-/.月]\d\d?)|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d{4}年\d\d?月)/;
/** A figure, perhaps with a currency, separators or a unit. */
const writtenNumberPattern = /^\s*[-+(]?\p{Sc}?\s?-?(0|[1-9][\d,. ]*|0?[.,]\d+)\s?(%|\p{L}{1,3})?\)?\s*$/u;

/** What is kept of the counted values of a column: all of them, or none. */
export function listValues(
  column: Column,
  counts: ReadonlyMap<Cell, number>,
  allRows: boolean,
): Pick<ColumnProfile, 'values' | 'complete'> {
  const cells = [...counts.keys()].filter((cell) => cell !== null);
  const isCode = cells.length <= maxCodes && cells.every((cell) => /^(-?\d{1,6}|true|false)$/.test(cell));
  const isListed = column.type === 'text' ? cells.length <= maxTextValues && !cells.some(isPrivate) : isCode;
  return isListed ? sortByFrequency([...counts], allRows) : { values: [], complete: false };
}

export function describeValues(column: Column, cells: readonly Cell[], allRows: boolean): ColumnProfile {
  const counts = new Map<Cell, number>();
  for (const cell of cells) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  const present = [...counts.keys()].filter((cell) => cell !== null);
  const filled = present.filter((cell) => !textMarkerPattern.test(cell));
  const times = filled.filter((cell) => !isTimeMarker(cell));
  const holds = findHeldKind(column, times, filled);
  const isTime = column.type === 'date' || column.type === 'datetime' || (holds !== undefined && holds !== 'number');
  const real = isTime ? times : filled;
  const isReal = new Set(real);
  const isOpen = !present.some(isPrivate);
  const profile: ColumnProfile = {
    name: column.name,
    ...(isTime ? { values: [], complete: false } : listValues(column, counts, allRows)),
    hasNulls: counts.has(null),
    isEmpty: present.length === 0,
    nullMarkers: present.filter((cell) => !isReal.has(cell) && cell.length < 30).sort(),
    unique: present.length > 1 && present.every((cell) => counts.get(cell) === 1),
    holds,
    spellings: column.type === 'text' && isOpen ? findSpellings(real) : [],
  };
  const sorted = real.toSorted(column.type === 'number' ? (a, b) => Number(a) - Number(b) : undefined);
  return {
    ...profile,
    range: allRows && isOpen ? describeRange(column, profile, sorted[0], sorted.at(-1)) : undefined,
  };
}

export function describeRange(
  { type }: Column,
  { holds, spellings }: ColumnProfile,
  lowest: Cell | undefined,
  highest: Cell | undefined,
): ColumnProfile['range'] {
  if (!lowest || !highest) return undefined;
  if (type === 'number' && !holds) {
    const [low, high] = [Number(lowest), Number(highest)];
    return Number.isFinite(low + high) ? [roundOutward(low, Math.floor), roundOutward(high, Math.ceil)] : undefined;
  }
  // Only text that starts with the year sorts by time.
  if (holds === 'number' || (type === 'text' && !holds) || spellings.some((text) => !/^\d{4}-?\d\d/.test(text)))
    return undefined;
  const [first, last] = [lowest, highest].map((value) => (isTimeMarker(value) ? undefined : monthOf(value, holds)));
  return first && last ? [first, last] : undefined;
}

/** Nobody asked for these values, so they are dropped at any sign of being free text or personal. */
function isPrivate(cell: string): boolean {
  return cell.length > maxValueLength || personalDataPattern.test(cell);
}

function isTimeMarker(cell: string): boolean {
  return timeMarkerPattern.test(cell) || isPlaceholderTime(cell);
}

function findHeldKind(column: Column, times: readonly string[], filled: readonly string[]): ColumnProfile['holds'] {
  if (filled.length === 0 || (column.type !== 'text' && column.type !== 'number')) return undefined;
  if (column.type === 'text' && times.length > 0 && times.every((cell) => writtenDatePattern.test(cell))) return 'time';
  const storage = times.length > 0 ? storageOfValues(times) : 'unknown';
  if (storage === 'month' || storage === 'yyyymmdd') return storage;
  // An id or an amount can have as many digits, so the name must agree.
  const isNamedAsTime =
    columnNameSuggests(column.name, 'day') ||
    columnNameSuggests(column.name, 'month') ||
    /time|date$|\b(ts|on|period|created|updated)\b|时间|日期/.test(
      `${column.comment ?? ''} ${columnNameToWords(column.name)}`,
    );
  if (isNamedAsTime && (storage === 'epoch' || storage === 'epoch_ms' || storage === 'yyyymm')) return storage;
  return column.type === 'text' && filled.every((cell) => writtenNumberPattern.test(cell)) ? 'number' : undefined;
}

/** One example for each pattern of digits and other characters, if there are only a few patterns. */
function findSpellings(values: readonly string[]): string[] {
  const groups = [...groupBy(values.toSorted(), (value) => value.replace(/\d+/g, '0'))];
  if (groups.length > maxPatterns || !groups.every(([pattern]) => pattern.includes('0'))) return [];
  // A day over 12 shows which part of a date is the month.
  const showsDay = (value: string): boolean => /(?<![\d: ])(1[3-9]|2\d|3[01])(?![\d:])/.test(value);
  return groups
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, maxSpellings)
    .flatMap(([, alike]) => alike.find(showsDay) ?? alike[0] ?? []);
}

function monthOf(value: string, holds: ColumnProfile['holds']): string | undefined {
  const isEpoch = holds === 'epoch' || holds === 'epoch_ms';
  const text: string | null = isEpoch ? new Date(Number(value) * (holds === 'epoch' ? 1000 : 1)).toJSON() : value;
  return /^(\d{4})-?(\d\d)/
    .exec(text ?? '')
    ?.slice(1)
    .join('-');
}

/** To two digits. */
function roundOutward(figure: number, round: (figure: number) => number): string {
  if (figure === 0) return '0';
  const unit = 10 ** (Math.floor(Math.log10(Math.abs(figure))) - 1);
  return String(Number((round(Number((figure / unit).toPrecision(12))) * unit).toPrecision(12)));
}
