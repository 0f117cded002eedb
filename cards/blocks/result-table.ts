import { type DescribedColumn, describeColumns } from '../../src/results/describe-columns.js';
import { formatColumnLabel, formatResultCell } from '../../src/results/format/labels.js';
import type { ResultShape } from '../../src/results/result-shape.js';
import type { Result } from '../../src/sql/result.js';
import type { Language } from '../../src/text/language.js';
import type { TableBlock } from '../card.js';
import { comparisonHeaderText } from '../wording/queries/comparison.js';
import { type ResultWords, resultWords } from '../wording/result.js';
import { formatCount } from './result-headline.js';

const maxCardRows = 10;

export function resultTable(
  result: Result,
  columns: readonly DescribedColumn[],
  words: ResultWords,
  maxRows: number = maxCardRows,
): TableBlock {
  const rows = result.rows.slice(0, maxRows);
  const { totalRows = result.rows.length } = result;
  const hasUncounted = result.truncated && result.totalRows === undefined;
  const cut = result.truncated || rows.length < result.rows.length;
  return {
    kind: 'table',
    columns: columns.map((column) => ({
      label: columnHeaderText(column, columns, words),
      align: column.role === 'measure' ? 'right' : 'left',
    })),
    rows: rows.map((row) => columns.map((column) => formatResultCell(row[column.index], column, words))),
    ...(cut && {
      caption: words.firstRows(formatCount(rows.length), formatCount(totalRows), hasUncounted),
    }),
  };
}

/** When an ascending time series has too many rows, show the latest ones, because people look for those. */
export function answerTable(
  result: Result,
  { columns: all, time, rows: body }: ResultShape,
  words: ResultWords,
): TableBlock {
  const columns = withOneColumnPerComparison(all);
  const { rows, truncated } = result;
  if (result.layout === 'records') {
    // A phone shows only the first few columns.
    const rank = ({ index, isReason }: DescribedColumn): number => (index === 0 ? 0 : isReason ? 1 : 2);
    return resultTable(
      result,
      columns.toSorted((a, b) => rank(a) - rank(b)),
      words,
    );
  }
  const timeValues = time && rows.length === body.length ? rows.map((row) => row[time.index] ?? null) : [];
  const isLongAscendingSeries =
    timeValues.length > maxCardRows &&
    timeValues.every((cell, at) => cell !== null && (timeValues[at - 1] ?? cell) <= cell);
  if (truncated || !isLongAscendingSeries) return resultTable(result, columns, words);
  return {
    ...resultTable({ ...result, rows: rows.slice(-maxCardRows) }, columns, words),
    caption: words.lastRows(formatCount(maxCardRows), formatCount(rows.length)),
  };
}

/** A phone has no room for three columns for each of several comparisons. An export has them all. */
function withOneColumnPerComparison(columns: readonly DescribedColumn[]): readonly DescribedColumn[] {
  const baselines = new Set(
    columns.flatMap(({ derived }) => (derived?.against ? JSON.stringify(derived.against) : [])),
  );
  if (baselines.size < 2) return columns;
  return columns.filter(({ derived }) => {
    const measure = columns.find(({ name }) => name === derived?.of);
    const kept = measure?.type !== 'number' ? 'previous' : measure.format === 'percent' ? 'change' : 'change_rate';
    return !derived?.against || derived.kind === kept;
  });
}

/** The column headers of the card's table, so that an export uses the same ones. */
export function resultHeaders(result: Result, language: Language): string[] {
  const columns = describeColumns(result);
  return columns.map((column) => columnHeaderText(column, columns, resultWords[language]));
}

export function columnHeaderText(
  column: DescribedColumn,
  columns: readonly DescribedColumn[],
  words: ResultWords,
): string {
  const { derived, grain } = column;
  if (grain && !column.inferred) return words.grains[grain];
  const measures = columns.filter((other) => other.role === 'measure' && !other.derived);
  const source = measures.find((measure) => measure.name === derived?.of);
  if (!derived || !source) return formatColumnLabel(column, words.language);
  const kind = comparisonHeaderText(column, words.language) ?? words.derived[derived.kind];
  return measures.length > 1 ? `${formatColumnLabel(source, words.language)} · ${kind}` : kind;
}
