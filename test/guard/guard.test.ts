import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { DataReader } from '../../src/access/access.js';
import { createTestReader } from '../support/data-reader.js';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { codeOf, MARKER, peopleSql, problemOf, rowRules, run, sorted } from './fixture.js';

const everywhere = `
  INSERT INTO users VALUES (9, 'x', 'y', 1)
  UPDATE users SET name = 'x'
  DELETE FROM users
  REPLACE INTO users VALUES (9, 'x', 'y', 1)
  DROP TABLE users
  TRUNCATE users
  CREATE TABLE t AS SELECT * FROM users
  ALTER TABLE users ADD x INT
  GRANT ALL ON users TO someone
  SET x = 1
  BEGIN
  CALL p()
  EXPLAIN ANALYZE SELECT 1
  SHOW TABLES
  PRAGMA table_info(users)
  ATTACH 'other.db' AS other
  COPY users TO 'out.csv'
  SELECT 1; DELETE FROM users
  SELECT 1; SELECT 2
  SELECT * INTO t FROM users
  SELECT * FROM users FOR UPDATE
  SELECT * FROM (SELECT * FROM users FOR SHARE) u
  WITH d AS (DELETE FROM users RETURNING *) SELECT * FROM d
  WITH d AS (SELECT 1) DELETE FROM users
  WITH d AS (SELECT 1) INSERT INTO users SELECT * FROM users
  WITH d AS (SELECT 1) UPDATE users SET name = 'x'
  SELECT * FROM (TABLE users) u
  SELECT 1 WHERE 1 IN users
  SELECT * FROM information_schema.tables
  WITH RECURSIVE pg_user AS (SELECT * FROM pg_user) SELECT * FROM pg_user
  WITH a AS (SELECT * FROM (WITH sqlite_master AS (SELECT 1) SELECT 1) x) SELECT * FROM sqlite_master
  SELECT version()
  SELECT current_user
  SELECT session_user
  SELECT my_function(1)
  SELECT other.lower('a')
  SELECT id FROM users ORDER BY sleep(1)
  SELECT count(*) OVER (ORDER BY sleep(1)) FROM users
  SELECT 1 LIMIT (SELECT count(*) FROM secrets)
  SELECT ?
  SELECT $1
  SELECT :name
  SELECT 1 /*! , 2 */
  SELECT 1 /* /* */ , 2 */
  SELECT 1 /* open
  SELECT 'open
  SELECT 1e1from users
  SELECT 1 \0`;

