import { throwProblem } from '../../base/problem.js';
import { isAggregateName } from '../../sql/functions.js';
import { type Column, type ColumnRef, isTimeOrDuration, type Schema } from '../../sql/schema.js';
import {
  asSingleColumn,
  type CallPiece,
  type ExpressionPiece,
  isCall,
  isKeywordPiece,
  type ModelExpression,
  parseModelExpression,
  type SchemaWithDialect,
  splitPieces,
  writeExpression,
} from '../expression.js';
import { columnByRef } from '../schema-lookup.js';

/** `sum` adds up across rows. `count` does not, but is likewise 0 when there are none. */
export type Additivity = 'constant' | 'sum' | 'count' | 'other';

/** The value that `fraction` of the values lie below. Between two values, it is interpolated. */
export interface Percentile {
  readonly value: ModelExpression;
  readonly fraction: number;
}

/** These skip NULL, so a row can be left out of one by making its argument NULL. */
const simpleAggregates =
  /^(sum|total|count|avg|min|max|approx_count_distinct|std(dev)?(_pop|_samp)?|var(iance|_pop|_samp))$/i;

/** An expression with a value for each row: a dimension or a filter. */
export function parseRowExpression(sql: string, table: string, source: SchemaWithDialect): ModelExpression {
  const expression = parseModelExpression(sql, table, source);
  const [aggregate] = findAggregates(expression);
  if (aggregate) throwProblem('aggregate_outside_metric', { name: aggregate.name });
  if (hasWindow(expression)) throwProblem('window_not_allowed');
  return expression;
}

/** An expression with one value for any set of rows: a metric. */
export function parseAggregateExpression(sql: string, table: string, source: SchemaWithDialect): ModelExpression {
  const expression = parseModelExpression(sql, table, source);
  const aggregates = findAggregates(expression);
  if (aggregates.length === 0) throwProblem('metric_needs_aggregate');
  if (hasWindow(expression)) throwProblem('metric_has_window');
  if (aggregates.some(({ inside }) => findAggregates(inside).length > 0)) throwProblem('aggregate_nested');
  for (const aggregate of aggregates) asPercentile(aggregate);
  const [unaggregated] = unaggregatedColumns(expression);
  if (unaggregated) throwProblem('column_outside_aggregate', { column: unaggregated.column });
  return expression;
}

export function isAggregatePiece(piece: ExpressionPiece | undefined): boolean {
  if (piece?.kind !== 'call') return false;
  // SQLite's min(a, b) compares two values of one row.
  const comparesValues = simpleAggregates.test(piece.name) && splitPieces(piece.inside, ',').length !== 1;
  return (isAggregateName(piece.name.toLowerCase()) || isCall(piece, 'percentile')) && !comparesValues;
}

/** Reads `median(x)` or `percentile(x, 0.9)`, which the compiler writes anew for each engine. */
export function asPercentile(piece: CallPiece): Percentile | undefined {
  if (!isCall(piece, 'median', 'percentile')) return undefined;
  const [value = [], ...rest] = splitPieces(piece.inside, ',');
  const written = rest.map((argument) => writeExpression(argument, String).trim()).join();
  const fraction = isCall(piece, 'median') && rest.length === 0 ? '0.5' : written;
  const isPlain = value.length > 0 && !isKeywordPiece(value[0], 'distinct', '*');
  return isPlain && /^(0?\.\d{1,6}|[01](\.0+)?)$/.test(fraction) && (isCall(piece, 'percentile') || rest.length === 0)
    ? { value, fraction: Number(fraction) }
    : throwProblem('percentile_malformed');
}

export function findPercentiles(expression: ModelExpression): CallPiece[] {
  return findAggregates(expression).filter(asPercentile);
}

/** FILTER (…) or WITHIN GROUP (…), which belong to the aggregate before them. */
export function isAggregateSuffix(piece: ExpressionPiece | undefined): boolean {
  return isCall(piece, 'filter', 'group') || isKeywordPiece(piece, 'within');
}

/** Whether a filter can go inside each aggregate, so that metrics with different filters share one pass. */
export function canInlineFilter(expression: ModelExpression): boolean {
  return findAggregates(expression).every(
    ({ name, inside }) =>
      simpleAggregates.test(name) &&
      (isKeywordPiece(inside[0], '*') || !inside.some((piece) => isKeywordPiece(piece, '.'))),
  );
}

/** `isKey` tells whether a column is the table's whole key, whose distinct count is a count of rows. */
export function expressionAdditivity(expression: ModelExpression, isKey: (ref: ColumnRef) => boolean): Additivity {
  const [first = 'other', ...rest] = splitPieces(expression, '+', '-')
    .filter((term) => term.length > 0)
    .map((term) => termAdditivity(term, isKey));
  return rest.reduce((left, right) => combineAdditivity('+', left, right), first);
}

