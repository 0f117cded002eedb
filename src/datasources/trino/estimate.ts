import type { ReadRows } from '../sessions/engine.js';

interface TrinoPlanNode {
  readonly name: string;
  /** The first is for the rows that a scan reads, before its filter. An unknown count is "NaN". */
  readonly estimates: readonly { readonly outputRowCount: number | string }[];
  readonly children: readonly TrinoPlanNode[];
}

export async function estimateRowsRead(sql: string, read: ReadRows): Promise<number> {
  const [[plan] = []] = await read(`EXPLAIN (TYPE LOGICAL, FORMAT JSON) ${sql}`);
  return rowsRead(JSON.parse(plan ?? ''));
}

function rowsRead({ name, estimates, children }: TrinoPlanNode): number {
  const own = Number(estimates[0]?.outputRowCount);
  if (children.length === 0) return own;
  const below = children.map(rowsRead);
  const sum = below.reduce((total, rows) => total + rows);
  if (!Number.isNaN(own)) return Math.max(sum, own);
  return name === 'CrossJoin'
    ? Math.max(
        sum,
        below.reduce((product, rows) => product * rows),
      )
    : sum;
}
