import type { ColumnRef } from '../../sql/schema.js';
import { isCall, isKeywordPiece, type ModelExpression, referencedColumns, splitPieces } from '../expression.js';
import type { MetricNature } from '../model.js';
import { isAggregateSuffix } from './aggregate.js';

export type TermNature = MetricNature | 'constant' | undefined;

const aggregateNatures: Readonly<Record<string, MetricNature>> = {
  sum: 'sum',
  total: 'sum',
  count: 'count',
  count_if: 'count',
  countif: 'count',
  approx_count_distinct: 'distinct',
  avg: 'average',
  median: 'percentile',
  percentile: 'percentile',
  min: 'extreme',
  max: 'extreme',
};

/** What an aggregate expression measures. Undefined for any that is not arithmetic on the plain aggregates. */
export function expressionNature(expression: ModelExpression): MetricNature | undefined {
  const nature = arithmeticNature(expression);
  return nature === 'constant' ? undefined : nature;
}

/** The columns by which an aggregate leaves rows out: in FILTER (WHERE …), or in a CASE that gives the others nothing. */
export function conditionColumns(expression: ModelExpression): ColumnRef[] {
  const [, otherwise] = splitPieces(expression, 'else');
  const givesNothing =
    !otherwise ||
    (otherwise[0] !== undefined && 'text' in otherwise[0] && /^(0(\.0*)?|null)$/i.test(otherwise[0].text));
  const [, ...branches] = splitPieces(expression, 'when');
  const [, subject = []] = splitPieces(splitPieces(expression, 'when')[0] ?? [], 'case');
  const tests = givesNothing && branches.length === 1 ? [subject, splitPieces(branches[0] ?? [], 'then')[0] ?? []] : [];
  return [
    ...tests.flatMap(referencedColumns),
    ...expression.flatMap((piece) => {
      if (piece.kind !== 'call') return [];
      return isCall(piece, 'filter', 'count_if', 'countif')
        ? referencedColumns(piece.inside)
        : conditionColumns(piece.inside);
    }),
  ];
}

function arithmeticNature(expression: ModelExpression): TermNature {
  for (const signs of [
    ['+', '-'],
    ['*', '/'],
  ] as const) {
    const at = expression.findLastIndex((piece) => isKeywordPiece(piece, ...signs));
    if (at < 0) continue;
    const sign = isKeywordPiece(expression[at], signs[0]) ? signs[0] : signs[1];
    const right = arithmeticNature(expression.slice(at + 1));
    return at === 0 ? right : combineNatures(sign, arithmeticNature(expression.slice(0, at)), right);
  }
  const [piece, ...rest] = expression.filter((each) => !isAggregateSuffix(each));
  if (rest.length > 0 && !isKeywordPiece(rest[0], '::')) return undefined;
  if (piece?.kind !== 'call') return piece?.kind === 'number' ? 'constant' : undefined;
  if (isCall(piece, '', 'round', 'cast', 'coalesce', 'ifnull', 'nullif'))
    return arithmeticNature(splitPieces(piece.inside, ',', 'as')[0] ?? []);
  const nature = aggregateNatures[piece.name.toLowerCase()];
  if (!isKeywordPiece(piece.inside[0], 'distinct')) return nature;
  return nature === 'count' ? 'distinct' : undefined;
}

export function combineNatures(sign: '+' | '-' | '*' | '/', left: TermNature, right: TermNature): TermNature {
  if (!left || !right) return undefined;
  const adds = (nature: TermNature): boolean => nature === 'sum' || nature === 'count';
  if (sign === '+' || sign === '-') {
    if (adds(left) && adds(right)) return 'sum';
    if (left === 'ratio' || right === 'ratio') return 'ratio';
    return left === right && (left === 'balance' || left === 'constant') ? left : undefined;
  }
  if (right === 'constant') return left;
  if (sign === '*') return left === 'constant' ? right : undefined;
  return left === 'sum' && (right === 'count' || right === 'distinct') ? 'average' : 'ratio';
}
