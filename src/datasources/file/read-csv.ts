import Papa from 'papaparse';
import { decodeText } from '../../decode-text.js';
import { readNumber } from './cells/numbers.js';
import { refuse, requireWithin } from './limits.js';
import { cleanText, type Grid, type Row } from './table/row.js';

/** In order of preference, since a comma is the likeliest to stand inside a value. */
const separators = ['\t', ';', '|', ','];

export function readCsv(bytes: Uint8Array): Grid {
  const { text, encoding } = decodeText(bytes) ?? refuse('It does not hold text. Export it again as CSV or XLSX.');
  checkLines(text);
  const start = text.slice(0, 200_000);
  if (/^\s*(<[!?a-z]|[[{]\s*[[{]?\s*"[^"\n]*"\s*:)/i.test(start)) refuse('It holds HTML, XML or JSON, not a table.');
  const separator = /^"?sep=(.)"?\n/i.exec(start)?.[1] ?? separatorOf(start);
  return {
    separator,
    async read(onRow) {
      readRows(text, separator, onRow);
      return /^(ascii|utf-8)/.test(encoding) ? [] : [{ kind: 'encoding', encoding: encoding.toUpperCase() }];
    },
  };
}

/** Refuses in a moment what parsing would take a minute to. */
function checkLines(text: string): void {
  for (let start = 0, line = 0; start < text.length; line++) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    requireWithin('rows', line);
    requireWithin('lineBytes', end - start);
    start = end;
  }
}

function readRows(text: string, separator: string, onRow: (row: Row) => void): void {
  let line = 1;
  Papa.parse<string[]>(unpadded(text, separator), {
    delimiter: separator,
    newline: '\n',
    // Its fast mode splits the whole text into lines at once.
    fastMode: false,
    step({ data, errors }: Papa.ParseStepResult<string[]>): void {
      if (errors.length > 0)
        refuse(`Line ${line} has a quotation mark that is not closed. Write one inside a quoted value as "".`);
      requireWithin('columns', data.length - 1);
      const isMarkup = (line === 1 && /^sep=.?$/i.test(data[0] ?? '')) || /^```\w*$/.test(data[0] ?? '');
      if (!isMarkup) onRow({ line, cells: data.map(cleanText) });
      line++;
      for (const cell of data) if (cell.includes('\n')) line += cell.split('\n').length - 1;
    },
  });
}

/** The parser takes a quotation mark for one only at the very start of a field. */
function unpadded(text: string, separator: string): string {
  if (!separators.includes(separator) || !text.includes(`${separator} "`)) return text;
  return text.replace(new RegExp(`(^|[\\n${separator}]) *("[^"]*(?:""[^"]*)*")`, 'g'), '$1$2');
}

/** The one that gives the most lines the same number of fields. Papa's own guess fails under a title. */
function separatorOf(start: string): string {
  const scores = separators.map((separator) => {
    const rows = Papa.parse<string[]>(unpadded(start, separator), {
      delimiter: separator,
      newline: '\n',
      preview: 200,
    }).data.filter((row) => row.join('').trim() !== '');
    const byWidth = new Map<number, number>();
    for (const { length } of rows) byWidth.set(length, (byWidth.get(length) ?? 0) + 1);
    const alike = Math.max(0, ...[...byWidth].map(([width, count]) => (width > 1 ? count : 0)));
    // One column of 12,5 and 7,25 is not two.
    const onlyNumbers = rows.every((row) => row.length === 1 || readNumber(row.join(separator)));
    return onlyNumbers || alike * 3 < (byWidth.get(1) ?? 0) ? 0 : alike;
  });
  return separators[scores.indexOf(Math.max(...scores))] ?? '\t';
}
