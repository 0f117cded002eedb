import type { GuardedSql } from '../guard/guarded-sql.js';
import type { Result } from '../results/result.js';
import type { Driver, DriverSettings, QueryOptions } from './driver.js';
import type { Engine, ReadRows } from './engine.js';
import { limitsFor, noLimits } from './result-collector.js';
import { SessionPool } from './session-pool.js';

/** The catalog of a very large database can take longer to read than any question may. */
const catalogTimeoutMs = 120_000;

export function pooledDriver(engine: Engine, settings: DriverSettings): Driver {
  const pool = new SessionPool(engine, settings.concurrency);
  const reader =
    (timeoutMs: number, source: string): ReadRows =>
    async (text: string) =>
      (await pool.run({ text, source, timeoutMs, limits: noLimits })).rows;

  return {
    dialect: engine.dialect,
    introspect: () => engine.introspect(reader(Math.max(catalogTimeoutMs, settings.timeoutMs), '')),
    query: ({ text, source }: GuardedSql, options: QueryOptions = {}): Promise<Result> =>
      pool.run({
        text,
        source,
        timeoutMs: options.timeoutMs ?? settings.timeoutMs,
        limits: limitsFor(options.maxRows ?? settings.maxRows),
        signal: options.signal,
      }),
    estimate: async ({ text, source }: GuardedSql): Promise<number> => {
      const rows = await engine.estimate(text, reader(settings.timeoutMs, source));
      return Math.min(Math.round(rows), Number.MAX_SAFE_INTEGER);
    },
    canWrite: async () => (await engine.canWrite?.(reader(settings.timeoutMs, ''))) ?? false,
    close: () => pool.close(),
  };
}
