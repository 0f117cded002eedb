import type { Parsed } from '../../guard/parse.js';
import { argumentExprs, type Call, type Expr, functionName, type Query } from '../../guard/tree.js';
import { findOwn, isAggregate, typeName, unnested, walkOwn, writtenOf } from './expressions.js';
import type { Finding } from './finding.js';
import { definitionOf, originOf, type Scope, useOf } from './scopes.js';

type Operation = NonNullable<Expr['BinaryOp']>;

/** The nodes that the guard's tree does not name. */
interface More {
  readonly Case?: { conditions: readonly { result: Expr }[]; else_result?: Expr };
  readonly Subquery?: Query;
}

const wholeType = /^(tiny|small|medium|big)?(int(eger)?[248]?|serial)\b/;

/** Divisions of one whole number by another, which SQLite and PostgreSQL round towards zero. */
export function integerDivisionIn(scopes: readonly Scope[], parsed: Parsed, engine: string): Finding[] {
  if (engine !== 'sqlite' && engine !== 'postgresql') return [];
  return scopes.flatMap((scope) => {
    const found: Finding[] = [];
    const wanted = new Set<unknown>();
    walkOwn(scope.select, (key, value) => {
      const rounded = roundedBy(key, value);
      if (rounded) wanted.add(unnested(rounded).BinaryOp);
      const { left, op, right } = value as Operation;
      if (key !== 'BinaryOp' || op !== 'Divide' || wanted.has(value)) return;
      if (!isWhole(left, scope) || !isWhole(right, scope)) return;
      const expression = writtenOf(value, parsed);
      // `age / 10` may be there to make bands.
      const certain = !unnested(right).Value || findOwn<Call>(left, 'Function').some(isAggregate);
      const repair = `${expression} divides one integer by another, which drops the fraction on this engine. Multiply the dividend by 1.0 first.`;
      found.push({ kind: 'integer_division', expression, certain, repair });
    });
    return found;
  });

  function isWhole(written: Expr, scope: Scope): boolean {
    const expr: Expr & More = unnested(written);
    const all = (parts: readonly (Expr | undefined)[]): boolean => parts.every((part) => !part || isWhole(part, scope));
    if (expr.Value)
      return expr.Value.literal === 'number' ? /^\d+$/.test(expr.Value.text) : /^null$/i.test(expr.Value.text);
    if (expr.Cast) return wholeType.test(typeName(expr.Cast.data_type));
    if (expr.UnaryOp) return all([expr.UnaryOp.expr]);
    if (expr.Case) return all([...expr.Case.conditions.map(({ result }) => result), expr.Case.else_result]);
    if (expr.Function) return isWholeCall(expr.Function, scope);
    if (expr.BinaryOp) {
      const arithmetic = /^(Plus|Minus|Multiply|Divide|Modulo)$/.test(String(expr.BinaryOp.op));
      return arithmetic
        ? all([expr.BinaryOp.left, expr.BinaryOp.right])
        : /^(Eq|NotEq|[GL]t(Eq)?)$/.test(String(expr.BinaryOp.op));
    }
    const inner = scopes.find(({ select }) => select === expr.Subquery?.body.Select);
    const [item] = inner?.select.projection ?? [];
    const use = useOf(expr, scope);
    const [defined, where] = inner
      ? [item?.UnnamedExpr ?? item?.ExprWithAlias?.expr, inner]
      : [use && definitionOf(use), use?.source.inner];
    if (defined && where && !originOf(use)) return remembered(defined, where);
    return wholeType.test(originOf(use)?.column.nativeType ?? '');
  }

  function isWholeCall(call: Call, scope: Scope): boolean {
    const name = functionName(call);
    const parts = argumentExprs(call);
    if (/^(count|length|row_number|rank|dense_rank)$/.test(name)) return true;
    if (name === 'sum' && engine === 'postgresql') {
      // PostgreSQL's sum of bigints, which counts are, is numeric.
      const wide = parts.some((part) => {
        const use = useOf(part, scope);
        return (
          findOwn<Call>([part, use && definitionOf(use)], 'Function').some(isAggregate) ||
          /big|8/.test(originOf(use)?.column.nativeType ?? '')
        );
      });
      if (wide) return false;
    }
    const results = /^(nullif|lag|lead)$/.test(name) ? parts.slice(0, 1) : name === 'iif' ? parts.slice(1) : parts;
    return (
      /^(sum|min|max|abs|coalesce|ifnull|nullif|iif|lag|lead)$/.test(name) &&
      results.every((part) => isWhole(part, scope))
    );
  }

  /** A column that each of several CTEs uses twice would otherwise double the work at every level. */
  function remembered(expr: Expr, scope: Scope): boolean {
    const whole = wholes.get(expr) ?? isWhole(expr, scope);
    wholes.set(expr, whole);
    return whole;
  }
}

const wholes = new WeakMap<Expr, boolean>();

/** The operand that a node rounds down on purpose: `floor(a / b)`, `cast(a / b as int)`, `year / 10 * 10`. */
function roundedBy(key: string, value: unknown): Expr | undefined {
  if (key === 'Floor') return (value as { expr: Expr }).expr;
  const cast = key === 'Cast' ? (value as Expr['Cast']) : undefined;
  if (cast) return wholeType.test(typeName(cast.data_type)) ? cast.expr : undefined;
  if (key !== 'BinaryOp') return undefined;
  const { left, op, right } = value as Operation;
  const undone = op === 'Multiply' && right.Value && unnested(left).BinaryOp?.right.Value?.text === right.Value.text;
  return undone ? left : undefined;
}
