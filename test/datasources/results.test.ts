import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { type TestDatabase, type TestEngineName, testEngines, unguardedSql } from '../support/databases.js';

// Far from both UTC and the datasource's zone, where a client library that made a Date would shift the day.
vi.stubEnv('TZ', 'America/Los_Angeles');
afterAll(() => vi.unstubAllEnvs());

type ByEngine = Partial<Record<TestEngineName, string>> & { other: string };

for (const engine of testEngines) {
  const spell = (forms: ByEngine) => forms[engine.name] ?? forms.other;
  const long = (length: number) =>
    spell({
      sqlite: `printf('%.*c', ${length}, 'x')`,
      trino: `rpad('', ${length}, 'x')`,
      clickhouse: `repeat(repeat('x', 100), ${length / 100})`,
      other: `repeat('x', ${length})`,
    });

  describe.skipIf(engine.missing)(`results on ${engine.name}`, () => {
    let db: TestDatabase;
    const only = async (expression: string, from = '') => {
      const { columns, rows } = await db.raw(`SELECT ${expression} ${from}`);
      return [columns[0]?.type, rows[0]?.[0]];
    };

    beforeAll(async () => {
      db = await engine.create(
        `CREATE TABLE t (id BIGINT PRIMARY KEY, name VARCHAR(40), price DECIMAL(12,2), ratio DOUBLE PRECISION, d DATE,
           at_time ${spell({ mysql: 'DATETIME(6)', other: 'TIMESTAMP' })},
           ok ${spell({ mysql: 'BIT(1)', other: 'BOOLEAN' })}, bytes ${spell({ postgres: 'BYTEA', other: 'BLOB' })});
         INSERT INTO t VALUES
           (9007199254740993, '华东 😀', 1543210.55, 1e21, '2024-03-01', '2024-03-01 00:30:00', TRUE,
             ${spell({ postgres: "'\\x00ff'", duckdb: "'\\x00\\xff'", other: "x'00ff'" })}),
           (-9223372036854775807, '', -0.05, 1.5e-7, '1969-12-31', '2024-03-10 02:30:00.25', FALSE, NULL),
           (0, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
         CREATE TABLE n (i INTEGER);
         INSERT INTO n VALUES ${Array.from({ length: 1000 }, (_, i) => `(${i})`).join()};`,
        { timezone: 'Asia/Shanghai' },
      );
    });
    afterAll(() => db.drop());

    it('keeps every value exact, with its type', async () => {
      const result = await db.raw('SELECT * FROM t ORDER BY id DESC');
      expect(result.columns.map(({ type }) => type).join()).toBe(
        'number,text,number,number,date,datetime,boolean,text',
      );
      expect(result.rows).toEqual([
        [
          '9007199254740993',
          '华东 😀',
          '1543210.55',
          `1${'0'.repeat(21)}`,
          '2024-03-01',
          '2024-03-01 00:30:00',
          'true',
          '0x00ff',
        ],
        ['0', null, null, null, null, null, null, null],
        ['-9223372036854775807', '', '-0.05', '0.00000015', '1969-12-31', '2024-03-10 02:30:00.25', 'false', null],
      ]);
      expect(result).toMatchObject({ truncated: false });
      expect(result.cellsCut).toBeUndefined();
    });

    it('keeps two columns of one name apart', async () => {
      const result = await db.raw('SELECT a.i, b.i FROM n a JOIN n b ON b.i = a.i + 1 WHERE a.i = 1');
      expect(result.columns.map(({ name }) => name)).toEqual(['i', spell({ clickhouse: 'b.i', other: 'i' })]);
      expect(result.rows).toEqual([['1', '2']]);
    });

    it('types the columns of an empty result', async () => {
      const { columns, rows } = await db.raw(
        `SELECT name, d, sum(price) AS total, count(*), sum(price) / count(*) AS mean, upper(name) AS loud
         FROM t WHERE id = 5 GROUP BY name, d`,
      );
      expect(rows).toEqual([]);
      expect(columns.map(({ type }) => type)).toEqual(['text', 'date', 'number', 'number', 'number', 'text']);
    });

    it('types computed columns', async () => {
      expect(await only('sum(price)', 'FROM t WHERE id = 5')).toEqual(['number', null]);
      expect(await only('max(d)', 'FROM t')).toEqual(['date', '2024-03-01']);
      expect(await only("'007'")).toEqual(['text', '007']);
      expect(await only('0.1 + 0.2')).toEqual(['number', spell({ clickhouse: '0.30000000000000004', other: '0.3' })]);
    });

    it('divides to at least ten places', async () => {
      expect(
        (await only(spell({ hive: '1 / 3', trino: `1 ${engine.dialect.divisionOperator} 3`, other: '1.0 / 3' })))[1],
      ).toMatch(/^0\.3{10}/);
    });

    it('reads back any text that the dialect quotes', async () => {
      const text = `a\\'b"c\\n ? :x $1 %_ 𠮷\n`;
      expect(await only(engine.dialect.quoteText(text))).toEqual(['text', text]);
    });

    it('gives JSON as text with its digits intact', async () => {
      const json = "'[9007199254740993]'";
      const sql = spell({
        sqlite: `json(${json})`,
        mysql: `json_extract(${json}, '$')`,
        hive: `get_json_object(${json}, '$')`,
        trino: `json_parse(${json})`,
        clickhouse: `JSONExtractRaw(${json})`,
        other: `${json}::json`,
      });
      expect(await only(sql)).toEqual(['text', '[9007199254740993]']);
    });

    it("shows instants in the datasource's zone", async () => {
      const sql = spell({
        sqlite: "datetime(1709222400, 'unixepoch', 'localtime')",
        mysql: 'from_unixtime(1709222400)',
        hive: 'timestamp_seconds(1709222400)',
        trino: "from_unixtime(1709222400, 'UTC')",
        clickhouse: 'toDateTime(1709222400)',
        other: 'to_timestamp(1709222400)',
      });
      expect(await only(sql)).toEqual(['datetime', '2024-03-01 00:00:00']);
    });

    it.runIf(engine.name !== 'sqlite')('keeps all the digits of a wide decimal', async () => {
      const digits = '12345678901234567890123456.7890123450';
      expect(await only(`CAST('${digits}' AS DECIMAL(36,10))`)).toEqual(['number', digits]);
    });

    it.runIf(['postgres', 'duckdb'].includes(engine.name))(
      'gives arrays, intervals and odd dates as text',
      async () => {
        expect(await only('ARRAY[1, 2]')).toEqual(['text', spell({ postgres: '{1,2}', other: '[1, 2]' })]);
        expect(await only("INTERVAL '3 days 2 hours'")).toEqual(['text', '3 days 02:00:00']);
        expect(await only("'infinity'::date")).toEqual(['text', 'infinity']);
        expect(await only('0.1::real')).toEqual(['number', '0.1']);
      },
    );

    it.skipIf(engine.isWarehouse)('joins long lists and recurses deeply without a silent cut', async () => {
      const joined = spell({ mysql: "group_concat('0123456789' SEPARATOR '')", other: "string_agg('0123456789', '')" });
      expect((await only(`length(${joined})`, 'FROM n'))[1]).toBe('10000');
      if (engine.variant === 'mysql57') return;
      const deep =
        'WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM r WHERE i < 1500) SELECT max(i) FROM r';
      expect((await db.raw(deep)).rows).toEqual([['1500']]);
    });

    it('says whether the row cap cut anything off', async () => {
      const capped = async (maxRows: number) => {
        const { rows, truncated } = await db.raw('SELECT i FROM n ORDER BY i', { maxRows });
        return [rows.length, rows.at(-1)?.[0], truncated];
      };
      expect(await capped(1000)).toEqual([1000, '999', false]);
      expect(await capped(999)).toEqual([999, '998', true]);
      expect(await capped(5)).toEqual([5, '4', true]);
    });

    it('stops reading a billion rows at the cap, and leaves no lock behind', async () => {
      const result = await db.raw('SELECT a.i, b.i, c.i FROM n a, n b, n c');
      expect([result.rows.length, result.truncated]).toEqual([2000, true]);
      await db.exec('ALTER TABLE n ADD COLUMN extra INTEGER');
      expect(await only('count(extra)', 'FROM n')).toEqual(['number', '0']);
    });

    // Trino makes no value that long.
    it.skipIf(engine.name === 'trino')('cuts a 50 MB cell and says so', async () => {
      const result = await db.raw(`SELECT ${long(50_000_000)}, 1`);
      expect(result.rows).toEqual([[`${'x'.repeat(9999)}…`, '1']]);
      expect(result.cellsCut).toBe(true);
    });

    it('refuses too many columns and too much text, and goes on', async () => {
      const wide = `SELECT ${Array.from({ length: 1000 }, (_, i) => `i AS c${i}`).join()} FROM n`;
      await expect(db.raw(wide)).rejects.toMatchObject({
        code: 'result_too_large',
        message: expect.stringContaining('1000 columns'),
      });
      const heavy = `SELECT ${long(9000)}, ${long(9000)}, ${long(9000)} FROM n`;
      await expect(db.raw(heavy)).rejects.toMatchObject({ code: 'result_too_large' });
      expect(await only('1')).toEqual(['number', '1']);
    });

    it.runIf(['mysql', 'postgres', 'clickhouse'].includes(engine.name))(
      'hangs up on a row too large to hold',
      async () => {
        const sql = `SELECT ${long(40_000_000)}, ${long(40_000_000)}`;
        await expect(db.raw(sql)).rejects.toMatchObject({ code: 'result_too_large' });
        expect(await only('1')).toEqual(['number', '1']);
      },
    );

    it.skipIf(engine.isWarehouse)('estimates the rows a statement would read, without running it', async () => {
      await db.exec(spell({ mysql: 'ANALYZE TABLE n', other: 'ANALYZE n' }));
      const estimate = (sql: string) => db.driver.estimate(unguardedSql(sql));
      const scan = await estimate('SELECT sum(i) FROM n WHERE i % 7 = 0');
      expect(scan).toBeGreaterThanOrEqual(900);
      expect(scan).toBeLessThan(1500);
      expect(await estimate('SELECT name FROM t WHERE id = 0')).toBeLessThan(10);
      const product = await estimate('SELECT sum(a.i + b.i + c.i + d.i) FROM n a, n b, n c, n d');
      expect(Math.round(Math.log10(product))).toBe(12);
      await expect(estimate('SELECT nope FROM n')).rejects.toMatchObject({ code: 'query_failed' });
    });
  });
}
