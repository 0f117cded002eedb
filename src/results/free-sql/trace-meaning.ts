import { type ColumnMeaning, findColumnMeaning, isPowerOfTen } from '../../semantic/column-meaning.js';
import type { SemanticModel } from '../../semantic/model.js';
import { isAggregateName } from '../../sql/functions.js';
import { getResolvedReference, type RelationField, type ResolvedSql } from '../../sql/resolver/resolved-query.js';
import { argumentExprs, type ExprNode, type FunctionCallNode, functionName } from '../../sql/tree.js';

/** What is known of an expression's values, from the columns that it reads and what it does to them. */
export interface TracedMeaning extends ColumnMeaning {
  /** The powers of ten that the SQL has multiplied by, and divided by. */
  readonly times?: number;
  readonly over?: number;
  readonly constant?: number;
  readonly isCount?: boolean;
  /** One figure divided by another, or the mean of ones and zeros. */
  readonly isQuotient?: boolean;
  readonly isFlag?: boolean;
  /** It was combined with a number of unknown meaning: a price times a quantity is money, times a rate it may not be. */
  readonly unsure?: boolean;
}

const keepsValues = /^(coalesce|ifnull|nullif|min|max|lag|lead|first_value|last_value|any_value)$/;
const keepsUnit = /^(sum|total|avg|median|round|abs|ceil|ceiling|floor|trunc|truncate|greatest|least)$/;

export function traceMeaning(field: RelationField, resolved: ResolvedSql, model: SemanticModel): TracedMeaning {
  // The fields of a recursive CTE read each other, and a chain of CTEs may read one field many times.
  const known = new Map<RelationField, TracedMeaning>();

  function ofField(each: RelationField): TracedMeaning {
    if (!known.has(each)) {
      known.set(each, {});
      const stored = (): TracedMeaning[] =>
        each.origins.map(({ use, column }) => findColumnMeaning(model, use.table, column.name));
      known.set(each, common(each.passesOn?.map(ofField) ?? (each.expr ? [ofExpr(each.expr)] : stored())));
    }
    return known.get(each) ?? {};
  }

  function ofExpr(expr: ExprNode): TracedMeaning {
    const inner = expr.Nested ?? expr.Cast?.expr ?? (expr.UnaryOp?.op === 'Minus' ? expr.UnaryOp.expr : undefined);
    if (inner) return ofExpr(inner);
    if (expr.Value) return expr.Value.literal === 'string' ? {} : { constant: Number(expr.Value.text) || 0 };
    if (expr.Function) return ofCall(expr.Function);
    if (expr.BinaryOp) return combine(expr.BinaryOp.op, ofExpr(expr.BinaryOp.left), ofExpr(expr.BinaryOp.right));
    if (expr.Case) {
      const results = [...expr.Case.conditions.map(({ result }) => result), expr.Case.else_result ?? []].flat();
      const meanings = results.map(ofExpr);
      return meanings.every(({ constant }) => constant === 0 || constant === 1) ? { isFlag: true } : common(meanings);
    }
    const fields = (expr.Subquery ? resolved.shapes.get(expr.Subquery) : getResolvedReference(expr, resolved))?.fields;
    return common((fields ?? []).map(ofField));
  }

  function ofCall(call: FunctionCallNode): TracedMeaning {
    const name = functionName(call);
    const [first] = argumentExprs(call);
    if (/^(count|count_if|countif)$/.test(name)) return { role: 'measure', isCount: true };
    const argument = first ? ofExpr(first) : {};
    if (keepsValues.test(name)) return { ...argument, names: undefined };
    if (!keepsUnit.test(name)) return {};
    if (!isAggregateName(name)) return asFigure(argument);
    const isMean = name === 'avg';
    return argument.isFlag
      ? { ...asFigure(argument), role: 'measure', isFlag: false, isQuotient: isMean, isCount: !isMean }
      : { ...asFigure(argument), role: 'measure' };
  }

  return ofField(field);
}

/** Arithmetic keeps a unit, but not a column's name or labels. */
function asFigure({ names, values, constant, role, ...rest }: TracedMeaning): TracedMeaning {
  return { ...rest, role: role === 'measure' ? role : undefined };
}

/** The meaning that all share. A constant, such as the 0 of a CASE, fits any. */
function common(meanings: readonly TracedMeaning[]): TracedMeaning {
  const [first, ...others] = meanings.length > 1 ? meanings.filter(({ constant }) => constant === undefined) : meanings;
  if (!first) return {};
  if (others.every((other) => JSON.stringify(other) === JSON.stringify(first))) return first;
  return others.every((other) => hasSameUnit(first, other)) ? asFigure(first) : {};
}

function hasSameUnit(a: TracedMeaning, b: TracedMeaning): boolean {
  const unitOf = ({ format, unit, scale = 1, times = 1, over = 1, isQuotient = false }: TracedMeaning): string =>
    [format, unit, ((scale * over) / times).toPrecision(6), isQuotient].join();
  return unitOf(a) === unitOf(b);
}

function combine(op: unknown, left: TracedMeaning, right: TracedMeaning): TracedMeaning {
  if (op === 'Plus' || op === 'Minus') return asFigure(common([left, right]));
  if (op === 'Multiply') {
    if (left.constant !== undefined) return withFactor(right, 'times', left.constant);
    if (right.constant !== undefined) return withFactor(left, 'times', right.constant);
    const [money, other] = left.format === 'currency' ? [left, right] : [right, left];
    if (money.format !== 'currency' || other.format === 'currency') return {};
    return { ...asFigure(money), unsure: money.unsure || !(other.isCount || other.isFlag) };
  }
  if (op !== 'Divide') return {};
  if (right.constant !== undefined) return withFactor(left, 'over', right.constant);
  const quotient = { role: 'measure', isQuotient: true, times: left.times } as const;
  if (left.format !== 'currency' || right.format === 'currency') return quotient;
  return right.isCount ? asFigure(left) : { ...asFigure(left), ...quotient, unsure: true };
}

function withFactor(meaning: TracedMeaning, key: 'times' | 'over', factor: number): TracedMeaning {
  return { ...asFigure(meaning), ...(isPowerOfTen(factor) && { [key]: (meaning[key] ?? 1) * factor }) };
}
