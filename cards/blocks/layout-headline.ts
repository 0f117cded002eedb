import { formatColumnLabel, formatResultCell, formatRowLabel } from '../../src/results/format/labels.js';
import type { ResultShape } from '../../src/results/result-shape.js';
import type { CardField } from '../card.js';
import type { ResultWords } from '../wording/result.js';
import { formatCount, type ResultHeadline } from './result-headline.js';

const maxNamedMatches = 5;

/** The headline of rows that are themselves the answer: a list of records, or the groups that pass a condition. */
export function layoutHeadline(shape: ResultShape, words: ResultWords): ResultHeadline | undefined {
  const { layout, rows, keys, columns, totalRows = rows.length } = shape;
  const [[first], [row]] = [columns, rows];
  const isCut = shape.truncated && shape.totalRows === undefined;
  const count = formatCount(totalRows);
  if (layout === 'records' && rows.length === 1 && first)
    return {
      label: formatColumnLabel(first, words.language),
      value: formatResultCell(row?.[0], first, words),
      detail: totalRows > 1 ? words.firstRows('1', count, false) : undefined,
    };
  if (layout === 'records' && totalRows > rows.length && !shape.truncated)
    return { label: words.result, value: words.firstRows(formatCount(rows.length), count, false) };
  if (layout === 'records')
    return { label: words.result, value: isCut ? words.moreThan(count) : words.rows(count, false) };
  if (layout !== 'matches' || rows.length < 2 || keys.length === 0) return undefined;
  const names = rows.slice(0, maxNamedMatches).map((each) => formatRowLabel(each, keys, words));
  const subjects = keys.map((key) =>
    key.grain ? words.grains[key.grain].replace(/ of$|（.*/, '') : formatColumnLabel(key, words.language),
  );
  return {
    label: words.matching(subjects.join(' · ')),
    value: isCut ? `${count}+` : count,
    detail: words.someOf(names, rows.length - names.length),
  };
}

/** A single record's cells after the first, which is its headline. */
export function recordFields({ columns, rows: [row] }: ResultShape, words: ResultWords): CardField[] {
  return columns.slice(1).map((column) => ({
    label: formatColumnLabel(column, words.language),
    text: formatResultCell(row?.[column.index], column, words),
  }));
}
