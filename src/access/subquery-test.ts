import { guard } from '../guard/guard.js';
import { fullName } from '../guard/names.js';
import type { Policy } from '../guard/policy.js';
import { Problem, type ProblemCode } from '../problem.js';
import type { SubqueryTest } from '../semantic/visible-model.js';

const withheld: readonly ProblemCode[] = ['forbidden', 'masked_column'];

/** The model lists only the columns outside an expression's subqueries, so the guard is asked about the rest. */
export function subqueryTest(policy: Policy): SubqueryTest {
  return (expression, names) => {
    if (!/\b(select|from)\b/i.test(expression)) return true;
    const tables = policy.schema.tables.filter(({ name }) => names.includes(name));
    const from = tables.map((table) => fullName(table, policy.dialect)).join(', ');
    try {
      guard(`SELECT (${expression}\n) FROM ${from}`, policy, 'defined');
      return true;
    } catch (error) {
      if (error instanceof Problem) return !withheld.includes(error.code);
      throw error;
    }
  };
}
