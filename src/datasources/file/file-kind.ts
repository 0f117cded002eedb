import { extname } from 'node:path';
import type { TableFile } from './import-summary.js';
import { rejectFile } from './limits.js';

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
  if (!isTableFile(name)) rejectFile('Only CSV, TSV, XLSX and Parquet files can be read.');
  if (bytes.length === 0) rejectFile('The file is empty.');
  if (start === 'PAR1') return 'parquet';
  if (start === 'PK\x03\x04' && !unsupportedWorkbookExtensions.slice(1).includes(extension)) return 'xlsx';
  if (unsupportedWorkbookExtensions.includes(extension))
    rejectFile(`${extension} workbooks cannot be read. Save it as XLSX or CSV.`);
  if (start === '\xd0\xcf\x11\xe0')
    rejectFile('It has a password, or is an old .xls workbook. Save it as XLSX with no password.');
  if (binaryExtensions.includes(extension))
    rejectFile(`It is damaged, or not a real ${extension} file. Export it again.`);
  return 'text';
}