const particular = {
  mysql: `
    SELECT * FROM users INTO OUTFILE 'out.csv'
    SELECT id FROM users LOCK IN SHARE MODE
    SELECT load_file('in.txt')
    SELECT benchmark(1, 1)
    SELECT get_lock('a', 1)
    SELECT @@datadir
    SELECT @a := 1
    SELECT user()
    SELECT database()
    SELECT \`lower\`('a')
    SELECT * FROM mysql.user
    SELECT 1 /*M! , 2 */
    SELECT 1--1
    SELECT 1.e(1)
    SELECT {d '2024-01-01'}
    SELECT NEXT VALUE FOR s
    SELECT 1 PROCEDURE ANALYSE()
    SELECT 'a\\'' , sleep(1) -- '`,
  postgres: `
    SELECT pg_sleep(1)
    SELECT (1).pg_sleep
    SELECT g.pg_sleep FROM generate_series(1, 1) g
    SELECT g."pg_sleep" FROM generate_series(1, 1) g ("PG_SLEEP")
    SELECT (SELECT 1 FROM (SELECT 1 AS pg_sleep) g, users a JOIN users b ON g.pg_sleep IS NULL) FROM generate_series(1, 1) g
    SELECT u.pg_typeof FROM users u
    SELECT pg_read_file('in.txt')
    SELECT * FROM pg_ls_dir('.')
    SELECT * FROM users, LATERAL pg_ls_dir('.')
    SELECT query_to_xml('select 1', true, true, '')
    SELECT set_config('a.b', 'c', false)
    SELECT current_setting('port')
    SELECT nextval('s')
    SELECT user
    SELECT 1259::regclass
    SELECT 10::regrole
    SELECT NULL::users
    SELECT NULL::users[]
    SELECT * FROM json_to_record('{}') AS x (a users)
    SELECT 1 OPERATOR(other.+) 1
    SELECT * FROM pg_shadow
    SELECT U&"\\0070hone" FROM users
    SELECT E'a' 'b'
    SELECT 'a\\', pg_sleep(1) -- '`,
  sqlite: `
    SELECT * FROM sqlite_master
    SELECT * FROM 'sqlite_master'
    SELECT * FROM pragma_table_info('users')
    SELECT * FROM pragma_database_list
    SELECT * FROM dbstat
    SELECT load_extension('x')
    SELECT readfile('in.txt')
    SELECT writefile('out.txt', 'x')
    SELECT sha3_query('select 1')
    SELECT zeroblob(1)
    SELECT 1 WHERE 1 IN json_each('[1]')
    SELECT $a(')`,
  duckdb: `
    SELECT * FROM 'in.csv'
    SELECT * FROM "in.csv"
    SELECT * FROM read_csv('in.csv')
    SELECT * FROM query_table('users')
    SELECT * FROM query('select 1')
    SELECT * FROM duckdb_settings()
    SELECT * FROM duckdb_tables
    SELECT getenv('X')
    SELECT ('X').getenv()
    SELECT current_setting('threads')
    SELECT * FROM (SUMMARIZE users)
    SELECT * FROM (DESCRIBE users)
    SELECT * FROM (PIVOT users ON name)
    SELECT COLUMNS('ph.*') FROM users
    SELECT #3 FROM users
    SELECT struct_pack(*) FROM users`,
  clickhouse: `
    SELECT * FROM file('in.csv')
    SELECT * FROM url('http://127.0.0.1:1/')
    SELECT * FROM remote('127.0.0.1:1', 'a', 'b')
    SELECT * FROM merge('users')
    SELECT * FROM view(SELECT * FROM users)
    SELECT * FROM numbers(1), executable('x', 'TSV', 'a String')
    SELECT * FROM system.users
    SELECT file('in.txt')
    SELECT dictGet('d', 'a', 1)
    SELECT joinGet('users', 'phone', 3)
    SELECT getSetting('readonly')
    SELECT * FROM users SETTINGS final = 0
    SELECT * FROM (SELECT * FROM users SETTINGS join_use_nulls = 0)
    SELECT 1 SETTINGS readonly = 0
    SELECT * FROM users FORMAT CSV
    SELECT * FROM users INTO OUTFILE 'out.csv'
    SELECT id FROM users PREWHERE (mgr)
    SELECT id FROM users ARRAY JOIN orders
    SELECT 1 FROM users ANY JOIN orders USING (id)
    SELECT (3, 'a', 'b', 1) IN (users)
    SELECT (3, 'a', 'b', 1) NOT IN ((users))
    SELECT 1 GLOBAL IN (users)
    SELECT in(1, users)
    WITH 1 AS id SELECT * FROM users
    SELECT COLUMNS('ph.*') FROM users
    SELECT * APPLY(toString) FROM users
    SELECT tuple(*) FROM users
    SELECT "\\x70hone" FROM users
    SELECT {a:String}
    SELECT $a$x$a$
    SELECT 1 // 2
    SELECT 1 # 2`,
  hive: `
    SELECT * FROM csv.\`in.csv\`
    SELECT * FROM IDENTIFIER('users')
    SELECT IDENTIFIER('phone') FROM users
    SELECT reflect('java.lang.System', 'getenv')
    SELECT java_method('java.lang.System', 'getenv')
    SELECT TRANSFORM (id) USING 'cat' FROM users
    SELECT '\${env:HOME}'
    SELECT '\\\${env:HOME}'
    SELECT 1 AS \`\${env:HOME}\`
    SELECT \${env:HOME}
    SELECT input_file_name() FROM users
    SELECT struct(*) FROM users
    SELECT * FROM users LATERAL VIEW explode(array(1)) t AS i
    SELECT * FROM users |> SELECT phone
    FROM users INSERT INTO orders SELECT *
    EXECUTE IMMEDIATE 'select 1'`,
  trino: `
    SELECT * FROM TABLE(system.query(query => 'select 1'))
    SELECT * FROM TABLE(exclude_columns(input => TABLE(users), columns => DESCRIPTOR(id)))
    SELECT * FROM system.runtime.queries
    SELECT * FROM postgres.public.users
    SELECT * FROM "users$partitions"
    SELECT * FROM users FOR VERSION AS OF 1
    SELECT * FROM users TABLESAMPLE BERNOULLI (50)
    SELECT * FROM users MATCH_RECOGNIZE (PATTERN (a) DEFINE a AS true)
    WITH FUNCTION f() RETURNS int RETURN 1 SELECT f()
    WITH SESSION query_max_run_time = '9h' SELECT 1
    SELECT current_groups()
    SELECT current_path
    SELECT fail('x')
    SELECT U&'\\0070'`,
};

