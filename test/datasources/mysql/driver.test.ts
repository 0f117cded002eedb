import { describe, expect, it, onTestFinished } from 'vitest';
import type { Driver } from '../../../src/datasources/driver.js';
import { unguardedSql } from '../../support/databases.js';
import { oneEngine } from '../one-engine.js';

const { create, open, missing } = oneEngine('mysql');
const nameOf = (url: string) => new URL(url).pathname.slice(1);
const tableNames = async (driver: Driver) => (await driver.introspect()).tables.map(({ name }) => name);

describe.skipIf(missing)('MySQL', () => {
  it('shows other databases only when the URL lists them, and never those of the system', async () => {
    const hr = await create('CREATE TABLE staff (id INTEGER PRIMARY KEY)');
    const staff = `${nameOf(hr.url)}.staff`;
    const db = await create(`CREATE TABLE sales (rep INTEGER, FOREIGN KEY (rep) REFERENCES ${staff} (id))`);
    expect((await db.driver.introspect()).tables).toMatchObject([{ name: 'sales', foreignKeys: [] }]);
    const both = await open(`${db.url}?schemas=${nameOf(hr.url)},mysql`);
    expect((await both.introspect()).tables).toMatchObject([{ foreignKeys: [{ table: staff }] }, { name: staff }]);
  });

  it("reads a view's definition only with SHOW VIEW", async () => {
    const db = await create('CREATE VIEW v AS SELECT 1 AS one');
    const user = nameOf(db.url);
    await db.exec(`CREATE USER ${user} IDENTIFIED BY 'x'; GRANT SELECT ON v TO ${user}`);
    onTestFinished(() => db.exec(`DROP USER ${user}`));
    const reader = await open(Object.assign(new URL(db.url), { username: user, password: 'x' }).href);
    expect((await reader.introspect()).tables[0].definition).toBeUndefined();
    await db.exec(`GRANT SHOW VIEW ON v TO ${user}`);
    expect((await reader.introspect()).tables[0].definition).toContain('one');
  });

  it('works with an account that may only select, and shows only what it may', async () => {
    const db = await create(`CREATE TABLE a (id INTEGER PRIMARY KEY); CREATE TABLE hidden (i INTEGER);
      CREATE TABLE b (a_id INTEGER, FOREIGN KEY (a_id) REFERENCES a (id))`);
    const user = nameOf(db.url);
    await db.exec(
      `CREATE USER ${user} IDENTIFIED BY 'p@ss/#%'; GRANT SELECT ON a TO ${user}; GRANT SELECT ON b TO ${user}`,
    );
    onTestFinished(() => db.exec(`DROP USER ${user}`));
    const reader = await open(Object.assign(new URL(db.url), { username: user, password: 'p%40ss%2F%23%25' }).href);
    expect(await tableNames(reader)).toEqual(['a', 'b']);
    expect((await reader.introspect()).tables).toMatchObject([
      { primaryKey: ['id'] },
      { foreignKeys: [{ table: 'a' }] },
    ]);
    await expect(reader.query(unguardedSql('SELECT * FROM hidden'))).rejects.toMatchObject({ code: 'database_denied' });
  });

  it('pins how text is parsed', async () => {
    const { rows } = await (await create()).raw('SELECT "text", @@sql_mode');
    expect(rows).toEqual([['text', expect.stringMatching(/^(ONLY_FULL_GROUP_BY,)?NO_UNSIGNED_SUBTRACTION$/)]]);
  });

  it("compares computed text with a column in the database's collation", async () => {
    const db = await create("CREATE TABLE t (month VARCHAR(7)); INSERT INTO t VALUES ('202603')");
    expect((await db.raw('SELECT count(*) FROM t WHERE month = CAST(202603 AS CHAR)')).rows).toEqual([['1']]);
  });

  it('reads its own odd types', async () => {
    const db = await create(`SET sql_mode = '';
      CREATE TABLE t (a TINYINT(1), b BIGINT UNSIGNED, c DATE, d TIME, e YEAR, f ENUM('甲'), g VARCHAR(3) CHARSET gbk,
        h VARCHAR(3) COLLATE utf8mb4_bin, i INT(4) ZEROFILL);
      INSERT INTO t VALUES (2, 18446744073709551615, '0000-00-00', '-30:00:00', 2026, '甲', '华东', '华南', 7)`);
    const { columns, rows } = await db.raw('SELECT * FROM t');
    expect(rows).toEqual([
      ['2', '18446744073709551615', '0000-00-00', '-30:00:00', '2026', '甲', '华东', '华南', '0007'],
    ]);
    expect(columns.map(({ type }) => type).join()).toBe('number,number,text,text,number,text,text,text,number');
  });

  it('shows a TIMESTAMP of either season on the clock of its own day', async () => {
    const db = await create(
      `SET time_zone = '+00:00', sql_mode = ''; CREATE TABLE t (a TIMESTAMP(2) NULL, b DATETIME);
      INSERT INTO t VALUES (0, NULL), ('2025-01-15 22:30:00.25', '2025-01-15 22:30'), ('2025-07-15 22:30', '2025-07-15 22:30')`,
      { timezone: 'Europe/Berlin' },
    );
    expect((await db.raw('SELECT a, b FROM t ORDER BY a')).rows).toEqual([
      ['0000-00-00 00:00:00', null],
      ['2025-01-15 23:30:00.25', '2025-01-15 22:30:00'],
      ['2025-07-16 00:30:00', '2025-07-15 22:30:00'],
    ]);
  });

  it('does not pass an interrupted statement off as finished', async () => {
    await expect((await create()).raw('SELECT SLEEP(30)', { timeoutMs: 100 })).rejects.toMatchObject({
      code: 'query_timeout',
    });
  });
});
