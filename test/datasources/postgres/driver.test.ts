import { describe, expect, it, onTestFinished } from 'vitest';
import { unguardedSql } from '../../support/databases.js';
import { oneEngine } from '../one-engine.js';

const { create, open, missing } = oneEngine('postgres');
const nameOf = (url: string) => new URL(url).pathname.slice(1);

describe.skipIf(missing)('PostgreSQL', () => {
  it('shows a partitioned table once, a materialized view as a view, and a domain as its base', async () => {
    const db = await create(`CREATE DOMAIN yuan AS NUMERIC(9,2);
      CREATE TABLE sales (id INTEGER PRIMARY KEY, amount yuan, tags INTEGER[], span INTERVAL) PARTITION BY RANGE (id);
      CREATE TABLE sales_1 PARTITION OF sales FOR VALUES FROM (0) TO (10);
      CREATE TABLE notes (sale INTEGER REFERENCES sales);
      CREATE MATERIALIZED VIEW totals AS SELECT sum(amount) FROM sales`);
    expect((await db.driver.introspect()).tables).toMatchObject([
      { name: 'notes', foreignKeys: [{ table: 'sales', references: ['id'] }] },
      { name: 'sales', kind: 'table', columns: ['number', 'number', 'text', 'text'].map((type) => ({ type })) },
      { name: 'totals', kind: 'view' },
    ]);
  });

  it('takes the first listed schema for the default', async () => {
    const db = await create(
      'CREATE SCHEMA "Sales"; CREATE TABLE "Sales".t AS SELECT 1 i; CREATE TABLE t AS SELECT 2 i',
    );
    const driver = await open(`${db.url}?schemas=Sales`);
    expect(await driver.introspect()).toMatchObject({ defaultSchema: 'Sales', tables: [{ name: 't' }] });
    expect((await driver.query(unguardedSql('SELECT i FROM t'))).rows).toEqual([['1']]);
  });

  it('shows only what the account may read', async () => {
    const owner = await create();
    const user = nameOf(owner.url);
    await owner.exec(`CREATE ROLE ${user} LOGIN PASSWORD 'x'; CREATE TABLE t (a INTEGER, pay INTEGER);
      CREATE TABLE hidden (i INTEGER); GRANT SELECT (a) ON t TO ${user}`);
    onTestFinished(() => owner.exec(`DROP OWNED BY ${user}; DROP ROLE ${user}`));
    const reader = await open(Object.assign(new URL(owner.url), { username: user, password: 'x' }).href);
    expect((await reader.introspect()).tables).toMatchObject([{ name: 't', columns: [{ name: 'a' }] }]);
    await expect(reader.query(unguardedSql('SELECT pay FROM t'))).rejects.toMatchObject({ code: 'database_denied' });
  });

  it("overrides the database's own settings, and forgets those a statement makes", async () => {
    const db = await create();
    const alter = `ALTER DATABASE ${nameOf(db.url)} SET`;
    await db.exec(
      `${alter} standard_conforming_strings = off; ${alter} DateStyle = German; ${alter} TimeZone = 'Asia/Tokyo'`,
    );
    await db.raw("SELECT set_config('search_path', 'pg_catalog', false)");
    const { rows } = await db.raw(
      "SELECT 'a\\', DATE '2026-03-01', to_timestamp(0), current_schema(), (-1234.5)::money",
    );
    expect(rows).toEqual([['a\\', '2026-03-01', '1970-01-01 00:00:00', 'public', '-1234.50']]);
  });

  it('keeps a literal of the statement in an error, and a cell out of one that looks like a mistake', async () => {
    const db = await create("CREATE TABLE t AS SELECT 'marker' AS s");
    await expect(db.raw("SELECT DATE '2026-02-30'")).rejects.toThrow(
      'date/time field value out of range: "2026-02-30"',
    );
    await expect(db.raw('SELECT s::regclass FROM t')).rejects.toThrow('"…" does not exist');
  });

  it('estimates a LIMIT by the part of the scan that it needs', async () => {
    const db = await create('CREATE TABLE t AS SELECT generate_series(1, 20000) i; ANALYZE t');
    expect(await db.driver.estimate(unguardedSql('SELECT i FROM t LIMIT 10'))).toBeLessThan(100);
    expect(await db.driver.estimate(unguardedSql('SELECT i FROM t ORDER BY i LIMIT 10'))).toBeGreaterThan(15_000);
  });
});
