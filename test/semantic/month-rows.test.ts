import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { noteText } from '../../cards/wording/notes.js';
import { inlineYaml } from '../../src/base/config-file/yaml-file.js';
import { compileMetricQuery } from '../../src/semantic/compiler/compile.js';
import { checkSemanticModel } from '../../src/semantic/load/check-model.js';
import { detectTimeStorage } from '../../src/semantic/load/time/detect-time-storage.js';
import { addDays } from '../../src/text/periods/days.js';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { insert, type Modelled, modelFrom, modelled } from './modelled.js';

const columns = ['dashed', 'digits', 'digit_text', 'dated', 'date_text'];
/** 10 a day from 1 October to 15 December. */
const sales = Array.from({ length: 76 }, (_, index) => [addDays('2026-10-01', index), 10]);
/** Only the last row, which no sample reaches, is not on a 1st and not in seconds. */
const signups = [
  ...Array.from({ length: 300 }, (_, index) => [index % 2 ? '2026-10-01' : '2026-11-01', 1793491200, 1]),
  ['2026-11-20', 1795132800000, 5],
];
const sqlFor = (engine: string) => `
  CREATE TABLE goals (dashed VARCHAR(7), digits INT, digit_text VARCHAR(6), dated DATE, date_text VARCHAR(10), amount INT);
  INSERT INTO goals VALUES ('2026-10', 202610, '202610', '2026-10-01', '2026-10-01', 310),
    ('2026-11', 202611, '202611', '2026-11-01', '2026-11-01', 600),
    ('2026-12', 202612, '202612', '2026-12-01', '2026-12-01', 930);
  CREATE TABLE sales (sold_on DATE, amount INT);
  ${insert('sales', sales)}
  CREATE TABLE plans (midnight ${engine === 'mysql' ? 'DATETIME' : 'TIMESTAMP'}, month_end DATE, quarter_start DATE, year_start INT, week_start DATE, amount INT);
  INSERT INTO plans VALUES ('2026-10-01 00:00:00', '2026-10-31', '2026-07-01', 20250401, '2026-11-02', 920),
    ('2026-11-01 00:00:00', '2026-11-30', '2026-10-01', 20260401, '2026-11-09', 3650);
  CREATE TABLE signups (day_on DATE, ts BIGINT, amount INT);
  ${insert('signups', signups)}`;
const model = `metrics:
${columns.map((name) => `  ${name}: { table: goals, sql: sum(amount), time: ${name} }`).join('\n')}
  sales: { table: sales, sql: sum(amount), time: sold_on }
  attainment: { formula: sales / dated }
  mean_goal: { table: goals, sql: avg(amount), time: dashed }
  goal_count: { table: goals, sql: count(*), time: dashed }
  late_goal: { table: goals, sql: sum(amount), time: dashed, filter: amount > 700 }
  midnight: { table: plans, sql: sum(amount), time: midnight }
  month_end: { table: plans, sql: sum(amount), time: month_end, covers: month }
  quarterly: { table: plans, sql: sum(amount), time: quarter_start }
  yearly: { table: plans, sql: sum(amount), time: year_start }
  weekly: { table: plans, sql: sum(amount), time: week_start, covers: week }
  signups: { table: signups, sql: sum(amount), time: day_on }`;
const clock = { today: '2026-12-16', timezone: 'America/New_York' };
const december = { start: '2026-12-01', end: '2027-01-01', unit: 'month' } as const;
const last30Days = { start: '2026-11-16', end: '2026-12-16' };
const november = { start: '2026-11-01', end: '2026-12-01' };

