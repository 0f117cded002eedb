import { overBlips } from '../blips.js';
import type { DatasourceConfig } from '../config/config.js';
import { digest } from '../digest.js';
import type { GuardedSql } from '../guard/guarded-sql.js';
import { Problem } from '../problem.js';
import { limitOf } from '../queue/limit.js';
import type { Shared } from '../queue/shared.js';
import { type Fetched, resultCache } from '../results/result-cache.js';
import { traced } from '../telemetry/traced.js';
import type { Dialect } from './dialect.js';
import type { Driver, QueryOptions } from './driver.js';
import type { Schema } from './schema.js';

export interface RunOptions extends QueryOptions {
  /** Do not take a cached result. */
  readonly fresh?: boolean;
  /** Of the semantic model that the statement was made under. */
  readonly version?: string;
}

/** A driver with what is remembered about it: its schema and recent results. */
export interface Datasource {
  readonly dialect: Dialect;
  readonly timezone: string;
  /** The same object for as long as the schema has not changed. */
  schema(): Promise<Schema>;
  /** Reads the schema again if that is due, or with `force` at once. */
  refresh(force?: boolean): Promise<void>;
  run(sql: GuardedSql, options?: RunOptions): Promise<Fetched>;
  estimate(sql: GuardedSql): Promise<number>;
  close(): Promise<void>;
}

/** A schema is read again after a minute, or later if that would take over a hundredth of the time. */
const schemaAgeMs = 60_000;

export function datasourceOn(
  driver: Driver,
  config: DatasourceConfig & { timezone: string },
  now: () => number,
  shared: Shared,
): Datasource {
  const cached = resultCache(config.cache, now, shared);
  // All datasources' results share one Redis.
  const source = digest(config.url, config.timezone, config.maxRows);
  const limit = limitOf(digest(config.url), config.concurrency, shared);
  const engine = driver.dialect.name.toLowerCase();
  let known: { schema: Schema; dueAt: number } | undefined;
  let reading: Promise<Schema> | undefined;

  const query: Driver['query'] = (sql, options) =>
    traced(
      { kind: 'query', engine },
      () => driver.query(sql, options),
      ({ rows }) => ({ rows: rows.length }),
    );

  function read(): Promise<Schema> {
    const began = now();
    reading ??= driver
      .introspect()
      .then((found) => {
        const schema = known && digest(known.schema) === digest(found) ? known.schema : found;
        known = { schema, dueAt: now() + Math.max(schemaAgeMs, (now() - began) * 100) };
        return schema;
      })
      .finally(() => {
        reading = undefined;
      });
    return reading;
  }

  return {
    dialect: driver.dialect,
    timezone: config.timezone,
    schema: async () => known?.schema ?? read(),
    async refresh(force) {
      if (force || (known && now() >= known.dueAt)) await read();
    },
    run: (sql, { fresh, version, signal, ...limits } = {}) =>
      cached(digest(source, sql.text, version, limits), { fresh, signal }, (wanted) =>
        overCuts(() => limit(wanted, () => query(sql, { ...limits, signal: wanted }))),
      ),
    estimate: (sql) => overCuts(() => limit(undefined, () => driver.estimate(sql))),
    close: () => driver.close(),
  };
}

/** A failover or a proxy's restart cuts connections for a moment, and a read is safe to repeat. */
function overCuts<T>(read: () => Promise<T>): Promise<T> {
  return overBlips(read, [1000], (error) => error instanceof Problem && error.code === 'database_unreachable');
}
