import { describe, expect, it, onTestFinished } from 'vitest';
import { unrestrictedAccess } from '../../src/access/people/roster.js';
import { isQuery } from '../../src/datasources/mysql/is-query.js';
import { parsePartitions } from '../../src/datasources/mysql/variants/doris-partitions.js';
import { mysql57Variant } from '../../src/datasources/mysql/variants/mysql-57.js';
import { recognizeMysqlVariant } from '../../src/datasources/mysql/variants/recognize.js';
import { withDatePartitions } from '../../src/datasources/partitions.js';
import { recognizePostgresVariant } from '../../src/datasources/postgres/variants/recognize.js';
import { redshiftDialect } from '../../src/datasources/postgres/variants/redshift-dialect.js';
import { estimateFromTextPlan } from '../../src/datasources/postgres/variants/text-plan-estimate.js';
import { loadSemanticModel } from '../../src/semantic/load/load-model.js';
import { testEngines, unguardedSql } from '../support/databases.js';

const schema = { defaultSchema: 'shop', tables: [] };
const guard = (sql: string, dialect) =>
  unrestrictedAccess(schema, loadSemanticModel(undefined, schema, dialect), dialect).guard(sql, 'free');

describe('the variants of a protocol', () => {
  it.each([
    ['8.0.36', 'MySQL Community Server - GPL', 'MySQL'],
    ['5.5.5-10.11.6-MariaDB', 'Debian 12', 'MySQL'],
    ['5.7.44-log', 'Source distribution', 'MySQL 5.7'],
    ['5.7.25-OceanBase seekdb-v1.4.0.0', 'OceanBase 4.3.5.3', 'OceanBase'],
    ['5.7.25-TiDB-v6.5.9', 'TiDB Server (Apache License 2.0) Community Edition', 'TiDB'],
    ['5.7.99', 'doris version doris-4.1.3-rc02-7126cf65d96', 'Apache Doris'],
    ['5.1.0', '3.1.5-5d8438a', 'StarRocks'],
  ])('knows %s (%s) as %s', (version, comment, name) => {
    expect(recognizeMysqlVariant(version, comment).dialect.name.split(' (')[0]).toBe(name);
  });

  it.each([
    ['PostgreSQL 11.5 on x86_64', false, 'PostgreSQL'],
    ['PostgreSQL 11.3 on x86_64', true, 'Hologres'],
    ['PostgreSQL 9.4.26 (Greenplum Database 6.25.3 build dev)', false, 'Greenplum'],
    ['PostgreSQL 8.0.2 on i686-pc-linux-gnu, Redshift 1.0.77467', false, 'Amazon Redshift'],
  ])('knows %s, with hg_version %s, as %s', (version, hasFunction, name) => {
    expect(recognizePostgresVariant(version, hasFunction).dialect.name.split(' (')[0]).toBe(name);
  });

  it('sends only queries to a server that has no read-only mode', () => {
    const reads = [
      "SELECT replace(a, 'delete;', `into`) FROM t",
      'EXPLAIN WITH t AS (SELECT 1) SELECT * FROM t',
      'SHOW GRANTS',
      'SHOW PARTITIONS FROM `shop`.`sales`',
    ];
    const writes = [
      'DROP TABLE t',
      'SELECT 1; DROP TABLE t',
      'WITH x AS (SELECT 1) DELETE FROM t',
      "SELECT 1 INTO OUTFILE 'x'",
      'WITH x AS (SELECT 1) INSERT t SELECT 1',
    ];
    expect([...reads, ...writes].filter(isQuery)).toEqual(reads);
  });

  it.each([
    ['WITH t AS (SELECT 1 AS n) SELECT n FROM t', 'WITH'],
    ['SELECT count(*) OVER ()', 'window functions'],
    ['SELECT 1 EXCEPT SELECT 2', 'EXCEPT'],
  ])('declines %s on 5.7 with the reason', (sql, feature) => {
    expect(() => guard(sql, mysql57Variant.dialect)).toThrow(`MySQL 5.7 has no ${feature}.`);
  });

  const range = (day: string) => `[types: [DATEV2]; keys: [${day}]; ..types: [DATEV2]; keys: [2026-04-01]; )`;
  const time = '2026-03-11 02:00:00';
  it.each([
    ['Doris', (version, day) => ['7', 'p', version, time, 'NORMAL', 'dt', range(day), 'id']],
    ['StarRocks', (version, day) => ['7', 'p', version, time, '0', 'NORMAL', 'shop, dt', `(('a', '${day}'))`]],
    ['StarRocks on shared storage', (version, day) => ['7', 'p', '0', version, '9', 'NORMAL', 'dt', `[["${day}"]]`]],
  ])('finds the latest loaded partitions on %s', async (_, row) => {
    const rows = Array.from({ length: 15 }, (_, at) => row(at < 10 ? '2' : '1', `2026-03-${10 + at}`));
    const { tables } = await withDatePartitions({ ...schema, tables: [{}] } as never, async () =>
      parsePartitions(rows),
    );
    expect(tables).toEqual([{ partitioning: { column: 'dt', recentFrom: '2026-03-13' } }]);
    expect(parsePartitions([['7', 'sales', '2', time, 'NORMAL', '', '']])).toEqual([]);
  });

  it('lets no backslash decide where a string ends on Redshift', () => {
    expect(guard(`SELECT ${redshiftDialect.quoteText("a\\'b")}`, redshiftDialect).text).toBe("SELECT 'a\\\\''b'");
    expect(() => guard("SELECT 'a\\', 'b'", redshiftDialect)).toThrow();
  });
});

for (const engine of testEngines.filter(({ name }) => name === 'mysql' || name === 'postgres')) {
  describe.skipIf(engine.missing)(`the server behind ${engine.name}`, () => {
    async function create() {
      const rows = Array.from({ length: 1000 }, (_, at) => `(${at})`);
      const db = await engine.create(
        `CREATE TABLE t (n INTEGER); INSERT INTO t VALUES ${rows}; ANALYZE ${engine.name === 'mysql' ? 'TABLE' : ''} t`,
      );
      onTestFinished(() => db.drop());
      return db;
    }

    it('is recognized, and counts the rows that a filter or a loop reads', async () => {
      const driver = await engine.open((await create()).url);
      onTestFinished(() => driver.close());
      expect(await driver.estimate(unguardedSql('SELECT sum(n) FROM t WHERE n + 1 = 3'))).toBeGreaterThan(900);
      expect(driver.dialect).toBe(engine.dialect);
      const loop = 'SELECT count(*) FROM t a, t b, t c WHERE a.n + b.n > c.n';
      expect(await driver.estimate(unguardedSql(loop))).toBeGreaterThan(1e8);
    });

    it.runIf(engine.name === 'mysql')('declines a list that the server cut short', async () => {
      const sql = "SELECT length(group_concat(repeat('x', 20000))) FROM t";
      await expect((await create()).raw(sql)).rejects.toMatchObject({ code: 'result_too_large' });
    });

    it.runIf(engine.name === 'postgres')("reads a text plan as a cluster's is read", async () => {
      const db = await create();
      await db.exec('CREATE TABLE fresh (n INTEGER)');
      const estimate = (sql: string) => estimateFromTextPlan(sql, async (text) => (await db.raw(text)).rows);
      expect(await estimate('SELECT sum(n) FROM t WHERE n = 3')).toBe(1000);
      expect(await estimate('SELECT * FROM fresh')).toBeNaN();
    });
  });
}
