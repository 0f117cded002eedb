import type { ReadRows } from '../sessions/engine.js';

const byteUnits = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'];

/** Hive has no EXPLAIN COST, so there the cost is unknown. */
export async function estimateRowsRead(sql: string, read: ReadRows): Promise<number> {
  const [[text] = []] = await read(`EXPLAIN COST ${sql}`).catch(() => read(`EXPLAIN ${sql}`));
  const steps = /== Optimized Logical Plan ==\n(.*?)== Physical Plan ==/s.exec(text ?? '')?.[1]?.split('\n');
  if (!steps?.some((step) => step.includes('Statistics('))) {
    // Spark answers a faulty statement with its error as the plan. This raises it, and reads nothing.
    if (/^(Error occurred|[\w.]+Exception:)/.test(text ?? '')) await read(`DESCRIBE QUERY ${sql}`);
    return Number.NaN;
  }
  // The rows that a cross join makes are in no estimate.
  if (steps.some((step) => /^\W*Join (Cross|Inner), Statistics/.test(step))) return Number.NaN;
  const scans = steps.filter((step) => /^\W*(\w*Relation\w*|Range)\b/.test(step));
  return scans.reduce((sum, scan) => sum + scannedRows(scan), 0);
}

/**
 * A table has a row count only after ANALYZE TABLE, and that is for all its partitions. The size is that of the files
 * to read, and a row is taken to need a byte at least. An unknown size is given as 8 EiB.
 */
function scannedRows(step: string): number {
  const [, size, unit = '', rows] =
    /Statistics\(sizeInBytes=(\S+) (\w+)(?:, rowCount=([\d.E+]+))?[^(]*$/.exec(step) ?? [];
  const bytes = byteUnits.includes(unit) ? Number(size) * 1024 ** byteUnits.indexOf(unit) : Number.POSITIVE_INFINITY;
  return Math.min(bytes, Number(rows ?? bytes));
}
