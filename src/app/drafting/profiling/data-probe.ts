import pLimit from 'p-limit';
import type { DataReader } from '../../../access/access.js';
import { groupBy } from '../../../base/group-by.js';
import { Problem } from '../../../base/problem.js';
import { buildFirstRowsProbe, canProfile } from '../../../catalog/profile/profile-table.js';
import { type ProbeRunner, profileLimits } from '../../../catalog/profile/table-profile.js';
import type { QueryOptions } from '../../../datasources/driver.js';
import { writeIdentifier, writeTableName } from '../../../semantic/compiler/sql/syntax/identifiers.js';
import type { Cell, Result } from '../../../sql/result.js';
import type { Column, Table } from '../../../sql/schema.js';
import type { ColumnSample, ColumnSamples, SampledField } from './sampled-table.js';

/** Runs small queries to verify guesses. A query that fails or times out returns undefined. */
export interface DataProbe {
  readonly reader: DataReader;
  /** No statement reads more rows of a table than this, except through a declared key. */
  readonly maxRows: number;
  query(sql: string): Promise<Result | undefined>;
  readonly run: ProbeRunner;
  tableSql(table: Table): string;
  columnSql(column: string): string;
  literalSql(value: string, column: Column): string;
}

/** The samples of a thousand tables may be held at once, so each then keeps fewer rows. */
const keptRows = { least: 200, inAll: 100_000 };
const timeoutMs = 5000;

export function createDataProbe(reader: DataReader, maxRows: number = profileLimits.rows): DataProbe {
  const limit = pLimit(4);
  const read = (sql: string, options?: QueryOptions): Promise<Result | undefined> =>
    limit(() => reader.read(sql, { timeoutMs, ...options })).catch((error: unknown) =>
      error instanceof Problem && error.code !== 'database_unreachable' ? undefined : Promise.reject(error),
    );
  return {
    reader,
    maxRows,
    query: (sql) => read(sql, { sample: true }),
    async run({ sql, maxRows, sample, extract }) {
      const result = await read(sql, { maxRows, sample });
      return result && extract(result);
    },
    tableSql: (table) => writeTableName(table, reader),
    columnSql: (column) => writeIdentifier(column, reader.dialect),
    literalSql: (value, { type }) =>
      (type === 'number' && /^-?\d+(\.\d+)?$/.test(value)) || (type === 'boolean' && /^(true|false|[01])$/.test(value))
        ? value
        : reader.dialect.quoteText(value),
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
          const rows = result.rows.slice(0, Math.max(keptRows.least, keptRows.inAll / tables.length));
          const isWhole = profile.allRows && rows.length === profile.rows;
          for (const [at, column] of columns.entries()) {
            const cells = rows.map((row) => row[at] ?? null);
            samples.set(column, {
              cells,
              values: cells.flatMap((cell) => cell || []),
              isWhole,
              profile: profile.columns[at],
            });
          }
          return profile;
        },
      });
    }
  });
  await Promise.all(reads);
  return samples;
}

/** A subquery with an expression's values, called `v`. One row more than the limit shows that there are more. */
function firstValuesSql(table: Table, sql: string, probe: DataProbe): string {
  return `(SELECT ${sql} AS v FROM ${probe.tableSql(table)} ${probe.reader.dialect.limitClause(probe.maxRows + 1)}) s`;
}

/** `unproven`: no value repeats in the rows that were read, but there are more rows. */
export type Uniqueness = 'unique' | 'unproven' | 'repeats';

export async function judgeUniqueness(table: Table, sql: string, probe: DataProbe): Promise<Uniqueness> {
  const result = await probe.query(
    `SELECT count(*) AS a, count(v) AS b, count(DISTINCT v) AS c FROM ${firstValuesSql(table, sql, probe)}`,
  );
  const [rows, filled, different] = result?.rows[0] ?? [];
  if (!result || filled !== different) return 'repeats';
  return result.truncated || Number(rows) > probe.maxRows ? 'unproven' : 'unique';
}

/** The commonest values of a column, with the number of rows that hold each. */
export async function countValues(
  table: Table,
  { column, cells, isWhole }: SampledField,
  limit: number,
  probe: DataProbe,
): Promise<Map<Cell, number>> {
  const source = firstValuesSql(table, probe.columnSql(column.name), probe);
  const result = isWhole
    ? undefined
    : await probe.query(
        `SELECT v, count(*) AS n FROM ${source} GROUP BY v ORDER BY n DESC, v ${probe.reader.dialect.limitClause(limit)}`,
      );
  const counts = result
    ? result.rows.map(([value = null, count]) => [value, Number(count)] as const)
    : [...groupBy(cells, (cell) => cell)].map(([value, same]) => [value, same.length] as const);
  return new Map(counts.sort(([a, m], [b, n]) => n - m || (String(a) < String(b) ? -1 : 1)).slice(0, limit));
}

/**
 * How many rows point at something, and how many of those the key has. A sample has only the oldest rows, whose small
 * ids are in any table, so with a key to order by this reads the newest.
 */
export async function countMatches(
  from: { readonly table: Table; readonly column: Column },
  to: { readonly table: Table; readonly column: Column },
  probe: DataProbe,
): Promise<{ rows: number; matched: number } | undefined> {
  const [id, other] = from.table.partitioning ? [] : from.table.primaryKey;
  const order = id && !other ? ` ORDER BY ${probe.columnSql(id)} DESC` : '';
  const source = `SELECT ${probe.columnSql(from.column.name)} AS v FROM ${probe.tableSql(from.table)}${order} ${probe.reader.dialect.limitClause(probe.maxRows)}`;
  const isSet = from.column.type === 'number' ? 'v > 0' : "v NOT IN ('', '0', '-1')";
  const all = `SELECT count(*) AS n FROM (${source}) s WHERE ${isSet}`;
  const keys = `SELECT k.${probe.columnSql(to.column.name)} FROM ${probe.tableSql(to.table)} k`;
  const [rows, matched] = await Promise.all([all, `${all} AND v IN (${keys})`].map(probe.query));
  return rows && matched && { rows: Number(rows.rows[0]?.[0]), matched: Number(matched.rows[0]?.[0]) };
}

/** Those of the values that the column holds. An indexed column is searched in full, and another in its first rows. */
export async function findValues(
  table: Table,
  column: Column,
  values: readonly string[],
  isIndexed: boolean,
  probe: DataProbe,
): Promise<Set<Cell>> {
  const name = probe.columnSql(column.name);
  const [source, value] = isIndexed ? [probe.tableSql(table), name] : [firstValuesSql(table, name, probe), 'v'];
  const list = values.map((each) => probe.literalSql(each, column)).join(', ');
  const result = await probe.query(`SELECT DISTINCT ${value} FROM ${source} WHERE ${value} IN (${list})`);
  return new Set(result?.rows.flat());
}
