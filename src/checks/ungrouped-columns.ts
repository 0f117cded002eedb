import type { SemanticModel } from '../semantic/model.js';
import { isAggregateCall } from '../sql/functions.js';
import type { SqlGrammar } from '../sql/grammar.js';
import { type FunctionCallNode, functionName, walkTree } from '../sql/tree.js';
import { groupByExpressions, isConstantColumn } from './joins/cardinality.js';
import { findOutsideSubqueries } from './sql-analysis/expressions.js';
import { type ColumnUse, resolveColumnUse, type SelectScope } from './sql-analysis/select-scopes.js';

/**
 * Returns an error message if an aggregate with no GROUP BY is selected with a plain column. SQLite and MariaDB fill
 * that column from an arbitrary row.
 */
export function checkUngroupedColumns(
  scope: SelectScope,
  model: SemanticModel,
  grammar: SqlGrammar,
): string | undefined {
  const { projection, group_by } = scope.select;
  const aggregates = findOutsideSubqueries<FunctionCallNode>(projection, 'Function').filter((call) =>
    isAggregateCall(call, grammar),
  );
  if (aggregates.length === 0 || group_by.All || groupByExpressions(scope).length > 0) return undefined;
  // With only MIN or only MAX, SQLite takes the other columns from the row that has that value.
  if (grammar.parser === 'sqlite' && /^(min|max)$/.test([...new Set(aggregates.map(functionName))].join()))
    return undefined;
  const plainColumns: ColumnUse[] = [];
  // A column inside any function call is assumed to be valid.
  walkTree(projection, (key, value) => {
    const use = resolveColumnUse({ [key]: value }, scope);
    if (use) plainColumns.push(use);
    return !use && !['Function', 'Subquery', 'subquery'].includes(key);
  });
  const ungrouped = plainColumns.find((use) => !isConstantColumn(use, scope, model));
  return ungrouped && `${ungrouped.name} is neither aggregated nor in a GROUP BY. Group by it, or leave it out.`;
}
