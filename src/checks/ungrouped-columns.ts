import { problemDetail } from '../base/problem.js';
import type { ProblemDetail } from '../base/problems/definition.js';
import type { SemanticModel } from '../semantic/model.js';
import { isAggregateCall } from '../sql/functions.js';
import type { SelectBlock } from '../sql/resolver/resolved-query.js';
import { type FunctionCallNode, functionName, walkTree } from '../sql/tree.js';
import { groupingKeys, isConstantColumn } from './joins/cardinality.js';
import { type ColumnUse, getColumnUse } from './sql-analysis/column-uses.js';
import { findOutsideSubqueries } from './sql-analysis/expressions.js';

/** Finds a plain column beside an aggregate with no GROUP BY. SQLite and MariaDB fill it from an arbitrary row. */
export function checkUngroupedColumns(block: SelectBlock, model: SemanticModel): ProblemDetail | undefined {
  const { grammar } = block.statement;
  const { projection, group_by } = block.select;
  const aggregates = findOutsideSubqueries<FunctionCallNode>(projection, 'Function').filter((call) =>
    isAggregateCall(call, grammar),
  );
  if (aggregates.length === 0 || group_by.All || groupingKeys(block).length > 0) return undefined;
  // With only MIN or only MAX, SQLite takes the other columns from the row that has that value.
  if (grammar.parser === 'sqlite' && /^(min|max)$/.test([...new Set(aggregates.map(functionName))].join()))
    return undefined;
  const plainColumns: ColumnUse[] = [];
  // A column inside any function call is assumed to be valid.
  walkTree(projection, (key, value) => {
    const use = getColumnUse({ [key]: value }, block);
    if (use) plainColumns.push(use);
    return !use && !['Function', 'Subquery', 'subquery'].includes(key);
  });
  const ungrouped = plainColumns.find((use) => !isConstantColumn(use, block, model));
  return ungrouped && problemDetail('column_ungrouped', { name: ungrouped.name });
}
