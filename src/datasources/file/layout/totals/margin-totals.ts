import { addToGroup } from '../../../../base/group-by.js';
import { hasNumbers, rowLabels, type TableBody } from '../table-body.js';
import { isWholeLabel, type RowMarks } from './row-marks.js';
import { isAllZero, isSumOf, type SumRow, summableMeasures, sumWithoutRange } from './row-sums.js';

/**
 * The rows of a cube whose label in one column is "All", if each is the sum of the rows that have its other labels. They
 * may be in any order.
 */
export function findMarginTotals(body: TableBody, marks: RowMarks): SumRow[] {
  const marked = [...marks.keys()].filter((row) => marks[row]?.by === 'label' || marks[row]?.by === 'wholeLabel');
  if (body.labels.length < 2 || marked.length < 2) return [];
  const measures = summableMeasures(body);
  return body.labels.flatMap((_, at) => {
    const margins = new Set(marked.filter((row) => isWholeLabel(rowLabels(body, row)[at] ?? '')));
    if (new Set([...margins].map((row) => rowLabels(body, row)[at])).size !== 1 || margins.size < 2) return [];
    const otherLabels = (row: number): string => rowLabels(body, row).toSpliced(at, 1).join('\n');
    const groups = new Map<string, number[]>();
    for (const row of body.rows.keys())
      if (hasNumbers(body, row) && !margins.has(row)) addToGroup(groups, otherLabels(row), row);
    const sums = [...margins].map((row) => ({ row, parts: groups.get(otherLabels(row)) ?? [] }));
    const addUp =
      sums.every(({ row, parts }) => isSumOf(measures, row, parts)) &&
      sums.some(({ row, parts }) => parts.length > 1 && !isAllZero(measures, row));
    return addUp ? sums.map(({ row, parts }) => sumWithoutRange(row, parts.length)) : [];
  });
}
