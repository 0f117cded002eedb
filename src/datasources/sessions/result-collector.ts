import { Problem, type ProblemArguments } from '../../base/problem.js';
import type { Cell, Result, ResultColumn } from '../../sql/result.js';
import { matchesValueType } from '../values.js';

export interface ResultLimits {
  readonly rows: number;
  readonly columns: number;
  /** In UTF-16 units, as is `totalLength`. */
  readonly cellLength: number;
  readonly totalLength: number;
  /**
   * The most bytes that a server may send for one row. A whole row is held in memory before its cells can be truncated.
   */
  readonly rowBytes: number;
}

export function defaultResultLimits(rows: number): ResultLimits {
  return { rows, columns: 500, cellLength: 10_000, totalLength: 20_000_000, rowBytes: 64 * 2 ** 20 };
}

/** Not `Infinity`, since limits reach SQLite's process as JSON. */
const unlimited = Number.MAX_SAFE_INTEGER;
export const noResultLimits: ResultLimits = {
  rows: unlimited,
  columns: unlimited,
  cellLength: unlimited,
  totalLength: unlimited,
  rowBytes: unlimited,
};

export interface ResultCollector {
  /** `start`, `add` and `countBytes` return false when a limit is reached. Later input is ignored. */
  start(columns: readonly ResultColumn[]): boolean;
  add(row: Cell[]): boolean;
  countBytes(bytes: number): boolean;
  /** Throws the `Problem` if a limit refused the result. */
  finish(): Result;
}

/**
 * Collects a result row by row within the limits. `onFull` is called with the outcome as soon as a limit is reached.
 */
export function createResultCollector(
  limits: ResultLimits,
  onFull?: (outcome: Result | Problem) => void,
): ResultCollector {
  const rows: Cell[][] = [];
  let columns: readonly ResultColumn[] = [];
  let outcome: Result | Problem | undefined;
  let cellsCut = false;
  let length = 0;
  let rowBytes = 0;

  const result = (truncated: boolean): Result => ({
    columns: columns.map((column, index) => verifyColumnType(column, index, rows)),
    rows,
    truncated,
    ...(cellsCut && { cellsCut }),
  });
  const stopWith = (decided: Result | Problem): false => {
    if (!outcome) onFull?.(decided);
    outcome ??= decided;
    return false;
  };
  const stopAsTooLarge = (...cause: ProblemArguments): false => stopWith(new Problem(...cause));

  return {
    start(described: readonly ResultColumn[]): boolean {
      columns = described;
      if (columns.length <= limits.columns) return true;
      return stopAsTooLarge('result_too_many_columns', { count: columns.length, max: limits.columns });
    },
    add(row: Cell[]): boolean {
      rowBytes = 0;
      if (outcome) return false;
      if (rows.length >= limits.rows) return stopWith(result(true));
      for (const [index, cell] of row.entries()) {
        if (cell !== null && cell.length > limits.cellLength) {
          row[index] = truncateCell(cell, limits.cellLength);
          cellsCut = true;
        }
        length += 1 + (row[index]?.length ?? 0);
      }
      rows.push(row);
      return length <= limits.totalLength || stopAsTooLarge('result_too_long', { millions: limits.totalLength / 1e6 });
    },
    countBytes(bytes: number): boolean {
      rowBytes += bytes;
      return (
        rowBytes <= limits.rowBytes || stopAsTooLarge('result_row_too_large', { megabytes: limits.rowBytes / 2 ** 20 })
      );
    },
    finish(): Result {
      if (outcome instanceof Problem) throw outcome;
      return outcome ?? result(false);
    },
  };
}

/** Callers rely on the text format of each type, so a column that contains `0000-00-00` or `infinity` becomes text. */
function verifyColumnType(column: ResultColumn, index: number, rows: readonly Cell[][]): ResultColumn {
  const allCellsMatch =
    column.type === 'text' || rows.every((row) => matchesValueType(column.type, row[index] ?? null));
  return allCellsMatch ? column : { ...column, type: 'text' };
}

/** Copies through a buffer, because a slice would keep the whole of the long string alive. */
function truncateCell(cell: string, length: number): string {
  const head = cell.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '');
  return `${Buffer.from(head).toString()}…`;
}
