import { traceColumnBranches } from '../sql/resolver/column-sources.js';
import type { ResolvedSql } from '../sql/resolver/resolved-query.js';
import { argumentExprs, type ExprNode, type FunctionCallNode, functionName } from '../sql/tree.js';

/** The numbers that an expression can give whatever the data holds. NaN stands for a value that depends on the data. */
type Outcomes = readonly number[];

const fromData: Outcomes = [Number.NaN];
const maxOutcomes = 50;

const arithmetic: Readonly<Record<string, (left: number, right: number) => number>> = {
  Plus: (left, right) => left + right,
  Minus: (left, right) => left - right,
  Multiply: (left, right) => (left === 0 || right === 0 ? 0 : left * right),
  Divide: (left, right) => (left === 0 ? 0 : left / right),
};

/** Sees through arithmetic that cancels the data, as `count(*) * 0 + 5` does, and through choices among constants. */
export function findFixedOutcomes(root: ExprNode, resolved: ResolvedSql): Outcomes {
  const known = new Map<ExprNode, Outcomes>();

  function outcomesOf(expr: ExprNode | undefined): Outcomes {
    if (!expr) return [];
    if (!known.has(expr)) {
      // A recursive CTE reads itself.
      known.set(expr, fromData);
      const found = [...new Set(evaluate(expr))];
      if (found.length <= maxOutcomes) known.set(expr, found);
    }
    return known.get(expr) ?? fromData;
  }

  function evaluate(expr: ExprNode): Outcomes {
    const { Value: value, Case: choice, BinaryOp: binary, UnaryOp: unary } = expr;
    if (value) return /^null$/i.test(value.text) ? [] : value.literal === 'number' ? [Number(value.text)] : fromData;
    if (expr.Nested || expr.Cast) return outcomesOf(expr.Nested ?? expr.Cast?.expr);
    if (unary) return unary.op === 'Minus' ? outcomesOf(unary.expr).map((each) => -each) : fromData;
    if (choice) return [...choice.conditions.map(({ result }) => result), choice.else_result].flatMap(outcomesOf);
    if (expr.Function) return evaluateCall(expr.Function);
    if (binary) {
      const operate = arithmetic[String(binary.op)];
      if (!operate) return fromData;
      const cancels = (binary.op === 'Minus' || binary.op === 'Divide') && isSameExpr(binary.left, binary.right);
      if (cancels) return [operate(1, 1)];
      return outcomesOf(binary.left).flatMap((left) => outcomesOf(binary.right).map((right) => operate(left, right)));
    }
    return traceColumnBranches({ expr, origins: [] }, resolved).flatMap((branch) =>
      branch.expr ? outcomesOf(branch.expr) : fromData,
    );
  }

  function evaluateCall(call: FunctionCallNode): Outcomes {
    const [name, args] = [functionName(call), argumentExprs(call)];
    if (/^(coalesce|ifnull)$/.test(name)) return args.flatMap(outcomesOf);
    if (/^i?if$/.test(name)) return args.slice(1).flatMap(outcomesOf);
    const first = outcomesOf(args[0]);
    if (/^(round|nullif|any_value)$/.test(name) || (/^(min|max)$/.test(name) && args.length === 1)) return first;
    // The average of several constants, and the sum of one, depend on how often each occurs.
    const isFixed = first.length === 1 && (name === 'avg' || (name === 'sum' && first[0] === 0));
    return isFixed ? first : fromData;
  }

  return outcomesOf(root);
}

function isSameExpr(left: ExprNode, right: ExprNode): boolean {
  const written = (expr: ExprNode): string => JSON.stringify(expr, (key, value) => (key === 'token' ? 0 : value));
  return written(left) === written(right);
}
