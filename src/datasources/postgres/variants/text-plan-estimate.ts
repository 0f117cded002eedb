import type { ReadRows } from '../../sessions/engine.js';
import { postgresDialect } from '../dialect.js';

/**
 * For clusters, whose plans have nodes of their own and may count rows for each machine: every scan counts as its whole
 * table. NaN for a table with no statistics, and for a loop.
 */
export async function estimateFromTextPlan(sql: string, read: ReadRows): Promise<number> {
  const plan = (await read(`EXPLAIN ${sql}`)).join('\n');
  if (/Nested Loop|SubPlan|missing statistics/.test(plan)) return Number.NaN;
  const scanned = Array.from(
    plan.matchAll(/(?<!Subquery|CTE|Function|Values|Shared|Bitmap Index) Scan (?:.*? )?on (?:"((?:[^"]|"")+)"|(\S+))/g),
    ([, quoted, bare = '']) => quoted?.replaceAll('""', '"') ?? bare,
  );
  const names = ['', ...scanned].map(postgresDialect.quoteText).join(', ');
  const sizes = await read(`SELECT relname, max(reltuples) FROM pg_class WHERE relname IN (${names}) GROUP BY relname`);
  const rowsOf = (table: string): number => {
    const rows = Number(sizes.find(([name]) => name === table)?.[1]);
    return rows > 0 ? rows : Number.NaN;
  };
  const passedOn = Array.from(plan.matchAll(/ rows=(\d+)/g), ([, rows]) => Number(rows));
  const total = scanned.reduce((sum, table) => sum + rowsOf(table), 0);
  return passedOn.length > 0 ? Math.max(total, ...passedOn) : Number.NaN;
}
