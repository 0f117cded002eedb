import { Problem } from '../../problem.js';

const megabyte = 2 ** 20;

/** Each holds for the files of one import together, but `columns` and `lineBytes`. */
export const fileLimits = {
  bytes: 200 * megabyte,
  /** A full sheet of 1,048,576 rows and 20 columns is about 800 MB of XML. */
  unpackedBytes: 1024 * megabyte,
  /** The text of all cells. */
  textBytes: 1024 * megabyte,
  lineBytes: 10 * megabyte,
  rows: 5_000_000,
  columns: 1000,
  /** Blank cells within a table count. */
  cells: 100_000_000,
  tables: 200,
} as const;

export type Limit = keyof typeof fileLimits;

/** Counts an amount against a limit, and refuses once the limit is passed. */
export type Spend = (limit: Limit, amount: number) => void;

const excesses: Readonly<Record<Limit, string>> = {
  bytes: `It is larger than ${fileLimits.bytes / megabyte} MB`,
  unpackedBytes: `It unpacks to more than ${fileLimits.unpackedBytes / megabyte} MB`,
  textBytes: `Its cells hold more than ${fileLimits.textBytes / megabyte} MB of text`,
  lineBytes: `It has a line longer than ${fileLimits.lineBytes / megabyte} MB`,
  rows: `It has more than ${fileLimits.rows} rows`,
  columns: `It has more than ${fileLimits.columns} columns`,
  cells: `It has more than ${fileLimits.cells} cells`,
  tables: `It has more than ${fileLimits.tables} tables`,
};

export function requireWithin(limit: Limit, amount: number): void {
  if (amount > fileLimits[limit]) refuse(`${excesses[limit]}. Send a part of it, or load it into a database.`);
}

export function spender(spent: Partial<Record<Limit, number>>): Spend {
  return (limit, amount) => {
    spent[limit] = (spent[limit] ?? 0) + amount;
    requireWithin(limit, spent[limit]);
  };
}

export function refuse(reason: string): never {
  throw new Problem('bad_file', reason);
}

/** Puts the name of the file or sheet before any refusal. */
export async function naming<T>(place: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw error instanceof Problem ? new Problem(error.code, `${place}: ${error.message}`) : error;
  }
}
