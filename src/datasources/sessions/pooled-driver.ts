import { Problem } from '../../base/problem.js';
import type { GuardedSql } from '../../guard/guarded-sql.js';
import type { Result } from '../../sql/result.js';
import { type Driver, type DriverSettings, type QueryOptions, unknownRowCount } from '../driver.js';
import type { DatabaseEngine, ReadRows } from './engine.js';
import { defaultResultLimits, noResultLimits } from './result-collector.js';
import { SessionPool } from './session-pool.js';
import { tryStopping } from './try-stopping.js';

/** The catalog of a very large database can take longer to read than any question may. */
const catalogTimeoutMs = 120_000;

export function createPooledDriver(engine: DatabaseEngine, settings: DriverSettings): Driver {
  const pool = new SessionPool(engine, settings.concurrency);
  const createRowReader =
    (timeoutMs: number, source: string): ReadRows =>
    async (text: string) =>
      (await pool.run({ text, source, timeoutMs, limits: noResultLimits })).rows;
  const allowForStartup = (timeoutMs: number): number =>
    Math.max(timeoutMs, Math.min(timeoutMs + (engine.startupMs ?? 0), settings.timeoutMs));

  return {
    get dialect() {
      return engine.dialect;
    },
    introspect: () => engine.introspect(createRowReader(Math.max(catalogTimeoutMs, settings.timeoutMs), '')),
    async query({ text, source, unbounded }: GuardedSql, options: QueryOptions = {}): Promise<Result> {
      if (unbounded && !options.sample) throw new Problem('partition_not_bounded', unbounded);
      const result = await pool.run({
        text,
        source,
        timeoutMs: allowForStartup(options.timeoutMs ?? settings.timeoutMs),
        limits: defaultResultLimits(options.maxRows ?? settings.maxRows),
        signal: options.signal,
        lowPriority: options.lowPriority,
      });
      return unbounded ? { ...result, truncated: true } : result;
    },
    estimate: async ({ text, source, unbounded }: GuardedSql): Promise<number> => {
      if (unbounded) throw new Problem('partition_not_bounded', unbounded);
      const rows = await engine.estimate(text, createRowReader(settings.timeoutMs, source));
      return rows < unknownRowCount ? Math.round(rows) : unknownRowCount;
    },
    canWrite: async () => (await engine.canWrite?.(createRowReader(settings.timeoutMs, ''))) ?? false,
    ...(!engine.isEmbedded && {
      tryStopping: ({ text, source }, by) =>
        tryStopping(engine, text, by).catch((error: Error) =>
          Promise.reject(error instanceof Problem ? error : engine.toProblem(error, source)),
        ),
    }),
    async queryHistory() {
      const rows = engine.historySql ? await createRowReader(settings.timeoutMs, '')(engine.historySql) : [];
      return rows.flatMap(([text]) => text ?? []);
    },
    close: () => pool.close(),
  };
}