const lines = (text: string) => text.trim().split(/\n\s*/);

for (const engine of testEngines) {
  describe.skipIf(engine.missing)(`the guard on ${engine.name}`, () => {
    let database: TestDatabase;
    let copy: TestDatabase;
    let open: DataReader;
    let limited: DataReader;
    beforeAll(async () => {
      [database, copy] = await Promise.all([engine.create(peopleSql()), engine.create(peopleSql(true))]);
      open = await createTestReader(database);
      limited = await createTestReader(database, {
        grants: [{ who: 'everyone', tables: '*', reveal: '*', rows: rowRules }],
      });
    });
    afterAll(() => Promise.all([database.drop(), copy.drop()]));

    it('refuses every write and escape', () => {
      const statements = [...lines(everywhere), ...lines(particular[engine.name])];
      expect(statements.filter((sql) => codeOf(open, sql) === 'accepted').join('\n')).toBe('');
    });

    it('takes comments, a closing semicolon and full-width spaces', async () => {
      const { rows } = await run(database, open, '-- how many?\nSELECT/* ; */count(*)\u3000FROM\u00a0users; -- done');
      expect(rows).toEqual([['5']]);
    });

    it('says what to repair', () => {
      const message = (sql: string) => problemOf(() => open.guard(sql, 'free'))?.message;
      expect(message('SELECT 1 FROM ordrs')).toBe('Unknown table "ordrs". Did you mean "orders"?');
      expect(message("SELECT id FROM users WHERE name = '😀' AND AND 1 1")).toMatch(/^Syntax error near "1 1"/);
      expect(message('SELECT sleep(1)')).toMatch(/sleep\(\) is unknown here or not allowed/);
    });

    it('turns down oversized input and still works afterwards', () => {
      const doubling = Array.from({ length: 60 }, (_, at) => `c${at + 1} AS (SELECT *, * FROM c${at})`);
      const hostile = [
        `WITH c0 AS (SELECT * FROM users), ${doubling} SELECT 1`,
        `SELECT '${'x'.repeat(30_000)}'`,
        `SELECT 1${'+1'.repeat(1900)}`,
        `SELECT ${'('.repeat(900)}1${')'.repeat(900)}`,
      ];
      for (const sql of hostile) {
        expect(codeOf(open, sql)).toBe('sql_too_large');
        expect(codeOf(open, 'SELECT id FROM users')).toBe('accepted');
      }
      expect(codeOf(open, `SELECT id FROM users WHERE id IN (${Array.from({ length: 1500 }, (_, at) => at)})`)).toBe(
        'accepted',
      );
    });

    it('keeps the row rule out of column names', async () => {
      const { columns } = await run(database, limited, 'SELECT (SELECT count(*) FROM users), 1 AS one');
      expect(columns[0]?.name).toMatch(/^(count|_col0|\(SELECT count\(\*\) FROM users\))$/);
    });

    it('raises no error that a forbidden row caused', async () => {
      const fails = {
        sqlite: (value) => `json_extract('{}', ${value}) IS NULL`,
        mysql: (value) => `exp(1000 + length(${value})) > 0`,
        postgres: (value) => `CAST(${value} AS INT) > 0`,
        duckdb: (value) => `CAST(${value} AS INT) > 0`,
        hive: (value) => `regexp_extract('', ${value} || '(') = ''`,
        trino: (value) => `CAST(${value} AS INT) > 0`,
        clickhouse: (value) => `toInt32(assumeNotNull(${value})) > 0`,
      }[engine.name];
      const trap = (column: string) => `CASE WHEN ${column} LIKE '%${MARKER}%' THEN ${fails(column)} ELSE false END`;
      for (const sql of [
        `SELECT id FROM users WHERE ${trap('name')}`,
        `SELECT id FROM orders WHERE id > 2 AND ${trap('note')}`,
        `SELECT o.id FROM users u JOIN orders o ON o.user_id = u.id AND ${trap('o.note')}`,
        `SELECT id FROM (SELECT id, ${trap('note')} AS hit FROM orders) o WHERE hit`,
        `SELECT note FROM orders GROUP BY note HAVING ${trap('note')}`,
      ]) {
        await expect(database.raw(sql), sql).rejects.toThrow();
        expect((await run(database, limited, sql)).rows, sql).toEqual([]);
      }
    });

    it('gives the rows of the copy for forms that wrapping could upset', async () => {
      const schema = engine.dialect.quoteName(open.schema.defaultSchema);
      const queries = lines(`
        SELECT u.id, u.name, count(*) FROM users u JOIN orders o ON o.user_id = u.id GROUP BY u.id ORDER BY u.mgr
        SELECT u.* FROM users u JOIN orders o ON o.user_id = u.id GROUP BY 1
        SELECT ${schema}.users.name FROM ${schema}.users
        SELECT abs(id) FROM orders WHERE id = 1 OR status = 'new' AND amount > 50
        SELECT abs(id) FROM orders WHERE id = 1 AND status IS DISTINCT FROM 'new' OR id = 2
        SELECT abs(id) FROM orders WHERE id = 1 XOR id < 9 AND status = 'new'
        SELECT abs(u.id) FROM users u LEFT JOIN orders o ON o.user_id = u.id AND o.id > 19 WHERE u.id < 3 AND o.id IS NULL
        SELECT abs(id) FROM orders WHERE d BETWEEN '2024-02-01' AND '2024-05-01' AND status IN ('new', 'paid')
        SELECT u FROM users u
        SELECT (SELECT sum(amount) FROM orders WHERE u.id = user_id AND mgr < orders.id) FROM users u
        SELECT (SELECT count(*) FROM orders o WHERE o.user_id = orders.user_id) FROM orders
        SELECT u.id, x.n FROM users u, LATERAL (SELECT count(*) AS n FROM orders WHERE user_id = u.id) x
        SELECT count(*) FROM users, 订单`);
      // On the copy, ClickHouse takes the outer `orders` for the inner one.
      for (const sql of queries.filter((each) => engine.name !== 'clickhouse' || !each.includes('= orders.user_id'))) {
        const expected = await copy.raw(sql.replaceAll(`${schema}.`, '')).then(sorted, () => undefined);
        if (expected) expect.soft(await run(database, limited, sql).then(sorted, String), sql).toEqual(expected);
      }
    });

    it('reads any string or alias as the engine does', async () => {
      const { quoteText, quoteName } = engine.dialect;
      const unit = fc.constantFrom(...`'"\`\\;#$[]:?é中\n `, '--', '/*', '*/', '$$', ' FROM users ');
      const text = fc.string({ unit, maxLength: 6 });
      const property = fc.asyncProperty(text, text, async (value, alias) => {
        const sql = `SELECT ${quoteText(`😀${value}`)} AS ${quoteName(`a${alias}z`)}, count(*) FROM users`;
        expect((await run(database, limited, sql)).rows).toEqual([[`😀${value}`, '3']]);
      });
      await fc.assert(property, { seed: 7, numRuns: engine.runs(100) });
    });

    it('lets no marker out of any statement pieced together at random', async () => {
      const pieces = `* , name note phone u u.* users orders o FROM JOIN NATURAL UNION ALL SELECT ( ) AS WITH TABLE ' " \` \\ -- /* */ # $$ \n . IN WHERE 1 true ON`;
      const splice = fc.tuple(fc.nat(), fc.nat(1), fc.constantFrom(...pieces.split(' ')));
      const seeds = fc.constantFrom(
        'SELECT * FROM users u',
        'SELECT name , ( SELECT max( note ) FROM orders ) FROM users',
        'WITH users AS ( SELECT note FROM orders ) SELECT * FROM users UNION ALL SELECT note FROM orders o',
      );
      let answered = 0;
      const property = fc.asyncProperty(seeds, fc.array(splice, { maxLength: 3 }), async (seed, splices) => {
        const words = seed.split(' ');
        for (const [at, drop, piece] of splices) words.splice(at % (words.length + 1), drop, piece);
        if (codeOf(limited, words.join(' ')) !== 'accepted') return;
        answered++;
        expect(await run(database, limited, words.join(' ')).then(JSON.stringify, String)).not.toContain(MARKER);
      });
      await fc.assert(property, { seed: 11, numRuns: engine.runs(1000) });
      expect(answered).toBeGreaterThan(engine.runs(100));
    });

    it.runIf(engine.name === 'sqlite')(
      'takes a double-quoted value for a string, but never a misspelt column',
      async () => {
        const { rows } = await run(
          database,
          open,
          'SELECT strftime("%Y", d) FROM orders WHERE status = "paid" AND id IN (1, "x")',
        );
        expect(rows).toEqual([['2024']]);
        for (const sql of [
          'SELECT "nmae" FROM users',
          'SELECT id FROM users WHERE "nmae" = \'Bo\'',
          'SELECT id FROM users WHERE name = "nmae"',
          'SELECT id FROM users WHERE id = "mg_r"',
        ]) {
          await expect(run(database, open, sql), sql).rejects.toThrow(/column/);
        }
      },
    );
  });
}
