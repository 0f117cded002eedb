import { whereConjuncts } from '../../sql/clauses.js';
import type { Dialect } from '../../sql/dialect.js';
import { tokensToSql } from '../../sql/edits.js';
import { findAggregateCalls, isAggregateCall } from '../../sql/functions.js';
import type { SqlGrammar } from '../../sql/grammar.js';
import { isToken } from '../../sql/parser/tokens.js';
import {
  getColumnOrigin,
  getResolvedReference,
  type ResolvedSql,
  type TableUse,
} from '../../sql/resolver/resolved-query.js';
import {
  columnPath,
  type ExprNode,
  findNodes,
  groupByKeys,
  orderByKeys,
  type QueryNode,
  selectedExprs,
} from '../../sql/tree.js';
import type { TableExposure } from '../table-exposure.js';

const comparisons = new Map(Object.entries({ Eq: '=', NotEq: '<>', Lt: '<', LtEq: '<=', Gt: '>', GtEq: '>=' }));

/**
 * A planner may evaluate the statement's expressions before a row rule. An error raised there can print a forbidden
 * value, or reveal that one exists. So the rule is put behind an optimizer barrier, unless no expression can fail.
 */
export function needsBarrier({ blocks, query }: ResolvedSql, grammar: SqlGrammar): boolean {
  const select = query.body.Select;
  if (grammar.comparisonsCanFail || !select || blocks.length > 1 || select.named_window) return true;
  // SQLite 3.45 returns extra rows when it merges a rule with OR into a statement that has such a join.
  const joinKinds = findNodes<object>(select.from, 'join_operator').flatMap(Object.keys);
  if (joinKinds.some((kind) => /^(Right|Full)/.test(kind))) return true;
  const outputs = [...selectedExprs(select), ...orderByKeys(query)];
  const expressions = [
    // An output that holds an aggregate is evaluated on finished groups.
    ...outputs.filter((expr) => findAggregateCalls(expr, grammar).length === 0),
    ...findNodes<ExprNode | ExprNode[]>([select.from, select.distinct], 'On').flat(),
    ...groupByKeys(select),
    select.selection,
    select.having,
  ];
  const replaces = findNodes(select.projection, 'opt_replace').length > 0;
  const onlyTables = blocks[0]?.sources.every((source) => source.use);
  return replaces || !onlyTables || !expressions.every((expr) => !expr || cannotFail(expr, grammar));
}

/**
 * The WHERE conditions that compare an unmasked column with constants. They are repeated inside the barrier so that
 * they can use indexes.
 */
export function pushDownConditions(
  { use, policy: { columns }, conversions }: TableExposure,
  resolved: ResolvedSql,
  dialect: Dialect,
): string[] {
  if (dialect.grammar.comparisonsCanFail) return [];
  return whereConjuncts(use.block.select, resolved.tokens)
    .flatMap(withSwappedOperands)
    .flatMap((condition) => {
      const { BinaryOp: binary, Between: between, In: inList } = condition;
      const origin = getColumnOrigin(binary?.left ?? between?.expr ?? inList?.expr, resolved);
      const policy = origin?.use === use ? columns.find(({ column }) => column === origin.column) : undefined;
      const conversion = policy && conversions.get(policy.column);
      const test =
        policy?.unmasked === true &&
        (!conversion || conversion.keepsIndex) &&
        comparisonSql(
          condition,
          (operand) => constantSql(operand, resolved) ?? outerColumnSql(operand, use, resolved, dialect),
        );
      if (!test) return [];
      const name = dialect.quoteName(policy.column.name);
      return `${conversion?.read(name) ?? name} ${test}`;
    });
}

function withSwappedOperands(condition: ExprNode): ExprNode[] {
  const test = condition.BinaryOp;
  return test?.op === 'Eq' ? [condition, { BinaryOp: { ...test, left: test.right, right: test.left } }] : [condition];
}

function comparisonSql(
  { BinaryOp: binary, Between: between, In: inList }: ExprNode,
  toSql: (operand: ExprNode) => string | undefined,
): string | undefined {
  const operands = binary ? [binary.right] : between ? [between.low, between.high] : inList?.target.List;
  const values = operands?.map(toSql);
  if (!values || values.includes(undefined) || (between ?? inList)?.negated) return undefined;
  if (!binary) return between ? `BETWEEN ${values.join(' AND ')}` : `IN (${values.join(', ')})`;
  const operator = comparisons.get(String(binary.op));
  return operator && `${operator} ${values[0]}`;
}

function constantSql({ Value: value, TypedString: typed }: ExprNode, { tokens }: ResolvedSql): string | undefined {
  if (!typed) return value && tokens[value.token]?.text;
  const { token } = typed.value;
  return isToken(tokens[token - 1], 'date', 'timestamp', 'timestamptz')
    ? tokensToSql(tokens, token - 1, token + 1)
    : undefined;
}

/**
 * Allows an outer column in a pushed-down condition; otherwise a correlated subquery would scan the whole table for
 * each outer row. Not needed for EXISTS, which the planner turns into a join.
 */
function outerColumnSql(
  expr: ExprNode,
  { block, table: ownTable }: TableUse,
  resolved: ResolvedSql,
  dialect: Dialect,
): string | undefined {
  if (!dialect.grammar.correlatesInFrom) return undefined;
  const { source, fields, wholeRow } = getResolvedReference(expr, resolved) ?? {};
  const [table, column] = [source?.name, fields?.length === 1 && !wholeRow ? fields[0]?.name : undefined];
  const shadowed = table === ownTable.path[1] || block.sources.some(({ name }) => name === table);
  if (!table || !column || shadowed || !source?.use || !block.outer?.sources.includes(source)) return undefined;
  const exists = findNodes<{ subquery: QueryNode }>(block.outer.select, 'Exists').some(
    ({ subquery }) => subquery === block.query,
  );
  return exists ? undefined : `${dialect.quoteName(table)}.${dialect.quoteName(column)}`;
}

export function cannotFail(expr: ExprNode, grammar: SqlGrammar): boolean {
  if (columnPath(expr) || expr.Value || expr.TypedString) return true;
  if (expr.Function) return isAggregateCall(expr.Function, grammar);
  return safeOperands(expr)?.every((part) => cannotFail(part, grammar)) ?? false;
}

function safeOperands(expr: ExprNode): readonly ExprNode[] | undefined {
  const { BinaryOp: binary, UnaryOp: unary, Between: between, In: inList } = expr;
  if (binary && (binary.op === 'And' || binary.op === 'Or' || comparisons.has(String(binary.op)))) {
    return [binary.left, binary.right];
  }
  if (unary?.op === 'Not') return [unary.expr];
  if (between) return [between.expr, between.low, between.high];
  if (inList?.target.List) return [inList.expr, ...inList.target.List];
  const only = expr.Nested ?? expr.IsNull ?? expr.IsNotNull;
  return only && [only];
}
