import type { Socket } from 'node:net';
import mysql, { type Connection, type FieldPacket, type QueryError } from 'mysql2';
import { Problem } from '../../base/problem.js';
import type { Result } from '../../sql/result.js';
import type { ServerUrl } from '../connection/server-url.js';
import { readOnlyProblem } from '../problems.js';
import type { DatabaseSession, SessionStatement } from '../sessions/engine.js';
import { createResultCollector, type ResultCollector } from '../sessions/result-collector.js';
import { zoneOffset } from '../zone-offset.js';
import { connectionOptions } from './connection-options.js';
import { mysqlDialect } from './dialect.js';
import { isQuery } from './is-query.js';
import { convertOffsetToZone, timezoneMatchQuery } from './timezone.js';
import { createMysqlDecoder, type MysqlColumnDecoder } from './values.js';
import { type MysqlVariant, mysqlVariant } from './variants/mysql.js';
import { recognizeMysqlVariant } from './variants/recognize.js';

const groupConcatCut = 1260;

export class MysqlSession implements DatabaseSession {
  usable = true;
  variant: MysqlVariant = mysqlVariant;
  private killId = '';
  private statement = '';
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
      const [[version = '', comment = '', id = ''] = []] = await this.send(
        'SELECT VERSION(), @@version_comment, CAST(CONNECTION_ID() AS CHAR)',
      );
      this.variant = recognizeMysqlVariant(version, comment);
      this.killId = this.variant.killId ? id : String(this.connection.threadId);
      await this.send(`SET SESSION ${this.variant.settings}`);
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
    if (this.variant.lacksReadOnlyMode && !isQuery(text)) throw readOnlyProblem();
    this.statement = text;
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
    if (!this.variant.lacksReadOnlyMode && /\bgroup_concat\b/i.test(text)) await this.checkNothingCut();
    return collector.finish();
  }

  /** Ends the connection and not just its query, which also works before the query has started. */
  async interrupt(): Promise<void> {
    const other = new MysqlSession(this.url, this.timezone);
    try {
      if (this.variant.killId === 'processlist') {
        const start = this.statement.slice(0, 80);
        const isOurs = (row: string[]): boolean =>
          row.includes(this.killId) && row.some((cell) => cell.startsWith(start));
        if (!(await other.send('SHOW FULL PROCESSLIST')).some(isOurs)) return;
      }
      await other.send(`KILL ${this.killId}`);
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
    if (await this.tryTimezone(this.timezone)) return true;
    const sameClock = timezoneMatchQuery(this.timezone, Date.now());
    // OceanBase has no zone called SYSTEM.
    if (!sameClock || !(await this.tryTimezone('SYSTEM'))) return false;
    return String(await this.send(sameClock)) === '1';
  }

  private async tryTimezone(name: string): Promise<boolean> {
    try {
      await this.send(`SET time_zone = ${mysqlDialect.quoteText(name)}`);
      return true;
    } catch (error) {
      if ((error as QueryError).code !== 'ER_UNKNOWN_TIME_ZONE') throw error;
      return false;
    }
  }

  /** The server only warns that it has cut a list short. */
  private async checkNothingCut(): Promise<void> {
    const warnings = await this.send('SHOW WARNINGS');
    if (warnings.some(([, code]) => Number(code) === groupConcatCut)) throw new Problem('list_of_values_cut');
  }

  /** Costs a round trip only when something has changed. */
  private async setTimeoutAndOffset(timeoutMs: number, offset: string | undefined): Promise<void> {
    const zone = offset ? `, time_zone = '${offset}'` : '';
    const settingsSql = `SET SESSION ${this.variant.timer(timeoutMs)}${zone}`;
    if (settingsSql !== this.appliedSettings) await this.send(settingsSql);
    this.appliedSettings = settingsSql;
  }

  private send(sql: string): Promise<string[][]> {
    return new Promise((resolve, reject) => {
      this.fail = reject;
      this.connection.query({ sql, rowsAsArray: true }, (error: QueryError | null, rows: unknown) => {
        if (error?.fatal) this.usable = false;
        return error ? reject(error) : resolve(Array.isArray(rows) ? rows.map((row) => row.map(String)) : []);
      });
    });
  }
}