/** Whether it only adds up values, so that a part of a row's value counts as that part. Half a row cannot be counted. */
export function isSumOfRows(expression: ModelExpression): boolean {
  return (
    expressionAdditivity(expression, () => false) === 'sum' &&
    findAggregates(expression).every((piece) => isCall(piece, 'sum', 'total'))
  );
}

export function combineAdditivity(sign: '+' | '-' | '*' | '/', left: Additivity, right: Additivity): Additivity {
  if (left === 'other' || right === 'other') return 'other';
  if (sign === '*' || sign === '/') {
    if (right === 'constant') return left;
    return sign === '*' && left === 'constant' ? right : 'other';
  }
  if (left === right) return left;
  return left === 'constant' || right === 'constant' ? 'other' : 'count';
}

/** The column of a plain `min(column)` or `max(column)`. The metric has that column's type. */
export function minMaxColumn([first, ...rest]: ModelExpression): ColumnRef | undefined {
  return first?.kind === 'call' && isCall(first, 'min', 'max') && rest.length === 0
    ? asSingleColumn(first.inside)
    : undefined;
}

/** The column of a plain `count(distinct column)`. */
export function distinctCountColumn([first, ...rest]: ModelExpression): ColumnRef | undefined {
  return first?.kind === 'call' &&
    isCall(first, 'count') &&
    isKeywordPiece(first.inside[0], 'distinct') &&
    rest.length === 0
    ? asSingleColumn(first.inside.slice(1))
    : undefined;
}

/** The column of a plain `sum` or `avg` of intervals or times, which is no number. */
export function summedTimeColumn([first, ...rest]: ModelExpression, schema: Schema): Column | undefined {
  const ref =
    first?.kind === 'call' && isCall(first, 'sum', 'avg') && rest.length === 0 && asSingleColumn(first.inside);
  const column = ref ? columnByRef(schema, ref) : undefined;
  return column && isTimeOrDuration(column) ? column : undefined;
}

function termAdditivity(term: ModelExpression, isKey: (ref: ColumnRef) => boolean): Additivity {
  const signs = term
    .filter((piece) => isKeywordPiece(piece, '*', '/'))
    .map((piece) => (isKeywordPiece(piece, '*') ? '*' : '/'));
  return splitPieces(term, '*', '/')
    .map((factor) =>
      factorAdditivity(
        factor.filter((piece) => !isAggregateSuffix(piece)),
        isKey,
      ),
    )
    .reduce((left, right, index) => combineAdditivity(signs[index - 1] ?? '*', left, right));
}

function factorAdditivity([piece, ...rest]: ModelExpression, isKey: (ref: ColumnRef) => boolean): Additivity {
  if (rest.length > 0 && !(rest.length === 2 && isKeywordPiece(rest[0], '::'))) return 'other';
  if (piece?.kind !== 'call') return piece?.kind === 'number' ? 'constant' : 'other';
  if (isCall(piece, 'approx_count_distinct')) return 'count';
  if (isCall(piece, 'sum', 'total', 'count', 'count_if', 'countif')) {
    if (!isKeywordPiece(piece.inside[0], 'distinct')) return 'sum';
    const counted = asSingleColumn(piece.inside.slice(1));
    return counted && isKey(counted) ? 'sum' : 'count';
  }
  const [first = [], second] = splitPieces(piece.inside, ',', 'as');
  const orZero = isCall(piece, 'coalesce', 'ifnull') && second?.[0]?.kind === 'number' && Number(second[0].text) === 0;
  return orZero || isCall(piece, '', 'round', 'cast') ? expressionAdditivity(first, isKey) : 'other';
}

function findAggregates(expression: ModelExpression): CallPiece[] {
  return expression.flatMap((piece) => {
    if (piece.kind !== 'call') return [];
    return isAggregatePiece(piece) ? [piece] : findAggregates(piece.inside);
  });
}

function unaggregatedColumns(expression: ModelExpression): ColumnRef[] {
  return expression.flatMap((piece) => {
    if (piece.kind === 'column') return [piece.ref];
    return piece.kind === 'call' && !isAggregatePiece(piece) && !isAggregateSuffix(piece)
      ? unaggregatedColumns(piece.inside)
      : [];
  });
}

function hasWindow(expression: ModelExpression): boolean {
  return expression.some((piece) => isCall(piece, 'over') || (piece.kind === 'call' && hasWindow(piece.inside)));
}
