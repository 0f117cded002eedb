import { Exact, exactOf, isNumeral, withoutNoise } from '../exact.js';
import { momentOf } from '../moment.js';
import type { Cell, Result } from '../result.js';

/** Two columns, each cell spelled so that cells that say the same are equal. */
type Pairing = readonly [left: readonly Cell[], right: readonly Cell[]];

// Many columns that hold the same values could be paired in very many ways.
const mostTries = 2000;

/** Whether two results say the same, whatever the order of rows and columns, extra columns in one, and rounding. */
export function sameRows(a: Result, b: Result): boolean {
  if (a.rows.length !== b.rows.length || a.truncated !== b.truncated) return false;
  const [narrow, wide] =
    a.columns.length <= b.columns.length ? [columnsOf(a), columnsOf(b)] : [columnsOf(b), columnsOf(a)];
  const choices = narrow.map((column) =>
    wide.map((other) => pairingOf(column, other)).map((pairing) => (agree([pairing]) ? pairing : undefined)),
  );
  let tries = 0;
  const extend = (chosen: readonly Pairing[], used: readonly number[]): boolean =>
    choices[chosen.length]?.some((pairing, index) => {
      if (!pairing || used.includes(index) || ++tries > mostTries) return false;
      return agree([...chosen, pairing]) && extend([...chosen, pairing], [...used, index]);
    }) ?? true;
  return extend([], []);
}

const columnsOf = ({ columns, rows }: Result): Cell[][] =>
  columns.map((_, index) => rows.map((row) => row[index] ?? null));

function agree(pairings: readonly Pairing[]): boolean {
  const rowsOf = (side: 0 | 1): string =>
    String(
      (pairings[0]?.[side] ?? []).map((_, row) => JSON.stringify(pairings.map((pairing) => pairing[side][row]))).sort(),
    );
  return rowsOf(0) === rowsOf(1);
}

function pairingOf(left: readonly Cell[], right: readonly Cell[]): Pairing {
  if (![...left, ...right].every((cell) => cell === null || isNumeral(cell)))
    return [left.map(spelled), right.map(spelled)];
  const [ours, theirs] = [left.map(exactOf), right.map(exactOf)];
  const placesIn = (values: readonly (Exact | null)[]): number =>
    values.reduce((most, value) => Math.max(most, value ? withoutNoise(value).decimalPlaces() : 0), 0);
  const places = Math.min(placesIn(ours), placesIn(theirs), 6);
  // 3 for 3.4 is a dropped fraction, and 0.1 for 0.14 another number; 1,234 for 1,234.4 is rounding.
  const rounded = (value: Exact | null): Cell => {
    const kept = value && Math.max(places, value.abs().gte(100) ? 0 : value.abs().gte(1) ? 1 : 2);
    return (
      value &&
      withoutNoise(value)
        .toDecimalPlaces(kept ?? 0, Exact.ROUND_HALF_UP)
        .toString()
    );
  };
  return [ours.map(rounded), theirs.map(rounded)];
}

/** A month is the same as its first day, and true the same as 1. */
function spelled(cell: Cell): Cell {
  if (cell === 'true' || cell === 'false') return cell === 'true' ? '1' : '0';
  const moment = momentOf(cell);
  return moment ? `at ${moment.ms}` : cell;
}
