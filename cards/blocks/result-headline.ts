import type { DescribedColumn } from '../../src/results/describe-columns.js';
import { formatCompactNumber, formatNumber, formatSignedNumber } from '../../src/results/format/format-number.js';
import { formatColumnLabel, formatResultCell } from '../../src/results/format/labels.js';
import {
  detectSortOrder,
  findDerivedColumn,
  numericCellValue,
  type ResultRow,
  type ResultShape,
} from '../../src/results/result-shape.js';
import {
  chronologicalValues,
  computeMeasureTotal,
  computeMeasureTotalChange,
  computeRowChange,
  computeValueChange,
  type RowValue,
  rankRowsByMeasure,
  type ValueChange,
} from '../../src/results/statistics.js';
import { ExactDecimal } from '../../src/text/exact-decimal.js';
import type { HeadlineBlock } from '../card.js';
import type { ResultWords } from '../wording/result.js';

/** The main number for a measure, with at most one line of detail. */
export interface ResultHeadline extends Omit<HeadlineBlock, 'kind'> {
  readonly figure?: ExactDecimal;
  readonly detail?: string;
}

const maxNamedPeriods = 4;

/** Returns undefined when the rows are a list of records that no single number summarises. */
export function measureHeadline(
  shape: ResultShape,
  measure: DescribedColumn,
  words: ResultWords,
): ResultHeadline | undefined {
  const [first] = shape.rows;
  if (first && shape.rows.length === 1)
    return shareHeadline(shape, first, measure, words) ?? rowHeadline(shape, first, measure, words);
  if (shape.keys.length === 0) return undefined;

  const total = numericCellValue(shape.wholePeriod, measure) ?? computeMeasureTotal(shape, measure);
  const name = formatColumnLabel(measure, words.language);
  const totalHeadline =
    total &&
    numberHeadline(
      measure.additive ? words.total(name) : name,
      total,
      computeMeasureTotalChange(shape, measure),
      measure,
      words,
    );
  const extreme = findHighestOrLowest(shape, measure, words);
  const timeline = shape.truncated ? [] : chronologicalValues(shape, measure);
  const latest = timeline.findLast(({ row }) => !shape.incomplete(row));

  const extremeText =
    extreme &&
    words.labelValue(extreme.which(''), words.withParentheses(extreme.name, formatNumber(extreme.value, measure)));

  if (shape.layout === 'periods' && timeline.length === 0 && shape.keys.length === 1 && first) {
    const others = shape.rows.slice(1, maxNamedPeriods).map((row) => rowHeadline(shape, row, measure, words, false));
    const detail = others.map(({ label, value }) => words.labelValue(label, value)).join(words.separator);
    return { ...rowHeadline(shape, first, measure, words), detail };
  }
  // For "this year against last", the headline is the total for the year, and the latest month is the detail.
  if (latest && totalHeadline?.change) {
    const { label, value, change } = rowHeadline(shape, latest.row, measure, words, false);
    return {
      ...totalHeadline,
      detail: words.labelValue(label, change ? words.withParentheses(value, change.text) : value),
    };
  }
  if (latest && (!totalHeadline || findDerivedColumn(shape, measure, 'previous'))) {
    const last = timeline.at(-1) ?? latest;
    const more = [totalHeadline, last !== latest && rowHeadline(shape, last.row, measure, words, false)];
    const detail = more.flatMap((part) => (part ? [words.labelValue(part.label, part.value)] : []));
    if (extremeText && !totalHeadline) detail.push(extremeText);
    const headline = rowHeadline(shape, latest.row, measure, words);
    const start = timeline.find(({ row }) => !shape.incomplete(row)) ?? latest;
    const hasOwnChange = findDerivedColumn(shape, measure, 'previous') || start === latest;
    const change = hasOwnChange ? headline.change : changeOverSeries(shape, start, latest, measure, words);
    return { ...headline, ...(change && { change }), detail: detail.join(words.separator) };
  }
  if (totalHeadline) return { ...totalHeadline, detail: extremeText };
  if (!extreme) return undefined;
  const change = shape.incomplete(extreme.row) ? undefined : computeRowChange(shape, extreme.row, measure);
  return numberHeadline(`${extreme.which(name)} · ${extreme.name}`, extreme.value, change, measure, words);
}

/** The last value alone does not say what happened over the period. */
function changeOverSeries(
  shape: ResultShape,
  start: RowValue,
  end: RowValue,
  measure: DescribedColumn,
  words: ResultWords,
): ResultHeadline['change'] {
  const changeFrom = (size: string, previous: string): string =>
    words.changeSince(size, rowLabel(shape, start.row, words), previous);
  const change = computeValueChange(start.value, end.value);
  return change?.difference.isZero()
    ? undefined
    : numberHeadline('', end.value, change, measure, { ...words, changeFrom }).change;
}

export function formatCount(count: number): string {
  return formatNumber(new ExactDecimal(count), { decimals: 0 });
}

