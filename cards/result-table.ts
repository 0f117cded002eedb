import type { Language } from '../src/language.js';
import { type DescribedColumn, describeColumns } from '../src/results/describe.js';
import { cellText, columnText } from '../src/results/labels.js';
import type { Result } from '../src/results/result.js';
import type { TableBlock } from './card.js';
import { countText } from './result-headline.js';
import { type ResultWords, resultWords } from './wording/result.js';

export function resultTable(
  result: Result,
  columns: readonly DescribedColumn[],
  words: ResultWords,
  maxRows: number = 10,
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
