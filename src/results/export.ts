import type { Language } from '../language.js';
import { describeColumns } from './describe.js';
import { columnText } from './labels.js';
import type { Result } from './result.js';

export type ExportFormat = 'xlsx' | 'csv';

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
  return (await import('./xlsx.js')).xlsxOf(titles, columns, result.rows);
}
