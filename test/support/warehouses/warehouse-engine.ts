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

/** The statements that made each table and view, by its kind and quoted name. */
type Copies = ReadonlyMap<string, readonly string[]>;

/** A warehouse lacks much of the DDL that fixtures use, so they run on DuckDB, and the tables that changed are copied. */
export function createOnWarehouse(
  warehouse: Warehouse,
  address: string,
  duckdb: TestEngine,
  open: TestEngine['open'],
): TestEngine['create'] {
  /** Databases that a test has finished with. The next test takes one that has some of its tables. */
  const spare = new Map<string, Copies>();
  const copyName = ({ name }: Table) => warehouse.copyName?.(name) ?? name;
  const isSame = (key: string, a: Copies, b: Copies) => a.get(key)?.join() === b.get(key)?.join();

  function takeSpare(wanted: Copies): [string, Copies] | undefined {
    // Copying a table takes about three times as long as dropping one.
    const gain = (has: Copies) => [...has.keys()].reduce((sum, key) => sum + (isSame(key, has, wanted) ? 3 : -1), 0);
    const [best] = [...spare].filter(([, has]) => gain(has) > 0).sort(([, a], [, b]) => gain(b) - gain(a));
    if (best) spare.delete(best[0]);
    return best;
  }

  return async (setupSql, settings, catalog) => {
    const server = catalog ? new URL(`/${catalog}`, address).href : address;
    const timezone = settings?.timezone ?? 'UTC';
    const original = await duckdb.create(setupSql, { timezone, maxRows: 1_000_000 });
    async function readOriginal() {
      const { tables } = await original.driver.introspect();
      const wanted = new Map<string, string[]>();
      // A view comes after all that it reads.
      const depth = ({ name, kind, definition }: Table): number => {
        const isRead = (other: Table) => other.name !== name && definition?.split(/[\s"(),;]+/).includes(other.name);
        return kind === 'view' ? 1 + Math.max(0, ...tables.filter(isRead).map(depth)) : 0;
      };
      for (const table of tables.toSorted((a, b) => depth(a) - depth(b))) {
        const quoted = warehouse.dialect.quoteName(copyName(table));
        const statements =
          table.kind === 'view'
            ? [`CREATE VIEW ${quoted} AS ${viewQuery(table.definition ?? '', warehouse)}`]
            : warehouse.copyTable(
                { ...table, name: copyName(table) },
                (await original.raw(`FROM ${duckdb.dialect.quoteName(table.name)}`)).rows,
                timezone,
              );
        wanted.set(`${table.kind} ${quoted}`, statements);
      }
      return { tables, wanted };
    }
    const first = await readOriginal();
    let isReusable = warehouse.reusesDatabases && !catalog;
    const reused = isReusable ? takeSpare(first.wanted) : undefined;
    const name = reused?.[0] ?? `tt_${randomBytes(6).toString('hex')}`;
    const url = `${server}/${name}`;
    let copied: Copies = reused?.[1] ?? new Map();
    if (!reused) await warehouse.execute(server, warehouse.createSchema(name));
    const runAll = async (statements: readonly string[]) => {
      for (const sql of statements) await warehouse.execute(url, sql);
    };
    async function copy({ tables, wanted }: typeof first) {
      const differing = (some: Copies) => [...some].filter(([key]) => !isSame(key, copied, wanted));
      await runAll(differing(copied).map(([key]) => `DROP ${key}`));
      await runAll(differing(wanted).flatMap(([, statements]) => statements));
      copied = wanted;
      originals.set(url, new Map(tables.map((table) => [copyName(table).toLowerCase(), table])));
    }
    await copy(first);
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
        await original.exec(sql).then(readOriginal).then(copy);
        // A Spark session sees a change only after some seconds.
        await current.close();
        current = await open(url, settings);
      },
      native(...statements) {
        isReusable = false;
        return runAll(statements);
      },
      raw: (text, options) => driver.query({ text, source: text } as never, options),
      async drop() {
        await Promise.all([driver.close(), original.drop()]);
        if (isReusable) spare.set(name, copied);
        else await warehouse.execute(server, warehouse.dropSchema(name));
        isReusable = false;
      },
    } satisfies TestDatabase;
  };
}

/** DuckDB writes a join in brackets, which ClickHouse takes for a subquery. */
const bracketedJoin = /(?<=FROM )\((?!SELECT)(.+ JOIN .+?)\)(?= WHERE | GROUP BY |$)/s;

function viewQuery(definition: string, { dialect }: Warehouse) {
  return definition
    .replace(/^CREATE VIEW .*? AS |;\s*$/gs, '')
    .replace(bracketedJoin, '$1')
    .replaceAll('count_star()', 'count(*)')
    .replace(/('[^']*')|"([^"]+)"|\p{Script=Han}+/gu, (word, text, name) => text ?? dialect.quoteName(name ?? word));
}
