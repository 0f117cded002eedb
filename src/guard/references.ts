import { Problem } from '../problem.js';
import { type Grammar, wordSet } from './grammar.js';
import { type Call, type Expr, functionName, type Name, namesIn, type Path, type Query, walk } from './tree.js';

interface ReferenceVisitor {
  column?(path: readonly Name[]): void;
  subquery?(query: Query, onlyExistence: boolean): void;
  /** `t.*` used as a value. */
  row?(path: readonly Name[]): void;
  /** Returning false skips the call's arguments. */
  call?(call: Call): unknown;
  /** The operand of IS NULL; returning false skips it. */
  nullTest?(operand: Expr): unknown;
}

/** MySQL functions whose first argument is a keyword such as DAY. */
const takesUnit = wordSet('timestampadd timestampdiff get_format');

/** Reports what an expression refers to, without entering its subqueries. */
export function visitReferences(node: unknown, grammar: Grammar, visitor: ReferenceVisitor): void {
  walk(node, (key, value) => {
    if (key === 'Identifier') visitor.column?.([value as Name]);
    else if (key === 'CompoundIdentifier') visitor.column?.(value as Name[]);
    else if (key === 'QualifiedWildcard') visitor.row?.(namesIn(pathOfWildcard(value)));
    else if (key === 'Subquery' || key === 'subquery') visitor.subquery?.(value as Query, key === 'subquery');
    else if (key === 'Wildcard') throw new Problem('sql_not_allowed', 'A * can only be selected or counted.');
    else if (key === 'Function') visitCall(value as Call, grammar, visitor);
    else if (key === 'IsNull' || key === 'IsNotNull') return visitor.nullTest?.(value as Expr);
    else if (key === 'Dot') return (value as Expr).Identifier === undefined;
    else return !['name', 'collation', 'charset', 'data_type'].includes(key);
    return false;
  });
}

function visitCall(call: Call, grammar: Grammar, visitor: ReferenceVisitor): void {
  if (visitor.call?.(call) === false) return;
  const skipsUnit = grammar.parser === 'mysql' && takesUnit.has(functionName(call));
  visitReferences(skipsUnit ? call.args.List?.args?.slice(1) : call, grammar, visitor);
}

/** As an argument it is a path; as an expression, a path and the token of its star. */
function pathOfWildcard(value: unknown): Path {
  const [first] = value as unknown[];
  return (Array.isArray(first) ? first : value) as Path;
}
