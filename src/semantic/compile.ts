import type { Result, ResultColumn } from '../results/result.js';
import type { Period } from '../time/period.js';
import { withParts } from './formula.js';
import type { MetricQuery } from './metric-query.js';
import type { Dimension, Metric } from './model.js';
import { planOf } from './plan.js';
import { sidesOf } from './sides.js';
import { applyCut, cutOf, seeksLeast } from './sql/cut.js';
import type { CompileContext } from './sql/scope.js';
import { statementFor } from './sql/statement.js';

export type { CompileContext };

export interface Compiled {
  readonly sql: string;
  /** What to run for `finishResult`: `sql`, but with the runner-up of a top N too, which shows a tie at the cut. */
  readonly fetchSql: string;
  /** How many rows a ranking keeps, and the column that decides which. */
  readonly cut?: { readonly limit: number; readonly at: number };
  /** It looks for the smallest, and cannot see the groups that have no rows. */
  readonly skipsEmpty: boolean;
  readonly columns: readonly ResultColumn[];
  /** The days counted. A comparison cuts an unfinished period short, to be like for like. */
  readonly period: Period | null;
  /** The days that they are compared with. */
  readonly previous?: Period;
  /** Those asked for, those that filter or order, then the parts of their formulas. */
  readonly metrics: readonly Metric[];
  /** Those grouped by, then those filtered by. */
  readonly dimensions: readonly Dimension[];
  readonly tables: readonly string[];
  /** Whether a top N or a filter on a metric's value may have left groups out, so that the rows are not the whole. */
  readonly limited: boolean;
}

/** The SQL for a metric query, or a `Problem` that says why there is no right answer to it. */
export function compile(query: MetricQuery, context: CompileContext): Compiled {
  const plan = planOf(query, context.model);
  const sides = sidesOf(plan, context.calendar);
  const tables = new Set<string>();
  const writing = { ...context, tables };
  const { sql, columns, places } = statementFor(plan, sides, writing);
  const cut = cutOf(plan);
  return {
    sql,
    fetchSql: cut
      ? statementFor({ ...plan, query: { ...query, limit: cut.limit + 1 } }, sides, writing, true).sql
      : sql,
    cut: cut && { limit: cut.limit, at: places.get(cut.by) as number },
    skipsEmpty: seeksLeast(plan, writing),
    columns,
    period: sides.current.period,
    previous: sides.previous?.period ?? undefined,
    metrics: withParts(context.model, plan.needed),
    dimensions: [
      ...new Set([...plan.groups.filter((group) => typeof group !== 'string'), ...plan.rowFilters.map(({ on }) => on)]),
    ],
    tables: [...tables],
    limited: plan.groups.length > 0 && (query.limit !== undefined || plan.valueFilters.length > 0),
  };
}

/** Puts the column descriptions on the driver's result, and ends a top N where it was asked to end. */
export function finishResult({ columns, cut, skipsEmpty }: Compiled, result: Result): Result {
  return {
    ...(cut ? applyCut(result, cut.limit, cut.at, columns.length) : result),
    ...(skipsEmpty && { skipsEmpty }),
    // Only the engine knows the type of a dimension that is an expression.
    columns: columns.map((column, index) =>
      column.role === 'dimension' && column.type === 'text'
        ? { ...column, type: result.columns[index]?.type ?? 'text' }
        : column,
    ),
  };
}
