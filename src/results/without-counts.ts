import type { Result } from '../sql/result.js';

/** Rates as an ordinary result. With several rows, the counts behind them belong in the table only. */
export function withoutCounts({ sequence, ...result }: Result): Result {
  if (sequence?.kind !== 'rates' || result.rows.length <= 1) return result;
  const width = result.columns.length - sequence.counts;
  return { ...result, columns: result.columns.slice(0, width), rows: result.rows.map((row) => row.slice(0, width)) };
}
