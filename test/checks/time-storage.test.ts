import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { checkSql } from '../../src/checks/check-sql.js';
import { checkNullTimes } from '../../src/checks/time/check-null-times.js';
import { calendar, type Modelled, modelled } from '../semantic/modelled.js';
import { type TestDatabase, testEngines } from '../support/databases.js';

const sql = `
  CREATE TABLE events (ms BIGINT, secs BIGINT, dt INT, ym INT, mon VARCHAR(7), dated DATE, loose_ms BIGINT, never DATE, n INT);
  CREATE TABLE calls (began VARCHAR(19), ended VARCHAR(19), fee VARCHAR(9), cost VARCHAR(9));
  INSERT INTO calls VALUES ('2026-11-01 08:00:00', '2026-11-01 09:30:00', '12.5', '2');
  INSERT INTO events VALUES (1793491200000, 1793491200, 20261101, 202611, '2026-11', '2026-11-02', 1793491200000, NULL, 3);`;
const model = `metrics:\n${['ms', 'secs', 'dt', 'ym', 'mon', 'dated'].map((name) => `  by_${name}: { table: events, sql: count(*), time: ${name} }`).join('\n')}`;

/** Reads seconds as a time, and writes a day as seconds. */
const epochSql = {
  sqlite: [(value) => `date(${value}, 'unixepoch')`, "strftime('%s', '2026-11-01')", "strftime('%Y-%m', dated)"],
  mysql: [(value) => `DATE(FROM_UNIXTIME(${value}))`, "UNIX_TIMESTAMP('2026-11-01')", "DATE_FORMAT(dated, '%Y-%m')"],
  postgres: [
    (value) => `to_timestamp(${value})::date`,
    "EXTRACT(EPOCH FROM DATE '2026-11-01')",
    "to_char(dated, 'YYYY-MM')",
  ],
  duckdb: [(value) => `to_timestamp(${value})::date`, "epoch(DATE '2026-11-01')", "strftime(dated, '%Y-%m')"],
  hive: [
    (value) => `date(from_unixtime(${value}))`,
    "unix_timestamp(DATE '2026-11-01')",
    "date_format(dated, 'yyyy-MM')",
  ],
  trino: [(value) => `date(from_unixtime(${value}))`, "to_unixtime(DATE '2026-11-01')", "date_format(dated, '%Y-%m')"],
  clickhouse: [
    (value) => `toDate(fromUnixTimestamp(CAST(${value} AS Int64)))`,
    "toUnixTimestamp('2026-11-01')",
    "formatDateTime(dated, '%Y-%m')",
  ],
};

