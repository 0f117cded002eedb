import type { Socket } from 'node:net';
import mysql, { type Connection, type FieldPacket, type QueryError } from 'mysql2';
import type { Result } from '../../sql/result.js';
import type { DatabaseSession, SessionStatement } from '../engine.js';
import { readOnlyProblem } from '../problems.js';
import { createResultCollector, type ResultCollector } from '../result-collector.js';
import type { ServerUrl } from '../server-url.js';
import { zoneOffset } from '../zone-offset.js';
import { connectionOptions } from './connection-options.js';
import { mysqlDialect } from './dialect.js';
import { convertOffsetToZone, timezoneMatchQuery } from './timezone.js';
import { createMysqlDecoder, type MysqlColumnDecoder } from './values.js';

/**
 * Only MariaDB reads a comment that starts `M!`, and only MySQL one that starts `!507`.
 * `sql_mode` loses every mode that changes how text is parsed, and keeps the server's rule on grouping, which its
 * views were written under. MariaDB ends a recursive query silently at its limit.
 */
const sessionSettingsSql = `SET SESSION
  sql_mode = IF(@@sql_mode LIKE '%ONLY_FULL_GROUP_BY%', 'ONLY_FULL_GROUP_BY,NO_UNSIGNED_SUBTRACTION', 'NO_UNSIGNED_SUBTRACTION'),
  character_set_client = utf8mb4, character_set_results = utf8mb4,
  collation_connection = IF(@@character_set_database = 'utf8mb4', @@collation_database, 'utf8mb4_general_ci'),
  autocommit = 1, sql_select_limit = 18446744073709551615, sql_auto_is_null = 0, lc_messages = 'en_US',
  group_concat_max_len = 16777216, div_precision_increment = 12
  /*M! , tx_read_only = 1, max_recursive_iterations = 4294967295 */
  /*!50720 , transaction_read_only = 1 */ /*!80003 , cte_max_recursion_depth = 4294967295 */`;

export class MysqlSession implements DatabaseSession {
  usable = true;
  private readonly connection: Connection & { stream?: Socket };
  private collector: ResultCollector | undefined;
  private fail: (error: Error) => void = () => {};
  private serverHandlesTimezone = true;
  private appliedSettings = '';

  constructor(
    private readonly url: ServerUrl,
    private readonly timezone: string,
  ) {
    this.connection = mysql.createConnection(connectionOptions(url));
    // A streaming query gets no event when its connection is lost.
    this.connection.on('error', (error: Error) => {
      this.usable = false;
      this.fail(error);
    });
  }

  async connect(): Promise<this> {
    try {
      await this.send(sessionSettingsSql);
      this.serverHandlesTimezone = await this.setTimezone();
    } catch (error) {
      this.close();
      throw error;
    }
    this.connection.stream?.on('data', (chunk: Buffer) => {
      if (this.collector?.countBytes(chunk.length) === false) this.close();
    });
    return this;
  }

  async run({ text, limits, timeoutMs, settleEarly }: SessionStatement): Promise<Result> {
    const offset = this.serverHandlesTimezone ? undefined : zoneOffset(this.timezone, Date.now());
    const toLocalTime = (timestamp: string): string =>
      offset ? convertOffsetToZone(timestamp, offset, this.timezone) : timestamp;
    await this.setTimeoutAndOffset(Math.ceil(timeoutMs), offset);
    const collector = createResultCollector(limits, settleEarly);
    this.collector = collector;
    await new Promise<void>((resolve, reject) => {
      this.fail = reject;
      let decoders: readonly MysqlColumnDecoder[] | undefined;
      const query = this.connection.query({ sql: text, rowsAsArray: true, typeCast: false });
      query.on('fields', (fields: FieldPacket[] | undefined) => {
        decoders = fields?.map((field) => createMysqlDecoder(field, limits.cellLength, toLocalTime));
        if (decoders) collector.start(decoders.map(({ name, type }) => ({ name, type })));
      });
      query.on('result', (row: unknown) => {
        const cells = row as (Buffer | null)[];
        if (decoders) collector.add(decoders.map(({ read }, index) => (cells[index] ? read(cells[index]) : null)));
        else {
          // It was no query, so it may have changed the session's settings.
          this.usable = false;
          reject(readOnlyProblem());
        }
      });
      query.on('error', reject).on('end', resolve);
    });
    return collector.finish();
  }

  /** Ends the connection and not just its query, which also works before the query has started. */
  async interrupt(): Promise<void> {
    const other = new MysqlSession(this.url, this.timezone);
    try {
      await other.send(`KILL ${this.connection.threadId}`);
    } finally {
      other.close();
    }
  }

  close(): void {
    // A clean disconnect keeps "Aborted connection" out of the server's log.
    if (this.usable) this.connection.end(() => {});
    this.usable = false;
    this.connection.destroy();
    this.connection.stream?.destroy();
    this.fail(new Error('Closed'));
  }

  /**
   * Returns whether the session now uses the datasource's time zone, either by name or because the server's machine is
   * in that zone.
   */
  private async setTimezone(): Promise<boolean> {
    try {
      await this.send(`SET time_zone = ${mysqlDialect.quoteText(this.timezone)}`);
      return true;
    } catch (error) {
      if ((error as QueryError).code !== 'ER_UNKNOWN_TIME_ZONE') throw error;
    }
    const sameClock = timezoneMatchQuery(this.timezone, Date.now());
    if (!sameClock) return false;
    await this.send("SET time_zone = 'SYSTEM'");
    return String(await this.send(sameClock)) === '1';
  }

  /** Costs a round trip only when something has changed. */
  private async setTimeoutAndOffset(timeoutMs: number, offset: string | undefined): Promise<void> {
    const zone = offset ? `, time_zone = '${offset}'` : '';
    const timer = `/*M! max_statement_time = ${timeoutMs / 1000} */ /*!50708 max_execution_time = ${timeoutMs} */`;
    const settingsSql = `SET SESSION ${timer}${zone}`;
    if (settingsSql !== this.appliedSettings) await this.send(settingsSql);
    this.appliedSettings = settingsSql;
  }

  private send(sql: string): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.fail = reject;
      this.connection.query({ sql, rowsAsArray: true }, (error: QueryError | null, rows: unknown) => {
        if (error?.fatal) this.usable = false;
        return error ? reject(error) : resolve(rows);
      });
    });
  }
}
