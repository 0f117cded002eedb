import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { filePathFromUrl } from '../../../src/datasources/connection/database-file.js';
import { oneEngine } from '../one-engine.js';

const { create } = oneEngine('duckdb');

it('reads and writes no other file, and changes no setting', async () => {
  const db = await create();
  const csv = `${filePathFromUrl(db.url)}.csv`;
  writeFileSync(csv, 'secret\nMARKER\n');
  for (const sql of [
    `SELECT * FROM read_csv('${csv}')`,
    `SELECT * FROM '${csv}'`,
    `COPY (SELECT 1) TO '${csv}.out'`,
    'SET enable_external_access = true',
  ]) {
    await expect(db.raw(sql), sql).rejects.toMatchObject({ code: 'database_denied' });
  }
  expect(existsSync(`${csv}.out`)).toBe(false);
});

it('follows summer time', async () => {
  const db = await create('', { timezone: 'America/New_York' });
  const { rows } = await db.raw(
    "SELECT '2026-01-01 12:00:00.5+00'::TIMESTAMPTZ, '2026-07-01 12:00:00+00'::TIMESTAMPTZ",
  );
  expect(rows).toEqual([['2026-01-01 07:00:00.5', '2026-07-01 08:00:00']]);
});

it('follows a file that is replaced', async () => {
  const [db, next] = [await create('CREATE TABLE t AS SELECT 1 i'), await create('CREATE TABLE t AS SELECT 2 i')];
  await db.raw('SELECT i FROM t');
  renameSync(filePathFromUrl(next.url), filePathFromUrl(db.url));
  expect((await db.raw('SELECT i FROM t')).rows).toEqual([['2']]);
});

it('says when a file is no database', async () => {
  const db = await create();
  writeFileSync(filePathFromUrl(db.url), 'region,amount\n');
  await expect(db.driver.introspect()).rejects.toThrow('The file test.duckdb cannot be read as a DuckDB database.');
});
