import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { compileMetricQuery } from '../../src/semantic/compiler/compile.js';
import {
  buildDailyRowsSql,
  buildLatestTimeSql,
  readDailyRows,
  readOnlyDay,
} from '../../src/semantic/compiler/daily-rows.js';
import { hasTimeColumn } from '../../src/semantic/metrics/metric-capabilities.js';
import { type Grain, grains } from '../../src/text/periods/period.js';
import { type TestDatabase, type TestEngineName, testEngines } from '../support/databases.js';
import { insert, type Modelled, modelled } from './modelled.js';
import { startOf } from './naive.js';

const formats = new Map<string, Intl.DateTimeFormat>();
function clock(ms: number, timeZone: string) {
  if (!formats.has(timeZone))
    formats.set(timeZone, new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'medium' }));
  return formats.get(timeZone)?.format(ms) as string;
}

/** Every half hour around clock changes and the turn of a year, under old rules and new. */
const instants = [
  '2005-04-02',
  '2024-03-09',
  '2024-03-30',
  '2024-06-30',
  '2024-10-05',
  '2024-11-02',
  '2024-12-31',
].flatMap((day) => Array.from({ length: 110 }, (_, index) => Date.parse(day) + index * 1_800_000));

const clocks = [
  { timezone: 'Asia/Shanghai', dataTimezone: 'Asia/Shanghai', weekStart: 1 },
  { timezone: 'Asia/Kolkata', dataTimezone: 'UTC', weekStart: 6 },
  { timezone: 'America/New_York', dataTimezone: 'UTC', weekStart: 7 },
  { timezone: 'Australia/Sydney', dataTimezone: 'America/New_York', weekStart: 1 },
];
const instantColumns = ['plain', 'zoned', 'iso', 'iso_zoned', 'seconds', 'millis'];
const dayColumns = ['dated', 'date_text', 'digits', 'digit_text'];
const columns = [...instantColumns, ...dayColumns];

function eventsSql(engine: TestEngineName, { timezone, dataTimezone }: (typeof clocks)[number]) {
  const [plain, zoned] = { mysql: ['DATETIME', 'TIMESTAMP NULL'], sqlite: ['DATETIME', 'TIMESTAMP'] }[
    engine as string
  ] ?? ['TIMESTAMP', 'TIMESTAMPTZ'];
  const rows = instants.map((ms, index) => {
    const [wall, day, iso] = [clock(ms, dataTimezone), clock(ms, timezone).slice(0, 10), new Date(ms).toISOString()];
    const offset = index % 2 ? iso : `${clock(ms, 'Asia/Tokyo').replace(' ', 'T')}+09:00`;
    const digits = day.replaceAll('-', '');
    return [
      wall,
      engine === 'mysql' ? clock(ms, 'UTC') : iso,
      index % 2 ? wall : wall.replace(' ', 'T'),
      offset,
      ms / 1000,
      ms,
      day,
      day,
      Number(digits),
      digits,
    ];
  });
  return `${engine === 'mysql' ? "SET time_zone = '+00:00';" : ''}
    CREATE TABLE events (plain ${plain}, zoned ${zoned}, iso VARCHAR(30), iso_zoned VARCHAR(30), seconds INT, millis BIGINT,
      dated DATE, date_text VARCHAR(10), digits INT, digit_text VARCHAR(8));
    ${insert('events', rows)}`;
}

const model = `metrics:\n${columns.map((name) => `  ${name}: { table: events, sql: count(*), time: ${name} }`).join('\n')}`;

