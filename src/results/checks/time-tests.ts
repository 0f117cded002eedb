import type { Column, Table } from '../../datasources/schema.js';
import { argumentExprs, type Expr, findAll, functionName, type Literal } from '../../guard/tree.js';
import type { SemanticModel, TimeColumn } from '../../semantic/model.js';
import { addUnits, type Unit } from '../../time/arithmetic.js';
import type { Period } from '../../time/period.js';
import { momentOf } from '../moment.js';
import { typeName, unnested, walkOwn } from './expressions.js';
import { originOf, type Scope, useOf, usesIn } from './scopes.js';

/** A comparison of a time column with something that does not depend on the row. */
export interface TimeTest {
  readonly table: Table;
  readonly column: Column;
  readonly node: unknown;
  /** The days that it lets through. Left out when code cannot tell, as for `now() - interval '7' day`. */
  readonly days?: Period;
  /** It means to end with this day, but stops at the day's first instant. */
  readonly losesDay?: string;
}

/** How finely the tested side keeps time: a raw timestamp, or cut to a day, month or year. */
type Fineness = Unit | 'instant';

const mirrored: Readonly<Record<string, string>> = { Eq: 'Eq', Gt: 'Lt', GtEq: 'LtEq', Lt: 'Gt', LtEq: 'GtEq' };

export function timeTestsIn(scope: Scope, model: SemanticModel): TimeTest[] {
  const tests: TimeTest[] = [];
  const add = (node: unknown, subject: Expr, bounds: readonly (readonly [op: string, Expr])[]): void => {
    if (bounds.length === 0 || bounds.some(([, bound]) => usesIn(bound, scope).length > 0)) return;
    const literals = bounds.map(([, bound]) => literalOf(bound));
    const origins = usesIn(subject, scope).map(originOf);
    const origin = origins.find((each) => each && isTime(each.table, each.column, literals, model));
    // The time between two columns is a duration.
    if (!origin || origins.some((each) => each?.column !== origin.column)) return;
    const fineness = finenessOf(subject, scope, origin.column);
    const parts = bounds.map(([op], index) => fineness && daysOf(op, literals[index], fineness));
    const known = parts.filter((part) => part !== undefined);
    if (known.length < parts.length) tests.push({ ...origin, node });
    else tests.push(...known.map((part) => ({ ...origin, node, ...part })));
  };
  walkOwn(scope.select, (key, node) => {
    const { BinaryOp: test, Between: between, In: among, Like: like } = { [key]: node } as Expr;
    const reverse = mirrored[String(test?.op)];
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
  return tests;
}

export function isTimeColumn(table: Table, column: Column, model: SemanticModel): boolean {
  return column.type === 'date' || column.type === 'datetime' || declaredTime(table, column, model) !== undefined;
}

export function declaredTime(table: Table, column: Column, model: SemanticModel): TimeColumn | undefined {
  return [...model.tables, ...model.metrics]
    .map((each) => ('time' in each ? each.time : undefined))
    .find((time) => time?.table === table.name && time.column === column.name);
}

function isTime(
  table: Table,
  column: Column,
  literals: readonly (string | undefined)[],
  model: SemanticModel,
): boolean {
  return isTimeColumn(table, column, model) || literals.some((text) => /^\d{4}-\d\d-\d\d/.test(text ?? ''));
}

export function literalOf(written: Expr): string | undefined {
  const expr = unnested(written);
  const [only, ...more] =
    expr.Function && /^(date|datetime|timestamp)$/.test(functionName(expr.Function))
      ? argumentExprs(expr.Function)
      : [];
  const inner = expr.Cast?.expr ?? (more.length === 0 ? only : undefined);
  if (inner) return literalOf(inner);
  return (expr.Value ?? expr.TypedString?.value)?.text ?? (expr.Identifier?.quoted && expr.Identifier.name);
}

function finenessOf(written: Expr, scope: Scope, column: Column): Fineness | undefined {
  const expr: Expr & { Extract?: { field: unknown }; Substring?: unknown } = unnested(written);
  if (useOf(expr, scope)) return column.type === 'datetime' ? 'instant' : 'day';
  if (expr.Extract) return expr.Extract.field === 'Year' ? 'year' : undefined;
  if (expr.Cast)
    return typeName(expr.Cast.data_type) === 'date' && useOf(expr.Cast.expr, scope)
      ? 'day'
      : finenessOf(expr.Cast.expr, scope, column);
  const name = expr.Function ? functionName(expr.Function) : expr.Substring ? 'substr' : '';
  const settings = findAll<Literal>(expr, 'Value').map(({ text }) => text.toLowerCase());
  const shape = [name, ...settings].join(' ');
  if (/^(year|(strftime|date_format) %y|to_char yyyy|(date_trunc|date_part) year|substr 1 4|left 4)$/.test(shape))
    return 'year';
  if (/^((strftime|date_format) %y-?%m|to_char yyyy-?mm|date_trunc month|substr 1 7|left 7)$/.test(shape))
    return 'month';
  if (/^(date|(strftime|date_format) %y-%m-%d|to_char yyyy-mm-dd|date_trunc day|substr 1 10|left 10)$/.test(shape))
    return 'day';
  return shape === 'date_trunc quarter' ? 'quarter' : undefined;
}

function daysOf(
  op: string,
  literal: string | undefined,
  fineness: Fineness,
): Pick<TimeTest, 'days' | 'losesDay'> | undefined {
  const lastInstant = /[ T]23:59:59(\.9+)?$/.test(literal ?? '');
  const moment = momentOf(literal?.replace(op === 'Like' ? /-?%$/ : /[ T]23:59:59(\.9+)?$/, ''));
  if (!moment || moment.written === 'clock' || op === 'Not') return undefined;
  const start = new Date(moment.ms).toISOString().slice(0, 10);
  if (op === 'Like') return { days: { start, end: addUnits(start, moment.written, 1) } };
  // Text order puts '2025' before every day of that year, whichever way it is compared.
  const partial = (fineness === 'instant' || fineness === 'day') && moment.written !== 'day';
  if (partial && op !== 'GtEq' && op !== 'Lt') return undefined;
  const end = addUnits(start, fineness === 'instant' ? 'day' : fineness, 1);
  const loses = fineness === 'instant' && !lastInstant;
  if (op === 'GtEq') return { days: { start: lastInstant ? end : start, end: null } };
  if (op === 'Gt') return { days: { start: loses ? start : end, end: null } };
  if (op === 'Lt') return { days: { start: null, end: lastInstant ? end : start } };
  return { days: { start: op === 'Eq' ? start : null, end }, ...(loses && { losesDay: start }) };
}
