import { Problem } from '../base/problem.js';
import type { SqlGrammar } from './grammar.js';
import {
  type ExprNode,
  type FunctionCallNode,
  functionName,
  type IdentifierNode,
  type ObjectNameNode,
  pathIdentifiers,
  type QueryNode,
  walkTree,
} from './tree.js';

interface ReferenceVisitor {
  column?(path: readonly IdentifierNode[]): void;
  subquery?(query: QueryNode, onlyExistence: boolean): void;
  /** `t.*` used as a value. */
  row?(path: readonly IdentifierNode[]): void;
  /** Returning false skips the call's arguments. */
  call?(call: FunctionCallNode): unknown;
  /** The operand of IS NULL; returning false skips it. */
  nullTest?(operand: ExprNode): unknown;
}

/** Reports what an expression refers to, without entering its subqueries. */
export function visitReferences(node: unknown, grammar: SqlGrammar, visitor: ReferenceVisitor): void {
  walkTree(node, (key, value) => {
    if (key === 'Identifier') visitor.column?.([value as IdentifierNode]);
    else if (key === 'CompoundIdentifier') visitor.column?.(value as IdentifierNode[]);
    else if (key === 'QualifiedWildcard') visitor.row?.(pathIdentifiers(pathOfWildcard(value)));
    else if (key === 'Subquery' || key === 'subquery') visitor.subquery?.(value as QueryNode, key === 'subquery');
    else if (key === 'Wildcard') throw new Problem('star_misplaced');
    else if (key === 'Function') visitCall(value as FunctionCallNode, grammar, visitor);
    else if (key === 'IsNull' || key === 'IsNotNull') return visitor.nullTest?.(value as ExprNode);
    else if (key === 'Dot') return (value as ExprNode).Identifier === undefined;
    else return !['name', 'collation', 'charset', 'data_type'].includes(key);
    return false;
  });
}

function visitCall(call: FunctionCallNode, grammar: SqlGrammar, visitor: ReferenceVisitor): void {
  if (visitor.call?.(call) === false) return;
  const skipsUnit = grammar.unitFunctions?.has(functionName(call));
  visitReferences(skipsUnit ? call.args.List?.args?.slice(1) : call, grammar, visitor);
}

/** As an argument it is a path; as an expression, a path and the token of its star. */
function pathOfWildcard(value: unknown): ObjectNameNode {
  const [first] = value as unknown[];
  return (Array.isArray(first) ? first : value) as ObjectNameNode;
}
