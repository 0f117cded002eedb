import type { DescribedColumn } from '../src/results/describe.js';
import { Exact } from '../src/results/exact.js';
import { cellText, columnText } from '../src/results/labels.js';
import { numberText, shortText, signedText } from '../src/results/number-text.js';
import { derivedOf, orderOf, type Row, type Shape, valueIn } from '../src/results/shape.js';
import {
  type Change,
  changeIn,
  type Reading,
  rankedBy,
  timelineOf,
  totalChangeOf,
  totalOf,
} from '../src/results/statistics.js';
import type { HeadlineBlock } from './card.js';
import type { ResultWords } from './wording/result.js';

/** The one figure that stands for a measure, and at most a line more about it. */
export interface Headline extends Omit<HeadlineBlock, 'kind'> {
  readonly figure?: Exact;
  readonly detail?: string;
}

/** Nothing, when the rows are records that no one figure stands for. */
export function measureHeadline(shape: Shape, measure: DescribedColumn, words: ResultWords): Headline | undefined {
  const [first] = shape.rows;
  if (first && shape.rows.length === 1)
    return shareHeadline(shape, first, measure, words) ?? rowHeadline(shape, first, measure, words);
  if (shape.keys.length === 0) return undefined;

  const total = totalOf(shape, measure);
  const name = columnText(measure, words.language);
  const totalHeadline =
    total && figureHeadline(words.total(name), total, totalChangeOf(shape, measure), measure, words);
  const extreme = extremeOf(shape, measure, words);
  const timeline = shape.truncated ? [] : timelineOf(shape, measure);
  const latest = timeline.findLast(({ row }) => !shape.incomplete(row));

  const extremeText =
    extreme && words.pair(extreme.which(''), words.aside(extreme.name, numberText(extreme.value, measure)));

  // "This year against last" is answered by the year, and its latest month comes second.
  if (latest && totalHeadline?.change) {
    const { label, value, change } = rowHeadline(shape, latest.row, measure, words, false);
    return { ...totalHeadline, detail: words.pair(label, change ? words.aside(value, change.text) : value) };
  }
  if (latest && (!totalHeadline || derivedOf(shape, measure, 'previous'))) {
    const last = timeline.at(-1) ?? latest;
    const more = [totalHeadline, last !== latest && rowHeadline(shape, last.row, measure, words, false)];
    const detail = more.flatMap((part) => (part ? [words.pair(part.label, part.value)] : []));
    if (extremeText && !totalHeadline) detail.push(extremeText);
    return { ...rowHeadline(shape, latest.row, measure, words), detail: detail.join(words.separator) };
  }
  if (totalHeadline) return { ...totalHeadline, detail: extremeText };
  if (!extreme) return undefined;
  const change = shape.incomplete(extreme.row) ? undefined : changeIn(shape, extreme.row, measure);
  return figureHeadline(`${extreme.which(name)} · ${extreme.name}`, extreme.value, change, measure, words);
}

export function countText(count: number): string {
  return numberText(new Exact(count), { decimals: 0 });
}

/** `约 154.3万` beside `1,543,210.50`. */
export function spokenText({ figure }: Headline, measure: DescribedColumn, words: ResultWords): string | undefined {
  if (!words.about || !figure?.abs().gte(100_000)) return undefined;
  const short = shortText(figure, measure, words.language);
  return short === numberText(figure, measure) ? undefined : words.about(short);
}

/** With nothing to group by, the share is all that was asked for. */
function shareHeadline(shape: Shape, row: Row, measure: DescribedColumn, words: ResultWords): Headline | undefined {
  const column = derivedOf(shape, measure, 'share');
  const [share, value] = [valueIn(row, column), valueIn(row, measure)];
  if (!column || !share || !value || shape.keys.length > 0) return undefined;
  const name = columnText(measure, words.language);
  return {
    label: words.shareOf(name),
    value: numberText(share, column),
    detail: words.pair(name, numberText(value, measure)),
  };
}

function rowHeadline(
  shape: Shape,
  row: Row,
  measure: DescribedColumn,
  words: ResultWords,
  named: boolean = true,
): Headline {
  const keys = shape.keys.length > 2 ? [] : shape.keys;
  const parts = [named && columnText(measure, words.language), nameOf({ ...shape, keys }, row, words)];
  const label = parts.filter(Boolean).join(' · ');
  const value = valueIn(row, measure);
  if (value) return figureHeadline(label, value, changeIn(shape, row, measure), measure, words);

  const cell = row[measure.index];
  const previous = valueIn(row, derivedOf(shape, measure, 'previous'));
  return {
    label,
    value: cell === null ? words.noValue : cellText(cell, measure, words),
    detail: previous ? words.pair(words.previous, numberText(previous, measure)) : undefined,
  };
}

function extremeOf(
  shape: Shape,
  measure: DescribedColumn,
  words: ResultWords,
): (Reading & { name: string; which(measure: string): string }) | undefined {
  // A query that puts the smallest first asked about the smallest.
  const values = shape.rows.map((row) => valueIn(row, measure)?.toNumber());
  const lowest = !shape.time && (values.length > 2 || !shape.whole) && orderOf(values) === 'ascending';
  const ranked = rankedBy(lowest ? shape.rows.filter((row) => !shape.incomplete(row)) : shape.rows, measure);
  const best = ranked.at(lowest ? -1 : 0);
  if (!best) return undefined;

  const ties = ranked.filter(({ value }) => value.eq(best.value));
  const { row } = ties[0] ?? best;
  const name = nameOf(shape, row, words);
  const among = shape.whole ? undefined : countText(shape.rows.length);
  return {
    row,
    value: best.value,
    name: ties.length > 1 ? words.tied(name, ties.length - 1) : name,
    which: (of) => words.extreme(lowest ? 'lowest' : 'highest', of, among),
  };
}

function nameOf(shape: Shape, row: Row, words: ResultWords): string {
  const incomplete = shape.incomplete(row);
  const parts = shape.keys.map((key) => {
    const text = cellText(row[key.index], key, words);
    if (key.grain === 'week') return words.week(text);
    // A bare "6" or "Yes" names nothing.
    return key.type === 'boolean' || (key.role === 'dimension' && /^\d+$/.test(text))
      ? `${columnText(key, words.language)} ${text}`
      : text;
  });
  const name = parts.join(' · ');
  return incomplete ? words.aside(name, incomplete === 'unfinished' ? words.soFar : words.inPart) : name;
}

function figureHeadline(
  label: string,
  figure: Exact,
  change: Change | undefined,
  measure: DescribedColumn,
  words: ResultWords,
): Headline {
  const headline = { label, figure, value: numberText(figure, measure) };
  if (!change) return headline;
  const { difference, previous, rate } = change;
  if (difference.isZero()) return { ...headline, change: { text: words.unchanged, direction: 'flat' } };
  const size =
    measure.format === 'percent'
      ? words.points(signedText(difference, measure).slice(0, -1))
      : rate
        ? signedText(rate, { format: 'percent', decimals: 1 })
        : signedText(difference, measure);
  const text = words.from(size, numberText(previous, measure));
  return { ...headline, change: { text, direction: difference.gt(0) ? 'up' : 'down' } };
}
