import type { ColumnRef } from '../datasources/schema.js';
import {
  bareColumn,
  type Call,
  type Expression,
  isCall,
  isText,
  type Piece,
  readExpression,
  type Source,
  splitAt,
} from './expression.js';
import { decline } from './lookup.js';

/** `sum` adds up across rows. `count` does not, but is likewise 0 when there are none. */
export type Growth = 'constant' | 'sum' | 'count' | 'other';

/** These skip NULL, so a row can be left out of one by making its argument NULL. */
const plain =
  /^(sum|total|count|avg|min|max|median|approx_count_distinct|std(dev)?(_pop|_samp)?|var(iance|_pop|_samp))$/i;
const unusual =
  /^(percentile_\w+|quantile\w*|approx_quantile|mode|corr|covar_\w+|regr_\w+|bool_\w+|bit_(and|or|xor)|every|count_?if|arg_?(min|max)|(min|max)_by|any_value|group_concat|string_agg|first|last|product|mad)$/i;

/** An expression with a value for each row: a dimension or a filter. */
export function rowExpression(sql: string, table: string, source: Source): Expression {
  const expression = readExpression(sql, table, source);
  const [aggregate] = aggregatesIn(expression);
  if (aggregate) decline(`${aggregate.name}() sums up many rows, which only a metric's sql may do.`);
  if (hasWindow(expression)) decline('A window function cannot be used here.');
  return expression;
}

/** An expression with one value for any set of rows: a metric. */
export function aggregateExpression(sql: string, table: string, source: Source): Expression {
  const expression = readExpression(sql, table, source);
  const aggregates = aggregatesIn(expression);
  if (aggregates.length === 0) decline('A metric needs an aggregate such as sum(…) or count(*).');
  if (hasWindow(expression)) decline('A metric cannot hold a window function; ask for a share or a running total.');
  if (aggregates.some(({ inside }) => aggregatesIn(inside).length > 0)) decline('One aggregate cannot hold another.');
  const [loose] = looseColumns(expression);
  if (loose) decline(`${loose.column} stands outside any aggregate.`);
  return expression;
}

export function isAggregate(piece: Piece | undefined): boolean {
  if (piece?.kind !== 'call') return false;
  // SQLite's min(a, b) compares two values of one row.
  return unusual.test(piece.name) || (plain.test(piece.name) && splitAt(piece.inside, ',').length === 1);
}

/** FILTER (…) or WITHIN GROUP (…), which belong to the aggregate before them. */
export function isSuffix(piece: Piece | undefined): boolean {
  return isCall(piece, 'filter', 'group') || isText(piece, 'within');
}

/** Whether a filter can go inside each aggregate, so that metrics with different filters share one pass. */
export function takesCondition(expression: Expression): boolean {
  return aggregatesIn(expression).every(
    ({ name, inside }) => plain.test(name) && (isText(inside[0], '*') || !inside.some((piece) => isText(piece, '.'))),
  );
}

/** `isKey` tells whether a column is the table's whole key, whose distinct count is a count of rows. */
export function growthOf(expression: Expression, isKey: (ref: ColumnRef) => boolean): Growth {
  const [first = 'other', ...rest] = splitAt(expression, '+', '-')
    .filter((term) => term.length > 0)
    .map((term) => growthOfTerm(term, isKey));
  return rest.reduce((left, right) => combine('+', left, right), first);
}

export function combine(sign: '+' | '-' | '*' | '/', left: Growth, right: Growth): Growth {
  if (left === 'other' || right === 'other') return 'other';
  if (sign === '*' || sign === '/') {
    if (right === 'constant') return left;
    return sign === '*' && left === 'constant' ? right : 'other';
  }
  if (left === right) return left;
  return left === 'constant' || right === 'constant' ? 'other' : 'count';
}

/** The column whose type the metric has, if it picks one of that column's values. */
export function pickedColumn([first, ...rest]: Expression): ColumnRef | undefined {
  return first?.kind === 'call' && isCall(first, 'min', 'max') && rest.length === 0
    ? bareColumn(first.inside)
    : undefined;
}

function growthOfTerm(term: Expression, isKey: (ref: ColumnRef) => boolean): Growth {
  const signs = term.filter((piece) => isText(piece, '*', '/')).map((piece) => (isText(piece, '*') ? '*' : '/'));
  return splitAt(term, '*', '/')
    .map((factor) =>
      growthOfFactor(
        factor.filter((piece) => !isSuffix(piece)),
        isKey,
      ),
    )
    .reduce((left, right, index) => combine(signs[index - 1] ?? '*', left, right));
}

function growthOfFactor([piece, ...rest]: Expression, isKey: (ref: ColumnRef) => boolean): Growth {
  if (rest.length > 0 && !(rest.length === 2 && isText(rest[0], '::'))) return 'other';
  if (piece?.kind !== 'call') return piece?.kind === 'number' ? 'constant' : 'other';
  if (isCall(piece, 'sum', 'total', 'count', 'count_if', 'countif')) {
    if (!isText(piece.inside[0], 'distinct')) return 'sum';
    const counted = bareColumn(piece.inside.slice(1));
    return counted && isKey(counted) ? 'sum' : 'count';
  }
  const [first = [], second] = splitAt(piece.inside, ',', 'as');
  const orZero = isCall(piece, 'coalesce', 'ifnull') && second?.[0]?.kind === 'number' && Number(second[0].text) === 0;
  return orZero || isCall(piece, '', 'round', 'cast') ? growthOf(first, isKey) : 'other';
}

function aggregatesIn(expression: Expression): Call[] {
  return expression.flatMap((piece) => {
    if (piece.kind !== 'call') return [];
    return isAggregate(piece) ? [piece] : aggregatesIn(piece.inside);
  });
}

function looseColumns(expression: Expression): ColumnRef[] {
  return expression.flatMap((piece) => {
    if (piece.kind === 'column') return [piece.ref];
    return piece.kind === 'call' && !isAggregate(piece) && !isSuffix(piece) ? looseColumns(piece.inside) : [];
  });
}

function hasWindow(expression: Expression): boolean {
  return expression.some((piece) => isCall(piece, 'over') || (piece.kind === 'call' && hasWindow(piece.inside)));
}
