import { digest } from '../base/digest.js';
import { Problem } from '../base/problem.js';
import { retryTransient } from '../base/retry-transient.js';
import { traced } from '../base/telemetry/traced.js';
import type { GuardedSql } from '../guard/guarded-sql.js';
import type { ClusterResources } from '../queue/cluster-resources.js';
import type { Dialect } from '../sql/dialect.js';
import type { Result } from '../sql/result.js';
import type { Schema } from '../sql/schema.js';
import { backgroundTimeoutMs, type DatasourceConfig } from './datasource-config.js';
import type { Driver, QueryOptions } from './driver.js';
import { createQueryLanes, type QueryLane } from './query-lanes.js';
import { createResultCache, type TimestampedResult } from './result-cache.js';

interface DatasourceRunOptions extends ScheduledQueryOptions {
  /** Do not take a cached result. */
  readonly fresh?: boolean;
  /** The version of the semantic model that the statement was built from. */
  readonly version?: string;
}

interface ScheduledQueryOptions extends QueryOptions {
  /** Left out, it is `bulk` for a sample and otherwise `question`. */
  readonly lane?: QueryLane;
}

/** A driver with caches for its schema and its recent results. */
export interface Datasource {
  /** Read it after `schema`, which finds out what the server is. */
  readonly dialect: Dialect;
  readonly timezone: string;
  /** The time limit of a statement in the `background` lane. */
  readonly backgroundMs: number;
  /** The same object for as long as the schema has not changed. */
  schema(): Promise<Schema>;
  /** Reads the schema again if that is due, or with `force` at once. */
  refresh(force?: boolean): Promise<void>;
  run(sql: GuardedSql, options?: DatasourceRunOptions): Promise<TimestampedResult>;
  /** For rows that must not be kept anywhere, such as samples of columns that may hold secrets. */
  runUncached(sql: GuardedSql, options?: ScheduledQueryOptions): Promise<Result>;
  estimate(sql: GuardedSql): Promise<number>;
  readonly tryStopping?: Driver['tryStopping'];
  /** See `Driver.queryHistory`. Throws a `Problem` if the history is turned off or closed to the account. */
  queryHistory(): Promise<string[]>;
  close(): Promise<void>;
}

/** The schema is reloaded after a minute, or later if reloading would take more than 1% of the time. */
const schemaRefreshMs = 60_000;

export function createDatasource(
  driver: Driver,
  config: DatasourceConfig & { timezone: string },
  now: () => number,
  shared: ClusterResources,
): Datasource {
  const cached = createResultCache(config.cache, now, shared);
  // All datasources' results share one Redis.
  const cacheKeyPrefix = digest(config.url, config.timezone, config.maxRows);
  const limit = createQueryLanes(digest(config.url), config.concurrency, shared);
  const engine = driver.dialect.name.toLowerCase();
  const backgroundMs = backgroundTimeoutMs(config);
  let cachedSchema: { schema: Schema; dueAt: number } | undefined;
  let pendingSchema: Promise<Schema> | undefined;

  const query: Datasource['runUncached'] = (sql, { sample, lane = sample ? 'bulk' : 'question', ...rest } = {}) => {
    const options = {
      ...rest,
      sample,
      lowPriority: lane !== 'question',
      ...(lane === 'background' && { timeoutMs: backgroundMs }),
    };
    return limit(lane, options.signal, () =>
      traced(
        { kind: 'query', engine },
        () => driver.query(sql, options),
        ({ rows }) => ({ rows: rows.length }),
      ),
    );
  };

  function read(): Promise<Schema> {
    const startedAt = now();
    pendingSchema ??= driver
      .introspect()
      .then((found) => {
        const schema = cachedSchema && digest(cachedSchema.schema) === digest(found) ? cachedSchema.schema : found;
        cachedSchema = { schema, dueAt: now() + Math.max(schemaRefreshMs, (now() - startedAt) * 100) };
        return schema;
      })
      .finally(() => {
        pendingSchema = undefined;
      });
    return pendingSchema;
  }

  return {
    get dialect() {
      return driver.dialect;
    },
    timezone: config.timezone,
    backgroundMs,
    schema: async () => cachedSchema?.schema ?? read(),
    async refresh(force) {
      if (force || (cachedSchema && now() >= cachedSchema.dueAt)) await read();
    },
    run: (sql, { fresh, version, signal, lane, ...limits } = {}) =>
      cached(
        digest(cacheKeyPrefix, sql.text, version, limits, lane === 'background'),
        { fresh, signal },
        (querySignal) => retryOnLostConnection(() => query(sql, { ...limits, lane, signal: querySignal })),
      ),
    runUncached: query,
    estimate: (sql) => retryOnLostConnection(() => limit('question', undefined, () => driver.estimate(sql))),
    tryStopping: driver.tryStopping,
    queryHistory: () => limit('bulk', undefined, async () => (await driver.queryHistory?.()) ?? []),
    close: () => driver.close(),
  };
}

/** A failover or a proxy's restart cuts connections for a moment, and a read is safe to repeat. */
function retryOnLostConnection<T>(read: () => Promise<T>): Promise<T> {
  return retryTransient(read, [1000], (error) => error instanceof Problem && error.code === 'database_unreachable');
}
