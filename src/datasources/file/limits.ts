import { Problem } from '../../base/problem.js';

const megabyte = 2 ** 20;

/** Limits apply to all files of one import together, except `columns` and `lineBytes`. */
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

export type FileLimitName = keyof typeof fileLimits;

/** Adds to the usage of a limit, and throws once the limit is exceeded. */
export type AddFileUsage = (limit: FileLimitName, amount: number) => void;

const limitMessages: Readonly<Record<FileLimitName, string>> = {
  bytes: `It is larger than ${fileLimits.bytes / megabyte} MB`,
  unpackedBytes: `It unpacks to more than ${fileLimits.unpackedBytes / megabyte} MB`,
  textBytes: `Its cells hold more than ${fileLimits.textBytes / megabyte} MB of text`,
  lineBytes: `It has a line longer than ${fileLimits.lineBytes / megabyte} MB`,
  rows: `It has more than ${fileLimits.rows} rows`,
  columns: `It has more than ${fileLimits.columns} columns`,
  cells: `It has more than ${fileLimits.cells} cells`,
  tables: `It has more than ${fileLimits.tables} tables`,
};

export function checkFileLimit(limit: FileLimitName, amount: number): void {
  if (amount > fileLimits[limit]) rejectFile(`${limitMessages[limit]}. Send a part of it, or load it into a database.`);
}

export function createUsageCounter(spent: Partial<Record<FileLimitName, number>>): AddFileUsage {
  return (limit, amount) => {
    spent[limit] = (spent[limit] ?? 0) + amount;
    checkFileLimit(limit, spent[limit]);
  };
}

export function rejectFile(reason: string): never {
  throw new Problem('bad_file', reason);
}

/** Adds the name of the file or sheet to the start of any `Problem` message. */
export async function withErrorPrefix<T>(prefix: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw error instanceof Problem ? new Problem(error.code, `${prefix}: ${error.message}`) : error;
  }
}
