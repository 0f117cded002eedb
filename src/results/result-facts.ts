import type { Result } from '../sql/result.js';
import { type ExactDecimal, sumDecimals } from '../text/exact-decimal.js';
import { bucketsBetween, parseWallClockTime } from '../text/periods/wall-clock-time.js';
import type { DescribedColumn } from './describe-columns.js';
import { formatBucket } from './format/format-bucket.js';
import { formatNumber, formatSignedNumber } from './format/format-number.js';
import { formatColumnLabel } from './format/labels.js';
import {
  inferResultShape,
  numericCellValue,
  type ResultCoverage,
  type ResultRow,
  type ResultShape,
  rowGroupKey,
} from './result-shape.js';
import {
  chronologicalValues,
  computeMeasureTotal,
  computeMeasureTotalChange,
  computeRowChange,
  computeValueChange,
  type RowValue,
  rankRowsByMeasure,
  type ValueChange,
} from './statistics.js';

/** These keep the prompt short, whatever the result's size. */
const maxMeasures = 40;
const maxMeasuresInFull = 8;
const maxRanked = 5;
const maxLabelLength = 60;

const percent = { format: 'percent', decimals: 2 } as const;

/**
 * The numbers that the model would otherwise compute, often wrongly: totals, extremes, shares and changes, as short
 * English lines. They quote cell values, so send them only where the rows themselves may be sent.
 */
export function computeResultFacts(result: Result, coverage: ResultCoverage = {}): string[] {
  const shape = inferResultShape(result, coverage);
  const missing = shape.truncated ? 'more were cut off' : 'others were left out';
  const lines = [`Rows: ${shape.rows.length}${shape.hasAllRows ? '' : ` (${missing}, so there is no total)`}`];
  for (const [index, measure] of shape.measures.slice(0, maxMeasures).entries()) {
    const finders =
      index < maxMeasuresInFull
        ? [totalFacts, rankFacts, groupFacts, timeFacts, moverFacts]
        : [totalFacts, extremeFacts];
    const facts = shape.rows.length === 1 ? rowFacts(shape, measure) : finders.flatMap((find) => find(shape, measure));
    lines.push(...facts.map((fact) => `${formatColumnLabel(measure, 'en')}, ${fact}`));
  }
  return lines;
}

function rowFacts(shape: ResultShape, measure: DescribedColumn): string[] {
  return rankRowsByMeasure(shape.rows, measure).map((rowValue) => `value: ${formatRowValue(shape, rowValue, measure)}`);
}

function totalFacts(shape: ResultShape, measure: DescribedColumn): string[] {
  const total = computeMeasureTotal(shape, measure);
  if (!total) return [];
  const facts = [
    `total: ${formatNumber(total, measure)}${changeText(computeMeasureTotalChange(shape, measure), measure)}`,
  ];
  const complete = shape.rows.filter((row) => !shape.incomplete(row) && numericCellValue(row, measure));
  const mean = sumDecimals(complete.map((row) => numericCellValue(row, measure)))?.div(complete.length);
  const over = complete.length < shape.rows.length ? `the ${complete.length} complete rows` : 'the rows';
  return mean ? [...facts, `mean of ${over}: ${formatNumber(mean, { ...measure, decimals: 2 })}`] : facts;
}

function rankFacts(shape: ResultShape, measure: DescribedColumn): string[] {
  const ranked = rankRowsByMeasure(shape.rows, measure);
  const [highest] = ranked;
  const lowest = ranked.findLast(({ row }) => !shape.incomplete(row));
  if (!highest || !lowest) return [];
  const among = shape.hasAllRows ? '' : ' of these rows';
  const whole = totalForShares(shape, measure, ranked);
  const describeRow = (rowValue: RowValue): string =>
    formatRowValue(shape, rowValue, measure) + shareText(rowValue.value, whole);

  const facts = [`highest${among}: ${describeRow(highest)}`];
  if (!shape.time)
    facts.push(
      ...ranked
        .slice(1, -1)
        .slice(0, maxRanked - 1)
        .map((next) => `next: ${describeRow(next)}`),
    );
  facts.push(`lowest${among}: ${describeRow(lowest)}`);
  const gap = differenceText(highest.value.minus(lowest.value), measure);
  const times = lowest.value.gt(0) ? `, ${highest.value.div(lowest.value).toFixed(2)} times as much` : '';
  facts.push(`highest against lowest: ${gap}${times}`);
  for (const count of whole && !shape.time ? [2, 3, 5].filter((top) => top < ranked.length) : []) {
    const sum = sumDecimals(ranked.slice(0, count).map(({ value }) => value));
    if (sum) facts.push(`top ${count} together: ${formatNumber(sum, measure)}${shareText(sum, whole)}`);
  }
  return facts;
}

function extremeFacts(shape: ResultShape, measure: DescribedColumn): string[] {
  return rankFacts(shape, measure).filter((fact) => /^(highest|lowest)( of these rows)?:/.test(fact));
}

