import { setTimeout as sleep } from 'node:timers/promises';
import hive, { type HiveDriver } from 'hive-driver';
import type { Result } from '../../sql/result.js';
import type { ServerUrl } from '../connection/server-url.js';
import { queryTimeoutProblem, withinConnectTimeout } from '../problems.js';
import type { DatabaseSession, SessionStatement } from '../sessions/engine.js';
import { createResultCollector, noResultLimits, type ResultCollector } from '../sessions/result-collector.js';
import { type HiveConnection, HiveError, openConnection } from './connection.js';
import { hiveDialect } from './dialect.js';
import { toLimitedQuery } from './limited-query.js';
import { hiveValueType, readColumn } from './values.js';

type SessionHandle = Parameters<HiveDriver['closeSession']>[0]['sessionHandle'];
type OperationHandle = Parameters<HiveDriver['closeOperation']>[0]['operationHandle'];

const { TProtocolVersion, TOperationState, TGetInfoType, TFetchOrientation } = hive.thrift.TCLIService_types;

const sparkSettings = [
  // Hive's rules: text that is no date or number gives NULL, so no comparison can fail.
  'spark.sql.ansi.enabled=false',
  'spark.sql.legacy.timeParserPolicy=CORRECTED',
  'spark.sql.variable.substitute=false',
  'spark.sql.runSQLOnFiles=false',
  'spark.sql.caseSensitive=false',
  'spark.sql.parser.escapedStringLiterals=false',
  'spark.sql.parser.quotedRegexColumnNames=false',
  'spark.sql.groupByOrdinal=true',
  'spark.sql.orderByOrdinal=true',
  // Puts the tables' row counts into the plan.
  'spark.sql.cbo.planStats.enabled=true',
];
const hiveSettings = ['hive.groupby.position.alias=true', 'hive.resultset.use.unique.column.names=false'];

/** A server may have to start an engine for a new session. */
const sessionTimeoutMs = 60_000;
/** A Spark session remembers each table's files, and never sees what another program has loaded since. */
const sessionLifeMs = 30_000;
/** Spark's words when one of those files has been replaced. */
const replacedFile = /FAILED_READ_FILE\.FILE_NOT_EXIST|underlying files have been updated/;
const pageRows = 1000;
/** The server holds each request for the status until the statement ends, for a few seconds at most. */
const statusPauseMs = 20;

export class HiveSession implements DatabaseSession {
  isStale = false;
  private readonly expiresAt = Date.now() + sessionLifeMs;
  private operation: OperationHandle | undefined;

  private constructor(
    private readonly url: ServerUrl,
    private readonly connection: HiveConnection,
    private readonly handle: SessionHandle,
  ) {}

  static async connect(url: ServerUrl, timezone: string): Promise<HiveSession> {
    const connection = await openConnection(url);
    const prepare = async (): Promise<HiveSession> => {
      const { sessionHandle } = await connection.call((service) =>
        service.openSession({ client_protocol: TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V10 }),
      );
      const { infoValue } = await connection.call((service) =>
        service.getInfo({ sessionHandle, infoType: TGetInfoType.CLI_DBMS_NAME }),
      );
      const settings = /spark/i.test(infoValue.stringValue)
        ? [...sparkSettings, `spark.sql.session.timeZone=${timezone}`]
        : hiveSettings;
      const session = new HiveSession(url, connection, sessionHandle);
      const use = url.database ? [`USE ${hiveDialect.quoteName(url.database)}`] : [];
      for (const sql of [...settings.map((setting) => `SET ${setting}`), ...use]) await session.execute(sql, 0);
      return session;
    };
    return withinConnectTimeout(prepare(), () => connection.socket.destroy(), sessionTimeoutMs);
  }

  get usable(): boolean {
    return !this.connection.socket.destroyed && !this.isStale && Date.now() < this.expiresAt;
  }

  async run({ text, limits, timeoutMs, settleEarly }: SessionStatement): Promise<Result> {
    const collector = createResultCollector(limits, settleEarly);
    const sql = limits === noResultLimits ? text : toLimitedQuery(text, limits.rows + 1);
    await this.execute(sql, timeoutMs, (operation) => this.readRows(operation, collector, limits.cellLength));
    return collector.finish();
  }

  /** On a connection of its own, since this one is waiting for the statement's status. */
  async interrupt(): Promise<void> {
    const operationHandle = this.operation;
    if (!operationHandle) return;
    const { call, socket } = await openConnection(this.url);
    await withinConnectTimeout(
      call((service) => service.cancelOperation({ operationHandle })),
      () => socket.destroy(),
    );
    socket.destroy();
  }

  /** The server closes the session with its connection. */
  close(): void {
    this.connection.socket.destroy();
  }

  private async execute(
    statement: string,
    timeoutMs: number,
    read?: (operation: OperationHandle) => Promise<void>,
  ): Promise<void> {
    const { call } = this.connection;
    // Thrift writes a plain number as the 64 bits that the type asks for.
    const queryTimeout = Math.ceil(timeoutMs / 1000) as never;
    const { operationHandle } = await call((service) =>
      service.executeStatement({ sessionHandle: this.handle, statement, runAsync: read !== undefined, queryTimeout }),
    );
    this.operation = operationHandle;
    try {
      if (!read) return;
      await this.awaitEnd(operationHandle);
      await read(operationHandle);
    } catch (error) {
      this.isStale = error instanceof HiveError && replacedFile.test(error.message);
      throw error;
    } finally {
      this.operation = undefined;
      await call((service) => service.closeOperation({ operationHandle })).catch(() => this.close());
    }
  }

  private async awaitEnd(operationHandle: OperationHandle): Promise<void> {
    for (;;) {
      const { operationState: state, errorMessage } = await this.connection.call((service) =>
        service.getOperationStatus({ operationHandle }),
      );
      if (state === TOperationState.FINISHED_STATE) return;
      if (state === TOperationState.ERROR_STATE) throw new HiveError(errorMessage);
      const { INITIALIZED_STATE, PENDING_STATE, RUNNING_STATE } = TOperationState;
      if (![INITIALIZED_STATE, PENDING_STATE, RUNNING_STATE].includes(state)) throw queryTimeoutProblem();
      await sleep(statusPauseMs);
    }
  }

  private async readRows(
    operationHandle: OperationHandle,
    collector: ResultCollector,
    maxLength: number,
  ): Promise<void> {
    const { call } = this.connection;
    const { schema } = await call((service) => service.getResultSetMetadata({ operationHandle }));
    const columns = schema?.columns ?? [];
    const typeIds = columns.map(({ typeDesc }) => typeDesc.types[0]?.primitiveEntry?.type);
    if (!collector.start(columns.map(({ columnName: name }, at) => ({ name, type: hiveValueType(typeIds[at]) }))))
      return;
    // `hasMoreRows` is always false, so only an empty page shows the end.
    for (;;) {
      const { results } = await call((service) =>
        service.fetchResults({
          operationHandle,
          orientation: TFetchOrientation.FETCH_NEXT,
          maxRows: pageRows as never,
        }),
      );
      const cells = (results?.columns ?? []).map((column, at) => readColumn(column, typeIds[at], maxLength));
      const [first = []] = cells;
      if (first.length === 0 || !first.every((_, row) => collector.add(cells.map((each) => each[row] ?? null)))) return;
    }
  }
}
