import { type DuckDBConnection, type DuckDBResult, StatementType } from '@duckdb/node-api';
import type { Result } from '../../sql/result.js';
import { readOnlyProblem } from '../problems.js';
import type { DatabaseSession, SessionStatement } from '../sessions/engine.js';
import { createResultCollector, type ResultLimits } from '../sessions/result-collector.js';
import { nativeTypeToValueType } from '../values.js';
import { duckdbValueToCell } from './values.js';

export class DuckdbSession implements DatabaseSession {
  constructor(
    private readonly connection: DuckDBConnection,
    private readonly timezone: string,
    private readonly sameFile: () => boolean,
  ) {}

  get usable(): boolean {
    return this.sameFile();
  }

  async run({ text, limits }: SessionStatement): Promise<Result> {
    // Unlike `run` and `stream`, `prepare` refuses several statements.
    const statement = await this.connection.prepare(text);
    try {
      if (![StatementType.SELECT, StatementType.EXPLAIN].includes(statement.statementType)) throw readOnlyProblem();
      const stream = await statement.stream();
      return await this.read(stream, limits).finally(() => stream.closeSync());
    } finally {
      statement.destroySync();
    }
  }

  async interrupt(): Promise<void> {
    this.connection.interrupt();
  }

  close(): void {
    this.connection.closeSync();
  }

  private async read(stream: DuckDBResult, limits: ResultLimits): Promise<Result> {
    const collector = createResultCollector(limits);
    const types = stream.columnTypes();
    const columns = types.map((type, index) => ({
      name: stream.columnName(index),
      type: nativeTypeToValueType(String(type).toLowerCase()),
    }));
    if (!collector.start(columns)) return collector.finish();
    for await (const chunk of stream) {
      for (let row = 0; row < chunk.rowCount; row++) {
        const cells = types.map((type, index) =>
          duckdbValueToCell(chunk.getColumnVector(index).getItem(row), type, this.timezone, limits.cellLength),
        );
        if (!collector.add(cells)) return collector.finish();
      }
    }
    return collector.finish();
  }
}
