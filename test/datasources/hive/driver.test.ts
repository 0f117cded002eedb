import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { toLimitedQuery } from '../../../src/datasources/hive/limited-query.js';
import { warehouseEngines } from '../../support/databases.js';

it.each([
  [
    'SELECT a FROM (SELECT a FROM t LIMIT 50) s ORDER BY a',
    'SELECT a FROM (SELECT a FROM t LIMIT 50) s ORDER BY a LIMIT 9',
  ],
  ['SELECT a FROM t LIMIT 50 OFFSET 2', 'SELECT a FROM t LIMIT 9 OFFSET 2'],
  ['SELECT a FROM t LIMIT 3', 'SELECT a FROM t LIMIT 3'],
  ['SELECT a FROM t OFFSET 2', 'SELECT a FROM t LIMIT 9 OFFSET 2'],
])('puts the row limit into %s', (sql, limited) => expect(toLimitedQuery(sql, 9)).toBe(limited));

it('takes no write that starts as a query does', () => {
  expect(() => toLimitedQuery('WITH a AS (SELECT 1) INSERT INTO t SELECT * FROM a', 9)).toThrow('read-only');
});

const engine = warehouseEngines.find(({ name }) => name === 'hive');

describe.skipIf(!engine)('hive', () => {
  it('sees rows that another program has loaded, and reads no variable from a text', async () => {
    const db = await engine.create('CREATE TABLE t (i INT); INSERT INTO t VALUES (1)');
    onTestFinished(db.drop);
    const text = ['$', '{system:java.version}'].join('');
    const read = async () => (await db.raw(`SELECT count(*), ${engine.dialect.quoteText(text)} FROM t`)).rows;
    expect(await read()).toEqual([['1', text]]);
    await db.native('INSERT INTO t VALUES (2)');
    vi.setSystemTime(Date.now() + 60_000);
    onTestFinished(() => void vi.useRealTimers());
    expect(await read()).toEqual([['2', text]]);
  });

  it('answers at once from a table that another program has overwritten', async () => {
    const db = await engine.create('CREATE TABLE t (i INT); INSERT INTO t VALUES (1)');
    onTestFinished(db.drop);
    expect((await db.raw('SELECT i FROM t')).rows).toEqual([['1']]);
    await db.native('INSERT OVERWRITE t VALUES (2)');
    expect((await db.raw('SELECT i FROM t')).rows).toEqual([['2']]);
  });
});
