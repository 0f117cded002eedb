import { Problem } from '../../base/problem.js';
import type { ProblemCategory } from '../../base/problems/category.js';
import { guard } from '../../guard/guard.js';
import type { AccessPolicy } from '../../guard/policy.js';
import type { SubqueryTest } from '../../semantic/visible-model.js';
import { qualifiedTableName } from '../../sql/names.js';

const accessDeniedCodes: readonly ProblemCategory[] = ['forbidden', 'masked_column'];

/** The semantic model lists only the columns outside an expression's subqueries, so the guard checks the subqueries. */
export function createSubqueryAccessCheck(policy: AccessPolicy): SubqueryTest {
  return (expression, names) => {
    if (!/\b(select|from)\b/i.test(expression)) return true;
    const tables = policy.schema.tables.filter(({ name }) => names.includes(name));
    const from = tables.map((table) => qualifiedTableName(table, policy.dialect)).join(', ');
    try {
      guard(`SELECT (${expression}\n) FROM ${from}`, policy, 'defined');
      return true;
    } catch (error) {
      if (error instanceof Problem) return !accessDeniedCodes.includes(error.code);
      throw error;
    }
  };
}
