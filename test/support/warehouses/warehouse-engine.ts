import { randomBytes } from 'node:crypto';
import type { Driver } from '../../../src/datasources/driver.js';
import type { Schema } from '../../../src/sql/schema.js';
import type { TestDatabase, TestEngine } from '../databases.js';
import type { Warehouse } from './warehouse.js';

/** The schema of each test database's DuckDB original, by the copy's URL. */
const originals = new Map<string, Schema>();

/** Warehouses have no keys, so an admin declares them in the semantic model. The suites get those of their fixtures. */
export function withFixtureKeys(driver: Driver, url: string): Driver {
  if (!originals.has(url)) return driver;
  const introspect = async () => {
    const schema = await driver.introspect();
    const tables = schema.tables.map((table) => {
      const { primaryKey, uniqueKeys, foreignKeys } =
        originals.get(url)?.tables.find(({ name }) => name.toLowerCase() === table.name.toLowerCase()) ?? table;
      return { ...table, primaryKey, uniqueKeys, foreignKeys };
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
    let copied = new Map<string, string>();
    async function copy() {
      const schema = await original.driver.introspect();
      const before = copied;
      copied = new Map();
      for (const table of schema.tables.toSorted((a, b) => a.kind.localeCompare(b.kind))) {
        const quoted = warehouse.dialect.quoteName(table.name);
        const key = `${table.kind} ${quoted}`;
        const statements =
          table.kind === 'view'
            ? [`CREATE VIEW ${quoted} AS ${viewQuery(table.definition ?? '', warehouse)}`]
            : warehouse.copyTable(
                table,
                (await original.raw(`FROM ${duckdb.dialect.quoteName(table.name)}`)).rows,
                timezone,
              );
        copied.set(key, statements.join());
        if (before.get(key) !== copied.get(key))
          await native(...(before.has(key) ? [`DROP ${key}`] : []), ...statements);
      }
      for (const key of before.keys()) if (!copied.has(key)) await native(`DROP ${key}`);
      originals.set(url, schema);
    }
    await copy();
    const driver = await open(url, settings);
    return {
      url,
      driver,
      exec: (sql) => original.exec(sql).then(copy),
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
