import pLimit from 'p-limit';
import type { DataReader } from '../../../access/access.js';
import { Problem } from '../../../base/problem.js';
import { writeIdentifier, writeTableName } from '../../../semantic/compiler/sql/identifiers.js';
import type { Cell } from '../../../sql/result.js';
import type { Column, Table } from '../../../sql/schema.js';
import type { ColumnSamples } from './sampled-table.js';

/** Runs small queries to verify guesses. A query that fails or times out returns undefined. */
export interface DataProbe {
  readonly reader: DataReader;
  /** With `sample`, the latest partitions of a partitioned table are enough. */
  queryRows(sql: string, sample?: boolean): Promise<readonly (readonly Cell[])[] | undefined>;
  tableSql(table: Table): string;
  columnSql(column: string): string;
}

const sampleRows = 200;
/** The guard caps a statement's length. */
const columnsPerQuery = 200;
const timeoutMs = 5000;
const largeTypePattern = /blob|binary|bytea|json|xml|geom|geog|vector/;

export function createDataProbe(reader: DataReader): DataProbe {
  const limit = pLimit(4);
  return {
    reader,
    queryRows: (sql, sample) =>
      limit(() => reader.read(sql, { timeoutMs, sample })).then(
        ({ rows }) => rows,
        (error: unknown) =>
          error instanceof Problem && error.code !== 'database_unreachable' ? undefined : Promise.reject(error),
      ),
    tableSql: (table) => writeTableName(table, reader),
    columnSql: (column) => writeIdentifier(column, reader.dialect),
  };
}

export async function sampleTables(tables: readonly Table[], probe: DataProbe): Promise<ColumnSamples> {
  const samples = new Map<Column, string[]>();
  const reads = tables.map(async (table) => {
    const wanted = table.columns.filter(({ nativeType }) => !largeTypePattern.test(nativeType));
    while (wanted.length > 0) {
      const columns = wanted.splice(0, columnsPerQuery);
      const list = columns.map(({ name }) => probe.columnSql(name)).join(', ');
      const rows =
        (await probe.queryRows(
          `SELECT ${list} FROM ${probe.tableSql(table)} ${probe.reader.dialect.limitClause(sampleRows)}`,
          true,
        )) ?? [];
      // Truncate long text to save memory: the samples of a thousand tables may be held at once.
      for (const [at, column] of columns.entries())
        samples.set(
          column,
          rows.flatMap((row) => row[at]?.slice(0, 100) || []),
        );
    }
  });
  await Promise.all(reads);
  return samples;
}

/** Whether no two rows have the same value of an expression. */
export async function hasUniqueValues(table: Table, sql: string, probe: DataProbe): Promise<boolean> {
  const [row] =
    (await probe.queryRows(`SELECT count(${sql}), count(DISTINCT ${sql}) FROM ${probe.tableSql(table)}`)) ?? [];
  return row !== undefined && row[0] === row[1];
}

/** Every value of a column, if it has only a few. */
export async function readFewDistinctValues(
  table: Table,
  column: Column,
  probe: DataProbe,
): Promise<Cell[] | undefined> {
  const maxValues = 20;
  const rows = await probe.queryRows(
    `SELECT DISTINCT ${probe.columnSql(column.name)} FROM ${probe.tableSql(table)} ${probe.reader.dialect.limitClause(maxValues + 1)}`,
  );
  return rows && rows.length <= maxValues ? rows.map(([value]) => value ?? null) : undefined;
}
