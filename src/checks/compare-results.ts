import type { Cell, Result } from '../sql/result.js';
import { ExactDecimal, isNumericText, parseDecimal, stripFloatNoise } from '../text/exact-decimal.js';
import { parseWallClockTime } from '../text/periods/wall-clock-time.js';

/** Two columns, normalized so that equivalent cells are equal. */
type ColumnPair = readonly [left: readonly Cell[], right: readonly Cell[]];

// Many columns that hold the same values could be paired in very many ways.
const maxPairingAttempts = 2000;

/**
 * Whether two results hold the same data, ignoring row order, column order, extra columns in one of them, and rounding.
 */
export function resultsAreEquivalent(a: Result, b: Result): boolean {
  if (a.rows.length !== b.rows.length || a.truncated !== b.truncated) return false;
  const [narrow, wide] =
    a.columns.length <= b.columns.length
      ? [toColumnArrays(a), toColumnArrays(b)]
      : [toColumnArrays(b), toColumnArrays(a)];
  const choices = narrow.map((column) =>
    wide
      .map((other) => normalizeColumnPair(column, other))
      .map((pairing) => (pairsMatch([pairing]) ? pairing : undefined)),
  );
  let tries = 0;
  const extend = (chosen: readonly ColumnPair[], used: readonly number[]): boolean =>
    choices[chosen.length]?.some((pairing, index) => {
      if (!pairing || used.includes(index) || ++tries > maxPairingAttempts) return false;
      return pairsMatch([...chosen, pairing]) && extend([...chosen, pairing], [...used, index]);
    }) ?? true;
  return extend([], []);
}

const toColumnArrays = ({ columns, rows }: Result): Cell[][] =>
  columns.map((_, index) => rows.map((row) => row[index] ?? null));

function pairsMatch(pairings: readonly ColumnPair[]): boolean {
  const rowsOf = (side: 0 | 1): string =>
    String(
      (pairings[0]?.[side] ?? []).map((_, row) => JSON.stringify(pairings.map((pairing) => pairing[side][row]))).sort(),
    );
  return rowsOf(0) === rowsOf(1);
}

function normalizeColumnPair(left: readonly Cell[], right: readonly Cell[]): ColumnPair {
  if (![...left, ...right].every((cell) => cell === null || isNumericText(cell)))
    return [left.map(normalizeCell), right.map(normalizeCell)];
  const [ours, theirs] = [left.map(parseDecimal), right.map(parseDecimal)];
  const placesIn = (values: readonly (ExactDecimal | null)[]): number =>
    values.reduce((most, value) => Math.max(most, value ? stripFloatNoise(value).decimalPlaces() : 0), 0);
  const places = Math.min(placesIn(ours), placesIn(theirs), 6);
  // 1,234 for 1,234.4 is accepted as rounding. 3 for 3.4 and 0.1 for 0.14 are not.
  const rounded = (value: ExactDecimal | null): Cell => {
    const kept = value && Math.max(places, value.abs().gte(100) ? 0 : value.abs().gte(1) ? 1 : 2);
    return (
      value &&
      stripFloatNoise(value)
        .toDecimalPlaces(kept ?? 0, ExactDecimal.ROUND_HALF_UP)
        .toString()
    );
  };
  return [ours.map(rounded), theirs.map(rounded)];
}

/** A month is the same as its first day, and true the same as 1. */
function normalizeCell(cell: Cell): Cell {
  if (cell === 'true' || cell === 'false') return cell === 'true' ? '1' : '0';
  const moment = parseWallClockTime(cell);
  return moment ? `at ${moment.ms}` : cell;
}
