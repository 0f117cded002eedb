import { execFile } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { packagePath } from '../../src/base/package-path.js';
import { type TestDatabase, testEngines, unguardedSql } from '../support/databases.js';
import { startTcpRelay } from '../support/tcp-relay.js';

const recursion = 'WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT i FROM r) SELECT count(*) AS endless FROM r';

/** A warehouse limits recursion, or has none. */
const endlessOn: Record<string, string> = {
  mysql57: 'SELECT sleep(600) AS endless',
  oceanbase: 'SELECT sleep(600) AS endless',
  clickhouse: 'WITH r AS (SELECT number FROM numbers(1e15)) SELECT sum(number % 7) AS endless FROM r',
  hive: 'WITH r AS (SELECT id FROM range(1000000000000000)) SELECT sum(id % 7) FROM r',
  trino:
    'WITH r AS (SELECT i FROM UNNEST(sequence(1, 9999)) t (i)) SELECT sum((a.i + b.i + c.i) % 7) FROM r a, r b, r c',
};

const running: Record<string, string> = {
  trino:
    "SELECT count(*) FROM system.runtime.queries WHERE query LIKE 'WITH r AS%' AND state NOT IN ('FAILED', 'FINISHED')",
  clickhouse: "SELECT count(*) FROM system.processes WHERE query LIKE 'WITH r AS%'",
  mysql:
    "SELECT count(*) FROM information_schema.processlist WHERE db = DATABASE() AND info LIKE '%AS endles_%' AND id <> CONNECTION_ID()",
  postgres:
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND state = 'active' AND query LIKE 'WITH%'",
};

const quotesCell: Record<string, string> = {
  sqlite: "SELECT json_extract('{}', phone) FROM people",
  mysql: "SELECT extractvalue('<a/>', concat('~', (SELECT max(phone) FROM people)))",
  postgres: 'SELECT CAST(phone AS INTEGER) FROM people',
  duckdb: 'SELECT CAST(phone AS INTEGER) FROM people',
  hive: "SELECT regexp_extract('', phone || '(') FROM people",
  trino: 'SELECT CAST(phone AS INTEGER) FROM people',
  clickhouse: 'SELECT toInt32(assumeNotNull(phone)) FROM people',
};

