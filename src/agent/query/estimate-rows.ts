import { LRUCache } from 'lru-cache';
import { digest } from '../../base/digest.js';
import { memoize } from '../../base/memoize.js';
import { ignoreProblem, Problem } from '../../base/problem.js';
import type { Datasource } from '../../datasources/datasource.js';
import { unknownRowCount } from '../../datasources/driver.js';
import type { GuardedSql } from '../../guard/guarded-sql.js';
import { qualifiedTableName } from '../../sql/names.js';
import { isEnforcedUnique } from '../../sql/schema.js';
import type { StepContext } from '../step-context.js';
import type { AgentQuery } from './agent-query.js';

type EstimateContext = Pick<StepContext, 'agent' | 'reader' | 'now'>;

const keepMs = { statement: 5 * 60_000, tableSize: 60 * 60_000 };
/** How much a table may grow while its size is kept. */
const growthMargin = 2;

const keptEstimates = memoize((_: Datasource) => new LRUCache<string, { rows: number; at: number }>({ max: 2000 }));

/** The engine's estimate, which it is not asked for again when a question is repeated. */
export async function estimateRows(
  guarded: GuardedSql,
  { agent: { datasource }, now }: EstimateContext,
  maxAgeMs: number = keepMs.statement,
): Promise<number> {
  const [kept, key] = [keptEstimates(datasource), digest(guarded.text)];
  const known = kept.get(key);
  if (known && now() - known.at < maxAgeMs) return known.rows;
  const rows = await datasource.estimate(guarded);
  kept.set(key, { rows, at: now() });
  return rows;
}

/**
 * Whether the queries' tables are too small for them to be costly. This does not hold for free SQL, which can make rows
 * of its own, or a funnel, which joins a table to itself.
 */
export async function cannotBeCostly(
  queries: readonly { readonly query: AgentQuery; readonly guarded: GuardedSql }[],
  context: EstimateContext,
): Promise<boolean> {
  if (queries.some(({ query, guarded }) => guarded.unbounded || !['metric', 'list'].includes(query.kind))) return false;
  let rowsLeft = context.agent.config.approval.costlyRows;
  for (const { guarded } of queries) {
    const sizes = new Map<string, number>();
    for (const name of guarded.tables) {
      const size = await estimateTableSize(name, context);
      if (size > rowsLeft) return false;
      sizes.set(name, Math.max(1, size));
    }
    rowsLeft -= growthMargin * (guarded.source.match(/\bSELECT\b/gi)?.length ?? 1) * mostRowsJoined(sizes, context);
    if (rowsLeft < 0) return false;
  }
  return true;
}

/** A table that a larger one joins by a unique index costs one look-up for each row. Any other may be read whole for each. */
function mostRowsJoined(sizes: ReadonlyMap<string, number>, { reader: { model, schema } }: EstimateContext): number {
  const lookedUp = model.joins.filter(({ from, to, references }) => {
    const table = (sizes.get(from) ?? 0) > (sizes.get(to) ?? Infinity) && schema.tables.find(({ name }) => name === to);
    return table && isEnforcedUnique(table, references);
  });
  const scanned = [...sizes].filter(([name]) => !lookedUp.some(({ to }) => to === name));
  return scanned.reduce((rows, [, size]) => rows * size, 1 + lookedUp.length);
}

/** It is read through the guard, so it includes the work of the person's row rules. */
async function estimateTableSize(name: string, context: EstimateContext): Promise<number> {
  const { schema, dialect, guard } = context.reader;
  const table = schema.tables.find((each) => each.name === name);
  const whole =
    table?.kind === 'table' &&
    ignoreProblem(() => guard(`SELECT * FROM ${qualifiedTableName(table, dialect)}`, 'defined'));
  if (!whole || whole.unbounded) return unknownRowCount;
  return estimateRows(whole, context, keepMs.tableSize).catch(unknownIfRefused);
}

/** The account may be granted only some of a table's columns. */
function unknownIfRefused(error: unknown): number {
  if (error instanceof Problem && (error.code === 'database_denied' || error.code === 'query_failed'))
    return unknownRowCount;
  throw error;
}
