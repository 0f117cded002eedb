import { stringify } from 'csv-stringify/sync';

import { isNumericText } from '../text/exact-decimal.js';
import type { ResultRow } from './result-shape.js';

/** Exact values, with NULL as nothing and empty text as `""`. Without the byte-order mark Excel garbles Chinese. */
export function writeCsv(headers: readonly string[], rows: readonly ResultRow[]): Buffer {
  const records = [headers, ...rows].map((row) => row.map((cell) => (cell === null ? null : escapeFormula(cell))));
  // Where Excel splits on semicolons or tabs, only quotes keep what follows one from starting a cell.
  return Buffer.from(stringify(records, { bom: true, record_delimiter: 'windows', quoted_match: /^$|[;\t\r\n]/ }));
}

/** The library's own `escape_formulas` would spoil negative numbers, which arrive here as text. */
function escapeFormula(cell: string): string {
  const formula = /^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(cell) && !(cell.startsWith('-') && isNumericText(cell));
  return formula ? `'${cell}` : cell;
}
