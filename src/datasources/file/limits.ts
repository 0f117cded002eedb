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

const sizeLimitCodes = {
  bytes: 'file_too_large',
  unpackedBytes: 'file_unpacks_too_large',
  textBytes: 'file_too_much_text',
  lineBytes: 'file_line_too_long',
} as const;

export function checkFileLimit(limit: FileLimitName, amount: number): void {
  const max = fileLimits[limit];
  if (amount <= max) return;
  if (limit === 'rows' || limit === 'columns' || limit === 'cells' || limit === 'tables')
    throw new Problem('file_too_many', { max, unit: limit });
  throw new Problem(sizeLimitCodes[limit], { max: max / megabyte });
}

export function createUsageCounter(spent: Partial<Record<FileLimitName, number>>): AddFileUsage {
  return (limit, amount) => {
    spent[limit] = (spent[limit] ?? 0) + amount;
    checkFileLimit(limit, spent[limit]);
  };
}

/** Adds the name of the file or sheet to any problem with its content. */
export async function withErrorPrefix<T>(
  place: { file: string } | { sheet: string },
  read: () => T | Promise<T>,
): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof Problem) || error.code !== 'bad_file') throw error;
    const cause = error.detail;
    throw 'file' in place ? new Problem('in_file', { ...place, cause }) : new Problem('in_sheet', { ...place, cause });
  }
}
