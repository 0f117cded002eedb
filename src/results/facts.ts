import { bucketText } from './bucket-text.js';
import type { DescribedColumn } from './describe.js';
import { type Exact, sumOf } from './exact.js';
import { columnText } from './labels.js';
import { bucketsBetween, momentOf } from './moment.js';
import { numberText, signedText } from './number-text.js';
import type { Result } from './result.js';
import { type Coverage, keyIn, type Row, type Shape, shapeOf, valueIn } from './shape.js';
import {
  type Change,
  changeBetween,
  changeIn,
  type Reading,
  rankedBy,
  timelineOf,
  totalChangeOf,
  totalOf,
} from './statistics.js';

/** These keep the prompt short, whatever the result's size. */
const maxMeasures = 4;
const maxRanked = 5;
const maxLabel = 60;

const percent = { format: 'percent', decimals: 2 } as const;

/**
 * The figures a writer would otherwise work out, and get wrong: totals, extremes, shares and changes, as short
 * English lines. They quote cells, so they go only where the rows themselves may.
 */
export function factsOf(result: Result, coverage: Coverage = {}): string[] {
  const shape = shapeOf(result, coverage);
  const missing = shape.truncated ? 'more were cut off' : 'others were left out';
  const lines = [`Rows: ${shape.rows.length}${shape.whole ? '' : ` (${missing}, so there is no total)`}`];
  for (const measure of shape.measures.slice(0, maxMeasures)) {
    const facts =
      shape.rows.length === 1
        ? rowFacts(shape, measure)
        : [totalFacts, rankFacts, groupFacts, timeFacts, moverFacts].flatMap((find) => find(shape, measure));
    lines.push(...facts.map((fact) => `${columnText(measure, 'en')}, ${fact}`));
  }
  return lines;
}

function rowFacts(shape: Shape, measure: DescribedColumn): string[] {
  return rankedBy(shape.rows, measure).map((reading) => `value: ${readingText(shape, reading, measure)}`);
}

function totalFacts(shape: Shape, measure: DescribedColumn): string[] {
  const total = totalOf(shape, measure);
  if (!total) return [];
  const facts = [`total: ${numberText(total, measure)}${changeText(totalChangeOf(shape, measure), measure)}`];
  const complete = shape.rows.filter((row) => !shape.incomplete(row) && valueIn(row, measure));
  const mean = sumOf(complete.map((row) => valueIn(row, measure)))?.div(complete.length);
  const over = complete.length < shape.rows.length ? `the ${complete.length} complete rows` : 'the rows';
  return mean ? [...facts, `mean of ${over}: ${numberText(mean, { ...measure, decimals: 2 })}`] : facts;
}

function rankFacts(shape: Shape, measure: DescribedColumn): string[] {
  const ranked = rankedBy(shape.rows, measure);
  const [highest] = ranked;
  const lowest = ranked.findLast(({ row }) => !shape.incomplete(row));
  if (!highest || !lowest) return [];
  const among = shape.whole ? '' : ' of these rows';
  const whole = wholeOf(shape, measure, ranked);
  const told = (reading: Reading): string => readingText(shape, reading, measure) + shareText(reading.value, whole);

  const facts = [`highest${among}: ${told(highest)}`];
  if (!shape.time)
    facts.push(
      ...ranked
        .slice(1, -1)
        .slice(0, maxRanked - 1)
        .map((next) => `next: ${told(next)}`),
    );
  facts.push(`lowest${among}: ${told(lowest)}`);
  const gap = differenceText(highest.value.minus(lowest.value), measure);
  const times = lowest.value.gt(0) ? `, ${highest.value.div(lowest.value).toFixed(2)} times as much` : '';
  facts.push(`highest against lowest: ${gap}${times}`);
  for (const count of whole && !shape.time ? [2, 3, 5].filter((top) => top < ranked.length) : []) {
    const sum = sumOf(ranked.slice(0, count).map(({ value }) => value));
    if (sum) facts.push(`top ${count} together: ${numberText(sum, measure)}${shareText(sum, whole)}`);
  }
  return facts;
}

