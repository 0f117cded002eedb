import { columnNameSuggests, columnNameToWords } from '../../../text/column-name-hints.js';
import type { ChooseReading } from '../readings.js';
import { rawCellText } from '../table/row.js';
import { findMeasureKind } from './measure-names.js';
import type { MeasureColumn, TableBody } from './table-body.js';
import { isRoundedSum } from './totals/row-sums.js';

/**
 * Asks about an amount that is the same on every line of an order or every row of a group, and empties its copies if it
 * counts once.
 */
export function countRepeatsOnce(body: TableBody, choose: ChooseReading): TableBody {
  const isRowNumber = (column: number): boolean =>
    body.rows.every(({ cells }, row) => rawCellText(cells[column]) === String(row + 1));
  const id = body.keys.find((key) => columnNameSuggests(body.names[key] ?? '', 'identifier') && !isRowNumber(key));
  const once = body.measures.flatMap((measure) => {
    const name = body.names[measure.index] ?? '';
    if (!measure.isSummable) return [];
    const isMoney =
      (columnNameSuggests(name, 'quantity') || /total|freight|shipping|fee|[额费]$/i.test(name)) &&
      findMeasureKind(name) !== 'count';
    for (const column of body.labels) {
      const copies = findCopies(body, column, measure);
      if (!copies || !((column === id && isMoney) || isOfGroup(body, column, measure, copies))) continue;
      const question = { columns: [name], line: body.rows[[...copies][0] ?? 0]?.line };
      const isOnce = choose({ kind: 'repeats', ...question }, ['everyRow', 'once']) === 'once';
      return isOnce ? [{ index: measure.index, copies }] : [];
    }
    return [];
  });
  if (once.length === 0) return body;
  const rows = body.rows.map((row, at) => ({
    ...row,
    cells: row.cells.map((cell, index) =>
      once.some((each) => each.index === index && each.copies.has(at)) ? '' : cell,
    ),
  }));
  return { ...body, rows };
}

/** The rows that have the label of the row above, if they all have its amount too, and the amounts differ by label. */
function findCopies({ rows }: TableBody, column: number, { values }: MeasureColumn): Set<number> | undefined {
  const copies: number[] = [];
  for (let row = 1; row < rows.length; row++) {
    const label = rawCellText(rows[row]?.cells[column]);
    if (label === '' || label !== rawCellText(rows[row - 1]?.cells[column])) continue;
    if (!Object.is(values[row], values[row - 1])) return undefined;
    copies.push(row);
  }
  return new Set(copies.flatMap((row) => values[row] || [])).size > 1 ? new Set(copies) : undefined;
}

/** A fee may be equal for all on one plan. A group's own amount is a target, is named after it, or sums another column. */
function isOfGroup(body: TableBody, column: number, measure: MeasureColumn, copies: ReadonlySet<number>): boolean {
  const [name = '', group = ''] = [measure.index, column].map((index) => columnNameToWords(body.names[index] ?? ''));
  const starts = [...body.rows.keys()].filter((row) => !copies.has(row));
  const isSumOfColumn = ({ values, step }: MeasureColumn): boolean =>
    starts.every((start, at) => {
      const parts = values.slice(start, starts[at + 1]);
      const sum = parts.reduce((sofar, value) => sofar + (value || 0), 0);
      return isRoundedSum(measure.values[start] || 0, sum, parts.length, step);
    });
  const varies = ({ values }: MeasureColumn): boolean =>
    [...copies].some((row) => !Object.is(values[row], values[row - 1]));
  const isNamed =
    findMeasureKind(name.replace(group, '')) === 'planned' ||
    (group !== '' && name.startsWith(group) && /total|[合总]计|总/.test(name));
  return body.measures.some((other) => other !== measure && (isSumOfColumn(other) || (isNamed && varies(other))));
}