describe.each(testEngines.filter(({ missing }) => !missing))('rows that stand for a month on $name', (engine) => {
  let database: TestDatabase;
  let goals: Modelled;
  beforeAll(async () => {
    database = await engine.create(sqlFor(engine.name));
    goals = await modelled(database, model);
  });
  afterAll(() => database.drop());

  it.each(columns)('reads %s with no setting', async (name) => {
    expect(await goals.rows({ metrics: [name], period: november }, clock)).toEqual([[600]]);
    expect(await goals.rows({ metrics: [name], grain: 'month' }, clock)).toEqual([
      ['2026-10-01', 310],
      ['2026-11-01', 600],
      ['2026-12-01', 930],
    ]);
    expect(await goals.rows({ metrics: [name], grain: 'quarter' }, clock)).toEqual([['2026-10-01', 1840]]);
  });

  const values = async (query, on = goals) =>
    (await on.rows(query, clock)).flat().map((cell) => (typeof cell === 'number' ? Number(cell.toFixed(4)) : cell));
  const notes = (query) =>
    compileMetricQuery(query, goals.context(clock)).spanned.map((each) =>
      noteText({ kind: 'row_span', ...each }, 'en'),
    );
  const check = async (yaml: string) => {
    const { context, reader } = await modelled(database, yaml);
    return checkSemanticModel(inlineYaml('model', yaml), context(clock), reader.read);
  };

  it.each(columns)('prorates %s by days', async (name) => {
    expect(await values({ metrics: [name], period: last30Days })).toEqual([300 + 450]);
    expect(await values({ metrics: [name], period: { start: '2026-11-10', end: '2026-11-12' } })).toEqual([40]);
    expect(await values({ metrics: [name], period: last30Days, grain: 'month' })).toEqual([
      '2026-11-01',
      300,
      '2026-12-01',
      450,
    ]);
  });

  it('prorates the target in attainment, and says so', async () => {
    const query = { metrics: ['attainment', 'late_goal', 'dashed'], period: last30Days };
    expect(await values(query)).toEqual([0.4, 450, 750]);
    expect(notes(query)).toContain('“dated” is kept by month, so part of a month is prorated by days');
    expect(notes({ ...query, period: november })).toEqual([]);
  });

  it('takes the whole target for this month, also in a comparison', async () => {
    const query = { metrics: ['attainment'], period: december };
    expect(await values(query)).toEqual([0.1613]);
    expect(notes(query)).toEqual(['“dated” counts each month in full, including days still to come']);
    expect((await values({ ...query, compare: 'previous' }))[0]).toBe(0.1613);
    const target = { metrics: ['dated'], period: december, compare: 'previous' } as const;
    expect(await values(target)).toEqual([930, 600, 330, 0.55]);
    expect(await values({ ...target, grain: 'month' })).toEqual(['2026-12-01', 930, 600, 330, 0.55]);
    expect(compileMetricQuery(target, goals.context(clock))).toMatchObject({ period: december, previous: november });
  });

  it('declines what cannot be divided', async () => {
    await expect(values({ metrics: ['attainment'], grain: 'week' })).rejects.toThrow(
      'dated is kept by month, and those rows cannot be split by week',
    );
    await expect(values({ metrics: ['yearly'], grain: 'year' })).rejects.toThrow('this kind of year');
    for (const name of ['mean_goal', 'goal_count'])
      await expect(values({ metrics: ['dashed', name], period: last30Days })).rejects.toThrow('Ask about whole months');
    expect(await values({ metrics: ['mean_goal'], period: november })).toEqual([600]);
  });

  it('knows other spans, from the dates or from `covers`', async () => {
    const period = { start: '2026-11-01', end: '2026-11-16' };
    expect(await values({ metrics: ['midnight', 'month_end', 'quarterly', 'yearly'], period })).toEqual([
      1825, 1825, 595.1087, 150,
    ]);
    expect(await values({ metrics: ['weekly'], period: { start: '2026-11-08', end: '2026-11-16' } })).toEqual([
      3781.4286,
    ]);
  });

  it('leaves alone dates that are not all 1sts, snapshots, and `covers: day`', async () => {
    expect(await values({ metrics: ['signups'], period: last30Days })).toEqual([5]);
    for (const setting of ['overTime: last', 'covers: day']) {
      const told = await modelled(
        database,
        `metrics: { held: { table: goals, sql: sum(amount), time: dated, ${setting} } }`,
      );
      expect(await values({ metrics: ['held'], period: last30Days }, told)).toEqual([930]);
    }
  });

  it('looks no further than `maxScannedRows`', async () => {
    const { schema, dialect } = goals.reader;
    const yaml = `metrics:
      day: { table: signups, sql: count(*), time: day_on }
      ts: { table: signups, sql: count(*), time: ts }`;
    async function detect(maxScannedRows: number) {
      const { metrics } = await detectTimeStorage(modelFrom(yaml, schema, dialect), {
        ...goals.reader,
        maxScannedRows,
      });
      const [day, ts] = metrics.map(({ parts }) => parts[0].time);
      return [day.covers, ts.storage];
    }
    expect(await detect(300)).toEqual(['month', 'epoch']);
    expect(await detect(301)).toEqual([undefined, 'unknown']);
  });

  it('follows the values where they contradict `storage`, which `check` reports', async () => {
    const yaml =
      'tables: { goals: { time: dashed, storage: text } }\nmetrics: { goal: { table: goals, sql: sum(amount) } }';
    expect(await values({ metrics: ['goal'], period: november }, await modelled(database, yaml))).toEqual([600]);
    await expect(check(yaml)).rejects.toThrow('The values of dashed are not stored as text, but as month.');

    const mixed = 'metrics: { signups: { table: signups, sql: count(*), time: ts, storage: epoch } }';
    await expect(values({ metrics: ['signups'], period: november }, await modelled(database, mixed))).rejects.toThrow(
      'It is not clear how signups.ts stores time',
    );
    await expect(check(mixed)).rejects.toThrow('are not stored as epoch');
    await expect(check(model)).resolves.toBeUndefined();
  });
});
