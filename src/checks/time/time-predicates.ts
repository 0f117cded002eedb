import type { SemanticModel, TimeColumn } from '../../semantic/model.js';
import type { SelectBlock } from '../../sql/resolver/resolved-query.js';
import type { Column, Table } from '../../sql/schema.js';
import { argumentExprs, type ExprNode, findNodes, functionName, type LiteralNode } from '../../sql/tree.js';
import { addUnits, type CalendarUnit } from '../../text/periods/arithmetic.js';
import type { Period } from '../../text/periods/period.js';
import { parseWallClockTime } from '../../text/periods/wall-clock-time.js';
import { findColumnUses, getColumnUse, traceToStoredColumn } from '../sql-analysis/column-uses.js';
import { sqlTypeName, stripParentheses, walkOutsideSubqueries } from '../sql-analysis/expressions.js';

/** A comparison of a time column with something that does not depend on the row. */
export interface TimePredicate {
  readonly table: Table;
  readonly column: Column;
  readonly node: unknown;
  /** The days that it matches. Unset when that cannot be computed, as for `now() - interval '7' day`. */
  readonly days?: Period;
  /** The range is meant to include this day, but stops at the day's first instant. */
  readonly losesDay?: string;
}

/** The precision of the compared expression: a raw timestamp, or truncated to a day, month or year. */
type TimePrecision = CalendarUnit | 'instant';

const mirroredOperators: Readonly<Record<string, string>> = {
  Eq: 'Eq',
  Gt: 'Lt',
  GtEq: 'LtEq',
  Lt: 'Gt',
  LtEq: 'GtEq',
};

export function findTimePredicates(block: SelectBlock, model: SemanticModel): TimePredicate[] {
  const predicates: TimePredicate[] = [];
  const add = (node: unknown, subject: ExprNode, bounds: readonly (readonly [op: string, ExprNode])[]): void => {
    if (bounds.length === 0 || bounds.some(([, bound]) => findColumnUses(bound, block).length > 0)) return;
    const literals = bounds.map(([, bound]) => extractLiteralText(bound));
    const origins = findColumnUses(subject, block).map((use) => traceToStoredColumn(use, block));
    const origin = origins.find((each) => each && isComparedAsTime(each.table, each.column, literals, model));
    // The time between two columns is a duration.
    if (!origin || origins.some((each) => each?.column !== origin.column)) return;
    const precision = inferTimePrecision(subject, block, origin.column);
    const isMonthly = findDeclaredTimeColumn(origin.table, origin.column, model)?.covers === 'month';
    const parts = bounds.map(([op], index) => {
      // The first of a month names that whole month's row.
      const namesRow = isMonthly && (op === 'Eq' || op === 'LtEq') && /^\d{4}-\d\d-01$/.test(literals[index] ?? '');
      return precision && matchedDayRange(op, literals[index], namesRow ? 'month' : precision);
    });
    const known = parts.filter((part) => part !== undefined);
    if (known.length < parts.length) predicates.push({ ...origin, node });
    else predicates.push(...known.map((part) => ({ ...origin, node, ...part })));
  };
  walkOutsideSubqueries(block.select, (key, node) => {
    const { BinaryOp: test, Between: between, In: among, Like: like } = { [key]: node } as ExprNode;
    const reverse = mirroredOperators[String(test?.op)];
    if (test && reverse) {
      add(node, test.left, [[String(test.op), test.right]]);
      add(node, test.right, [[reverse, test.left]]);
    }
    if (between)
      add(
        node,
        between.expr,
        between.negated
          ? [['Not', between.low]]
          : [
              ['GtEq', between.low],
              ['LtEq', between.high],
            ],
      );
    if (among)
      add(
        node,
        among.expr,
        (among.target.List ?? []).map((item) => [among.negated ? 'Not' : 'Eq', item]),
      );
    if (like) add(node, like.expr, [[like.negated ? 'Not' : 'Like', like.pattern]]);
  });
  return predicates;
}

export function isTimeColumn(table: Table, column: Column, model: SemanticModel): boolean {
  return (
    column.type === 'date' || column.type === 'datetime' || findDeclaredTimeColumn(table, column, model) !== undefined
  );
}

