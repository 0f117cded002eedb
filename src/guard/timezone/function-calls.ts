import { Problem } from '../../base/problem.js';
import { findTokenAtSameDepth } from '../../sql/clauses.js';
import { applyEdits, type SqlEdit } from '../../sql/edits.js';
import { isToken, type SqlToken } from '../../sql/parser/tokens.js';
import { getColumnOrigin, type ResolvedSql } from '../../sql/resolver/resolved-query.js';
import type { Schema } from '../../sql/schema.js';
import { argumentExprs, type ExprNode, type FunctionCallNode, findExprs, functionName } from '../../sql/tree.js';
import type { TableExposure } from '../table-exposure.js';
import { findEpochCalls, isTimestampColumn } from './timestamp-columns.js';
import { getTimezoneSql, type TimezoneSql } from './timezone-sql.js';

/** The token range of a call (half-open), and a function that writes its replacement from its arguments. */
export interface TimezoneCallRewrite extends Omit<SqlEdit, 'text'> {
  write(value: string, format?: string): string;
}

/** A rewritten call holds its argument twice, so the text doubles with each level of nesting. */
const maxCallLength = 100_000;

/**
 * Finds the calls that a MySQL server without time zone tables would compute with today's offset. Throws for calls that
 * would return NULL there.
 */
export function findTimezoneCalls(
  resolved: ResolvedSql,
  exposed: readonly TableExposure[],
  { noZoneTables }: Schema,
): TimezoneCallRewrite[] {
  if (!noZoneTables) return [];
  const calls = findExprs(resolved.query, 'Function');
  calls.forEach(checkZoneNames);
  const zoneDependentCalls = calls.filter((call) => /^(from_unixtime|unix_timestamp)$/.test(functionName(call)));
  const zone = zoneDependentCalls.length > 0 && noZoneTables.offsetFor && getTimezoneSql(noZoneTables.offsetFor);
  if (!zone) return [];
  const exact = findEpochCalls(resolved).filter(({ column }) => isUnconvertedTimestamp(column, resolved, exposed));
  return zoneDependentCalls
    .filter((call) => argumentExprs(call).length > 0 && !exact.some((each) => each.call === call))
    .map((call) => createCallRewrite(call, resolved.tokens, zone));
}

/** Adds the call rewrites to the edits, innermost first. Each rewrite absorbs the edits inside its arguments. */
export function withTimezoneRewrites(
  edits: readonly SqlEdit[],
  calls: readonly TimezoneCallRewrite[],
  tokens: readonly SqlToken[],
): SqlEdit[] {
  let all = [...edits];
  for (const { from, to, write } of calls.toSorted((a, b) => b.from - a.from)) {
    const within = (start: number, end: number): SqlEdit[] =>
      all.filter((edit) => edit.from >= start && edit.from < end);
    const rewrittenSql = (start: number, end: number): string =>
      applyEdits(tokens, within(start, end), { from: start, to: end });
    const comma = findTokenAtSameDepth(tokens, from + 2, (at) => isToken(tokens[at], ','));
    const text = write(rewrittenSql(from + 2, comma), comma < to - 1 ? rewrittenSql(comma + 1, to - 1) : undefined);
    if (text.length > maxCallLength) throw new Problem('time_conversions_too_deep');
    const taken = within(from + 1, to);
    all = [...all.filter((edit) => !taken.includes(edit)), { from, to, text }];
  }
  return all;
}

function createCallRewrite(
  call: FunctionCallNode,
  tokens: readonly SqlToken[],
  zone: TimezoneSql,
): TimezoneCallRewrite {
  const from = call.name[0]?.Identifier.token ?? 0;
  return {
    from,
    to: findTokenAtSameDepth(tokens, from + 2, () => false) + 1,
    write(value, format) {
      if (functionName(call) === 'unix_timestamp') return `UNIX_TIMESTAMP(${zone.fromZone(value)})`;
      const moment = zone.toZone(`FROM_UNIXTIME(${value})`, value);
      return format ? `DATE_FORMAT(${moment}, ${format})` : moment;
    },
  };
}

/** Whether the expression is a TIMESTAMP column that has not been converted. */
function isUnconvertedTimestamp(expr: ExprNode, resolved: ResolvedSql, exposed: readonly TableExposure[]): boolean {
  const origin = getColumnOrigin(expr, resolved);
  const column = origin?.column;
  return (
    !!column &&
    isTimestampColumn(column) &&
    exposed.some(({ use, conversions }) => use === origin.use && !conversions.has(column))
  );
}

function checkZoneNames(call: FunctionCallNode): void {
  const zones = functionName(call) === 'convert_tz' ? argumentExprs(call).slice(1) : [];
  if (!zones.some(({ Value }) => Value?.literal === 'string' && !/^([+-]\d|system$)/i.test(Value.text))) return;
  throw new Problem('time_zone_tables_missing');
}
