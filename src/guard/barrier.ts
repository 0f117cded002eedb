import { textOf } from './edits.js';
import { isAggregate } from './functions.js';
import type { Grammar } from './grammar.js';
import type { Reading, TableUse } from './reading.js';
import { columnPath, conjuncts, type Expr, findAll, type Name } from './tree.js';

const comparisons: Readonly<Record<string, string>> = {
  Eq: '=',
  NotEq: '<>',
  Lt: '<',
  LtEq: '<=',
  Gt: '>',
  GtEq: '>=',
};

/**
 * A planner may evaluate the statement's own expressions before a row rule. An error raised there prints a forbidden
 * value, or tells by its mere presence that one matched. So the rule goes behind a barrier, unless nothing can fail.
 */
export function needsBarrier({ blocks, query }: Reading, grammar: Grammar): boolean {
  const select = query.body.Select;
  if (grammar.comparisonsCanFail || !select || blocks.length > 1) return true;
  const conditions = findAll<Expr>(select.from, 'On');
  const expressions = [
    ...(select.projection ?? []).map((item) => item.UnnamedExpr ?? item.ExprWithAlias?.expr),
    ...(select.group_by.Expressions?.[0] ?? []),
    ...(query.order_by?.kind.Expressions ?? []).map((key) => key.expr),
    ...(typeof select.distinct === 'object' ? select.distinct.On : []),
    ...conditions,
    select.selection,
    select.having,
  ];
  const onlyTables = blocks[0]?.sources.every((source) => source.use) && !select.named_window;
  return !onlyTables || !expressions.every((expr) => !expr || cannotFail(expr, grammar));
}

/** The statement's plain comparisons of a clear column with constants. Repeated behind the barrier, they use indexes. */
export function safeConditions(use: TableUse, reading: Reading, quote: (name: string) => string): string[] {
  const constant = (expr: Expr): string | undefined => constantText(expr, reading);
  return conjuncts(use.block.select.selection).flatMap(({ BinaryOp: binary, Between: between, In: among }) => {
    const path = columnPath(binary?.left ?? between?.expr ?? among?.expr);
    const { source, fields } = reading.references.get(path?.[0]?.token ?? -1) ?? {};
    const policy = fields?.length === 1 && source?.use === use ? fields[0]?.origins[0]?.column : undefined;
    if (policy?.clear !== true || fields?.[0]?.name !== lastName(path) || (between ?? among)?.negated) return [];
    const values = (binary ? [binary.right] : between ? [between.low, between.high] : among?.target.List)?.map(
      constant,
    );
    const operator = binary && comparisons[String(binary.op)];
    if (!values || values.includes(undefined) || (binary && !operator)) return [];
    const test = binary ? `${operator} ${values[0]}` : between ? `BETWEEN ${values.join(' AND ')}` : `IN (${values})`;
    return `${quote(policy.column.name)} ${test}`;
  });
}

function lastName(path: readonly Name[] | undefined): string | undefined {
  const last = path?.at(-1);
  return last?.quoted ? last.name : last?.name.toLowerCase();
}

function constantText({ Value: value, TypedString: typed }: Expr, { tokens }: Reading): string | undefined {
  if (typed && ['date', 'timestamp'].includes(tokens[typed.value.token - 1]?.text.toLowerCase() ?? '')) {
    return textOf(tokens, typed.value.token - 1, typed.value.token + 1);
  }
  return value && tokens[value.token]?.text;
}

function cannotFail(expr: Expr, grammar: Grammar): boolean {
  if (columnPath(expr) || expr.Value || expr.TypedString) return true;
  const parts = plainParts(expr);
  if (parts) return parts.every((part) => cannotFail(part, grammar));
  // Whatever holds an aggregate is evaluated on finished groups.
  return findAll<NonNullable<Expr['Function']>>(expr, 'Function').some(
    (call) => isAggregate(call, grammar) && !findAll(expr, 'over').length,
  );
}

function plainParts(expr: Expr): readonly Expr[] | undefined {
  const { BinaryOp: binary, UnaryOp: unary, Between: between, In: among } = expr;
  if (binary && (binary.op === 'And' || binary.op === 'Or' || String(binary.op) in comparisons)) {
    return [binary.left, binary.right];
  }
  if (unary && (unary.op === 'Not' || unary.expr.Value?.literal === 'number')) return [unary.expr];
  if (between) return [between.expr, between.low, between.high];
  if (among?.target.List) return [among.expr, ...among.target.List];
  const only = expr.Nested ?? expr.IsNull ?? expr.IsNotNull;
  return only && [only];
}
