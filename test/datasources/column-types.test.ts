import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { exportResult } from '../../src/results/export-result.js';
import { testEngines } from '../support/databases.js';
import { type RequestHarness, startRequestHarness } from '../support/request-harness.js';
import { sqlModelReply } from '../support/sample-project.js';
import { columnTypeCases } from './column-type-cases.js';

const manyPrices = `CREATE TABLE digits (d INTEGER); INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
  CREATE TABLE many (v FLOAT4); INSERT INTO many SELECT 19.99 FROM digits a, digits b, digits c, digits d, digits e;`;

for (const engine of testEngines) {
  // PostgreSQL 11 has no infinite NUMERIC, and prints a REAL to seven digits.
  const isOld = engine.variant === 'postgres11';
  const cases = columnTypeCases[engine.name]
    .filter(({ values }) => !(isOld && /Infinity|1234567\.9/.test(values.join())))
    .map((each, at) => ({ ...each, table: `t${at}`, word: `kind${at}x` }));
  describe.skipIf(engine.missing)(`column types of ${engine.name}`, () => {
    let project: RequestHarness;
    beforeAll(async () => {
      const setup = cases.map(({ table, type, values, before = '' }) => {
        const rows = values.map((value, at) => `(${at}, ${value})`).join(', ');
        return `${before} CREATE TABLE ${table} (id INTEGER, v ${type}); INSERT INTO ${table} VALUES ${rows};`;
      });
      const metrics = cases.flatMap(({ table, word }) =>
        ['sum', 'avg'].map((name) => [`${name}${word}`, { table, sql: `${name}(v)` }]),
      );
      project = await startRequestHarness({
        engine: engine.name,
        moreSql: `${setup.join(' ')} ${manyPrices}`,
        semantic: {
          metrics: { ...Object.fromEntries(metrics), takings: { table: 'many', sql: 'sum(v)', format: 'currency' } },
          dimensions: Object.fromEntries(cases.map(({ table, word }) => [`v${word}`, { table, sql: 'v' }])),
        },
      });
    });
    afterAll(() => project?.close());

    const ask = (reply: object) => {
      project.model.reset();
      project.model.replies(reply, reply, reply);
      return project.ask('What does the ledger say about that thing?');
    };
    const firstColumn = async (reply: object) => {
      const { rows, status, error } = await ask(reply);
      if (error) expect(['query_failed', 'sql_invalid', 'metric_invalid']).toContain(error.code);
      return status === 'answered' ? rows.map(([cell]) => cell) : 'refused';
    };
    /** Engines pad a total with different numbers of zeros. */
    const figure = async (reply: object) => {
      const cells = await firstColumn(reply);
      return cells === 'refused' ? cells : cells[0]?.replace(/^(-?\d+)(?:\.0+|(\.\d*[1-9])0+)$/, '$1$2');
    };

    it.each(cases)('$type: $values', async ({ table, word, listed, sum, avg }) => {
      const list = await ask(sqlModelReply(`SELECT v FROM ${table} ORDER BY id`));
      const csv = await exportResult({ columns: list.columns, rows: list.rows, truncated: false }, 'csv', 'en');
      const grouped = await firstColumn(sqlModelReply(`SELECT v, count(*) AS n FROM ${table} GROUP BY v`));
      const byMetric = await firstColumn({ kind: 'metric', metrics: [`sum${word}`], by: [`v${word}`] });
      expect({
        listed: list.rows.flat(),
        exported: String(csv)
          .trim()
          .split('\r\n')
          .slice(1)
          .map((line) => line.replace(/^'/, '')),
        grouped: [...grouped].sort(),
        byMetric: byMetric === 'refused' ? byMetric : [...byMetric].sort(),
        sum: [
          await figure(sqlModelReply(`SELECT sum(v) FROM ${table}`)),
          await figure({ kind: 'metric', metrics: [`sum${word}`] }),
        ],
        avg: [
          await figure(sqlModelReply(`SELECT avg(v) FROM ${table}`)),
          await figure({ kind: 'metric', metrics: [`avg${word}`] }),
        ],
      }).toEqual({
        listed,
        exported: listed,
        grouped: listed.toSorted(),
        byMetric: sum === 'refused' ? sum : listed.toSorted(),
        sum: [sum, sum],
        avg: [avg, avg],
      });
    });

    it('shows 100,000 floats of 19.99 as 1,999,000.00, and finds them by that price', async () => {
      expect((await project.ask('takings')).text).toContain('1,999,000.00');
      const twice = 'SELECT v * 2 AS twice FROM many WHERE v = 19.99';
      const sql =
        engine.variant === 'mysql57'
          ? `SELECT sum(twice) AS amount FROM (${twice}) p`
          : `WITH p AS (${twice}) SELECT sum(twice) AS amount FROM p`;
      expect(Number(await figure(sqlModelReply(sql)))).toBeCloseTo(3_998_000, 3);
    });

    it.runIf(engine.name === 'postgres')('puts a total that is no plain number on the card as it is', async () => {
      const total = async (value: string) =>
        (await ask({ kind: 'metric', metrics: [`sum${cases.find(({ sum }) => sum === value).word}`] })).text;
      for (const value of ['28:30:00', 'NaN', ...(isOld ? [] : ['Infinity'])])
        expect(await total(value)).toContain(value);
    });

    it.runIf(engine.name === 'mysql')('does not subtract the digits of two times', async () => {
      const { table } = cases.find(({ type }) => type === 'DATETIME(6)');
      expect(await firstColumn(sqlModelReply(`SELECT avg(now() - v) FROM ${table}`))).toBe('refused');
    });

    it.runIf(engine.dialect.readsTimesAsDigits)('says why times are not added', async () => {
      const { table } = cases.find(({ type }) => type === 'TIME');
      const reply = await ask(sqlModelReply(`SELECT sum(CASE WHEN id > 0 THEN v END) FROM ${table}`));
      expect(JSON.stringify(reply)).toContain('Convert them to seconds or days first');
    });
  });
}
