import { extname } from 'node:path';
import { throwProblem } from '../../base/problem.js';
import type { TableFile } from './import-summary.js';

/** Systems export text and HTML as `.xls`, so that Excel opens it. */
const textExtensions = ['.csv', '.tsv', '.tab', '.txt', '.xls'];
const binaryExtensions = ['.xlsx', '.xlsm', '.parquet'];
const unsupportedWorkbookExtensions = ['.xlsb', '.ods', '.et', '.numbers'];

export function isReadableTableFile(name: string): boolean {
  return [...textExtensions, ...binaryExtensions].includes(extname(name).toLowerCase());
}

/** Also true for unsupported workbook formats, so that the sender is told how to convert the file. */
export function isTableFile(name: string): boolean {
  return isReadableTableFile(name) || unsupportedWorkbookExtensions.includes(extname(name).toLowerCase());
}

/** Uses the content, because exports often have the wrong extension. */
export function detectFileKind({ name, bytes }: TableFile): 'text' | 'markup' | 'xls' | 'xlsx' | 'parquet' {
  const extension = extname(name).toLowerCase();
  const start = Buffer.from(bytes.subarray(0, 4)).toString('latin1');
  if (!isTableFile(name)) throwProblem('file_type_unsupported');
  if (bytes.length === 0) throwProblem('file_empty');
  if (start === 'PAR1') return 'parquet';
  if (unsupportedWorkbookExtensions.includes(extension)) throwProblem('workbook_format_unsupported', { extension });
  if (start === 'PK\x03\x04') return 'xlsx';
  // An XLSX workbook with a password is in the same container as an old one.
  if (start === '\xd0\xcf\x11\xe0') return extension === '.xls' ? 'xls' : throwProblem('workbook_locked');
  if (binaryExtensions.includes(extension)) throwProblem('file_damaged', { extension });
  const opening = Buffer.from(bytes.subarray(0, 1000)).toString('latin1');
  return extension === '.xls' && /^[\s\0\xef\xbb\xbf\xfe\xff]*</.test(opening) ? 'markup' : 'text';
}
