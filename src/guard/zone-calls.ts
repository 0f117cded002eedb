import type { Schema } from '../datasources/schema.js';
import { Problem } from '../problem.js';
import { findAtDepth } from './clauses.js';
import { applyEdits, type Edit } from './edits.js';
import type { Exposure } from './exposure.js';
import { originOf, type Reading } from './reading.js';
import { isToken, type Token } from './tokens.js';
import { argumentExprs, type Call, type Expr, findAll, functionName } from './tree.js';
import { instantsIn, isTimestamp } from './zone-columns.js';
import { type ZoneSql, zoneSql } from './zone-sql.js';

/** The tokens of a call, half-open, and how to write it anew from its arguments. */
export interface ZoneCall extends Omit<Edit, 'text'> {
  write(value: string, format?: string): string;
}

/** A rewritten call holds its argument twice, so the text doubles with each level of nesting. */
const MAX_CALL_LENGTH = 100_000;

/** The calls that a server with no zone tables would answer at today's offset. Refuses those it would answer with NULL. */
export function zoneCalls(reading: Reading, exposed: readonly Exposure[], { noZoneTables }: Schema): ZoneCall[] {
  if (!noZoneTables) return [];
  const calls = findAll<Call>(reading.query, 'Function');
  calls.forEach(checkZoneNames);
  const bound = calls.filter((call) => /^(from_unixtime|unix_timestamp)$/.test(functionName(call)));
  const zone = bound.length > 0 && noZoneTables.offsetFor && zoneSql(noZoneTables.offsetFor);
  if (!zone) return [];
  const exact = instantsIn(reading).filter(({ column }) => isStored(column, reading, exposed));
  return bound
    .filter((call) => argumentExprs(call).length > 0 && !exact.some((each) => each.call === call))
    .map((call) => zoneCall(call, reading.tokens, zone));
}

/** The edits with the calls rewritten, innermost first. Each call takes in the edits of its arguments. */
export function withZoneCalls(edits: readonly Edit[], calls: readonly ZoneCall[], tokens: readonly Token[]): Edit[] {
  let all = [...edits];
  for (const { from, to, write } of calls.toSorted((a, b) => b.from - a.from)) {
    const within = (start: number, end: number): Edit[] => all.filter((edit) => edit.from >= start && edit.from < end);
    const spell = (start: number, end: number): string =>
      applyEdits(tokens, within(start, end), { from: start, to: end });
    const comma = findAtDepth(tokens, from + 2, (at) => isToken(tokens[at], ','));
    const text = write(spell(from + 2, comma), comma < to - 1 ? spell(comma + 1, to - 1) : undefined);
    if (text.length > MAX_CALL_LENGTH) throw new Problem('sql_too_large', 'The SQL nests time conversions too deeply.');
    const taken = within(from + 1, to);
    all = [...all.filter((edit) => !taken.includes(edit)), { from, to, text }];
  }
  return all;
}

function zoneCall(call: Call, tokens: readonly Token[], zone: ZoneSql): ZoneCall {
  const from = call.name[0]?.Identifier.token ?? 0;
  return {
    from,
    to: findAtDepth(tokens, from + 2, () => false) + 1,
    write(value, format) {
      if (functionName(call) === 'unix_timestamp') return `UNIX_TIMESTAMP(${zone.fromZone(value)})`;
      const moment = zone.toZone(`FROM_UNIXTIME(${value})`, value);
      return format ? `DATE_FORMAT(${moment}, ${format})` : moment;
    },
  };
}

/** Whether the expression is a TIMESTAMP column that has not been converted. */
function isStored(expr: Expr, reading: Reading, exposed: readonly Exposure[]): boolean {
  const origin = originOf(expr, reading);
  const column = origin?.column.column;
  return (
    !!column && isTimestamp(column) && exposed.some(({ use, shifts }) => use === origin.use && !shifts.has(column))
  );
}

function checkZoneNames(call: Call): void {
  const zones = functionName(call) === 'convert_tz' ? argumentExprs(call).slice(1) : [];
  if (!zones.some(({ Value }) => Value?.literal === 'string' && !/^([+-]\d|system$)/i.test(Value.text))) return;
  throw new Problem(
    'sql_invalid',
    'CONVERT_TZ() takes no zone names on this server until its time zone tables are loaded with mysql_tzinfo_to_sql. ' +
      "TIMESTAMP columns already read in the datasource's zone.",
  );
}
