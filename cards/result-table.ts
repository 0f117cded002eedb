import type { Language } from '../src/language.js';
import { type DescribedColumn, describeColumns } from '../src/results/describe.js';
import { cellText, columnText } from '../src/results/labels.js';
import type { Result } from '../src/results/result.js';
import type { Shape } from '../src/results/shape.js';
import type { TableBlock } from './card.js';
import { countText } from './result-headline.js';
import { type ResultWords, resultWords } from './wording/result.js';

const cardRows = 10;

export function resultTable(
  result: Result,
  columns: readonly DescribedColumn[],
  words: ResultWords,
  maxRows: number = cardRows,
): TableBlock {
  const rows = result.rows.slice(0, maxRows);
  const cut = result.truncated || rows.length < result.rows.length;
  return {
    kind: 'table',
    columns: columns.map((column) => ({
      label: headerText(column, columns, words),
      align: column.role === 'measure' ? 'right' : 'left',
    })),
    rows: rows.map((row) => columns.map((column) => cellText(row[column.index], column, words))),
    ...(cut && { caption: words.firstRows(countText(rows.length), countText(result.rows.length), result.truncated) }),
  };
}

/** Of a series that runs forward in time and does not fit, the latest rows are the ones that people look for. */
export function answerTable(result: Result, { columns, time, rows: body }: Shape, words: ResultWords): TableBlock {
  const { rows, truncated } = result;
  const moments = time && rows.length === body.length ? rows.map((row) => row[time.index] ?? null) : [];
  const forward =
    moments.length > cardRows && moments.every((cell, at) => cell !== null && (moments[at - 1] ?? cell) <= cell);
  if (truncated || !forward) return resultTable(result, columns, words);
  return {
    ...resultTable({ ...result, rows: rows.slice(-cardRows) }, columns, words),
    caption: words.lastRows(countText(cardRows), countText(rows.length)),
  };
}

/** The table's headers, for an export to be headed alike. */
export function resultHeaders(result: Result, language: Language): string[] {
  const columns = describeColumns(result);
  return columns.map((column) => headerText(column, columns, resultWords[language]));
}

export function headerText(column: DescribedColumn, columns: readonly DescribedColumn[], words: ResultWords): string {
  const { derived, grain } = column;
  if (grain && !column.inferred) return words.grains[grain];
  const measures = columns.filter((other) => other.role === 'measure' && !other.derived);
  const source = measures.find((measure) => measure.name === derived?.of);
  if (!derived || !source) return columnText(column, words.language);
  const kind = words.derived[derived.kind];
  return measures.length > 1 ? `${columnText(source, words.language)} · ${kind}` : kind;
}
