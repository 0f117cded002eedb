import type { Query } from '../agent/outcome.js';
import type { AgentConfig } from '../config/config.js';
import type { Grammar } from '../guard/grammar.js';
import type { GuardedSql } from '../guard/guarded-sql.js';
import { parseQuery } from '../guard/parse.js';
import { conjuncts, type Expr, findAll } from '../guard/tree.js';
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
  /** For each query, the period it keeps to and the conditions that narrow it. */
  readonly bounds: readonly { readonly period?: Period; readonly filters: readonly string[] }[];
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
    sensitive: [
      ...new Set(steps.flatMap(({ guarded }) => guarded.revealed.map(({ table, column }) => `${table}.${column}`))),
    ],
    estimate,
    bounds: steps.map(({ query }) => boundsOf(query, grammar)),
  };
}

/** Whether `next` reads nothing that `approved` did not: no other table or column, no wider period, no filter fewer. */
export function isWithin(next: Scope, approved: Scope, { costlyRows }: Rules): boolean {
  const among = (some: readonly string[], all: readonly string[]): boolean => some.every((each) => all.includes(each));
  // Planners' estimates drift from hour to hour.
  const affordable = next.estimate <= Math.max(costlyRows, approved.estimate * 1.25);
  const bounded = next.bounds.every(({ period, filters }) =>
    approved.bounds.some((shown) => among(shown.filters, filters) && isInside(period, shown.period)),
  );
  return among(next.tables, approved.tables) && among(next.sensitive, approved.sensitive) && affordable && bounded;
}

function boundsOf(query: Query, grammar: Grammar): Scope['bounds'][number] {
  if (query.kind === 'metric') {
    const { period, filters = [], compare, limit } = query.query;
    const narrowing = [...filters, ...(limit ? [{ limit }] : [])].map((filter) => JSON.stringify(filter));
    // A comparison reads days outside its period, so only the same comparison of the same period is within it.
    return compare ? { filters: [...narrowing, JSON.stringify([compare, period])] } : { period, filters: narrowing };
  }
  const tree = parseQuery(query.sql, grammar).query;
  const conditions = ['selection', 'having', 'On'].flatMap((key) => findAll<Expr>(tree, key)).flatMap(conjuncts);
  // A second branch with no conditions would widen a query while keeping all of the first's.
  const shape = { selects: findAll(tree, 'Select').length, limits: findAll(tree, 'limit_clause') };
  return {
    filters: [...conditions, shape].map((part) =>
      JSON.stringify(part, (key, value: unknown) => (key === 'token' ? undefined : value)),
    ),
  };
}

function isInside(inner: Period | undefined, outer: Period | undefined): boolean {
  const startsWithin = !outer?.start || (inner?.start ?? '') >= outer.start;
  return startsWithin && (!outer?.end || (inner?.end ?? '9999') <= outer.end);
}
