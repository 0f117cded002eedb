import { traceColumnBranches } from '../sql/resolver/column-sources.js';
import type { ResolvedSql } from '../sql/resolver/resolved-query.js';
import { argumentExprs, type ExprNode, functionName } from '../sql/tree.js';
import { findFixedOutcomes } from './fixed-outcomes.js';

interface AddedConstant {
  readonly figure: number;
  /** How much it moves the result, after any scaling. */
  readonly effect: number;
}

interface Terms {
  /** It holds a sum, a count or an average. A constant that is added to anything else may shift a time or a code. */
  readonly isTotal: boolean;
  readonly constants: readonly AddedConstant[];
}

const noTerms: Terms = { isTotal: false, constants: [] };

/** The constants that an expression adds to a total or takes from it, as in `sum(amount) + 5000`. */
export function findAddedConstants(root: ExprNode, resolved: ResolvedSql): readonly AddedConstant[] {
  const known = new Map<ExprNode, Terms>();

  function constantOf(expr: ExprNode): number | undefined {
    const [only, other] = findFixedOutcomes(expr, resolved);
    return other === undefined && Number.isFinite(only) ? only : undefined;
  }

  function termsOf(expr: ExprNode | undefined): Terms {
    if (!expr) return noTerms;
    if (!known.has(expr)) {
      // A recursive CTE reads itself.
      known.set(expr, noTerms);
      const figure = constantOf(expr);
      known.set(expr, figure === undefined ? split(expr) : { isTotal: false, constants: [{ figure, effect: figure }] });
    }
    return known.get(expr) ?? noTerms;
  }

  function combine(parts: readonly (ExprNode | undefined)[]): Terms {
    const all = parts.map(termsOf);
    const distinct = new Map(all.flatMap(({ constants }) => constants).map((each) => [each.figure, each.effect]));
    return {
      isTotal: all.some(({ isTotal }) => isTotal),
      constants: [...distinct].map(([figure, effect]) => ({ figure, effect })),
    };
  }

  function split(expr: ExprNode): Terms {
    const { Function: call, BinaryOp: binary, Case: choice } = expr;
    const inner = expr.Nested ?? expr.Cast?.expr ?? expr.UnaryOp?.expr;
    if (inner) return termsOf(inner);
    // A constant that the data chooses is a weight or a score, and is judged with the fixed outcomes.
    const fromData = (parts: readonly (ExprNode | undefined)[]): Terms =>
      combine(parts.filter((part) => part && constantOf(part) === undefined));
    if (choice) return fromData([...choice.conditions.map(({ result }) => result), choice.else_result]);
    if (call) {
      const [name, args] = [functionName(call), argumentExprs(call)];
      if (name === 'count') return { isTotal: true, constants: [] };
      if (/^(sum|total|avg)$/.test(name)) return { ...fromData(args), isTotal: true };
      return /^(round|abs|coalesce|ifnull|nullif|min|max)$/.test(name) ? fromData(args) : noTerms;
    }
    if (binary) {
      const { left, right } = binary;
      if (binary.op === 'Plus' || binary.op === 'Minus') return combine([left, right]);
      if (binary.op !== 'Multiply' && binary.op !== 'Divide') return noTerms;
      const factor = constantOf(right) ?? (binary.op === 'Multiply' ? constantOf(left) : undefined);
      const { isTotal, constants } = fromData([left, right]);
      const scale = factor === undefined ? 1 : binary.op === 'Divide' ? 1 / factor : factor;
      return { isTotal, constants: constants.map(({ figure, effect }) => ({ figure, effect: effect * scale })) };
    }
    return fromData(traceColumnBranches({ expr, origins: [] }, resolved).map((branch) => branch.expr));
  }

  const { isTotal, constants } = termsOf(root);
  return isTotal ? constants : [];
}