/** With several groupings, the subtotals of each. */
function groupFacts(shape: ResultShape, measure: DescribedColumn): string[] {
  if (shape.keys.length < 2 || !computeMeasureTotal(shape, measure)) return [];
  const rowValues = rankRowsByMeasure(shape.rows, measure);
  const whole = totalForShares(shape, measure, rowValues);
  return shape.keys.flatMap((key) => {
    const groups = new Map<string, RowValue>();
    for (const { row, value } of rowValues) {
      const id = rowGroupKey(row, [key]);
      groups.set(id, { row, value: value.plus(groups.get(id)?.value ?? 0) });
    }
    const scope = { ...shape, keys: [key], incomplete: key.role === 'time' ? shape.incomplete : () => undefined };
    return [...groups.values()]
      .sort((a, b) => b.value.comparedTo(a.value))
      .slice(0, maxRanked)
      .map(
        ({ row, value }) =>
          `subtotal of ${rowLabel(scope, row)}: ${formatNumber(value, measure)}${shareText(value, whole)}`,
      );
  });
}

function timeFacts(shape: ResultShape, measure: DescribedColumn): string[] {
  const timeline = chronologicalValues(shape, measure);
  const complete = timeline.filter(({ row }) => !shape.incomplete(row));
  const grain = shape.time?.grain;
  const move = (from: RowValue, to: RowValue): string =>
    `${rowLabel(shape, from.row)} to ${rowLabel(shape, to.row)}: ${formatNumber(to.value, measure)}` +
    changeText(computeValueChange(from.value, to.value), measure);
  const steps = complete.flatMap((to, i) => {
    const from = complete[i - 1];
    const isAdjacent = from && (!grain || bucketsBetween(from.ms, to.ms, grain) === 1);
    return isAdjacent ? [{ text: () => move(from, to), size: to.value.minus(from.value) }] : [];
  });
  const bySize = steps.toSorted((a, b) => b.size.comparedTo(a.size));
  const [first, last, rise, fall] = [complete[0], complete.at(-1), bySize[0], bySize.at(-1)];

  return [
    first && last && first !== last && `from first to last, ${move(first, last)}`,
    steps.length > 1 && `last step, ${steps.at(-1)?.text()}`,
    steps.length > 1 && rise?.size.gt(0) && `largest rise, ${rise.text()}`,
    steps.length > 1 && fall?.size.lt(0) && `largest fall, ${fall.text()}`,
    ...timeline
      .filter(({ row }) => shape.incomplete(row))
      .slice(0, 2)
      .map(
        ({ row, value }) => `not to be compared with the rest: ${rowLabel(shape, row)} ${formatNumber(value, measure)}`,
      ),
  ].filter((fact) => typeof fact === 'string');
}

/** The rows that moved most against the period compared with. */
function moverFacts(shape: ResultShape, measure: DescribedColumn): string[] {
  const movers = rankRowsByMeasure(shape.rows, measure)
    .flatMap((rowValue) => {
      const size = shape.incomplete(rowValue.row)
        ? undefined
        : computeRowChange(shape, rowValue.row, measure)?.difference;
      return size ? [{ reading: rowValue, size }] : [];
    })
    .sort((a, b) => b.size.comparedTo(a.size));
  const [gain, loss] = [movers[0], movers.at(-1)];
  return [
    gain?.size.gt(0) && `largest gain on the period compared: ${formatRowValue(shape, gain.reading, measure)}`,
    loss?.size.lt(0) && `largest loss on the period compared: ${formatRowValue(shape, loss.reading, measure)}`,
  ].filter((fact) => typeof fact === 'string');
}

/** The total used to compute shares. Null if any row is negative. */
function totalForShares(
  shape: ResultShape,
  measure: DescribedColumn,
  ranked: readonly RowValue[],
): ExactDecimal | null {
  return ranked.at(-1)?.value.lt(0) ? null : computeMeasureTotal(shape, measure);
}

function shareText(part: ExactDecimal, whole: ExactDecimal | null): string {
  return whole?.gt(0) ? `, ${formatNumber(part.div(whole), percent)} of the total` : '';
}

function formatRowValue(shape: ResultShape, { row, value }: RowValue, measure: DescribedColumn): string {
  const figure = formatNumber(value, measure.format === 'percent' ? percent : measure);
  return `${rowLabel(shape, row)} ${figure}${changeText(computeRowChange(shape, row, measure), measure)}`.trim();
}

function changeText(change: ValueChange | undefined, measure: DescribedColumn): string {
  if (!change) return '';
  const rate = change.rate && measure.format !== 'percent' ? `, ${formatSignedNumber(change.rate, percent)}` : '';
  return ` (was ${formatNumber(change.previous, measure)}; ${differenceText(change.difference, measure)}${rate})`;
}

function differenceText(difference: ExactDecimal, measure: DescribedColumn): string {
  if (measure.format !== 'percent') return formatSignedNumber(difference, measure);
  return `${formatSignedNumber(difference, percent).slice(0, -1)} percentage points`;
}

function rowLabel(shape: ResultShape, row: ResultRow): string {
  const parts = shape.keys.slice(0, 3).map(({ index, grain }) => {
    const cell = row[index] ?? null;
    const moment = parseWallClockTime(cell);
    if (moment && grain) return `${grain === 'week' ? 'week of ' : ''}${formatBucket(moment.ms, grain, 'en')}`;
    return cell === null ? 'NULL' : JSON.stringify(cell.slice(0, maxLabelLength));
  });
  return parts.join(' / ') + (shape.incomplete(row) ? ' (incomplete)' : '');
}
