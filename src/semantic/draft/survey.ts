import pLimit from 'p-limit';
import type { Reader } from '../../access/access.js';
import type { Column, Table } from '../../datasources/schema.js';
import { Problem } from '../../problem.js';
import type { Cell } from '../../results/result.js';
import { writeName, writeTable } from '../sql/names.js';
import type { Samples } from './subject.js';

/** Looks at the data, to hold a guess against it. What cannot be read in time gives nothing. */
export interface Survey {
  readonly reader: Reader;
  rows(sql: string): Promise<readonly (readonly Cell[])[] | undefined>;
  /** As SQL. */
  table(table: Table): string;
  name(column: string): string;
}

const sampleRows = 200;
/** The guard caps a statement's length. */
const columnsAtOnce = 200;
const timeoutMs = 5000;
const bulky = /blob|binary|bytea|json|xml|geom|geog|vector/;

export function surveyWith(reader: Reader): Survey {
  const limit = pLimit(4);
  return {
    reader,
    rows: (sql) =>
      limit(() => reader.read(sql, { timeoutMs })).then(
        ({ rows }) => rows,
        (error: unknown) =>
          error instanceof Problem && error.code !== 'database_unreachable' ? undefined : Promise.reject(error),
      ),
    table: (table) => writeTable(table, reader),
    name: (column) => writeName(column, reader.dialect),
  };
}

export async function sampleTables(tables: readonly Table[], survey: Survey): Promise<Samples> {
  const samples = new Map<Column, string[]>();
  const reads = tables.map(async (table) => {
    const wanted = table.columns.filter(({ nativeType }) => !bulky.test(nativeType));
    while (wanted.length > 0) {
      const columns = wanted.splice(0, columnsAtOnce);
      const list = columns.map(({ name }) => survey.name(name)).join(', ');
      const rows = (await survey.rows(`SELECT ${list} FROM ${survey.table(table)} LIMIT ${sampleRows}`)) ?? [];
      // The start of a long text says enough, and a thousand tables' samples are held at once.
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
export async function isUnique(table: Table, sql: string, survey: Survey): Promise<boolean> {
  const [row] = (await survey.rows(`SELECT count(${sql}), count(DISTINCT ${sql}) FROM ${survey.table(table)}`)) ?? [];
  return row !== undefined && row[0] === row[1];
}

/** Every value of a column, if it has only a few. */
export async function allValues(table: Table, column: Column, survey: Survey): Promise<Cell[] | undefined> {
  const most = 20;
  const rows = await survey.rows(
    `SELECT DISTINCT ${survey.name(column.name)} FROM ${survey.table(table)} LIMIT ${most + 1}`,
  );
  return rows && rows.length <= most ? rows.map(([value]) => value ?? null) : undefined;
}
