import { randomBytes } from 'node:crypto';
import type { Driver } from '../../../src/datasources/driver.js';
import type { Table } from '../../../src/sql/schema.js';
import type { TestDatabase, TestEngine } from '../databases.js';
import type { Warehouse } from './warehouse.js';

/** For each test database's URL: the DuckDB original of each table, by the name of its copy in lower case. */
const originals = new Map<string, Map<string, Table>>();

/** Warehouses have no keys, so an admin declares them in the semantic model. The suites get those of their fixtures. */
export function withFixtureKeys(driver: Driver, url: string): Driver {
  if (!originals.has(url)) return driver;
  const introspect = async () => {
    const schema = await driver.introspect();
    const tables = schema.tables.map((table) => {
      const { name, primaryKey, uniqueKeys, foreignKeys } = originals.get(url)?.get(table.name.toLowerCase()) ?? table;
      const isRenamed = name.toLowerCase() !== table.name.toLowerCase();
      return { ...table, ...(isRenamed && { name }), primaryKey, uniqueKeys, foreignKeys };
    });
    return { ...schema, tables };
  };
  return { ...driver, introspect };
}

/** A warehouse lacks much of the DDL that fixtures use, so they run on DuckDB, and the tables that changed are copied. */
export function createOnWarehouse(
  warehouse: Warehouse,
  address: string,
  duckdb: TestEngine,
  open: TestEngine['open'],
): TestEngine['create'] {
  return async (setupSql, settings, catalog) => {
    const server = catalog ? new URL(`/${catalog}`, address).href : address;
    const name = `tt_${randomBytes(6).toString('hex')}`;
    const url = `${server}/${name}`;
    const timezone = settings?.timezone ?? 'UTC';
    const original = await duckdb.create(setupSql, { timezone, maxRows: 1_000_000 });
    await warehouse.execute(server, warehouse.createSchema(name));
    const native = async (...statements: string[]) => {
      for (const sql of statements) await warehouse.execute(url, sql);
    };
    const copyName = ({ name }: Table) => warehouse.copyName?.(name) ?? name;
    let copied = new Map<string, string>();
    async function copy() {
      const schema = await original.driver.introspect();
      const before = copied;
      copied = new Map();
      for (const table of schema.tables.toSorted((a, b) => a.kind.localeCompare(b.kind))) {
        const quoted = warehouse.dialect.quoteName(copyName(table));
        const key = `${table.kind} ${quoted}`;
        const statements =
          table.kind === 'view'
            ? [`CREATE VIEW ${quoted} AS ${viewQuery(table.definition ?? '', warehouse)}`]
            : warehouse.copyTable(
                { ...table, name: copyName(table) },
                (await original.raw(`FROM ${duckdb.dialect.quoteName(table.name)}`)).rows,
                timezone,
              );
        copied.set(key, statements.join());
        if (before.get(key) !== copied.get(key))
          await native(...(before.has(key) ? [`DROP ${key}`] : []), ...statements);
      }
      for (const key of before.keys()) if (!copied.has(key)) await native(`DROP ${key}`);
      originals.set(url, new Map(schema.tables.map((table) => [copyName(table).toLowerCase(), table])));
    }
    await copy();
    let current = await open(url, settings);
    const driver: Driver = {
      ...current,
      introspect: () => current.introspect(),
      query: (sql, options) => current.query(sql, options),
      estimate: (sql) => current.estimate(sql),
      close: () => current.close(),
    };
    return {
      url,
      driver,
      async exec(sql) {
        await original.exec(sql).then(copy);
        // A Spark session sees a change only after some seconds.
        await current.close();
        current = await open(url, settings);
      },
      native,
      raw: (text, options) => driver.query({ text, source: text } as never, options),
      async drop() {
        await Promise.all([driver.close(), original.drop()]);
        await warehouse.execute(server, warehouse.dropSchema(name));
      },
    } satisfies TestDatabase;
  };
}

function viewQuery(definition: string, { dialect }: Warehouse) {
  return definition
    .replace(/^CREATE VIEW .*? AS |;\s*$/gs, '')
    .replaceAll('count_star()', 'count(*)')
    .replace(/('[^']*')|"([^"]+)"|\p{Script=Han}+/gu, (word, text, name) => text ?? dialect.quoteName(name ?? word));
}
