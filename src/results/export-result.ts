import { createThreadPool } from '../base/thread-pool.js';
import type { Result } from '../sql/result.js';
import type { Language } from '../text/language.js';
import { describeColumns } from './describe-columns.js';
import { formatColumnLabel } from './format/labels.js';

import type { XlsxSheet } from './xlsx.js';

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
  // A derived column may have the same display names as its measure, and two columns must not have the same header.
  const titles =
    headers ??
    columns.map((column) => (column.names && !column.derived ? formatColumnLabel(column, language) : column.name));
  if (format === 'csv') return (await import('./csv.js')).writeCsv(titles, result.rows);
  const sheet = { headers: titles, columns, rows: result.rows };
  const small = result.rows.length * columns.length <= maxCellsInline;
  return small ? (await import('./xlsx.js')).xlsxOf(sheet) : writeXlsxInWorker(sheet);
}

async function writeXlsxInWorker(sheet: XlsxSheet): Promise<Buffer> {
  const pool = await createThreadPool<XlsxSheet, Uint8Array>('src/results/xlsx.js', {
    name: 'xlsxOf',
  });
  try {
    return Buffer.from(await pool.run(sheet));
  } finally {
    await pool.destroy();
  }
}
