import { addToGroup } from '../../../../base/group-by.js';
import { rawCellText } from '../../table/row.js';
import { rowsWithNumbers, type TableBody } from '../table-body.js';
import { isAllZero, isSumOf, type SumRow, summableMeasures, sumWithoutRange } from './row-sums.js';

/** A list of accounts or departments is no longer than this. */
const maxRows = 10_000;

/** In a tree that is exported with a column for each row's parent, the parents, if each is the sum of its children. */
export function findParentTotals(body: TableBody): SumRow[] {
  if (body.rows.length > maxRows) return [];
  const measures = summableMeasures(body);
  const figures = rowsWithNumbers(body);
  const textAt = (row: number, column: number): string => rawCellText(body.rows[row]?.cells[column]);
  for (const nameColumn of body.labels) {
    const rowByName = new Map(figures.map((row) => [textAt(row, nameColumn), row]));
    if (rowByName.size < figures.length) continue;
    rowByName.delete('');
    for (const parentColumn of body.labels.filter((column) => column !== nameColumn)) {
      const children = new Map<number, number[]>();
      for (const row of figures) {
        const parent = rowByName.get(textAt(row, parentColumn));
        if (parent !== undefined && parent !== row) addToGroup(children, parent, row);
      }
      const families = [...children];
      if (
        families.some(([row, parts]) => parts.length > 1 && !isAllZero(measures, row)) &&
        families.every(([row, parts]) => isSumOf(measures, row, parts))
      )
        return families.map(([row, parts]) => sumWithoutRange(row, parts.length));
    }
  }
  return [];
}
