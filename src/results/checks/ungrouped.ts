import { isAggregate } from '../../guard/functions.js';
import type { Grammar } from '../../guard/grammar.js';
import { type Call, functionName, walk } from '../../guard/tree.js';
import type { SemanticModel } from '../../semantic/model.js';
import { findOwn } from './expressions.js';
import { groupedBy, isFixed } from './repeats.js';
import { type Scope, type Use, useOf } from './scopes.js';

/** Says so if a total over all rows stands beside a plain column, which SQLite and MariaDB fill from any one row. */
export function ungroupedIn(scope: Scope, model: SemanticModel, grammar: Grammar): string | undefined {
  const { projection, group_by } = scope.select;
  const aggregates = findOwn<Call>(projection, 'Function').filter((call) => isAggregate(call, grammar));
  if (aggregates.length === 0 || group_by.All || groupedBy(scope).length > 0) return undefined;
  // SQLite takes the other columns from the row that has a lone extreme.
  if (grammar.parser === 'sqlite' && /^(min|max)$/.test([...new Set(aggregates.map(functionName))].join()))
    return undefined;
  const bare: Use[] = [];
  // A column inside any call is given the benefit.
  walk(projection, (key, value) => {
    const use = useOf({ [key]: value }, scope);
    if (use) bare.push(use);
    return !use && !['Function', 'Subquery', 'subquery'].includes(key);
  });
  const loose = bare.find((use) => !isFixed(use, scope, model));
  return loose && `${loose.name} is neither aggregated nor in a GROUP BY. Group by it, or leave it out.`;
}
