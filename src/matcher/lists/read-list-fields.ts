import { plainAggregateColumn } from '../../semantic/column-meaning.js';
import {
  findKeyColumns,
  findListField,
  findTitleColumn,
  isToOne,
  type ListField,
  type ListSource,
  listDetails,
} from '../../semantic/lists/list-fields.js';
import { ownPart } from '../../semantic/metrics/metric-parts.js';
import type { Dimension } from '../../semantic/model.js';
import { findTableModel } from '../../semantic/model-lookup.js';
import type { MetricFilter } from '../../semantic/queries/metric-query.js';
import type { Table } from '../../sql/schema.js';
import { columnNameSuggests } from '../../text/column-name-hints.js';
import { thresholdOperator } from '../questions/grammar/clauses.js';
import { flattenDerivation, type TaggedPhrase } from '../questions/grammar/derive.js';
import { assertMatch } from '../questions/no-match.js';
import { isSameCurrency } from '../questions/tokens/numbers.js';
import { filterByKind } from '../questions/tokens/token.js';
import { isColumnOf } from './list-vocabulary.js';

export interface ListedTable extends ListSource {
  readonly table: Table;
}

/** A number column, and the metric by whose name it was called, if any. */
export interface NamedFigure {
  readonly field: ListField;
  readonly metric?: string;
}

/** A column that has a dimension is called by the dimension's name, so that both of their words give one query. */
export function readField(dimension: Dimension, listed: ListedTable): ListField {
  const { model, table } = listed;
  const defined = dimension.column && model.dimensions.find((each) => isColumnOf(each, table, dimension.column?.name));
  const { name } = defined ?? dimension;
  const field = findListField(name, table, listed);
  assertMatch(field?.dimension.name === name && isToOne(field), 'The rows have no such field.');
  return field;
}

/** Whether the rows are people or things that have a name, and not events. */
export function hasNamedRows({ table, model }: ListedTable): boolean {
  const title = findTitleColumn(table, model);
  return (
    title?.type === 'text' &&
    !columnNameSuggests(title.name, 'identifier') &&
    !/(^|_)(ref|reference|num)$/i.test(title.name)
  );
}

/** The figure that a phrase names, or else the amount that makes an event large or small. */
export function readFigure({ children }: TaggedPhrase, listed: ListedTable): NamedFigure {
  const { table, model } = listed;
  const [token] = filterByKind(children, 'dimension', 'metric');
  if (token?.kind === 'dimension') return { field: readField(token.dimension, listed) };
  const summed = (token ? [token.metric] : model.metrics.filter(({ format }) => format === 'currency')).flatMap(
    (metric) => {
      const part = ownPart(metric);
      const column = part?.table === table.name && part.nature === 'sum' && plainAggregateColumn(part.sql)?.column;
      return (column && findListField(`${table.name}.${column}`, table, listed)) || [];
    },
  );
  if (token) {
    assertMatch(summed[0]?.meaning.role === 'measure', 'The metric is not a column of these rows.');
    return { field: summed[0], metric: token.metric.name };
  }
  const money = listDetails(table, listed).filter(({ meaning }) => meaning.format === 'currency');
  const isChosen = findTableModel(model, table.name)?.details !== undefined || money.length === 1;
  const field = (isChosen ? money[0] : undefined) ?? summed[0];
  assertMatch(field && !hasNamedRows(listed), 'It does not say which number it means.');
  return { field };
}

export function readThreshold(phrase: TaggedPhrase, { dimension, column, meaning }: ListField): MetricFilter {
  const parts = flattenDerivation(phrase.children);
  const threshold = filterByKind(parts, 'tag').find(({ name }) => name === 'threshold');
  const op = threshold && thresholdOperator(threshold);
  const numbers = filterByKind(parts, 'number');
  const fits = ({ unit }: { unit?: string }): boolean =>
    meaning.format === 'percent'
      ? unit === '%'
      : !unit || (meaning.format === 'currency' && isSameCurrency(unit, meaning.unit));
  assertMatch(
    op && column?.type === 'number' && meaning.role !== 'id' && numbers.every(fits),
    'The number does not fit the column.',
  );
  // In "1到2万", the scale may belong to both numbers.
  assertMatch(
    new Set(numbers.map(({ text }) => text.replace(/[\d.,$¥€]|元|块/g, ''))).size === 1,
    'The two numbers have different scales.',
  );
  return { field: dimension.name, op, values: numbers.map(({ value }) => value) };
}

export function readValueFilter({ children }: TaggedPhrase, listed: ListedTable): MetricFilter {
  const values = filterByKind(children, 'value');
  const names = filterByKind(children, 'value', 'dimension').map(
    ({ dimension }) => readField(dimension, listed).dimension.name,
  );
  assertMatch(new Set(names).size === 1, 'The values are of different fields.');
  const op = filterByKind(children, 'tag').some(({ name }) => name === 'not') ? 'not_in' : 'in';
  return { field: names[0] as string, op, values: [...new Set(values.flatMap((token) => token.values))] };
}

/** A code is the row's title, unless the title is a name and the code a number. */
export function readCodeFilter(code: string, listed: ListedTable): MetricFilter {
  const { table, model } = listed;
  const isNumber = /^\d+$/.test(code);
  const keys = findKeyColumns(table, model);
  const title = hasNamedRows(listed) ? undefined : findTitleColumn(table, model);
  const column = title ?? (keys.length === 1 ? keys[0] : undefined);
  assertMatch(
    column && (column.type === 'text' || (column.type === 'number' && isNumber)),
    'No column holds such a code.',
  );
  return { field: `${table.name}.${column.name}`, op: 'in', values: [...new Set([code, code.toUpperCase()])] };
}
