import { setTimeout as sleep } from 'node:timers/promises';
import type { CompiledQuery, DatabaseConnection, Driver, QueryResult } from 'kysely';
import {
  type ConnectionOptions,
  createPool,
  type Pool,
  type PoolConnection,
  type QueryValues,
  type ResultSetHeader,
} from 'mysql2/promise';
import { LeaseLost } from './turns.js';

/** Together about three seconds, which covers a dropped connection or a deadlock but not an outage. */
const pausesMs = [0, 25, 100, 400, 800, 1600];
/** For a server or a network that has gone silent. */
const statementMs = 20_000;
/** Shutting down, a lock wait, a deadlock, killed (two ways), idle for too long. */
const passing = [1053, 1205, 1213, 1317, 1927, 4031];
/** A server that has become a replica. Another connection may reach the new primary. */
const readOnly = [1290, 1836];

interface Failure {
  readonly errno?: number;
  readonly fatal?: boolean;
}

/** Kysely's own driver ties a statement to one connection. This one tries it again on another, outside transactions. */
export function patientDriver(options: ConnectionOptions): Driver {
  const pool = createPool({ ...options, connectionLimit: 10 });
  return {
    init: async () => {},
    acquireConnection: async () => new Line(pool),
    beginTransaction: (line: Line) => line.begin(),
    commitTransaction: (line: Line) => line.end('commit'),
    rollbackTransaction: (line: Line) => line.end('rollback').catch(() => {}),
    releaseConnection: async (line: Line) => line.drop(),
    destroy: () => pool.end().catch(() => {}),
  };
}

/** No lease can be kept without the store, so a turn that meets this is resumed later rather than apologised for. */
class StoreAway extends LeaseLost {}

/** Runs `work` again after a failure that is likely to pass. */
export async function patiently<T>(work: () => Promise<T>, mayRepeat: () => boolean = () => true): Promise<T> {
  for (let tries = 0; ; tries++) {
    try {
      return await work();
    } catch (error) {
      const { errno = 0, fatal, message } = error as Error & Failure;
      if (!(fatal || passing.includes(errno) || readOnly.includes(errno))) throw error;
      const pauseMs = pausesMs[tries];
      if (pauseMs === undefined || !mayRepeat()) throw new StoreAway(`The store is out of reach. ${message}`);
      await sleep(pauseMs * (0.5 + Math.random()));
    }
  }
}

class Line implements DatabaseConnection {
  /** Held for the length of a transaction. */
  private held?: PoolConnection;

  constructor(private readonly pool: Pool) {}

  executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    if (this.held) return run(this.held, sql, parameters);
    return patiently(async () => {
      const connection = await this.pool.getConnection();
      return run<Row>(connection, sql, parameters).finally(() => connection.release());
    });
  }

  streamQuery(): never {
    throw new Error('The store streams nothing.');
  }

  async begin(): Promise<void> {
    this.held = await this.pool.getConnection();
    await run(this.held, 'begin');
  }

  async end(how: 'commit' | 'rollback'): Promise<void> {
    if (this.held) await run(this.held, how);
    this.held?.release();
    this.held = undefined;
  }

  /** A connection whose transaction did not end cleanly must not go back to the pool. */
  drop(): void {
    this.held?.destroy();
  }
}

async function run<Row>(
  connection: PoolConnection,
  sql: string,
  values: readonly unknown[] = [],
): Promise<QueryResult<Row>> {
  try {
    const [result] = await connection.query({ sql, values: [...values] as QueryValues, timeout: statementMs });
    if (Array.isArray(result)) return { rows: result as Row[] };
    const { insertId, affectedRows } = result as ResultSetHeader;
    return { rows: [], insertId: BigInt(insertId), numAffectedRows: BigInt(affectedRows) };
  } catch (error) {
    const { errno = 0, sqlState } = error as Failure & { sqlState?: string };
    const silent = sqlState === undefined;
    if (silent || readOnly.includes(errno)) connection.destroy();
    throw silent ? Object.assign(error as Error, { fatal: true }) : error;
  }
}
