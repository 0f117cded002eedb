import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { type Modelled, modelled } from './modelled.js';

const columns = ['dashed', 'digits', 'digit_text', 'dated', 'date_text'];
const sql = `
  CREATE TABLE goals (dashed VARCHAR(7), digits INT, digit_text VARCHAR(6), dated DATE, date_text VARCHAR(10), amount INT);
  INSERT INTO goals VALUES ('2026-10', 202610, '202610', '2026-10-01', '2026-10-01', 310),
    ('2026-11', 202611, '202611', '2026-11-01', '2026-11-01', 600),
    ('2026-12', 202612, '202612', '2026-12-01', '2026-12-01', 930);`;
const model = `metrics:
${columns.map((name) => `  ${name}: { table: goals, sql: sum(amount), time: ${name} }`).join('\n')}`;
const clock = { today: '2026-12-16', timezone: 'America/New_York' };
const november = { start: '2026-11-01', end: '2026-12-01' };

describe.each(testEngines.filter(({ missing }) => !missing))('rows that stand for a month on $name', (engine) => {
  let database: TestDatabase;
  let goals: Modelled;
  beforeAll(async () => {
    database = await engine.create(sql);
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
});
