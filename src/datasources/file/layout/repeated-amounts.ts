import { columnNameSuggests } from '../../../text/column-name-hints.js';
import type { ChooseReading } from '../readings.js';
import { rawCellText } from '../table/row.js';
import { findMeasureKind } from './measure-names.js';
import type { MeasureColumn, TableBody } from './table-body.js';

/** Asks about an amount that is the same on every line of an order, and empties its copies if it counts once. */
export function countRepeatsOnce(body: TableBody, choose: ChooseReading): TableBody {
  const id = body.keys.find((column) => columnNameSuggests(body.names[column] ?? '', 'identifier'));
  if (id === undefined) return body;
  const ids = body.rows.map(({ cells }) => rawCellText(cells[id]));
  const copies = [...ids.keys()].filter((row) => ids[row] !== '' && ids[row] === ids[row - 1]);
  const isRepeated = ({ index, values, isSummable }: MeasureColumn): boolean => {
    const name = body.names[index] ?? '';
    const isMoney = columnNameSuggests(name, 'quantity') || /total|freight|shipping|fee|[额费]$/i.test(name);
    return (
      isSummable &&
      isMoney &&
      findMeasureKind(name) !== 'count' &&
      copies.every((row) => Object.is(values[row], values[row - 1])) &&
      new Set(copies.flatMap((row) => values[row] || [])).size > 1
    );
  };
  const once = body.measures.filter(isRepeated).flatMap(({ index }) => {
    const question = { columns: [body.names[index] ?? ''], line: body.rows[copies[0] ?? 0]?.line };
    return choose({ kind: 'repeats', ...question }, ['everyRow', 'once']) === 'once' ? [index] : [];
  });
  if (once.length === 0) return body;
  const isCopy = new Set(copies);
  const rows = body.rows.map((row, at) =>
    isCopy.has(at) ? { ...row, cells: row.cells.map((cell, index) => (once.includes(index) ? '' : cell)) } : row,
  );
  return { ...body, rows };
}
