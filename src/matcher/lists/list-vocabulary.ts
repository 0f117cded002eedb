import { memoize } from '../../base/memoize.js';
import { findColumnModel, plainColumnOf } from '../../semantic/column-meaning.js';
import { columnField, findKeyColumns, findTitleColumn } from '../../semantic/lists/list-fields.js';
import { countsRows } from '../../semantic/lists/plan-list.js';
import { ownPart } from '../../semantic/metrics/metric-parts.js';
import type { Dimension, MetricPart, SemanticModel } from '../../semantic/model.js';
import type { Table } from '../../sql/schema.js';
import { columnNameToWords } from '../../text/column-name-hints.js';
import type { TokenizedQuestion } from '../questions/grammar/derive.js';
import type { QuestionToken } from '../questions/tokens/token.js';

/** The model with each of the table's columns as a dimension, so that the question's tokens include them. */
export const withTableColumns = memoize((model: SemanticModel) =>
  memoize((table: Table): SemanticModel => {
    const columns = table.columns.map((column): Dimension => {
      const { dimension } = columnField(table, column, [], model);
      const declared = findColumnModel(model, { table: table.name, column: column.name })?.names ?? [];
      const isDefined = model.dimensions.some((each) => isColumnOf(each, table, column.name));
      return {
        ...dimension,
        names: [...new Set([...declared, columnNameToWords(column.name) || column.name])],
        // A dimension that is this column has its labels already.
        values: isDefined ? {} : dimension.values,
      };
    });
    return { ...model, dimensions: [...model.dimensions, ...columns] };
  }),
);

/** Whether the dimension is just that column of the table. */
export function isColumnOf(dimension: Dimension, table: Table, column: string | undefined): boolean {
  const ref = dimension.column ? dimension.reads[0] : plainColumnOf(dimension);
  return ref?.table === table.name && ref.column === column && !dimension.via;
}

/** Whether it is the table's title or key, whose name can stand for the rows: 借据号列一下. */
export function identifiesRows(dimension: Dimension, table: Table, model: SemanticModel): boolean {
  const keys = findKeyColumns(table, model);
  return [findTitleColumn(table, model), keys.length === 1 ? keys[0] : undefined].some(
    (column) => column && isColumnOf(dimension, table, column.name),
  );
}

/** For a word of a metric that counts rows: that metric, whose rows can be listed. */
export function findCountingPart(token: QuestionToken): MetricPart | undefined {
  const part = token.kind === 'metric' || token.kind === 'countedNoun' ? ownPart(token.metric) : undefined;
  return part && countsRows(part) ? part : undefined;
}

/** Adds what could be a row's number, such as A1024 or SO-2026-001. */
export function withCodeTokens(question: TokenizedQuestion): TokenizedQuestion {
  const codes = [...question.text.matchAll(/[a-z\d]+(?:[-_/][a-z\d]+)*/gi)]
    .filter(([text]) => /\d/.test(text))
    .map(
      ({ 0: text, index }): QuestionToken => ({ kind: 'code', text, key: text, from: index, to: index + text.length }),
    );
  return { ...question, tokens: [...question.tokens, ...codes] };
}
