import { compactDateToIso, parseDateCell } from '../cells/dates.js';
import { isMissingValue, isNumericCode, type ParsedNumberCell, parseNumberCell } from '../cells/numbers.js';
import { type GridRow, type RawCell, rawCellText } from './row.js';

export interface CellSample {
  readonly line: number;
  readonly value: string;
}

/**
 * A value that is valid in only one of two formats decides the column's format. A value that is valid in both, with
 * different meanings, is `eitherMark` or `eitherOrder`.
 */
type CellTrait =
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
  | 'beyondFloat'
  | 'unitless'
  | 'otherUnit'
  | 'notSerial'
  | 'notDigitDate';

export type DecimalMark = 'point' | 'comma';

/** Statistics on the cells of one column read so far. */
export interface FileColumnProfile {
  readonly first: Partial<Record<CellTrait, CellSample>>;
  readonly counts: { number: number; date: number; text: number };
  /** Approximate sums, used only to recognise total rows. */
  readonly sums: Record<DecimalMark, number>;
  readonly scales: Record<DecimalMark, number>;
  /** The first few cells of each kind, to name those that are unlike the rest. */
  readonly samples: Record<'number' | 'date' | 'text', CellSample[]>;
  largest: number;
  unit?: string;
}

const maxSamples = 5;

export function emptyColumnProfile(): FileColumnProfile {
  return {
    first: {},
    counts: { number: 0, date: 0, text: 0 },
    sums: { point: 0, comma: 0 },
    scales: { point: 0, comma: 0 },
    samples: { number: [], date: [], text: [] },
    largest: 0,
  };
}

export function addRowToProfiles(profiles: FileColumnProfile[], { cells, line }: GridRow): void {
  for (const [index, cell] of cells.entries()) {
    profiles[index] ??= emptyColumnProfile();
    if (cell !== '') addCellToProfile(profiles[index], cell, line);
  }
}

/** The profile of one column of several tables together. */
export function mergeProfiles(profiles: readonly FileColumnProfile[]): FileColumnProfile {
  const all = emptyColumnProfile();
  for (const { first, counts, sums, scales, samples, largest, unit } of profiles) {
    Object.assign(all.first, { ...first, ...all.first });
    for (const kind of ['number', 'date', 'text'] as const) {
      all.counts[kind] += counts[kind];
      all.samples[kind] = [...all.samples[kind], ...samples[kind]].slice(0, maxSamples);
    }
    for (const mark of ['point', 'comma'] as const) {
      all.sums[mark] += sums[mark];
      all.scales[mark] = Math.max(all.scales[mark], scales[mark]);
    }
    all.largest = Math.max(all.largest, largest);
    all.unit ??= unit;
    if (unit !== undefined && unit !== all.unit) all.first.otherUnit ??= first.number;
  }
  return all;
}

function addCellToProfile(profile: FileColumnProfile, cell: RawCell, line: number): void {
  const { first, counts } = profile;
  const value = rawCellText(cell);
  const recordTrait = (trait: CellTrait): void => {
    first[trait] ??= { line, value: value.slice(0, 40) };
  };
  const count = (kind: keyof typeof counts): void => {
    if (counts[kind]++ < maxSamples) profile.samples[kind].push({ line, value: value.slice(0, 40) });
  };
  const date = typeof cell === 'string' && parseDateCell(cell);
  const number = !date && parseNumberCell(cell);
  if (number) {
    count('number');
    addNumberToProfile(profile, number, recordTrait);
  } else if (date) {
    count('date');
    recordTrait('date');
    recordTrait(date.time === 'zoned' ? 'zoned' : 'unzoned');
    if (date.time) recordTrait('time');
    if (date.dayFirst !== date.monthFirst)
      recordTrait(date.dayFirst && date.monthFirst ? 'eitherOrder' : date.dayFirst ? 'dayFirst' : 'monthFirst');
  } else if (isMissingValue(value)) recordTrait('missing');
  else {
    count('text');
    recordTrait(isNumericCode(value) ? 'code' : /^(true|false)$/i.test(value) ? 'boolean' : 'text');
  }
}

function addNumberToProfile(
  profile: FileColumnProfile,
  number: ParsedNumberCell,
  recordTrait: (trait: CellTrait) => void,
): void {
  const { point, comma, unit } = number;
  const digits = point ?? comma ?? '';
  const amount = Number(digits);
  recordTrait('number');
  if (digits.length > 18 && digits.replace(/^[-0.]+|\./g, '').length > 17) recordTrait('beyondFloat');
  if (point !== comma) recordTrait(point && comma ? 'eitherMark' : point ? 'point' : 'comma');
  if (!Number.isInteger(amount) || (comma !== digits && !Number.isInteger(Number(comma ?? 0)))) recordTrait('fraction');
  if (unit === undefined && amount !== 0) recordTrait('unitless');
  profile.unit ??= unit;
  if (unit !== undefined && unit !== profile.unit) recordTrait('otherUnit');
  // The years 1954 to 2064.
  if (unit || amount < 20_000 || amount > 60_000) recordTrait('notSerial');
  if (!profile.first.notDigitDate && !parseDateCell(compactDateToIso(digits))) recordTrait('notDigitDate');
  profile.largest = Math.max(profile.largest, Math.abs(amount));
  profile.sums.point += amount;
  profile.sums.comma += comma === digits || !comma ? amount : Number(comma);
  profile.scales.point = Math.max(profile.scales.point, countDecimalPlaces(point));
  profile.scales.comma = Math.max(profile.scales.comma, countDecimalPlaces(comma));
}

export function countDecimalPlaces(digits: string = ''): number {
  const at = digits.indexOf('.');
  return at < 0 ? 0 : digits.length - at - 1;
}
