import { readDate } from '../cells/dates.js';
import { isCode, isMissing, readNumber, type WrittenNumber } from '../cells/numbers.js';
import { type RawCell, textOf } from './row.js';

export interface Sighting {
  readonly line: number;
  readonly value: string;
}

/** A value that fits only one of two conventions settles the column; one that differs under them is `either`. */
export type Trait =
  | 'point'
  | 'comma'
  | 'eitherMark'
  | 'dayFirst'
  | 'monthFirst'
  | 'eitherOrder'
  | 'number'
  | 'date'
  | 'time'
  | 'zoned'
  | 'unzoned'
  | 'boolean'
  | 'text'
  | 'code'
  | 'missing'
  | 'fraction'
  | 'unitless'
  | 'otherUnit'
  | 'notSerial'
  | 'notDigitDate';

export type Mark = 'point' | 'comma';

/** What the cells of one column have been so far. */
export interface Profile {
  readonly first: Partial<Record<Trait, Sighting>>;
  readonly counts: { number: number; date: number; text: number };
  /** Only close enough to recognise a total. */
  readonly sums: Record<Mark, number>;
  readonly scales: Record<Mark, number>;
  largest: number;
  unit?: string;
}

export function emptyProfile(): Profile {
  return {
    first: {},
    counts: { number: 0, date: 0, text: 0 },
    sums: { point: 0, comma: 0 },
    scales: { point: 0, comma: 0 },
    largest: 0,
  };
}

export function observe(profile: Profile, cell: RawCell, line: number): void {
  const { first, counts } = profile;
  const value = textOf(cell);
  const saw = (trait: Trait): void => {
    first[trait] ??= { line, value: value.slice(0, 40) };
  };
  const date = typeof cell === 'string' && readDate(cell);
  const number = !date && readNumber(cell);
  if (number) {
    counts.number++;
    observeNumber(profile, number, saw);
  } else if (date) {
    counts.date++;
    saw('date');
    saw(date.time === 'zoned' ? 'zoned' : 'unzoned');
    if (date.time) saw('time');
    if (date.dayFirst !== date.monthFirst)
      saw(date.dayFirst && date.monthFirst ? 'eitherOrder' : date.dayFirst ? 'dayFirst' : 'monthFirst');
  } else if (isMissing(value)) saw('missing');
  else {
    counts.text++;
    saw(isCode(value) ? 'code' : /^(true|false)$/i.test(value) ? 'boolean' : 'text');
  }
}

function observeNumber(profile: Profile, number: WrittenNumber, saw: (trait: Trait) => void): void {
  const { point, comma, unit } = number;
  const digits = point ?? comma ?? '';
  const amount = Number(digits);
  saw('number');
  if (point !== comma) saw(point && comma ? 'eitherMark' : point ? 'point' : 'comma');
  if (!Number.isInteger(amount) || (comma !== digits && !Number.isInteger(Number(comma ?? 0)))) saw('fraction');
  if (unit === undefined && amount !== 0) saw('unitless');
  profile.unit ??= unit;
  if (unit !== undefined && unit !== profile.unit) saw('otherUnit');
  // The years 1954 to 2064.
  if (unit || amount < 20_000 || amount > 60_000) saw('notSerial');
  if (!profile.first.notDigitDate && !readDate(digitDate(digits))) saw('notDigitDate');
  profile.largest = Math.max(profile.largest, Math.abs(amount));
  profile.sums.point += amount;
  profile.sums.comma += comma === digits || !comma ? amount : Number(comma);
  profile.scales.point = Math.max(profile.scales.point, scaleOf(point));
  profile.scales.comma = Math.max(profile.scales.comma, scaleOf(comma));
}

/** 20240131 with its dashes; anything else as it is. */
export function digitDate(digits: string): string {
  return digits.replace(/^((?:19|20)\d\d)(\d\d)(\d\d)$/, '$1-$2-$3');
}

export function scaleOf(digits: string = ''): number {
  const at = digits.indexOf('.');
  return at < 0 ? 0 : digits.length - at - 1;
}