/** A short form of a large number: `约 154.3万`, shown beside `1,543,210.50`. */
export function approximateNumberText(
  { figure }: ResultHeadline,
  measure: DescribedColumn,
  words: ResultWords,
): string | undefined {
  if (!words.approximately || !figure?.abs().gte(100_000)) return undefined;
  const short = formatCompactNumber(figure, measure, words.language);
  return short === formatNumber(figure, measure) ? undefined : words.approximately(short);
}

/** When the query has no grouping, the user asked only for the share, so it is the headline. */
function shareHeadline(
  shape: ResultShape,
  row: ResultRow,
  measure: DescribedColumn,
  words: ResultWords,
): ResultHeadline | undefined {
  const column = findDerivedColumn(shape, measure, 'share');
  const [share, value] = [numericCellValue(row, column), numericCellValue(row, measure)];
  if (!column || !share || !value || shape.keys.length > 0) return undefined;
  const name = formatColumnLabel(measure, words.language);
  return {
    label: words.shareOf(name),
    value: formatNumber(share, column),
    detail: words.labelValue(name, formatNumber(value, measure)),
  };
}

function rowHeadline(
  shape: ResultShape,
  row: ResultRow,
  measure: DescribedColumn,
  words: ResultWords,
  includeMeasureName: boolean = true,
): ResultHeadline {
  const keys = shape.keys.length > 2 ? [] : shape.keys;
  const parts = [
    includeMeasureName && formatColumnLabel(measure, words.language),
    rowLabel({ ...shape, keys }, row, words),
  ];
  const label = parts.filter(Boolean).join(' · ');
  const value = numericCellValue(row, measure);
  if (value) return numberHeadline(label, value, computeRowChange(shape, row, measure), measure, words);

  const cell = row[measure.index];
  const previous = numericCellValue(row, findDerivedColumn(shape, measure, 'previous'));
  return {
    label,
    value: cell === null ? words.noValue : formatResultCell(cell, measure, words),
    detail: previous ? words.labelValue(words.previous, formatNumber(previous, measure)) : undefined,
  };
}

function findHighestOrLowest(
  shape: ResultShape,
  measure: DescribedColumn,
  words: ResultWords,
): (RowValue & { name: string; which(measure: string): string }) | undefined {
  // If the rows are sorted in ascending order, the question was about the lowest value.
  const values = shape.rows.map((row) => numericCellValue(row, measure)?.toNumber());
  const isRanked = !shape.time && !(shape.hasAllRows && shape.keys.some(({ ordered }) => ordered));
  const lowest = isRanked && (values.length > 2 || !shape.hasAllRows) && detectSortOrder(values) === 'ascending';
  // Part of a bucket can only understate a sum, so it may still be the highest. Its average or rate could be anything.
  const isFair = (row: ResultRow): boolean => !shape.incomplete(row) || (!lowest && measure.additive !== false);
  const ranked = rankRowsByMeasure(shape.rows.filter(isFair), measure);
  const best = ranked.at(lowest ? -1 : 0);
  if (!best) return undefined;

  const ties = ranked.filter(({ value }) => value.eq(best.value));
  const { row } = ties[0] ?? best;
  const name = rowLabel(shape, row, words);
  const among = shape.hasAllRows ? undefined : formatCount(shape.rows.length);
  return {
    row,
    value: best.value,
    name: ties.length > 1 ? words.tied(name, ties.length - 1) : name,
    which: (of) => words.extreme(lowest ? 'lowest' : 'highest', of, among),
  };
}

function rowLabel(shape: ResultShape, row: ResultRow, words: ResultWords): string {
  const incomplete = shape.incomplete(row);
  const parts = shape.keys.map((key) => {
    const text = formatResultCell(row[key.index], key, words);
    if (key.grain === 'week') return words.week(text);
    // A value such as "6" or "Yes" is unclear alone, so put the column name before it.
    return key.type === 'boolean' || (key.role === 'dimension' && /^\d+$/.test(text))
      ? `${formatColumnLabel(key, words.language)} ${text}`
      : text;
  });
  const name = parts.join(' · ');
  return incomplete ? words.withParentheses(name, incomplete === 'unfinished' ? words.soFar : words.inPart) : name;
}

function numberHeadline(
  label: string,
  figure: ExactDecimal,
  change: ValueChange | undefined,
  measure: DescribedColumn,
  words: ResultWords,
): ResultHeadline {
  const headline = { label, figure, value: formatNumber(figure, measure) };
  if (!change) return headline;
  const { difference, previous, rate } = change;
  if (difference.isZero()) return { ...headline, change: { text: words.unchanged, direction: 'flat' } };
  const size =
    measure.format === 'percent'
      ? words.points(formatSignedNumber(difference, measure).slice(0, -1))
      : rate
        ? formatSignedNumber(rate, { format: 'percent', decimals: 1 })
        : formatSignedNumber(difference, measure);
  const text = words.changeFrom(size, formatNumber(previous, measure));
  return { ...headline, change: { text, direction: difference.gt(0) ? 'up' : 'down', better: measure.better } };
}