describe.each(testEngines.filter(({ missing }) => !missing))('stored times in SQL on $name', (engine) => {
  let database: TestDatabase;
  let events: Modelled;
  beforeAll(async () => {
    database = await engine.create(sql);
    events = await modelled(database, model);
  });
  afterAll(() => database.drop());
  const [asDay, seconds, month] = epochSql[engine.name];
  const check = (query: string, periods = []) =>
    checkSql(query, { reader: events.reader, values: undefined, periods, unresolvedPeriod: true, calendar });
  const where = (condition: string) => `SELECT count(*) FROM events WHERE ${condition}`;

  it.each([
    [`SELECT ${asDay('ms')}, count(*) FROM events GROUP BY 1`, 'events.ms holds Unix time in milliseconds'],
    [`SELECT ${asDay('loose_ms')} FROM events`, 'events.loose_ms holds Unix time in milliseconds'],
    [`WITH e AS (SELECT max(ms) AS t FROM events) SELECT ${asDay('t')} FROM e`, 'milliseconds'],
    [`SELECT ${asDay('secs / 1000')} FROM events`, 'Unix time in seconds'],
    [`SELECT ${asDay('dt')} FROM events`, 'days written as 20240131'],
    ['SELECT CAST(mon AS DATE) FROM events', "months written as '2024-01'"],
    ['SELECT date(secs) FROM events', 'seconds'],
    [where(`ms >= ${seconds}`), 'milliseconds'],
    [where('ms BETWEEN 1793491200 AND 1793577600'), 'milliseconds'],
    [where('ms > secs'), 'milliseconds'],
    [where('secs >= CURRENT_DATE'), 'seconds'],
    [where("dt >= '2026-11-01'"), 'days written as'],
    [where("mon >= '2026-11-01'"), 'months written as'],
    [where('ym IN (20261101)'), 'months written as 202401'],
    [where(`ym = ${month}`), 'months written as 202401'],
    [where('mon = dated'), 'months written as'],
  ])('refuses %s', async (query, reason) => {
    await expect(check(query)).rejects.toThrow(reason);
  });

  it.each([
    `SELECT ${asDay('ms / 1000')}, ${asDay('secs + 8 * 3600')}, ${asDay('loose_ms / 1000')} FROM events`,
    `WITH e AS (SELECT ms / 1000 AS t FROM events) SELECT ${asDay('t')} FROM e`,
    where(`ms >= ${seconds} * 1000 AND ms / 1000 = secs AND ms > 0 AND ms - loose_ms < 1000000000`),
    where(`dt / 100 >= ym AND dt >= 20261101 AND ym = 202611 AND mon = ${month}`),
  ])('accepts %s', async (query) => {
    expect(await check(query)).toEqual([]);
  });

  describe.runIf(engine.dialect.readsTimesAsDigits)('arithmetic on text', () => {
    it.each([
      'SELECT avg(ended - began) FROM calls',
      'SELECT max(ended) - min(began) FROM calls',
      'WITH c AS (SELECT max(ended) AS e, min(began) AS b FROM calls) SELECT e - b FROM c',
      ...(engine.name === 'sqlite' ? ['SELECT date(ended) - date(began) FROM calls'] : []),
    ])('refuses %s', async (query) => {
      await expect(check(query)).rejects.toThrow('as plain digits');
    });

    it('accepts numbers, and times that are converted', async () => {
      const convert = engine.name === 'sqlite' ? 'unixepoch' : 'UNIX_TIMESTAMP';
      expect(await check(`SELECT sum(fee - cost), avg(${convert}(ended) - ${convert}(began)) FROM calls`)).toEqual([]);
    });

    it('declines only the metric that subtracts times', async () => {
      const { rows } = await modelled(
        database,
        'metrics: { wait: { table: calls, sql: avg(ended - began) }, margin: { table: calls, sql: sum(fee - cost) } }',
      );
      await expect(rows({ metrics: ['wait'] })).rejects.toThrow('as plain digits');
      expect(await rows({ metrics: ['margin'] })).toEqual([[10.5]]);
    });
  });

  it('offers a reading that works', async () => {
    for (const name of ['ms', 'dt', 'ym']) {
      const { detail } = await check(`SELECT ${asDay(name)} FROM events`).catch((error) => error);
      const { rows } = await events.reader.read(`SELECT ${detail.parameters.reading} FROM events`);
      expect(rows[0][0]).toMatch(/^2026-11-01/);
    }
  });

  it('finds a period that cuts the rows of a month', async () => {
    const kinds = async (start, end) => (await check(where('ym >= 202611'), [{ start, end }])).map(({ kind }) => kind);
    expect(await kinds('2026-11-16', '2026-12-16')).toEqual(['rows_cut']);
    expect(await kinds('2026-11-01', '2026-12-01')).toEqual([]);
  });

  it('notes a time grouping that is all NULL', async () => {
    const noted = async (query: string) =>
      checkNullTimes(query, await events.reader.read(query), events.reader).map(({ column }) => column);
    expect(await noted(`SELECT ${asDay('NULLIF(n, 3)')} AS d, count(*) FROM events GROUP BY 1`)).toEqual(['d']);
    expect(await noted('SELECT * FROM (SELECT never, count(*) AS c FROM events GROUP BY never) t')).toEqual(['never']);
    expect(await noted('SELECT n, max(never) FROM events GROUP BY n')).toEqual([]);
    expect(await noted('SELECT never FROM events')).toEqual([]);
  });
});
