import type { CompiledQuery, DatabaseConnection, Driver, QueryResult } from 'kysely';
import {
  type ConnectionOptions,
  createPool,
  type Pool,
  type PoolConnection,
  type QueryValues,
  type ResultSetHeader,
} from 'mysql2/promise';
import { retryAfterPauses } from '../base/retry-transient.js';
import { LeaseLostError } from './turns.js';

/** Together about three seconds, which covers a dropped connection or a deadlock but not an outage. */
const retryDelaysMs = [0, 25, 100, 400, 800, 1600];
/** For a server or a network that has gone silent. */
const statementTimeoutMs = 20_000;
/** Shutting down, a lock wait, a deadlock, killed (two ways), idle for too long. */
const transientErrorCodes = [1053, 1205, 1213, 1317, 1927, 4031];
/** A server that has become a replica. Another connection may reach the new primary. */
const readOnlyErrorCodes = [1290, 1836];

interface MysqlErrorFields {
  readonly errno?: number;
  readonly fatal?: boolean;
}

/** Kysely's own driver ties a statement to one connection. This one tries it again on another, outside transactions. */
export function createRetryingDriver(options: ConnectionOptions): Driver {
  const pool = createPool({ ...options, connectionLimit: 10 });
  return {
    init: async () => {},
    acquireConnection: async () => new RetryingConnection(pool),
    beginTransaction: (connection: RetryingConnection) => connection.begin(),
    commitTransaction: (connection: RetryingConnection) => connection.end('commit'),
    rollbackTransaction: (connection: RetryingConnection) => connection.end('rollback').catch(() => {}),
    releaseConnection: async (connection: RetryingConnection) => connection.drop(),
    destroy: () => pool.end().catch(() => {}),
  };
}

/** A lease cannot be kept without the store, so a turn that gets this error is resumed later instead of failing. */
class StoreUnavailableError extends LeaseLostError {}

/** Retries `work` after a transient failure. */
export async function retryTransientMysql<T>(
  work: () => Promise<T>,
  mayRepeat: () => boolean = () => true,
): Promise<T> {
  const pausesMs = retryDelaysMs.map((pauseMs) => pauseMs * (0.5 + Math.random()));
  try {
    return await retryAfterPauses(work, pausesMs, (error) => isTransientFailure(error) && mayRepeat());
  } catch (error) {
    if (!isTransientFailure(error)) throw error;
    throw new StoreUnavailableError(`The store is out of reach. ${(error as Error).message}`);
  }
}

function isTransientFailure(error: unknown): boolean {
  const { errno = 0, fatal } = error as MysqlErrorFields;
  return fatal || transientErrorCodes.includes(errno) || readOnlyErrorCodes.includes(errno);
}

class RetryingConnection implements DatabaseConnection {
  /** Held for the length of a transaction. */
  private held?: PoolConnection;

  constructor(private readonly pool: Pool) {}

  executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    if (this.held) return runStatement(this.held, sql, parameters);
    return retryTransientMysql(async () => {
      const connection = await this.pool.getConnection();
      return runStatement<Row>(connection, sql, parameters).finally(() => connection.release());
    });
  }

  streamQuery(): never {
    throw new Error('The store streams nothing.');
  }

  async begin(): Promise<void> {
    this.held = await this.pool.getConnection();
    await runStatement(this.held, 'begin');
  }

  async end(how: 'commit' | 'rollback'): Promise<void> {
    if (this.held) await runStatement(this.held, how);
    this.held?.release();
    this.held = undefined;
  }

  /** A connection whose transaction did not end cleanly must not go back to the pool. */
  drop(): void {
    this.held?.destroy();
  }
}

async function runStatement<Row>(
  connection: PoolConnection,
  sql: string,
  values: readonly unknown[] = [],
): Promise<QueryResult<Row>> {
  try {
    const [result] = await connection.query({ sql, values: [...values] as QueryValues, timeout: statementTimeoutMs });
    if (Array.isArray(result)) return { rows: result as Row[] };
    const { insertId, affectedRows } = result as ResultSetHeader;
    return { rows: [], insertId: BigInt(insertId), numAffectedRows: BigInt(affectedRows) };
  } catch (error) {
    const { errno = 0, sqlState } = error as MysqlErrorFields & { sqlState?: string };
    const noResponse = sqlState === undefined;
    if (noResponse || readOnlyErrorCodes.includes(errno)) connection.destroy();
    throw noResponse ? Object.assign(error as Error, { fatal: true }) : error;
  }
}
