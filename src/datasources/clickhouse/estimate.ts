import type { ReadRows } from '../sessions/engine.js';

/** Steps that read no rows, or that EXPLAIN ESTIMATE counts. It leaves out Distributed tables and all other engines. */
const countedSources = /^ReadFrom(MergeTree|PreparedSource|SystemOne|Storage \(SystemOne\))/;

export async function estimateRowsRead(sql: string, read: ReadRows): Promise<number> {
  const plan = (await read(`EXPLAIN actions = 1 ${sql}`)).map(([line]) => (line ?? '').replace(/^\W+/, ''));
  if (plan.some((step) => step.startsWith('ReadFrom') && !countedSources.test(step))) return Number.NaN;
  const rows = (await read(`EXPLAIN ESTIMATE ${sql}`)).reduce((sum, [, , , count]) => sum + Number(count), 0);
  // The rows that a cross join makes are in no estimate.
  return plan.some((step) => /^Type: (cross|comma)/i.test(step)) ? Number.NaN : rows;
}
