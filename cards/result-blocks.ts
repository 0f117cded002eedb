import type { ChartKind } from '../src/charts/chart-kind.js';
import { chartSpec } from '../src/charts/chart-spec.js';
import { nearestChart } from '../src/charts/choose-chart.js';
import { type Language, labelIn } from '../src/language.js';
import { cellText, columnText, rowText } from '../src/results/labels.js';
import type { Result } from '../src/results/result.js';
import { type Coverage, type Shape, shapeOf } from '../src/results/shape.js';
import type { Block, Field } from './card.js';
import { countText, type Headline, measureHeadline, spokenText } from './result-headline.js';
import { answerTable, headerText } from './result-table.js';
import { type ResultWords, resultWords } from './wording/result.js';

export interface ResultOptions extends Coverage {
  /** Left out, or not honest for this result, it gives way to the nearest kind that is. */
  readonly chart?: ChartKind;
  readonly language: Language;
}

interface ResultBlocks {
  readonly blocks: Block[];
  /** The headline as one line. */
  readonly summary: string;
  /** The kind that was drawn. */
  readonly chart: ChartKind;
}

/** Longer text is no headline. */
const maxHeadline = 60;

/** The part of an answer card that shows a result: headline, chart and some rows. */
export function resultBlocks(result: Result, options: ResultOptions): ResultBlocks {
  const words = resultWords[options.language];
  if (result.rows.length === 0)
    return {
      blocks: [{ kind: 'text', text: words.noRows }, ...rankingNotes(result, words)],
      summary: words.noRows,
      chart: 'table',
    };

  const shape = shapeOf(result, options);
  const chart = nearestChart(shape, options.chart);
  const { blocks, summary } = opening(shape, words, result.tied === true && result.rows.length === 1);

  const spec = chartSpec(shape, chart, words);
  if (spec) blocks.push({ kind: 'chart', spec, alt: words.pair(words.charts[chart], summary) });
  if (result.rows.length > 1 || options.chart === 'table') blocks.push(answerTable(result, shape, words));
  else blocks.push(...restOfRow(shape, words));
  blocks.push(...rankingNotes(result, words));
  return { blocks, summary: summary.replace(/\s+/g, ' '), chart };
}

/** What the rows of a ranking would otherwise claim falsely. */
function rankingNotes({ tied, skipsEmpty, rows, columns }: Result, words: ResultWords): Block[] {
  const groups = columns.flatMap(({ role, grain, name, names = [name] }) =>
    grain ? [words.aPeriod] : role === 'dimension' ? [labelIn(names, words.language)] : [],
  );
  const notes = [
    ...(tied ? [words.tieAtCut(rows.length === 1)] : []),
    ...(skipsEmpty ? [words.skipsEmpty(groups)] : []),
  ];
  return notes.length > 0 ? [{ kind: 'notes', notes }] : [];
}

function opening(shape: Shape, words: ResultWords, tied: boolean): Omit<ResultBlocks, 'chart'> {
  const figures = shape.measures.flatMap((measure) => {
    const headline = isRecord(shape) ? undefined : measureHeadline(shape, measure, words);
    return headline ? [{ ...headline, spoken: spokenText(headline, measure, words) }] : [];
  });
  const [main = { ...listHeadline(shape, words), spoken: undefined }, ...others] = figures;
  const { value, change, spoken, detail } = main;
  const label = tied ? words.aside(main.label, words.aTie) : main.label;

  const blocks: Block[] = [{ kind: 'headline', label, value, ...(change && { change }) }];
  const text = [spoken, detail].filter(Boolean).join(words.separator);
  if (text) blocks.push({ kind: 'text', text });
  const fieldOf = (headline: Headline): Field => ({
    label: headline.label,
    text: headline.change ? words.aside(headline.value, headline.change.text) : headline.value,
  });
  // With more rows the table shows every measure, and a few figures are enough above it.
  const fields = others.slice(0, shape.rows.length > 1 ? 3 : undefined).map(fieldOf);
  if (fields.length > 0) blocks.push({ kind: 'fields', fields });

  const told = [fieldOf({ ...main, label }), ...fields.slice(0, 2)];
  return { blocks, summary: told.map((field) => words.pair(field.label, field.text)).join(words.separator) };
}

/** One order or one customer, whose first number is no more the answer than any other cell. */
function isRecord(shape: Shape): boolean {
  return shape.rows.length === 1 && shape.keys.length > 2 && shape.keys.some((key) => key.inferred);
}

function listHeadline(shape: Shape, words: ResultWords): Headline {
  const [row] = shape.rows;
  if (row && isShortAnswer(shape))
    return {
      label: shape.columns.map((column) => columnText(column, words.language)).join(' · '),
      value: row.every((cell) => cell === null) ? words.noValue : rowText(row, shape.columns, words),
    };
  const count = countText(shape.rows.length);
  return { label: words.result, value: shape.truncated ? words.moreThan(count) : words.rows(count, count === '1') };
}

/** A name or a date, or a few of them, that answer a "who" or a "when". */
function isShortAnswer({ rows, columns, measures }: Shape): boolean {
  return rows.length === 1 && measures.length === 0 && columns.length <= 3 && rows.join().length <= maxHeadline;
}

/** The cells of a single row that the headline has not told. */
function restOfRow(shape: Shape, words: ResultWords): Block[] {
  if (isShortAnswer(shape)) return [];
  const headlined = shape.measures.length > 0 && !isRecord(shape);
  const fields = shape.columns
    .filter(({ role, derived }) => {
      if (!headlined) return true;
      if (role !== 'measure') return shape.keys.length > 2;
      return derived?.kind === 'running' || (derived?.kind === 'share' && shape.keys.length > 0);
    })
    .map((column) => ({
      label: headerText(column, shape.columns, words),
      text: cellText(shape.rows[0]?.[column.index], column, words),
    }));
  return fields.length > 0 ? [{ kind: 'fields', fields }] : [];
}