export function findDeclaredTimeColumn(
  table: Pick<Table, 'name'>,
  column: Column,
  model: SemanticModel,
): TimeColumn | undefined {
  return [...model.tables, ...model.metrics.flatMap(({ parts }) => parts)]
    .map(({ time }) => time)
    .find((time) => time?.table === table.name && time.column === column.name);
}

function isComparedAsTime(
  table: Table,
  column: Column,
  literals: readonly (string | undefined)[],
  model: SemanticModel,
): boolean {
  return isTimeColumn(table, column, model) || literals.some((text) => /^\d{4}-\d\d-\d\d/.test(text ?? ''));
}

export function extractLiteralText(written: ExprNode): string | undefined {
  const expr = stripParentheses(written);
  const [only, ...more] =
    expr.Function && /^(date|datetime|timestamp)$/.test(functionName(expr.Function))
      ? argumentExprs(expr.Function)
      : [];
  const inner = expr.Cast?.expr ?? (more.length === 0 ? only : undefined);
  if (inner) return extractLiteralText(inner);
  return (expr.Value ?? expr.TypedString?.value)?.text ?? (expr.Identifier?.quoted && expr.Identifier.name);
}

function inferTimePrecision(written: ExprNode, block: SelectBlock, column: Column): TimePrecision | undefined {
  const expr: ExprNode & { Extract?: { field: unknown }; Substring?: unknown } = stripParentheses(written);
  if (getColumnUse(expr, block)) return column.type === 'datetime' ? 'instant' : 'day';
  if (expr.Extract) return expr.Extract.field === 'Year' ? 'year' : undefined;
  if (expr.Cast)
    return sqlTypeName(expr.Cast.data_type) === 'date' && getColumnUse(expr.Cast.expr, block)
      ? 'day'
      : inferTimePrecision(expr.Cast.expr, block, column);
  const name = expr.Function ? functionName(expr.Function) : expr.Substring ? 'substr' : '';
  const settings = findNodes<LiteralNode>(expr, 'Value').map(({ text }) => text.toLowerCase());
  const shape = [name, ...settings].join(' ');
  if (
    /^(year|toyear|(strftime|date_format|formatdatetime) %y|(to_char|date_format) yyyy|(date_trunc|date_part) year|substr 1 4|left 4)$/.test(
      shape,
    )
  )
    return 'year';
  if (
    /^((strftime|date_format|formatdatetime) %y-?%m|(to_char|date_format) yyyy-?mm|date_trunc month|toyyyymm|tostartofmonth|substr 1 7|left 7)$/.test(
      shape,
    )
  )
    return 'month';
  if (
    /^(date|to_?date|toyyyymmdd|(strftime|date_format|formatdatetime) %y-%m-%d|(to_char|date_format) yyyy-mm-dd|date_trunc day|substr 1 10|left 10)$/.test(
      shape,
    )
  )
    return 'day';
  return shape === 'date_trunc quarter' ? 'quarter' : undefined;
}

function matchedDayRange(
  op: string,
  literal: string | undefined,
  precision: TimePrecision,
): Pick<TimePredicate, 'days' | 'losesDay'> | undefined {
  const lastInstant = /[ T]23:59:59(\.9+)?$/.test(literal ?? '');
  const moment = parseWallClockTime(literal?.replace(op === 'Like' ? /-?%$/ : /[ T]23:59:59(\.9+)?$/, ''));
  if (!moment || moment.written === 'clock' || op === 'Not') return undefined;
  const start = new Date(moment.ms).toISOString().slice(0, 10);
  if (op === 'Like') return { days: { start, end: addUnits(start, moment.written, 1) } };
  // Text order puts '2025' before every day of that year, whichever way it is compared.
  const partial = (precision === 'instant' || precision === 'day') && moment.written !== 'day';
  if (partial && op !== 'GtEq' && op !== 'Lt') return undefined;
  const end = addUnits(start, precision === 'instant' ? 'day' : precision, 1);
  const loses = precision === 'instant' && !lastInstant;
  if (op === 'GtEq') return { days: { start: lastInstant ? end : start, end: null } };
  if (op === 'Gt') return { days: { start: loses ? start : end, end: null } };
  if (op === 'Lt') return { days: { start: null, end: lastInstant ? end : start } };
  return { days: { start: op === 'Eq' ? start : null, end }, ...(loses && { losesDay: start }) };
}