describe.each(testEngines.filter(({ missing }) => !missing))('on $name', (engine) => {
  describe.each(engine.isSlow ? clocks.slice(-1) : clocks)(
    'with data in $dataTimezone and people in $timezone',
    (zones) => {
      let database: TestDatabase;
      let events: Modelled;
      beforeAll(async () => {
        database = await engine.create(eventsSql(engine.name, zones), { timezone: zones.dataTimezone });
        events = await modelled(database, model);
      });
      afterAll(() => database.drop());

      const days = instants.map((ms) => clock(ms, zones.timezone).slice(0, 10));
      const counted = (grain: Grain, among = days) => {
        const buckets = among.map((day) => startOf(day, grain, zones.weekStart));
        return [...new Set(buckets)].map((bucket) => [bucket, buckets.filter((other) => other === bucket).length]);
      };

      it.each(columns)('puts each row of %s in its local day', async (name) => {
        for (const grain of grains)
          expect(await events.rows({ metrics: [name], grain }, zones)).toEqual(counted(grain));
        for (const [start, end] of [
          ['2024-03-10', '2024-03-11'],
          ['2024-03-11', '2024-11-04'],
          ['2024-10-06', '2025-01-01'],
        ] as const) {
          const within = days.filter((day) => day >= start && day < end);
          expect(await events.rows({ metrics: [name], grain: 'day', period: { start, end } }, zones)).toEqual(
            counted('day', within),
          );
        }
      });

      it('compares two tables over all time within the limits of the guard', async () => {
        const query = { metrics: ['seconds', 'plain'], grain: 'month', compare: 'previous' } as const;
        const rows = await events.rows({ ...query, metrics: [...query.metrics] }, zones);
        const months = new Map(counted('month') as [string, number][]);
        const [november, october] = [months.get('2024-11-01'), months.get('2024-10-01')];
        expect(rows.find(([month]) => month === '2024-11-01')).toMatchObject({
          1: november,
          2: october,
          5: november,
          6: october,
        });
      });

      it('finds the days with data', async () => {
        const context = events.context(zones);
        for (const metric of context.model.metrics) {
          const [{ time }] = metric.parts;
          const latest = await events.reader.read(buildLatestTimeSql(time, context));
          expect(readOnlyDay(time, latest, context), metric.name).toBe(days.at(-1));
          const daily = readDailyRows(
            time,
            await events.reader.read(buildDailyRowsSql(time, days[0], context)),
            context,
          );
          expect(
            daily.map(({ day }) => day),
            metric.name,
          ).toEqual([...new Set(days)]);
        }
      });
    },
  );

  it.skipIf(engine.name !== 'mysql')('keeps placeholder dates out of real months and years', async () => {
    const database = await engine.create(`
      CREATE TABLE t (day DATE);
      INSERT INTO t VALUES ('0001-01-01'), ('1899-12-30'), ('2001-05-05'), ('9999-12-31');`);
    onTestFinished(() => database.drop());
    const { rows } = await modelled(database, 'metrics:\n  n: { table: t, sql: count(*), time: day }');
    const buckets = async (grain: Grain) => (await rows({ metrics: ['n'], grain })).map(([day]) => day);
    expect(await buckets('year')).toEqual(['0001-01-01', '1899-01-01', '2001-01-01', '9999-01-01']);
    expect(await buckets('quarter')).toEqual(['0001-01-01', '1899-10-01', '2001-04-01', '9999-10-01']);
    expect(await buckets('month')).toEqual(['0001-01-01', '1899-12-01', '2001-05-01', '9999-12-01']);
  });

  it('declines a column whose values do not show how it stores time, until the file says', async () => {
    const database = await engine.create(`
      CREATE TABLE t (weeks INT, hours BIGINT, slashed VARCHAR(10), early INT, gaps VARCHAR(10), zeros INT);
      INSERT INTO t VALUES (202413, 2024030108, '2024/03/01', 86400, '2024-03-01', 20240301), (202414, 2024030109, '2024/03/02', 0, '', 0);`);
    const names = ['weeks', 'hours', 'slashed', 'early', 'gaps', 'zeros'];
    const yaml = `metrics:\n${names.map((name) => `  ${name}: { table: t, sql: count(*), time: ${name} }`).join('\n')}`;
    try {
      const { context, rows } = await modelled(database, yaml);
      const { model } = context();
      expect(model.metrics.map((metric) => hasTimeColumn(metric))).toEqual([false, false, false, false, true, true]);
      expect(() => compileMetricQuery({ metrics: ['weeks'], grain: 'year' }, context())).toThrow(
        'It is not clear how t.weeks stores time',
      );
      expect(await rows({ metrics: ['weeks'] })).toEqual([[2]]);
      for (const name of ['gaps', 'zeros']) {
        expect(await rows({ metrics: [name], grain: 'year' })).toEqual([
          ['2024-01-01', 1],
          [null, 1],
        ]);
        expect(await rows({ metrics: [name], period: { start: null, end: '2025-01-01' } })).toEqual([[1]]);
      }

      const told = await modelled(database, yaml.replace('time: early', 'time: early, storage: epoch'));
      expect(await told.rows({ metrics: ['early'], grain: 'day' })).toEqual([
        ['1970-01-02', 1],
        [null, 1],
      ]);
    } finally {
      await database.drop();
    }
  });
});
