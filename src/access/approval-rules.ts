import type { Query } from '../agent/outcome.js';
import type { AgentConfig } from '../config/config.js';
import { digest } from '../digest.js';
import type { Grammar } from '../guard/grammar.js';
import type { GuardedSql } from '../guard/guarded-sql.js';
import { parseQuery } from '../guard/parse.js';
import { isToken } from '../guard/tokens.js';
import { conjuncts, findAll, itemExpr, type Select } from '../guard/tree.js';
import type { MetricQuery } from '../semantic/metric-query.js';
import type { Period } from '../time/period.js';

type Rules = AgentConfig['approval'];

/** `asked`: the asker wanted to see the plan first. */
export type Reason = Rules['when'][number] | 'asked';

/** What an approver was shown, and so all that their approval covers. */
export interface Scope {
  readonly tables: readonly string[];
  /** As `table.column`. */
  readonly sensitive: readonly string[];
  readonly estimate: number;
  /** One for each query. What one query was allowed is not lent to another. */
  readonly bounds: readonly Bounds[];
}

interface Bounds {
  readonly period?: Period;
  /** What narrows it, of which another query may not drop any. */
  readonly filters: readonly string[];
  /** Its tables and sensitive columns, and what it shows of those, to which another query may not add. */
  readonly reads: readonly string[];
}

export function reasonsFor(
  { when, costlyRows }: Rules,
  { statements, estimate, analysis }: { statements: readonly GuardedSql[]; estimate?: number; analysis: boolean },
): Reason[] {
  const holds = {
    always: true,
    analysis,
    sensitive: statements.some(({ revealed }) => revealed.length > 0),
    costly: (estimate ?? 0) > costlyRows,
  };
  return when.filter((reason) => holds[reason]);
}

export function scopeOf(
  steps: readonly { query: Query; guarded: GuardedSql }[],
  estimate: number,
  grammar: Grammar,
): Scope {
  return {
    tables: [...new Set(steps.flatMap(({ guarded }) => guarded.tables))],
    sensitive: [...new Set(steps.flatMap(({ guarded }) => sensitiveIn(guarded)))],
    estimate,
    bounds: steps.map(({ query, guarded }) => {
      const { shows, ...bounds } = query.kind === 'metric' ? metricBounds(query.query) : sqlBounds(query.sql, grammar);
      const sensitive = sensitiveIn(guarded);
      // Leave to see the average salary is not leave to see each one.
      return { ...bounds, reads: [...guarded.tables, ...sensitive, ...(sensitive.length > 0 ? shows : [])] };
    }),
  };
}

/** Whether `next` reads nothing that `approved` did not: no other table or column, no wider period, no filter fewer. */
export function isWithin(next: Scope, approved: Scope, { costlyRows }: Rules): boolean {
  const among = (some: readonly string[], all: readonly string[]): boolean => some.every((each) => all.includes(each));
  // Planners' estimates drift from hour to hour.
  const affordable = next.estimate <= Math.max(costlyRows, approved.estimate * 1.25);
  const bounded = next.bounds.every(({ period, filters, reads }) =>
    approved.bounds.some(
      (shown) => among(shown.filters, filters) && among(reads, shown.reads) && isInside(period, shown.period),
    ),
  );
  return among(next.tables, approved.tables) && among(next.sensitive, approved.sensitive) && affordable && bounded;
}

type Outline = Omit<Bounds, 'reads'> & { readonly shows: readonly string[] };

function sensitiveIn({ revealed }: GuardedSql): string[] {
  return revealed.map(({ table, column }) => `${table}.${column}`);
}

function metricBounds({ metrics, by = [], grain, period, filters = [], compare, limit, order }: MetricQuery): Outline {
  const narrowing = [...filters, ...(limit ? [{ limit, order, by }] : [])].map(keyOf);
  const shows = [...metrics, ...by, ...(grain ? [grain] : [])].map(keyOf);
  // A comparison reads days outside its period, so only the same comparison of the same period is within it.
  return compare ? { filters: [...narrowing, keyOf([compare, period])], shows } : { period, filters: narrowing, shows };
}

/** A condition narrows only where it stands, so it counts together with its SELECT and with that one's FROM. */
function sqlBounds(sql: string, grammar: Grammar): Outline {
  const { query, tokens } = parseQuery(sql, grammar);
  const selects = findAll<Select>(query, 'Select');
  const conditions = selects.flatMap(({ from, selection, having, qualify }, at) =>
    [from, ...[selection, having, qualify].flatMap(conjuncts)].map((part) => [at, part]),
  );
  const limits = ['limit_clause', 'fetch'].flatMap((key) => findAll(query, key));
  const shape = {
    selects: selects.length,
    sets: findAll<{ op: string }>(query, 'SetOperation').map(({ op }) => op),
    // The parser binds OR too tightly after some operators, and so can take a wider condition for a narrower one.
    alternatives: tokens.filter((token) => isToken(token, 'or', 'xor')).length,
    limits: limits.length > 0 && [limits, findAll(query, 'order_by')],
  };
  const shows = selects.flatMap(({ projection, group_by }, at) =>
    [...(projection?.map((item) => itemExpr(item) ?? item) ?? ['*']), group_by].map((part) => [at, part]),
  );
  return { filters: [...conditions, shape].map(keyOf), shows: shows.map(keyOf) };
}

function keyOf(part: unknown): string {
  return digest(JSON.stringify(part, (key, value: unknown) => (key === 'token' ? undefined : value)));
}

function isInside(inner: Period | undefined, outer: Period | undefined): boolean {
  const startsWithin = !outer?.start || (inner?.start ?? '') >= outer.start;
  return startsWithin && (!outer?.end || (inner?.end ?? '9999') <= outer.end);
}
