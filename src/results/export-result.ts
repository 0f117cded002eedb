import { createThreadPool } from '../base/thread-pool.js';
import { tidyNumberCells } from '../semantic/shown-values.js';
import type { Result } from '../sql/result.js';
import type { Language } from '../text/language.js';
import { describeColumns } from './describe-columns.js';
import { dimensionValueLabel, formatColumnLabel } from './format/labels.js';

import type { XlsxSheet } from './xlsx.js';

type ExportFormat = 'xlsx' | 'csv';

/** A larger workbook would hold up the thread that must acknowledge chat events within three seconds. */
const maxCellsInline = 20_000;

export interface NamedResult {
  readonly name: string;
  readonly result: Result;
  /** They replace the columns' own names. */
  readonly headers?: readonly string[];
}

/** Every row as a file for a spreadsheet, in which nothing is a formula. */
export async function exportResult(
  result: Result,
  format: ExportFormat,
  language: Language,
  headers?: readonly string[],
): Promise<Buffer> {
  const named = { name: 'Sheet1', result, headers };
  if (format === 'xlsx') return exportWorkbook([named], language);
  const sheet = toSheet(named, language);
  return (await import('./csv.js')).writeCsv(sheet.headers, sheet.rows);
}

export async function exportWorkbook(results: readonly NamedResult[], language: Language): Promise<Buffer> {
  const sheets = results.map((each) => toSheet(each, language));
  const cells = sheets.reduce((sum, { rows, columns }) => sum + rows.length * columns.length, 0);
  return cells <= maxCellsInline ? (await import('./xlsx.js')).xlsxOf(sheets) : writeXlsxInWorker(sheets);
}

function toSheet({ name, result, headers }: NamedResult, language: Language): XlsxSheet {
  const columns = describeColumns(result);
  const { rows } = tidyNumberCells(result);
  return {
    name,
    // A derived column may have the same display names as its measure, and two columns must not have the same header.
    headers:
      headers ??
      columns.map((column) => (column.names && !column.derived ? formatColumnLabel(column, language) : column.name)),
    columns,
    rows: columns.some(({ values }) => values)
      ? rows.map((row) => row.map((cell, at) => cell && dimensionValueLabel(cell, columns[at], language)))
      : rows,
  };
}

async function writeXlsxInWorker(sheets: readonly XlsxSheet[]): Promise<Buffer> {
  const pool = await createThreadPool<readonly XlsxSheet[], Uint8Array>('src/results/xlsx.js', {
    name: 'xlsxOf',
  });
  try {
    return Buffer.from(await pool.run(sheets));
  } finally {
    await pool.destroy();
  }
}
