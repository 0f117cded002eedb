import { extname } from 'node:path';
import type { TableFile } from './imported.js';
import { refuse } from './limits.js';

const textFiles = ['.csv', '.tsv', '.tab', '.txt'];
const packedFiles = ['.xlsx', '.xlsm', '.parquet'];
const otherWorkbooks = ['.xls', '.xlsb', '.ods', '.et', '.numbers'];

/** Workbooks of other formats count, so that whoever sends one is told how to save it. */
export function isTableFile(name: string): boolean {
  return [...textFiles, ...packedFiles, ...otherWorkbooks].includes(extname(name).toLowerCase());
}

/** Goes by the content, since exports often carry the wrong extension. */
export function kindOf({ name, bytes }: TableFile): 'text' | 'xlsx' | 'parquet' {
  const extension = extname(name).toLowerCase();
  const start = Buffer.from(bytes.subarray(0, 4)).toString('latin1');
  if (!isTableFile(name)) refuse('Only CSV, TSV, XLSX and Parquet files can be read.');
  if (bytes.length === 0) refuse('The file is empty.');
  if (start === 'PAR1') return 'parquet';
  if (start === 'PK\x03\x04' && !otherWorkbooks.slice(1).includes(extension)) return 'xlsx';
  if (otherWorkbooks.includes(extension)) refuse(`${extension} workbooks cannot be read. Save it as XLSX or CSV.`);
  if (start === '\xd0\xcf\x11\xe0')
    refuse('It has a password, or is an old .xls workbook. Save it as XLSX with no password.');
  if (packedFiles.includes(extension)) refuse(`It is damaged, or not a real ${extension} file. Export it again.`);
  return 'text';
}
