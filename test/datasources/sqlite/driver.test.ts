import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { packagePath } from '../../../src/base/package-path.js';
import { filePathFromUrl } from '../../../src/datasources/connection/database-file.js';
import { inferExpressionType } from '../../../src/datasources/sqlite/expression-type.js';
import { type TestDatabase, unguardedSql } from '../../support/databases.js';
import { oneEngine } from '../one-engine.js';

const { create } = oneEngine('sqlite');

const table = 'CREATE TABLE t (i INTEGER); INSERT INTO t VALUES (1)';
const endless = 'WITH RECURSIVE r(i) AS (SELECT i FROM t UNION ALL SELECT i FROM r) SELECT count(*) FROM r';

/** A running query holds a lock on the file, so the lock shows whether its process lives. */
const isLocked = (db: TestDatabase) =>
  db.exec('PRAGMA busy_timeout = 0; BEGIN EXCLUSIVE; COMMIT').then(
    () => false,
    () => true,
  );

it('kills the process of an endless query', async () => {
  const db = await create(table);
  const stop = new AbortController();
  const query = db.raw(endless, { signal: stop.signal }).catch(() => {});
  await expect.poll(() => isLocked(db)).toBe(true);
  stop.abort();
  await query;
  await expect.poll(() => isLocked(db)).toBe(false);
});

it('leaves no query running when its parent is killed', async () => {
  const db = await create(table);
  const script = `
    const { openDriver } = await import('${pathToFileURL(packagePath('dist/src/datasources/sqlite/driver.js'))}');
    const driver = openDriver({ url: process.argv[1], timeoutMs: 60000, maxRows: 9, timezone: 'UTC', concurrency: 1 });
    await driver.query({ text: '${endless}', source: '' });`;
  const parent = spawn(process.execPath, ['--input-type=module', '-e', script, db.url]);
  await expect.poll(() => isLocked(db)).toBe(true);
  parent.kill('SIGKILL');
  await once(parent, 'exit');
  await expect.poll(() => isLocked(db)).toBe(false);
});

it('cuts a long result off with its values unchanged, and leaves no lock', async () => {
  const db = await create('CREATE TABLE r (x REAL); INSERT INTO r VALUES (1.5)');
  const numbers = 'WITH RECURSIVE n(i) AS (SELECT 9007199254740993 UNION ALL SELECT i + 1 FROM n)';
  const { rows, truncated } = await db.driver.query(
    unguardedSql(`${numbers} SELECT x FROM r UNION ALL SELECT i FROM n, r`),
    { maxRows: 2 },
  );
  expect([rows, truncated, await isLocked(db)]).toEqual([[['1.5'], ['9007199254740993']], true, false]);
});

it('ends a query that takes too much memory', async () => {
  const db = await create(table, { timeoutMs: 50_000 });
  const blobs = endless.replace('count(*)', 'zeroblob(50000000)');
  await expect(db.raw(blobs)).rejects.toMatchObject({ code: 'result_too_large' });
  expect((await db.raw('SELECT i FROM t')).rows).toEqual([['1']]);
});

it('never takes a double-quoted name for a string', async () => {
  const db = await create(table);
  await expect(db.raw('SELECT i FROM t WHERE "nmae" <> \'x\'')).rejects.toThrow(
    'no such column: nmae (text goes in single quotes)',
  );
});

it('reads text that is not UTF-8', async () => {
  const db = await create(`CREATE TABLE t (i INTEGER, s TEXT, b BLOB);
    INSERT INTO t VALUES (1, CAST(x'41ff42' AS TEXT), x'01'), (2, '', NULL), (3, '华', x'')`);
  expect((await db.raw('SELECT * FROM t ORDER BY i DESC;')).rows).toEqual([
    ['3', '华', '0x'],
    ['2', '', null],
    ['1', 'A\ufffdB', '0x01'],
  ]);
});

it('lets values overrule a declared type', async () => {
  const db = await create(`CREATE TABLE t (n INTEGER, epoch DATETIME, flag BOOLEAN, day TEXT);
    INSERT INTO t VALUES (1, 1700000000, 2, '2026-03-01'), ('n/a', NULL, 0, NULL)`);
  expect((await db.raw('SELECT * FROM t')).columns.map(({ type }) => type)).toEqual([
    'text',
    'number',
    'number',
    'date',
  ]);
});

it('resolves foreign keys written loosely, and drops those that point at nothing', async () => {
  const db = await create(`CREATE TABLE Artist (ArtistId INTEGER PRIMARY KEY);
    CREATE TABLE album (a REFERENCES artist, b REFERENCES ARTIST (artistid), c REFERENCES gone (id));
    CREATE VIRTUAL TABLE notes USING fts5(body)`);
  const { tables } = await db.driver.introspect();
  expect(tables.map(({ name }) => name)).toEqual(['Artist', 'album', 'notes']);
  expect(tables[1]?.foreignKeys).toEqual(
    ['a', 'b'].map((column) => ({ columns: [column], table: 'Artist', references: ['ArtistId'] })),
  );
});

it('creates no other file', async () => {
  const db = await create(table);
  const copy = `${filePathFromUrl(db.url)}.copy`;
  await expect(db.raw(`VACUUM INTO '${copy}'`)).rejects.toMatchObject({ code: 'database_denied' });
  await expect(db.raw(`ATTACH '${copy}' AS other`)).rejects.toMatchObject({ code: 'database_denied' });
  expect(existsSync(copy)).toBe(false);
});

it('follows a file that is replaced, and one in WAL mode', async () => {
  const [db, next] = await Promise.all([create(table), create(`${table}, (2)`)]);
  await db.raw('SELECT 1');
  renameSync(filePathFromUrl(next.url), filePathFromUrl(db.url));
  await db.exec('PRAGMA journal_mode = WAL; INSERT INTO t VALUES (3)');
  expect((await db.raw('SELECT count(*) FROM t')).rows).toEqual([['3']]);
});

it('says when a file is no database', async () => {
  const db = await create();
  writeFileSync(filePathFromUrl(db.url), 'region,amount\n'.repeat(20));
  await expect(db.driver.introspect()).rejects.toThrow('The file test.sqlite cannot be read as a SQLite database.');
});

it.each([
  ['SELECT a, round(sum(x), 2) AS "销售额" FROM t', '销售额', 'number'],
  ['SELECT coalesce(sum(x), 0) AS v FROM t', 'v', 'number'],
  ["SELECT date(d, 'start of month') AS v FROM t", 'v', 'date'],
  ["SELECT strftime('%Y-%m', d) AS v FROM t", 'v', 'text'],
  ["SELECT (a + 1) || '-' AS v FROM t", 'v', 'text'],
  ['SELECT CAST(a AS REAL) AS v FROM t', 'v', 'number'],
  ["SELECT CASE WHEN a > 1 THEN 'big' END AS v FROM t", 'v', 'text'],
  ['SELECT (SELECT avg(x) FROM t) AS v', 'v', 'number'],
  ['SELECT sum(x) FROM t', 'sum(x)', 'number'],
])('types the valueless column of %s', (sql, name, type) => {
  expect(inferExpressionType(name, sql)).toBe(type);
});
