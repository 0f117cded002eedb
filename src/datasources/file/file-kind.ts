import { extname } from 'node:path';
import { throwProblem } from '../../base/problem.js';
import type { TableFile } from './import-summary.js';

const textExtensions = ['.csv', '.tsv', '.tab', '.txt'];
const binaryExtensions = ['.xlsx', '.xlsm', '.parquet'];
const unsupportedWorkbookExtensions = ['.xls', '.xlsb', '.ods', '.et', '.numbers'];

/** Also true for unsupported workbook formats, so that the sender is told how to convert the file. */
export function isTableFile(name: string): boolean {
  return [...textExtensions, ...binaryExtensions, ...unsupportedWorkbookExtensions].includes(
    extname(name).toLowerCase(),
  );
}

/** Uses the content, because exports often have the wrong extension. */
export function detectFileKind({ name, bytes }: TableFile): 'text' | 'xlsx' | 'parquet' {
  const extension = extname(name).toLowerCase();
  const start = Buffer.from(bytes.subarray(0, 4)).toString('latin1');
  if (!isTableFile(name)) throwProblem('file_type_unsupported');
  if (bytes.length === 0) throwProblem('file_empty');
  if (start === 'PAR1') return 'parquet';
  if (start === 'PK\x03\x04' && !unsupportedWorkbookExtensions.slice(1).includes(extension)) return 'xlsx';
  if (unsupportedWorkbookExtensions.includes(extension)) throwProblem('workbook_format_unsupported', { extension });
  if (start === '\xd0\xcf\x11\xe0') throwProblem('workbook_locked');
  if (binaryExtensions.includes(extension)) throwProblem('file_damaged', { extension });
  return 'text';
}
