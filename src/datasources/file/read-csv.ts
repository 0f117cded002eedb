import Papa from 'papaparse';
import { throwProblem } from '../../base/problem.js';
import { decodeText } from '../../text/decode-text.js';
import { parseNumberCell } from './cells/numbers.js';
import { checkFileLimit } from './limits.js';
import { type CellGrid, cleanCellText, type GridRow, indentOf } from './table/row.js';

/** In order of preference, since a comma is the likeliest to stand inside a value. */
const separators = ['\t', ';', '|', ','];

export function readCsv(bytes: Uint8Array): CellGrid {
  const { text, encoding } = decodeText(bytes) ?? throwProblem('file_not_text');
  checkLineLimits(text);
  const start = text.slice(0, 200_000);
  if (/^\s*(<[!?a-z]|[[{]\s*[[{]?\s*"[^"\n]*"\s*:)/i.test(start)) throwProblem('file_not_a_table');
  const separator = /^"?sep=(.)"?\n/i.exec(start)?.[1] ?? detectSeparator(start);
  return {
    separator,
    async read(onRow) {
      readRows(text, separator, onRow);
      return /^(ascii|utf-8)/.test(encoding) ? [] : [{ kind: 'encoding', encoding: encoding.toUpperCase() }];
    },
  };
}

/** A fast check that rejects an oversized file before parsing, which could take a minute. */
function checkLineLimits(text: string): void {
  for (let start = 0, line = 0; start < text.length; line++) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    checkFileLimit('rows', line);
    checkFileLimit('lineBytes', end - start);
    start = end;
  }
}

function readRows(text: string, separator: string, onRow: (row: GridRow) => void): void {
  let line = 1;
  Papa.parse<string[]>(trimSpacesBeforeQuotes(text, separator), {
    delimiter: separator,
    newline: '\n',
    // Its fast mode splits the whole text into lines at once.
    fastMode: false,
    step({ data, errors }: Papa.ParseStepResult<string[]>): void {
      if (errors.length > 0) throwProblem('csv_unclosed_quote', { line });
      checkFileLimit('columns', data.length - 1);
      const isMarkup = (line === 1 && /^sep=.?$/i.test(data[0] ?? '')) || /^```\w*$/.test(data[0] ?? '');
      let height = 1;
      for (const cell of data) if (cell.includes('\n')) height += cell.split('\n').length - 1;
      const indents = data.some((cell) => cell !== cell.trimStart()) ? data.map(indentOf) : undefined;
      if (!isMarkup) onRow({ line, cells: data.map(cleanCellText), indents, height });
      line += height;
    },
  });
}

/** The parser recognises an opening quote only as the first character of a field. */
function trimSpacesBeforeQuotes(text: string, separator: string): string {
  if (!separators.includes(separator) || !text.includes(`${separator} "`)) return text;
  return text.replace(new RegExp(`(^|[\\n${separator}]) *("[^"]*(?:""[^"]*)*")`, 'g'), '$1$2');
}

/**
 * Picks the separator that gives the most lines the same number of fields. Papa's own detection fails when the file
 * starts with a title line.
 */
function detectSeparator(start: string): string {
  const scores = separators.map((separator) => {
    const rows = Papa.parse<string[]>(trimSpacesBeforeQuotes(start, separator), {
      delimiter: separator,
      newline: '\n',
      preview: 200,
    }).data.filter((row) => row.join('').trim() !== '');
    const byWidth = new Map<number, number>();
    for (const { length } of rows) byWidth.set(length, (byWidth.get(length) ?? 0) + 1);
    const sameWidthRows = Math.max(0, ...[...byWidth].map(([width, count]) => (width > 1 ? count : 0)));
    // Values such as 12,5 and 7,25 are one column with decimal commas, not two columns.
    const onlyNumbers = rows.every((row) => row.length === 1 || parseNumberCell(row.join(separator)));
    return onlyNumbers || sameWidthRows * 3 < (byWidth.get(1) ?? 0) ? 0 : sameWidthRows;
  });
  return separators[scores.indexOf(Math.max(...scores))] ?? '\t';
}
