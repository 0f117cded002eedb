import type { Column, Schema } from '../datasources/schema.js';
import { addDays } from '../time/days.js';
import { whereConjuncts } from './clauses.js';
import type { ColumnPolicy } from './policy.js';
import { originOf, type Reading, type TableUse } from './reading.js';
import { isToken } from './tokens.js';
import { argumentExprs, type Call, columnPath, type Expr, findAll, functionName, itemExpr } from './tree.js';
import { type ZoneSql, zoneSql } from './zone-sql.js';

/** A TIMESTAMP column that has to be converted to read as it would if the server knew the datasource's zone. */
export interface Shift {
  /** The conversion of the column, however that is written. */
  read(column: string): string;
  /** Tests of the stored column that the statement's own imply, so that an index still serves: `>= '2026-02-27'`. */
  readonly bounds: readonly string[];
}

/**
 * A server with no zone tables reads every TIMESTAMP at today's offset, which is an hour off in the other season.
 * The driver mends the cells that reach it unchanged; these are the columns that the statement does more with.
 */
export function shiftsOf(
  use: TableUse,
  reading: Reading,
  schema: Schema,
  reached: readonly ColumnPolicy[],
): Map<Column, Shift> {
  const timezone = schema.noZoneTables?.offsetFor;
  const stamps = timezone ? reached.filter(({ column, clear }) => clear && isTimestamp(column)) : [];
  if (!timezone || stamps.length === 0) return new Map();
  const free = new Set(zoneFree(reading).map((expr) => columnPath(expr)?.[0]?.token));
  const worked = [...reading.references].flatMap(([token, { fields }]) => (free.has(token) ? [] : fields));
  const origins = worked.flatMap((field) => field.origins).filter((origin) => origin.use === use);
  const passedOn =
    use.whole &&
    (use.block.select !== reading.query.body.Select || reading.tokens.some((token) => isToken(token, 'natural')));
  // A partly masked column is cast to text.
  const needed = stamps.filter(
    (stamp) => passedOn || typeof stamp.clear === 'object' || origins.some(({ column }) => column === stamp),
  );
  const zone = needed.length > 0 ? zoneSql(timezone) : undefined;
  return new Map(zone && needed.flatMap((stamp) => shiftOf(stamp, use, reading, zone)));
}

export function isTimestamp({ nativeType }: Column): boolean {
  return nativeType.startsWith('timestamp');
}

/** The calls that take or give the instant of a column, as metric queries write them, each with that column. */
export function instantsIn({ query }: Reading): { call: Call; column: Expr }[] {
  const read = findAll<Call>(query, 'Function').flatMap((call) =>
    functionName(call) === 'unix_timestamp' ? argumentExprs(call).map((column) => ({ call, column })) : [],
  );
  const compared = findAll<NonNullable<Expr['BinaryOp']>>(query, 'BinaryOp').flatMap(({ left, op, right }) =>
    right.Function && secondsIn(right) && /^(Gt|Lt)(Eq)?$/.test(String(op))
      ? { call: right.Function, column: left }
      : [],
  );
  return [...read, ...compared];
}

function shiftOf(stamp: ColumnPolicy, use: TableUse, reading: Reading, zone: ZoneSql): [Column, Shift][] {
  const tests = whereConjuncts(use.block.select, reading.tokens).flatMap(({ BinaryOp: test, Between: between }) => {
    const origin = originOf(test?.left ?? between?.expr, reading);
    if (origin?.use !== use || origin.column !== stamp) return [];
    if (between) return between.negated ? [] : { low: dayIn(between.low), high: dayIn(between.high) };
    const [op, day] = [String(test?.op), test && dayIn(test.right)];
    return { low: /^(Gt|Eq)/.test(op) ? day : undefined, high: /^(Lt|Eq)/.test(op) ? day : undefined };
  });
  if (tests.some(({ low }) => low && addDays(low, -2) > zone.lastChange)) return [];
  const bounds = tests.flatMap(({ low, high }) => [
    ...(low ? [`>= '${addDays(low, -1)}'`] : []),
    ...(high ? [`< '${addDays(high, 2)}'`] : []),
  ]);
  // A zero date converts to NULL.
  const read = (column: string): string => `COALESCE(${zone.toZone(column, `UNIX_TIMESTAMP(${column})`)}, ${column})`;
  return [[stamp.column, { read, bounds }]];
}

/** The places where a column means the same at any offset. */
function zoneFree(reading: Reading): (Expr | undefined)[] {
  const { query } = reading;
  const select = query.body.Select;
  // HAVING can compare a result column by its alias.
  const items = select && !select.having ? (select.projection ?? []).map(itemExpr) : [];
  const passedBy = (call: Call): Expr[] => (/^(min|max|count)$/.test(functionName(call)) ? argumentExprs(call) : []);
  return [
    ...items.flatMap((item) => (item?.Function ? passedBy(item.Function) : [item])),
    ...(query.order_by?.kind.Expressions ?? []).map(({ expr }) => expr),
    ...['IsNull', 'IsNotNull'].flatMap((key) => findAll<Expr>(query, key)),
    ...instantsIn(reading).map(({ column }) => column),
  ];
}

/** The day of a constant moment, if it is one that a TIMESTAMP can hold. */
function dayIn(expr: Expr): string | undefined {
  const text = (expr.Value ?? expr.TypedString?.value)?.text ?? '';
  const written = /^\d{4}-\d\d-\d\d(?!\d)/.exec(text)?.[0] ?? '';
  const moment = (secondsIn(expr) ?? 0) * 1000 || Date.parse(written);
  return moment >= Date.UTC(1971, 0) && moment < Date.UTC(2038, 0)
    ? new Date(moment).toISOString().slice(0, 10)
    : undefined;
}

/** The number in `FROM_UNIXTIME(1767225600)`. */
function secondsIn({ Function: call }: Expr): number | undefined {
  const [first, format] = call && functionName(call) === 'from_unixtime' ? argumentExprs(call) : [];
  return first?.Value?.literal === 'number' && !format ? Number(first.Value.text) : undefined;
}
