import pLimit from 'p-limit';
import type { DataReader } from '../../../access/access.js';
import { Problem } from '../../../base/problem.js';
import { buildFirstRowsProbe, canProfile } from '../../../catalog/profile/profile-table.js';
import { type ProbeRunner, profileLimits } from '../../../catalog/profile/table-profile.js';
import type { QueryOptions } from '../../../datasources/driver.js';
import { writeIdentifier, writeTableName } from '../../../semantic/compiler/sql/identifiers.js';
import type { Cell, Result } from '../../../sql/result.js';
import type { Column, Table } from '../../../sql/schema.js';
import type { ColumnSample, ColumnSamples, SampledField } from './sampled-table.js';

/** Runs small queries to verify guesses. A query that fails or times out returns undefined. */
export interface DataProbe {
  readonly reader: DataReader;
  queryRows(sql: string): Promise<readonly (readonly Cell[])[] | undefined>;
  readonly run: ProbeRunner;
  tableSql(table: Table): string;
  columnSql(column: string): string;
}

/** The samples of a thousand tables may be held at once. */
const keptRows = 200;
const timeoutMs = 5000;

export function createDataProbe(reader: DataReader): DataProbe {
  const limit = pLimit(4);
  const read = (sql: string, options?: QueryOptions): Promise<Result | undefined> =>
    limit(() => reader.read(sql, { timeoutMs, ...options })).catch((error: unknown) =>
      error instanceof Problem && error.code !== 'database_unreachable' ? undefined : Promise.reject(error),
    );
  return {
    reader,
    queryRows: async (sql) => (await read(sql))?.rows,
    async run({ sql, maxRows, sample, extract }) {
      const result = await read(sql, { maxRows, sample });
      return result && extract(result);
    },
    tableSql: (table) => writeTableName(table, reader),
    columnSql: (column) => writeIdentifier(column, reader.dialect),
  };
}

/** The first rows as a profile reads them, but of every column, since a draft must find the sensitive ones. */
export async function sampleTables(tables: readonly Table[], probe: DataProbe): Promise<ColumnSamples> {
  const samples = new Map<Column, ColumnSample>();
  const reads = tables.map(async (table) => {
    const wanted = table.columns.filter(canProfile);
    while (wanted.length > 0) {
      const columns = wanted.splice(0, profileLimits.columns);
      const firstRows = buildFirstRowsProbe(table, columns, probe.reader.dialect);
      await probe.run({
        ...firstRows,
        extract(result) {
          const profile = firstRows.extract(result);
          const rows = result.rows.slice(0, keptRows);
          for (const [at, column] of columns.entries())
            samples.set(column, { values: rows.flatMap((row) => row[at] || []), profile: profile.columns[at] });
          return profile;
        },
      });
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
  { column, profile }: SampledField,
  probe: DataProbe,
): Promise<Cell[] | undefined> {
  const maxValues = 20;
  if (profile?.complete)
    return profile.values.length + Number(profile.hasNulls) <= maxValues
      ? [...profile.values, ...(profile.hasNulls ? [null] : [])]
      : undefined;
  const rows = await probe.queryRows(
    `SELECT DISTINCT ${probe.columnSql(column.name)} FROM ${probe.tableSql(table)} ${probe.reader.dialect.limitClause(maxValues + 1)}`,
  );
  return rows && rows.length <= maxValues ? rows.map(([value]) => value ?? null) : undefined;
}