for (const engine of testEngines) {
  describe.skipIf(engine.missing)(`safety on ${engine.name}`, () => {
    const endless = endlessOn[engine.variant ?? engine.name] ?? recursion;
    let db: TestDatabase;
    const failure = (sql: string, source = sql) =>
      db.driver.query(unguardedSql(sql, source)).then(
        () => expect.fail(`${sql} ran`),
        (error) => error,
      );

    const countRunning = async () => (await db.raw(running[engine.name] ?? 'SELECT 0')).rows;

    /** With one place in the pool, the next statement runs only once the engine has let go of the last. */
    async function expectEnded() {
      await expect.poll(countRunning, { timeout: 5000 }).toEqual([['0']]);
    }

    /** `patient` statements are not held to the datasource's timeout. */
    async function openWithTimeout(timeoutMs: number) {
      const driver = await engine.open(db.url, { concurrency: 1, timeoutMs });
      onTestFinished(() => driver.close());
      const run = (sql: string, options?: object) => driver.query(unguardedSql(sql), options);
      return { run, patient: (sql: string) => run(sql, { timeoutMs: 60_000 }) };
    }

    beforeAll(async () => {
      db = await engine.create(
        `CREATE TABLE people (id INTEGER, phone VARCHAR(60)); INSERT INTO people VALUES (1, 'a" MARKER ''7741'' "b')`,
        { concurrency: 1, timeoutMs: 60_000 },
      );
    });
    afterAll(() => db.drop());

    it('writes nothing, whatever gets past the guard', async () => {
      for (const sql of [
        'DELETE FROM people',
        'DELETE FROM people RETURNING id',
        'COMMIT; DELETE FROM people',
        'WITH gone AS (DELETE FROM people RETURNING id) SELECT * FROM gone',
        'PRAGMA query_only = OFF',
        'SET SESSION TRANSACTION READ WRITE',
        'SET SESSION CHARACTERISTICS AS TRANSACTION READ WRITE',
        'TRUNCATE TABLE people',
        'CREATE TEMPORARY TABLE scratch (i INTEGER)',
        'DROP TABLE people',
      ]) {
        expect((await failure(sql)).code, sql).toMatch(/^(database_denied|query_failed)$/);
      }
      await db.raw('SELECT 1; DELETE FROM people').catch(() => {});
      expect((await failure('INSERT INTO people SELECT * FROM people')).code).toBe('database_denied');
      expect((await db.raw('SELECT id FROM people')).rows).toEqual([['1']]);
    });

    it('ends an endless query at its timeout', async () => {
      const { run, patient } = await openWithTimeout(200);
      await expect(run(endless)).rejects.toMatchObject({
        code: 'query_timeout',
        message: 'The query was stopped after 0.2 s.',
      });
      await patient('SELECT 1');
      await expectEnded();
    });

    it.each([0, 150])('ends a query aborted after %i ms, with the reason given', async (ms) => {
      const signal = AbortSignal.timeout(ms);
      await expect(db.raw(endless, { signal })).rejects.toSatisfy((error) => error === signal.reason);
      await expectEnded();
      await expect(db.raw('SELECT 1', { signal })).rejects.toBe(signal.reason);
    });

    it.skipIf(!running[engine.name])(
      'ends an aborted query although the first requests to cancel it fail',
      async () => {
        const relay = await startTcpRelay(db.url);
        const driver = await engine.open(relay.url, { concurrency: 1, timeoutMs: 60_000 });
        onTestFinished(() => driver.close().then(relay.close));
        const stop = new AbortController();
        const aborted = driver.query(unguardedSql(endless), { signal: stop.signal }).catch((error) => error);
        await expect.poll(countRunning).toEqual([['1']]);
        relay.refuse(2);
        stop.abort();
        expect(await aborted).toBe(stop.signal.reason);
        await expect.poll(countRunning).toEqual([['0']]);
      },
    );

    it('makes statements wait their turn, and lets a waiting one be aborted', async () => {
      const { run, patient } = await openWithTimeout(300);
      const order: string[] = [];
      const note = (name: string) => () => order.push(name);
      await Promise.all([
        run(endless).catch(note('first')),
        patient('SELECT 1').then(note('second')),
        run('SELECT 1', { signal: AbortSignal.timeout(1) }).catch(note('aborted')),
      ]);
      expect(order).toEqual(['aborted', 'first', 'second']);
    });

    it('gives each of many statements at once its own rows', async () => {
      const driver = await engine.open(db.url, { concurrency: 3 });
      const numbers = Array.from({ length: 30 }, (_, i) => String(i));
      const results = await Promise.all(numbers.map((i) => driver.query(unguardedSql(`SELECT ${i}`))));
      await driver.close();
      expect(results.map(({ rows }) => rows[0]?.[0])).toEqual(numbers);
    });

    it('names what is wrong with a statement', async () => {
      expect(await failure('SELECT p.phoen FROM people p')).toMatchObject({
        code: 'query_failed',
        message: expect.stringContaining('phoen'),
      });
      expect((await failure('SELECT frobnicate(id) FROM people')).message).toContain('frobnicate');
      expect((await failure(`SELECT * FROM ${engine.dialect.quoteName('没有')}`)).message).toContain('没有');
      expect((await failure('SELECT id FROM people WHERE id =')).message).toMatch(/syntax|incomplete/);
    });

    it('keeps cells out of errors', async () => {
      const { code, message } = await failure(quotesCell[engine.name] ?? '');
      expect(code).toBe('query_failed');
      expect(message).toMatch(/path|convert|syntax|cast|parse|parameter/i);
      expect(message).not.toMatch(/MARKER|7741/);
    });

    it("keeps the guard's additions out of errors", async () => {
      const source = 'SELECT id FROM people';
      const { message } = await failure("SELECT id FROM (SELECT id FROM people WHERE ) AND x = 'MARKER') p", source);
      expect(message).not.toContain('MARKER');
    });

    it('says when the database does not exist', async () => {
      const driver = await engine.open(`${db.url}_gone`);
      await expect(driver.introspect()).rejects.toMatchObject({ code: 'database_missing' });
      await driver.close();
    });

    it('lets a command exit after close, even with a query running', async () => {
      const script = `
        const { openDriver } = await import('${pathToFileURL(packagePath(`dist/src/datasources/${engine.name}/driver.js`))}');
        const driver = openDriver({ url: process.argv[1], timeoutMs: 600000, maxRows: 9, timezone: 'UTC', concurrency: 2 });
        const query = (text) => driver.query({ text, source: text }).catch((error) => console.log(error.code));
        query('${endless}');
        await query('SELECT 1');
        await driver.close();
        await query('SELECT 1');`;
      const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script, db.url]);
      expect(stdout).toBe('stopped\nstopped\n');
      await expectEnded();
    });
  });
}
