import { describe, expect, it, onTestFinished } from 'vitest';
import { modelled } from '../../semantic/modelled.js';
import { createTestReader } from '../../support/data-reader.js';
import { unguardedSql, warehouseEngines } from '../../support/databases.js';

const engine = warehouseEngines.find(({ name }) => name === 'clickhouse');

describe.skipIf(!engine)('clickhouse', () => {
  async function create(...statements: string[]) {
    const db = await engine.create('', { timezone: 'Asia/Shanghai' });
    onTestFinished(db.drop);
    await db.native(...statements);
    return db;
  }

  it('reads each row of a ReplacingMergeTree once, and takes only its sorting key for a key', async () => {
    const db = await create(
      'CREATE TABLE latest (id Int32, v Int32) ENGINE ReplacingMergeTree(v) ORDER BY id',
      'CREATE TABLE plain (id Int32) ENGINE MergeTree ORDER BY id',
      'SYSTEM STOP MERGES latest',
      'INSERT INTO latest VALUES (1, 10), (2, 20)',
      'INSERT INTO latest VALUES (1, 11)',
    );
    const { read, schema } = await createTestReader(db);
    expect((await read('SELECT count(*), sum(v) FROM latest')).rows).toEqual([['2', '31']]);
    expect(schema.tables.map(({ primaryKey }) => primaryKey)).toEqual([['id'], []]);
  });

  it('reads its own types, and hides what is computed from a hidden column', async () => {
    const db = await create(
      `CREATE TABLE t (a UInt64, b LowCardinality(Nullable(String)), c Enum8('x' = 1), d Array(Int8), e FixedString(3),
           f DateTime('UTC'), cost Int32, margin Int32 ALIAS 9 - cost) ENGINE MergeTree ORDER BY a`,
      "INSERT INTO t VALUES (18446744073709551615, NULL, 'x', [1, 2], 'ab', '2025-02-28 16:00:00', 1)",
    );
    const { read } = await createTestReader(db, { grants: [{ who: 'everyone', tables: '*', hide: ['t.cost'] }] });
    expect((await read("SELECT * FROM t WHERE toDate(f) = '2025-03-01'")).rows).toEqual([
      ['18446744073709551615', null, 'x', '[1,2]', 'ab', '2025-03-01 00:00:00'],
    ]);
  });

  it('reads only the partitions of a period, also under a row rule', async () => {
    const db = await create(
      'CREATE TABLE hits (at DateTime, site Int32) ENGINE MergeTree PARTITION BY toYYYYMM(at) ORDER BY at',
      "INSERT INTO hits SELECT toDateTime('2025-01-10', 'UTC') + 86400 * 31 * (number % 3), 1 FROM numbers(300)",
    );
    const { reader } = await modelled(db, '{}', {
      grants: [{ who: 'everyone', tables: '*', rows: { hits: 'site = 1' } }],
    });
    const sql = "SELECT toHour(at), count(*) FROM hits WHERE at >= '2025-03-01' GROUP BY 1";
    expect((await reader.read(sql)).rows).toEqual([['8', '100']]);
    expect(await db.driver.estimate(reader.guard(sql, 'free'))).toBe(100);
  });

  it('fails on an error that follows the first rows, and reaches nothing outside', async () => {
    const db = await create();
    const late = db.raw('SELECT throwIf(number = 200000) FROM numbers(300000)', { maxRows: 1e6 });
    await expect(late).rejects.toMatchObject({ code: 'query_failed' });
    for (const sql of ["SELECT * FROM file('in.csv', CSV, 'a String')", 'SELECT 1 SETTINGS final = 0'])
      await expect(db.raw(sql), sql).rejects.toMatchObject({ code: 'database_denied' });
  });

  it('works with a read-only account, unless that may not change settings', async () => {
    const db = await create();
    const selectAs = async (username: string) => {
      const driver = await engine.open(Object.assign(new URL(db.url), { username, password: 'secret' }).href);
      return driver.query(unguardedSql('SELECT 1')).finally(() => driver.close());
    };
    expect((await selectAs('reader')).rows).toEqual([['1']]);
    await expect(selectAs('locked')).rejects.toThrow('readonly = 2');
    expect(await db.driver.canWrite()).toBe(true);
  });
});
