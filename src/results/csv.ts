import { stringify } from 'csv-stringify/sync';

import { isNumeral } from './exact.js';
import type { Row } from './shape.js';

/** Exact values, with NULL as nothing and empty text as `""`. Without the byte-order mark Excel garbles Chinese. */
export function csvOf(headers: readonly string[], rows: readonly Row[]): Buffer {
  const records = [headers, ...rows].map((row) => row.map((cell) => (cell === null ? null : disarmed(cell))));
  // Where Excel splits on semicolons or tabs, only quotes keep what follows one from starting a cell.
  return Buffer.from(stringify(records, { bom: true, record_delimiter: 'windows', quoted_match: /^$|[;\t\r\n]/ }));
}

/** The library's own `escape_formulas` would spoil negative numbers, which arrive here as text. */
function disarmed(cell: string): string {
  const formula = /^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(cell) && !(cell.startsWith('-') && isNumeral(cell));
  return formula ? `'${cell}` : cell;
}
