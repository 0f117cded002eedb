import { whereConjuncts } from '../../sql/clauses.js';
import { isToken } from '../../sql/parser/tokens.js';
import { getColumnOrigin, type ResolvedSql, type TableUse } from '../../sql/resolver/resolved-query.js';
import type { Column, Schema } from '../../sql/schema.js';
import {
  argumentExprs,
  columnPath,
  type ExprNode,
  type FunctionCallNode,
  findExprs,
  findNodes,
  functionName,
  orderByKeys,
  selectedExprs,
} from '../../sql/tree.js';
import { addDays } from '../../text/periods/days.js';
import type { ColumnPolicy } from '../policy.js';
import { getTimezoneSql, type TimezoneSql } from './timezone-sql.js';

/** A column that has to be converted before the statement reads it. */
export interface ColumnConversion {
  /** Whether a condition on the converted value may be repeated inside a barrier. */
  readonly keepsIndex?: boolean;
  /** Wraps the SQL of a column reference in the conversion. */
  read(column: string): string;
  /**
   * Range conditions on the unconverted column, implied by the statement's WHERE clause, so that an index can still be
   * used: `>= '2026-02-27'`.
   */
  readonly indexBounds: readonly string[];
}

/**
 * A server without time zone tables reads every TIMESTAMP at today's offset, which is an hour off across a daylight
 * saving change. The driver corrects values that are selected unchanged. This finds the columns that the statement also
 * computes on.
 */
export function findTimestampConversions(
  use: TableUse,
  resolved: ResolvedSql,
  schema: Schema,
  reached: readonly ColumnPolicy[],
): Map<Column, ColumnConversion> {
  const timezone = schema.noZoneTables?.offsetFor;
  const timestampColumns = timezone
    ? reached.filter(({ column, unmasked }) => unmasked && isTimestampColumn(column))
    : [];
  if (!timezone || timestampColumns.length === 0) return new Map();
  const offsetIndependentTokens = new Set(offsetIndependentExprs(resolved).map((expr) => columnPath(expr)?.[0]?.token));
  const computedFields = [...resolved.references].flatMap(([token, { fields }]) =>
    offsetIndependentTokens.has(token) ? [] : fields,
  );
  const origins = computedFields.flatMap((field) => field.origins).filter((origin) => origin.use === use);
  const passedOn =
    use.whole &&
    (use.block.select !== resolved.query.body.Select || resolved.tokens.some((token) => isToken(token, 'natural')));
  // A partly masked column is cast to text.
  const needed = timestampColumns.filter(
    (timestampColumn) =>
      passedOn ||
      typeof timestampColumn.unmasked === 'object' ||
      origins.some(({ column }) => column === timestampColumn.column),
  );
  const zone = needed.length > 0 ? getTimezoneSql(timezone) : undefined;
  return new Map(zone && needed.flatMap((timestampColumn) => createConversion(timestampColumn, use, resolved, zone)));
}

export function isTimestampColumn({ nativeType }: Column): boolean {
  return nativeType.startsWith('timestamp');
}

/**
 * The UNIX_TIMESTAMP(column) calls and the comparisons with FROM_UNIXTIME(n) that metric queries generate, each with
 * its column.
 */
export function findEpochCalls({ query }: ResolvedSql): { call: FunctionCallNode; column: ExprNode }[] {
  const read = findExprs(query, 'Function').flatMap((call) =>
    functionName(call) === 'unix_timestamp' ? argumentExprs(call).map((column) => ({ call, column })) : [],
  );
  const compared = findExprs(query, 'BinaryOp').flatMap(({ left, op, right }) =>
    right.Function && constantEpochSeconds(right) && /^(Gt|Lt)(Eq)?$/.test(String(op))
      ? { call: right.Function, column: left }
      : [],
  );
  return [...read, ...compared];
}

function createConversion(
  timestampColumn: ColumnPolicy,
  use: TableUse,
  resolved: ResolvedSql,
  zone: TimezoneSql,
): [Column, ColumnConversion][] {
  const tests = whereConjuncts(use.block.select, resolved.tokens).flatMap(({ BinaryOp: test, Between: between }) => {
    const origin = getColumnOrigin(test?.left ?? between?.expr, resolved);
    if (origin?.use !== use || origin.column !== timestampColumn.column) return [];
    if (between) return between.negated ? [] : { low: constantDate(between.low), high: constantDate(between.high) };
    const [op, day] = [String(test?.op), test && constantDate(test.right)];
    return { low: /^(Gt|Eq)/.test(op) ? day : undefined, high: /^(Lt|Eq)/.test(op) ? day : undefined };
  });
  if (tests.some(({ low }) => low && addDays(low, -2) > zone.lastChange)) return [];
  const bounds = tests.flatMap(({ low, high }) => [
    ...(low ? [`>= '${addDays(low, -1)}'`] : []),
    ...(high ? [`< '${addDays(high, 2)}'`] : []),
  ]);
  // A zero date converts to NULL.
  const read = (column: string): string => `COALESCE(${zone.toZone(column, `UNIX_TIMESTAMP(${column})`)}, ${column})`;
  return [[timestampColumn.column, { read, indexBounds: bounds }]];
}

/** The places where a column means the same at any offset. */
function offsetIndependentExprs(resolved: ResolvedSql): (ExprNode | undefined)[] {
  const { query } = resolved;
  const select = query.body.Select;
  // HAVING can compare a result column by its alias.
  const items = select && !select.having ? selectedExprs(select) : [];
  const passedBy = (call: FunctionCallNode): ExprNode[] =>
    /^(min|max|count)$/.test(functionName(call)) ? argumentExprs(call) : [];
  return [
    ...items.flatMap((item) => (item?.Function ? passedBy(item.Function) : [item])),
    ...orderByKeys(query),
    ...['IsNull', 'IsNotNull'].flatMap((key) => findNodes<ExprNode>(query, key)),
    ...findEpochCalls(resolved).map(({ column }) => column),
  ];
}

/** The day of a constant moment, if it is one that a TIMESTAMP can hold. */
function constantDate(expr: ExprNode): string | undefined {
  const text = (expr.Value ?? expr.TypedString?.value)?.text ?? '';
  const written = /^\d{4}-\d\d-\d\d(?!\d)/.exec(text)?.[0] ?? '';
  const moment = (constantEpochSeconds(expr) ?? 0) * 1000 || Date.parse(written);
  return moment >= Date.UTC(1971, 0) && moment < Date.UTC(2038, 0)
    ? new Date(moment).toISOString().slice(0, 10)
    : undefined;
}

/** The number in `FROM_UNIXTIME(1767225600)`. */
function constantEpochSeconds({ Function: call }: ExprNode): number | undefined {
  const [first, format] = call && functionName(call) === 'from_unixtime' ? argumentExprs(call) : [];
  return first?.Value?.literal === 'number' && !format ? Number(first.Value.text) : undefined;
}
