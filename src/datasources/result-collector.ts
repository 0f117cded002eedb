import { Problem } from '../problem.js';
import type { Cell, Result, ResultColumn } from '../results/result.js';
import { fits } from './values.js';

export interface ResultLimits {
  readonly rows: number;
  readonly columns: number;
  /** In UTF-16 units, as is `totalLength`. */
  readonly cellLength: number;
  readonly totalLength: number;
  /** What a server may send for one row, which is held whole before its cells can be cut. */
  readonly rowBytes: number;
}

export function limitsFor(rows: number): ResultLimits {
  return { rows, columns: 500, cellLength: 10_000, totalLength: 20_000_000, rowBytes: 64 * 2 ** 20 };
}

/** Not `Infinity`, since limits reach SQLite's process as JSON. */
const any = Number.MAX_SAFE_INTEGER;
export const noLimits: ResultLimits = { rows: any, columns: any, cellLength: any, totalLength: any, rowBytes: any };

export interface ResultCollector {
  /** These three answer whether more is wanted. Once one has said no, the rest is ignored. */
  start(columns: readonly ResultColumn[]): boolean;
  add(row: Cell[]): boolean;
  receive(bytes: number): boolean;
  /** Throws the `Problem` if a limit refused the result. */
  finish(): Result;
}

/** Gathers a result row by row within the limits. `onFull` hears the outcome as soon as a limit decides it. */
export function collectResult(limits: ResultLimits, onFull?: (outcome: Result | Problem) => void): ResultCollector {
  const rows: Cell[][] = [];
  let columns: readonly ResultColumn[] = [];
  let outcome: Result | Problem | undefined;
  let cellsCut = false;
  let length = 0;
  let rowBytes = 0;

  const result = (truncated: boolean): Result => ({
    columns: columns.map((column, index) => settleType(column, index, rows)),
    rows,
    truncated,
    ...(cellsCut && { cellsCut }),
  });
  const stopWith = (decided: Result | Problem): false => {
    if (!outcome) onFull?.(decided);
    outcome ??= decided;
    return false;
  };
  const refuse = (message: string): false => stopWith(new Problem('result_too_large', message));

  return {
    start(described: readonly ResultColumn[]): boolean {
      columns = described;
      if (columns.length <= limits.columns) return true;
      return refuse(`The result has ${columns.length} columns, and the limit is ${limits.columns}.`);
    },
    add(row: Cell[]): boolean {
      rowBytes = 0;
      if (outcome) return false;
      if (rows.length >= limits.rows) return stopWith(result(true));
      for (const [index, cell] of row.entries()) {
        if (cell !== null && cell.length > limits.cellLength) {
          row[index] = cut(cell, limits.cellLength);
          cellsCut = true;
        }
        length += 1 + (row[index]?.length ?? 0);
      }
      rows.push(row);
      return (
        length <= limits.totalLength || refuse(`The result is over ${limits.totalLength / 1e6} million characters.`)
      );
    },
    receive(bytes: number): boolean {
      rowBytes += bytes;
      return rowBytes <= limits.rowBytes || refuse(`One row of the result is over ${limits.rowBytes / 2 ** 20} MB.`);
    },
    finish(): Result {
      if (outcome instanceof Problem) throw outcome;
      return outcome ?? result(false);
    },
  };
}

/** Readers rely on a type's spelling, so a column that holds `0000-00-00` or `infinity` is text. */
function settleType(column: ResultColumn, index: number, rows: readonly Cell[][]): ResultColumn {
  const holds = column.type === 'text' || rows.every((row) => fits(column.type, row[index] ?? null));
  return holds ? column : { ...column, type: 'text' };
}

/** Copies through a buffer, because a slice would keep the whole of the long string alive. */
function cut(cell: string, length: number): string {
  const head = cell.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '');
  return `${Buffer.from(head).toString()}…`;
}
