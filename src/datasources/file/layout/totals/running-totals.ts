import { rawCellText } from '../../table/row.js';
import { hasNumbers, isLabelledAs, type TableBody } from '../table-body.js';
import type { RowMarks } from './row-marks.js';
import {
  convincingOdds,
  createRunningSum,
  type FoundTotals,
  isAllZero,
  oddsAgainstChance,
  type RunningSum,
  type SumRow,
  summableMeasures,
  sumWithoutRange,
} from './row-sums.js';

type KnownTotals = ReadonlyMap<number, SumRow>;

/** With more labels than this, a column names single rows and not kinds of rows. */
const maxKinds = 50;

/** The rows that sum all the data above them, as those that carry a ledger from one page to the next do. */
export function findRunningTotals(body: TableBody, marks: RowMarks, totals: KnownTotals): FoundTotals {
  const measures = summableMeasures(body);
  const running = createRunningSum(measures, false);
  const found: FoundTotals = { totals: [], doubtful: [] };
  let [first, parts] = [0, 0];
  for (const row of body.rows.keys()) {
    if (totals.has(row) || !hasNumbers(body, row)) continue;
    const sum = { row, first, last: row - 1, parts };
    const odds =
      parts > 1 && running.equals(row) && !isAllZero(measures, row)
        ? oddsAgainstChance(measures, [
            { ...sum, first: Math.max(first, row - 50), unequal: running.unequalMeasures(row) },
          ])
        : 0;
    const isNamed = odds > 0 && isLabelledAs(body, row, 'balance');
    if (isNamed || (marks[row] && odds >= convincingOdds)) found.totals.push(sum);
    else if (parts > 2 && odds >= convincingOdds) found.doubtful.push(sum);
    else {
      if (parts++ === 0) first = row;
      running.add(row);
    }
  }
  return found;
}

/**
 * The totals of one kind of row each, such as all targets and all actuals. Their parts are not next to each other, but
 * share a label with them. A total's label may be written only on the first of them.
 */
export function findTotalsByKind(body: TableBody, marks: RowMarks, totals: KnownTotals): SumRow[] {
  const measures = summableMeasures(body);
  const isNamed = (row: number): boolean => ['label', 'wholeLabel', 'formula'].includes(marks[row]?.by ?? '');
  if (body.labels.length < 2 || !marks.some((_, row) => isNamed(row))) return [];
  return body.labels.flatMap((column) => {
    const kinds = new Map<string, { all: RunningSum; recent: RunningSum; parts: number }>();
    const found: SumRow[] = [];
    let isInTotals = false;
    for (const [row, { cells, copies }] of body.rows.entries()) {
      const lacksOthers = body.labels.every((other) => other === column || !cells[other] || copies?.includes(other));
      isInTotals = isNamed(row) || (isInTotals && lacksOthers);
      const label = rawCellText(cells[column]);
      if (label === '' || !hasNumbers(body, row) || (totals.has(row) && !isInTotals)) continue;
      const kind = kinds.get(label);
      if (isInTotals) {
        if (!kind || !(kind.recent.equals(row) || kind.all.equals(row))) continue;
        found.push(sumWithoutRange(row, kind.parts));
        kind.recent = createRunningSum(measures);
        continue;
      }
      const own = kind ?? { all: createRunningSum(measures), recent: createRunningSum(measures), parts: 0 };
      if (kinds.set(label, own).size > maxKinds) return [];
      own.all.add(row);
      own.recent.add(row);
      own.parts++;
    }
    return found.some(({ parts }) => parts > 1) ? found : [];
  });
}
