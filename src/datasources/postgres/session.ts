import { once } from 'node:events';
import { connect } from 'node:net';
import pg from 'pg';
import type { Cell, Result } from '../../sql/result.js';
import type { ServerUrl } from '../connection/server-url.js';
import { connectTimeoutMs, readOnlyProblem } from '../problems.js';
import type { DatabaseSession, SessionStatement } from '../sessions/engine.js';
import { createResultCollector, type ResultCollector } from '../sessions/result-collector.js';
import { clientConfig } from './client-config.js';
import { getPostgresDecoder, type PostgresColumnDecoder } from './values.js';
import { type PostgresVariant, postgresVariant } from './variants/postgres.js';
import { identitySql, recognizePostgresVariant } from './variants/recognize.js';

const cancelRequestCode = 80877102;

export class PostgresSession implements DatabaseSession {
  usable = true;
  variant: PostgresVariant = postgresVariant;
  private readonly client: pg.Client & { processID?: number; secretKey?: number };
  private collector: ResultCollector | undefined;

  constructor(
    private readonly url: ServerUrl,
    private readonly timezone: string,
  ) {
    this.client = new pg.Client(clientConfig(url));
    this.client.on('error', () => this.close());
  }

  async connect(): Promise<this> {
    try {
      await this.client.connect();
      const [version = '', hologresFunctions] =
        (await this.client.query({ text: identitySql, rowMode: 'array' })).rows[0] ?? [];
      this.variant = recognizePostgresVariant(version, Number(hologresFunctions) > 0);
    } catch (error) {
      this.close();
      throw error;
    }
    this.client.connection.stream.on('data', (chunk: Buffer) => {
      if (this.collector?.countBytes(chunk.length) === false) this.close();
    });
    return this;
  }

  async run({ text, limits, timeoutMs, settleEarly }: SessionStatement): Promise<Result> {
    const collector = createResultCollector(limits, settleEarly);
    this.collector = collector;
    const settings = [String(Math.ceil(timeoutMs)), this.timezone, this.url.schemas[0] ?? null];
    try {
      await runReadOnlyTransaction(this.client, text, transactionSettingsSql(this.variant), settings, collector);
    } catch (error) {
      // The server skipped the ROLLBACK that followed the failed statement.
      await this.client.query('ROLLBACK').catch(() => this.close());
      throw error;
    }
    return collector.finish();
  }

  /** Sends the protocol's CancelRequest, which needs no login and no free connection, and which poolers forward. */
  async interrupt(): Promise<void> {
    const { host, port, processID = 0, secretKey = 0 } = this.client;
    const request = Buffer.alloc(16);
    for (const [index, value] of [16, cancelRequestCode, processID, secretKey].entries()) {
      request.writeInt32BE(value, 4 * index);
    }
    const address = this.url.socket ? { path: `${host}/.s.PGSQL.${port}` } : { host, port };
    const socket = connect({ ...address, signal: AbortSignal.timeout(connectTimeoutMs) });
    socket.resume().write(request);
    await once(socket, 'close');
  }

  close(): void {
    this.usable = false;
    void this.client.end();
    this.client.connection.stream.destroy();
  }
}

/** Local to the transaction, so that they also hold behind a pooler that hands out another connection each time. */
function transactionSettingsSql({ settings }: PostgresVariant): string {
  return `SELECT
    set_config('statement_timeout', $1, true),
    set_config('timezone', $2, true),
    set_config('search_path', quote_ident(coalesce($3, current_schema(), 'public')) || ', public', true),
    ${Object.entries(settings).map(([name, value]) => `set_config('${name}', '${value}', true)`)}`;
}

/**
 * The whole transaction in one round trip. The extended protocol takes one statement at a time, so `COMMIT; INSERT …`
 * cannot escape. No row count goes with Execute, since that would forbid parallel plans.
 */
function runReadOnlyTransaction(
  client: pg.Client,
  text: string,
  settingsSql: string,
  settings: Cell[],
  collector: ResultCollector,
): Promise<void> {
  return new Promise((resolve, reject) => {
    let decoders: readonly PostgresColumnDecoder[] | undefined;
    const submittable = {
      submit(connection: pg.Connection): void {
        const send = (sql: string, values: Cell[], describe: boolean): void => {
          connection.parse({ name: '', text: sql, types: [] }, true);
          connection.bind({ values }, true);
          if (describe) connection.describe({ type: 'P' }, true);
          connection.execute({}, true);
        };
        connection.stream.cork();
        send('BEGIN READ ONLY', [], false);
        send(settingsSql, settings, false);
        send(text, [], true);
        send('ROLLBACK', [], false);
        connection.sync();
        connection.stream.uncork();
      },
      handleRowDescription({ fields }: { fields: pg.FieldDef[] }): void {
        decoders = fields.map((field) => getPostgresDecoder(field.dataTypeID));
        collector.start(fields.map(({ name, dataTypeID }) => ({ name, type: getPostgresDecoder(dataTypeID).type })));
      },
      handleDataRow({ fields }: { fields: Cell[] }): void {
        // The one row that comes before any description is that of the settings.
        if (decoders) collector.add(decoders.map(({ read }, index) => readCell(fields[index] ?? null, read)));
      },
      handleReadyForQuery: (): void => (decoders ? resolve() : reject(readOnlyProblem())),
      handleError: reject,
      handleCommandComplete: ignore,
      handleEmptyQuery: ignore,
      handleCopyData: ignore,
      handleCopyInResponse: ignore,
    };
    client.query(submittable);
  });
}

function readCell(text: Cell, read: PostgresColumnDecoder['read']): Cell {
  return text === null || !read ? text : read(text);
}

function ignore(): void {}
