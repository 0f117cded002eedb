import type { Language } from '../language.js';
import { threadPool } from '../thread-pool.js';
import { describeColumns } from './describe.js';
import { columnText } from './labels.js';
import type { Result } from './result.js';

import type { Sheet } from './xlsx.js';

type ExportFormat = 'xlsx' | 'csv';

/** A larger workbook would hold up the thread that must acknowledge chat events within three seconds. */
const maxCellsInline = 20_000;

/** Every row as a file for a spreadsheet, in which nothing is a formula. `headers` replace the columns' own names. */
export async function exportResult(
  result: Result,
  format: ExportFormat,
  language: Language,
  headers?: readonly string[],
): Promise<Buffer> {
  const columns = describeColumns(result);
  // A derived column may carry its measure's names, and two columns must not be headed alike.
  const titles =
    headers ?? columns.map((column) => (column.names && !column.derived ? columnText(column, language) : column.name));
  if (format === 'csv') return (await import('./csv.js')).csvOf(titles, result.rows);
  const sheet = { headers: titles, columns, rows: result.rows };
  const small = result.rows.length * columns.length <= maxCellsInline;
  return small ? (await import('./xlsx.js')).xlsxOf(sheet) : xlsxInThread(sheet);
}

async function xlsxInThread(sheet: Sheet): Promise<Buffer> {
  const pool = await threadPool<Sheet, Uint8Array>('src/results/xlsx.js', {
    name: 'xlsxOf',
  });
  try {
    return Buffer.from(await pool.run(sheet));
  } finally {
    await pool.destroy();
  }
}