/** With several groupings, the subtotals of each. */
function groupFacts(shape: Shape, measure: DescribedColumn): string[] {
  if (shape.keys.length < 2 || !totalOf(shape, measure)) return [];
  const readings = rankedBy(shape.rows, measure);
  const whole = wholeOf(shape, measure, readings);
  return shape.keys.flatMap((key) => {
    const groups = new Map<string, Reading>();
    for (const { row, value } of readings) {
      const id = keyIn(row, [key]);
      groups.set(id, { row, value: value.plus(groups.get(id)?.value ?? 0) });
    }
    const scope = { ...shape, keys: [key], incomplete: key.role === 'time' ? shape.incomplete : () => undefined };
    return [...groups.values()]
      .sort((a, b) => b.value.comparedTo(a.value))
      .slice(0, maxRanked)
      .map(
        ({ row, value }) =>
          `subtotal of ${nameOf(scope, row)}: ${numberText(value, measure)}${shareText(value, whole)}`,
      );
  });
}

function timeFacts(shape: Shape, measure: DescribedColumn): string[] {
  const timeline = timelineOf(shape, measure);
  const complete = timeline.filter(({ row }) => !shape.incomplete(row));
  const grain = shape.time?.grain;
  const move = (from: Reading, to: Reading): string =>
    `${nameOf(shape, from.row)} to ${nameOf(shape, to.row)}: ${numberText(to.value, measure)}` +
    changeText(changeBetween(from.value, to.value), measure);
  const steps = complete.flatMap((to, i) => {
    const from = complete[i - 1];
    const adjoins = from && (!grain || bucketsBetween(from.ms, to.ms, grain) === 1);
    return adjoins ? [{ text: () => move(from, to), size: to.value.minus(from.value) }] : [];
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
      .map(({ row, value }) => `not to be compared with the rest: ${nameOf(shape, row)} ${numberText(value, measure)}`),
  ].filter((fact) => typeof fact === 'string');
}

/** The rows that moved most against the period compared with. */
function moverFacts(shape: Shape, measure: DescribedColumn): string[] {
  const movers = rankedBy(shape.rows, measure)
    .flatMap((reading) => {
      const size = shape.incomplete(reading.row) ? undefined : changeIn(shape, reading.row, measure)?.difference;
      return size ? [{ reading, size }] : [];
    })
    .sort((a, b) => b.size.comparedTo(a.size));
  const [gain, loss] = [movers[0], movers.at(-1)];
  return [
    gain?.size.gt(0) && `largest gain on the period compared: ${readingText(shape, gain.reading, measure)}`,
    loss?.size.lt(0) && `largest loss on the period compared: ${readingText(shape, loss.reading, measure)}`,
  ].filter((fact) => typeof fact === 'string');
}

/** The total that rows are shares of; with a negative row there is none. */
function wholeOf(shape: Shape, measure: DescribedColumn, ranked: readonly Reading[]): Exact | null {
  return ranked.at(-1)?.value.lt(0) ? null : totalOf(shape, measure);
}

function shareText(part: Exact, whole: Exact | null): string {
  return whole?.gt(0) ? `, ${numberText(part.div(whole), percent)} of the total` : '';
}

function readingText(shape: Shape, { row, value }: Reading, measure: DescribedColumn): string {
  const figure = numberText(value, measure.format === 'percent' ? percent : measure);
  return `${nameOf(shape, row)} ${figure}${changeText(changeIn(shape, row, measure), measure)}`.trim();
}

function changeText(change: Change | undefined, measure: DescribedColumn): string {
  if (!change) return '';
  const rate = change.rate && measure.format !== 'percent' ? `, ${signedText(change.rate, percent)}` : '';
  return ` (was ${numberText(change.previous, measure)}; ${differenceText(change.difference, measure)}${rate})`;
}

function differenceText(difference: Exact, measure: DescribedColumn): string {
  if (measure.format !== 'percent') return signedText(difference, measure);
  return `${signedText(difference, percent).slice(0, -1)} percentage points`;
}

function nameOf(shape: Shape, row: Row): string {
  const parts = shape.keys.slice(0, 3).map(({ index, grain }) => {
    const cell = row[index] ?? null;
    const moment = momentOf(cell);
    if (moment && grain) return `${grain === 'week' ? 'week of ' : ''}${bucketText(moment.ms, grain, 'en')}`;
    return cell === null ? 'NULL' : JSON.stringify(cell.slice(0, maxLabel));
  });
  return parts.join(' / ') + (shape.incomplete(row) ? ' (incomplete)' : '');
}
