import { findChartMisfit } from '../../src/charts/chart-misfit.js';
import { buildChartSpec } from '../../src/charts/chart-spec.js';
import { chooseChartKind } from '../../src/charts/choose-chart.js';
import { formatColumnLabel, formatResultCell, formatRowLabel } from '../../src/results/format/labels.js';
import { inferResultShape, type ResultCoverage, type ResultShape } from '../../src/results/result-shape.js';
import { withoutCounts } from '../../src/results/without-counts.js';
import type { ChartKind } from '../../src/semantic/queries/chart-kind.js';
import type { Result } from '../../src/sql/result.js';
import { type Language, pickLabel } from '../../src/text/language.js';
import type { CardBlock, CardField } from '../card.js';
import { chartMisfitText } from '../wording/chart-misfit.js';
import { type ResultWords, resultWords } from '../wording/result.js';
import { type ComparedHeadline, comparedHeadline } from './comparison-headline.js';
import { layoutHeadline, recordFields } from './layout-headline.js';
import { approximateNumberText, formatCount, type ResultHeadline } from './result-headline.js';
import { answerTable, columnHeaderText } from './result-table.js';
import { sequenceBlocks } from './sequence-blocks.js';
import { targetHeadlineBlocks, withAttainmentFirst } from './target-headline.js';

export interface ResultBlockOptions extends ResultCoverage {
  /** If this is missing or would misrepresent the result, the nearest suitable chart kind is used. */
  readonly chart?: ChartKind;
  readonly language: Language;
}

interface ResultBlocks {
  readonly blocks: CardBlock[];
  /** The headline as one line. */
  readonly summary: string;
  /** The kind that was drawn. */
  readonly chart: ChartKind;
}

const maxHeadlineLength = 60;
const maxSummaryCells = 6;

/** The part of an answer card that shows a result: headline, chart and some rows. */
export function resultBlocks(result: Result, options: ResultBlockOptions): ResultBlocks {
  const words = resultWords[options.language];
  const shape = inferResultShape(result, options);
  const ofTarget = targetHeadlineBlocks(shape, words);
  if (result.rows.length === 0 && !shape.columns.some(({ goal }) => goal?.only))
    return {
      blocks: [{ kind: 'text', text: words.noRows }, ...rankingNotes(result, words)],
      summary: words.noRows,
      chart: 'table',
    };

  if (result.sequence?.kind === 'rates') {
    const { blocks, ...rates } = resultBlocks(withoutCounts(result), options);
    const table = answerTable(result, ofTarget ? withAttainmentFirst(shape) : shape, words);
    return { ...rates, blocks: blocks.map((block) => (block.kind === 'table' ? table : block)) };
  }
  if (result.sequence) return sequenceBlocks(result, result.sequence, words, options.chart);
  const chart = chooseChartKind(shape, options.chart);
  const { blocks, summary } =
    ofTarget ?? headlineBlocks(shape, words, result.tied === true && result.rows.length === 1);

  const spec = buildChartSpec(shape, chart, words);
  if (spec) blocks.push({ kind: 'chart', spec, alt: words.labelValue(words.charts[chart], summary) });
  if (result.rows.length > 1 || (options.chart === 'table' && shape.layout !== 'records'))
    blocks.push(answerTable(result, shape, words));
  else if (!ofTarget) blocks.push(...remainingCellBlocks(shape, words));
  blocks.push(...rankingNotes(result, words));
  const misfit = options.chart && findChartMisfit(shape, options.chart);
  if (options.chart && misfit)
    blocks.push({ kind: 'notes', notes: [chartMisfitText(options.chart, misfit, options.language)] });
  return { blocks, summary: summary.replace(/\s+/g, ' '), chart };
}

/** Warns when a ranking could mislead: there is a tie at the cut-off, or groups with no rows are missing. */
function rankingNotes({ tied, skipsEmpty, rows, columns }: Result, words: ResultWords): CardBlock[] {
  const groups = columns.flatMap(({ role, grain, name, names = [name] }) =>
    grain ? [words.periodNoun] : role === 'dimension' ? [pickLabel(names, words.language)] : [],
  );
  const notes = [
    ...(tied ? [words.tieAtLimit(rows.length === 1)] : []),
    ...(skipsEmpty ? [words.emptyGroupsOmitted(groups)] : []),
  ];
  return notes.length > 0 ? [{ kind: 'notes', notes }] : [];
}

