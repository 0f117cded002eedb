import type { Dialect } from '../datasources/dialect.js';
import { whereConjuncts } from './clauses.js';
import { textOf } from './edits.js';
import type { Exposure } from './exposure.js';
import { aggregatesIn, isAggregate } from './functions.js';
import type { Grammar } from './grammar.js';
import { originOf, type Reading, referenceOf, type TableUse } from './reading.js';
import { isToken } from './tokens.js';
import { columnPath, type Expr, findAll, groupKeys, itemExpr, type Query } from './tree.js';

const comparisons = new Map(Object.entries({ Eq: '=', NotEq: '<>', Lt: '<', LtEq: '<=', Gt: '>', GtEq: '>=' }));

/**
 * A planner may evaluate the statement's own expressions before a row rule. An error raised there prints a forbidden
 * value, or tells by its mere presence that one matched. So the rule goes behind a barrier, unless nothing can fail.
 */
export function needsBarrier({ blocks, query }: Reading, grammar: Grammar): boolean {
  const select = query.body.Select;
  if (grammar.comparisonsCanFail || !select || blocks.length > 1 || select.named_window) return true;
  const outputs = [
    ...(select.projection ?? []).map(itemExpr),
    ...(query.order_by?.kind.Expressions ?? []).map(({ expr }) => expr),
  ];
  const expressions = [
    // An output that holds an aggregate is evaluated on finished groups.
    ...outputs.filter((expr) => aggregatesIn(expr, grammar).length === 0),
    ...findAll<Expr | Expr[]>([select.from, select.distinct], 'On').flat(),
    ...groupKeys(select),
    select.selection,
    select.having,
  ];
  const replaces = findAll(select.projection, 'opt_replace').length > 0;
  const onlyTables = blocks[0]?.sources.every((source) => source.use);
  return replaces || !onlyTables || !expressions.every((expr) => !expr || cannotFail(expr, grammar));
}

/** The WHERE clause's comparisons of a clear column with constants. Repeated behind the barrier, they use indexes. */
export function safeConditions({ use, shifts }: Exposure, reading: Reading, dialect: Dialect): string[] {
  if (dialect.grammar.comparisonsCanFail) return [];
  return whereConjuncts(use.block.select, reading.tokens)
    .flatMap(withMirror)
    .flatMap((condition) => {
      const { BinaryOp: binary, Between: between, In: among } = condition;
      const origin = originOf(binary?.left ?? between?.expr ?? among?.expr, reading);
      const policy = origin?.use === use ? origin.column : undefined;
      const test =
        policy?.clear === true &&
        !shifts.has(policy.column) &&
        testText(condition, (operand) => constantText(operand, reading) ?? outerColumn(operand, use, reading, dialect));
      return test ? `${dialect.quoteName(policy.column.name)} ${test}` : [];
    });
}

function withMirror(condition: Expr): Expr[] {
  const test = condition.BinaryOp;
  return test?.op === 'Eq' ? [condition, { BinaryOp: { ...test, left: test.right, right: test.left } }] : [condition];
}

function testText(
  { BinaryOp: binary, Between: between, In: among }: Expr,
  spell: (operand: Expr) => string | undefined,
): string | undefined {
  const operands = binary ? [binary.right] : between ? [between.low, between.high] : among?.target.List;
  const values = operands?.map(spell);
  if (!values || values.includes(undefined) || (between ?? among)?.negated) return undefined;
  if (!binary) return between ? `BETWEEN ${values.join(' AND ')}` : `IN (${values.join(', ')})`;
  const operator = comparisons.get(String(binary.op));
  return operator && `${operator} ${values[0]}`;
}

function constantText({ Value: value, TypedString: typed }: Expr, { tokens }: Reading): string | undefined {
  if (!typed) return value && tokens[value.token]?.text;
  const { token } = typed.value;
  return isToken(tokens[token - 1], 'date', 'timestamp', 'timestamptz')
    ? textOf(tokens, token - 1, token + 1)
    : undefined;
}

/** A subquery that runs once for each outer row would otherwise read the whole table each time. EXISTS becomes a join. */
function outerColumn(expr: Expr, { block, policy }: TableUse, reading: Reading, dialect: Dialect): string | undefined {
  if (!dialect.grammar.correlatesInFrom) return undefined;
  const { source, fields, wholeRow } = referenceOf(expr, reading) ?? {};
  const [table, column] = [source?.name, fields?.length === 1 && !wholeRow ? fields[0]?.name : undefined];
  const shadowed = table === policy.table.path[1] || block.sources.some(({ name }) => name === table);
  if (!table || !column || shadowed || !source?.use || !block.outer?.sources.includes(source)) return undefined;
  const exists = findAll<{ subquery: Query }>(block.outer.select, 'Exists').some(
    ({ subquery }) => subquery === block.query,
  );
  return exists ? undefined : `${dialect.quoteName(table)}.${dialect.quoteName(column)}`;
}

function cannotFail(expr: Expr, grammar: Grammar): boolean {
  if (columnPath(expr) || expr.Value || expr.TypedString) return true;
  if (expr.Function) return isAggregate(expr.Function, grammar);
  return plainParts(expr)?.every((part) => cannotFail(part, grammar)) ?? false;
}

function plainParts(expr: Expr): readonly Expr[] | undefined {
  const { BinaryOp: binary, UnaryOp: unary, Between: between, In: among } = expr;
  if (binary && (binary.op === 'And' || binary.op === 'Or' || comparisons.has(String(binary.op)))) {
    return [binary.left, binary.right];
  }
  if (unary?.op === 'Not') return [unary.expr];
  if (between) return [between.expr, between.low, between.high];
  if (among?.target.List) return [among.expr, ...among.target.List];
  const only = expr.Nested ?? expr.IsNull ?? expr.IsNotNull;
  return only && [only];
}
