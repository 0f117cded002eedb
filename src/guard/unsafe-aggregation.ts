import { problemDetail } from '../base/problem.js';
import type { ProblemDetail } from '../base/problems/definition.js';
import { findAggregateCalls, isAggregateCall } from '../sql/functions.js';
import type { SqlGrammar } from '../sql/grammar.js';
import {
  type ColumnOrigin,
  getColumnOrigin,
  getResolvedReference,
  postGroupingClauses,
  type ResolvedSql,
  type SelectBlock,
  type TableUse,
} from '../sql/resolver/resolved-query.js';
import type { Join } from '../sql/schema.js';
import {
  argumentExprs,
  columnPath,
  conjuncts,
  type ExprNode,
  type FunctionCallNode,
  findExprs,
  findNodes,
  functionName,
  groupByKeys,
  selectItemExpr,
} from '../sql/tree.js';
import { visitReferences } from '../sql/visit-references.js';
import type { AccessPolicy } from './policy.js';
import { tablePolicyOf } from './resolve-with-policy.js';

/**
 * Returns the reason why an aggregating SELECT could count one row many times or reveal one row of a group. Undefined
 * if it is safe.
 */
export function findUnsafeAggregation(
  block: SelectBlock,
  resolved: ResolvedSql,
  policy: AccessPolicy,
): ProblemDetail | undefined {
  const { grammar } = policy.dialect;
  const parents = joinedParents(block, resolved, policy.joins);
  if (!parents) return problemDetail('summary_unsafe_join');
  const readsSensitiveColumn = (use: TableUse): boolean =>
    tablePolicyOf(use, policy).columns.some(({ column, sensitive }) => sensitive && use.usages.has(column));
  if (parents.some(readsSensitiveColumn)) {
    return problemDetail('summary_sensitive_parent');
  }
  if (findExprs(block.select, 'Function').some((call) => grammar.tableFunctions.has(functionName(call)))) {
    return problemDetail('summary_table_function');
  }
  const own = new Set(block.sources);
  const inner = new Set(findNodes<number>(findNodes([block.select, block.query?.order_by], 'Select'), 'token'));
  for (const [token, { source }] of resolved.references) {
    if (source && own.has(source) && inner.has(token)) return problemDetail('summary_correlated_subquery');
  }
  const call = findAggregateCalls(postGroupingClauses(block), grammar).find((each) => !isSimpleAggregate(each));
  if (call) return problemDetail('summary_unsafe_aggregate', { name: functionName(call) });
  return hasUngroupedColumn(block, resolved, grammar) ? problemDetail('summary_ungrouped_column') : undefined;
}

/**
 * The parent tables joined to the aggregated table. Undefined unless every join is many-to-one, so that no row is
 * repeated.
 */
function joinedParents(
  { select, sources }: SelectBlock,
  resolved: ResolvedSql,
  joins: readonly Join[],
): TableUse[] | undefined {
  const steps = select.from?.length === 1 ? (select.from[0]?.joins ?? []) : undefined;
  const uses = sources.flatMap((source) => source.use ?? []);
  if (!steps || uses.length !== sources.length || uses.length !== steps.length + 1) return undefined;
  const parents = steps.map(({ join_operator }, index) => {
    const pairs = conjuncts(findNodes<ExprNode>(join_operator, 'On')[0]).map(({ BinaryOp: test }) =>
      test?.op === 'Eq' ? [getColumnOrigin(test.left, resolved), getColumnOrigin(test.right, resolved)] : [undefined],
    );
    if (pairs.flat().includes(undefined)) return undefined;
    const equates = (child: TableUse, column: string, parent: TableUse, reference?: string): boolean =>
      pairs.some(
        (pair) =>
          pair.some((side) => isOriginColumn(side, child, column)) &&
          pair.some((side) => isOriginColumn(side, parent, reference)),
      );
    const pointsAt = (child: TableUse, parent: TableUse): boolean =>
      joins.some(
        ({ from, columns, to, references, fansOut }) =>
          !fansOut &&
          from === child.table.name &&
          to === parent.table.name &&
          columns.every((column, at) => equates(child, column, parent, references[at])),
      );
    const [earlier, joined] = [uses.slice(0, index + 1), uses[index + 1] as TableUse];
    return earlier.some((use) => pointsAt(use, joined)) ? joined : earlier.find((use) => pointsAt(joined, use));
  });
  // Two tables that point at the same one would multiply each other.
  return parents.includes(undefined) || new Set(parents).size < parents.length ? undefined : (parents as TableUse[]);
}

function isOriginColumn(origin: ColumnOrigin | undefined, use: TableUse, column: string | undefined): boolean {
  return origin?.use === use && origin.column.name === column;
}

function isSimpleAggregate(call: FunctionCallNode): boolean {
  const [first, ...rest] = argumentExprs(call);
  const sorted = findNodes<ExprNode>(findNodes(call, 'within_group'), 'expr');
  const plain = (!first || first.Value || isArithmetic(first)) && rest.every((arg) => arg.Value);
  return !call.filter && !!plain && sorted.length === 0;
}

/**
 * Constants are not allowed, because one inside a product or a difference could give one row more weight than the rest.
 */
function isArithmetic(expr: ExprNode): boolean {
  const { BinaryOp: binary, Nested: nested } = expr;
  if (nested) return isArithmetic(nested);
  if (!binary) return columnPath(expr) !== undefined;
  return (
    ['Plus', 'Minus', 'Multiply'].includes(String(binary.op)) && isArithmetic(binary.left) && isArithmetic(binary.right)
  );
}

/** SQLite and MariaDB fill such a column from one row of the group. */
function hasUngroupedColumn(block: SelectBlock, resolved: ResolvedSql, grammar: SqlGrammar): boolean {
  const { references } = resolved;
  const { projection = [], group_by } = block.select;
  if (!projection.every(selectItemExpr)) return true;
  if (group_by.All) return false;
  const canonicalKey = (node: unknown): string =>
    JSON.stringify(node, (key, value) => {
      const { source, fields } = getResolvedReference(value, resolved) ?? {};
      if (source) return [block.sources.indexOf(source), source.fields.indexOf(fields?.[0] as never)];
      return key === 'token' ? undefined : value;
    });
  const resolveGroupKey = (key: ExprNode): ExprNode | undefined => {
    if (key.Value) return selectItemExpr(projection[Number(key.Value.text) - 1]);
    const { source, fields } = references.get(key.Identifier?.token ?? -1) ?? {};
    return fields?.[0] && !source ? selectItemExpr(projection[block.outputs.indexOf(fields[0])]) : key;
  };
  const sets = ['Rollup', 'Cube', 'GroupingSets'].flatMap((kind) => findNodes<ExprNode[][]>(group_by, kind).flat(2));
  const keys = new Set([...groupByKeys(block.select), ...sets].map((key) => canonicalKey(resolveGroupKey(key))));
  // What is left of the block once its grouping keys are blanked out.
  const rest = JSON.parse(
    JSON.stringify(postGroupingClauses(block), (_, value) => (keys.has(canonicalKey(value)) ? {} : value)),
  );
  let ungrouped = false;
  visitReferences(rest, grammar, {
    column([first]) {
      const reference = references.get(first?.token ?? -1);
      ungrouped ||= reference !== undefined && (reference.source !== undefined || reference.fields.length === 0);
    },
    row() {
      ungrouped = true;
    },
    call: (call) => !isAggregateCall(call, grammar),
  });
  return ungrouped;
}