function headlineBlocks(shape: ResultShape, words: ResultWords, tied: boolean): Omit<ResultBlocks, 'chart'> {
  const ofRows = layoutHeadline(shape, words);
  const figures = (ofRows ? [] : shape.measures).flatMap((measure) => {
    const headline = isSingleRecord(shape) ? undefined : comparedHeadline(shape, measure, words);
    return headline ? [{ ...headline, spoken: approximateNumberText(headline, measure, words) }] : [];
  });
  const [main = { ...(ofRows ?? fallbackHeadline(shape, words)), spoken: undefined }, ...others] = figures;
  const { value, change, spoken, detail } = main;
  const label = tied ? words.withParentheses(main.label, words.tieLabel) : main.label;

  const blocks: CardBlock[] = [{ kind: 'headline', label, value, ...(change && { change }) }];
  const { otherChanges = [] }: ComparedHeadline = main;
  if (otherChanges.length > 0) blocks.push({ kind: 'text', text: otherChanges.join(words.separator) });
  const text = [spoken, detail].filter(Boolean).join(words.separator);
  if (text) blocks.push({ kind: 'text', text });
  const toField = (headline: ComparedHeadline): CardField => {
    const changes = [headline.change?.text, ...(headline.otherChanges ?? [])].filter(Boolean).join(words.separator);
    return { label: headline.label, text: changes ? words.withParentheses(headline.value, changes) : headline.value };
  };
  // With more rows the table shows every measure, and a few figures are enough above it.
  const fields = others.slice(0, shape.rows.length > 1 ? 3 : undefined).map(toField);
  if (fields.length > 0) blocks.push({ kind: 'fields', fields });

  const isOneRecord = shape.layout === 'records' && shape.rows.length === 1;
  const named = shape.layout === 'matches' && ofRows?.detail ? words.withParentheses(value, ofRows.detail) : value;
  const summaryFields = [
    toField({ ...main, label, value: named }),
    ...(isOneRecord ? recordFields(shape, words).slice(0, maxSummaryCells) : fields.slice(0, 2)),
  ];
  return {
    blocks,
    summary: summaryFields.map((field) => words.labelValue(field.label, field.text)).join(words.separator),
  };
}

/**
 * A row that describes one entity, such as an order or a customer. Its first number is not the answer, so it gets no
 * measure headline.
 */
function isSingleRecord(shape: ResultShape): boolean {
  return shape.rows.length === 1 && shape.keys.length > 2 && shape.keys.some((key) => key.inferred);
}

function fallbackHeadline(shape: ResultShape, words: ResultWords): ResultHeadline {
  const [row] = shape.rows;
  if (row && isShortAnswer(shape))
    return {
      label: shape.columns.map((column) => formatColumnLabel(column, words.language)).join(' · '),
      value: row.every((cell) => cell === null) ? words.noValue : formatRowLabel(row, shape.columns, words),
    };
  const count = formatCount(shape.rows.length);
  return { label: words.result, value: shape.truncated ? words.moreThan(count) : words.rows(count, count === '1') };
}

/** A name or a date, or a few of them, that answer a "who" or a "when". */
function isShortAnswer({ rows, columns, measures }: ResultShape): boolean {
  return rows.length === 1 && measures.length === 0 && columns.length <= 3 && rows.join().length <= maxHeadlineLength;
}

/** The cells of a single row that the headline does not already show. */
function remainingCellBlocks(shape: ResultShape, words: ResultWords): CardBlock[] {
  if (shape.layout === 'records')
    return shape.columns.length > 1 ? [{ kind: 'fields', fields: recordFields(shape, words) }] : [];
  if (isShortAnswer(shape)) return [];
  const hasMeasureHeadline = shape.measures.length > 0 && !isSingleRecord(shape);
  const fields = shape.columns
    .filter(({ role, derived }) => {
      if (!hasMeasureHeadline) return true;
      if (role !== 'measure') return shape.keys.length > 2;
      return derived?.kind === 'running' || (derived?.kind === 'share' && shape.keys.length > 0);
    })
    .map((column) => ({
      label: columnHeaderText(column, shape.columns, words),
      text: formatResultCell(shape.rows[0]?.[column.index], column, words),
    }));
  return fields.length > 0 ? [{ kind: 'fields', fields }] : [];
}
