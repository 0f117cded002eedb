import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { addDays } from '../../src/text/periods/days.js';
import { testEngines } from '../support/databases.js';
import { startRequestHarness } from '../support/request-harness.js';
import { sqlModelReply } from '../support/sample-project.js';

const wednesday = Date.parse('2026-12-16T11:00+08:00');
const metric = (name, table) => ({ names: [name], table, sql: 'sum(amount)' });
const semantic = {
  tables: { sales: { time: 'at' }, refunds: { time: 'at' } },
  metrics: {
    gmv: metric('GMV', 'sales'),
    refunded: metric('refunds', 'refunds'),
    refund_rate: { names: ['refund rate'], formula: 'refunded / gmv', format: 'percent' },
  },
  dimensions: { shop: { names: ['shop'], table: 'sales', sql: 'shop' } },
};

/** Four rows a day, from `first` until the time `end`. */
function rows(table, amount, end, first = '2026-09-01') {
  const values = [];
  for (let day = first; day < end; day = addDays(day, 1))
    for (const hour of ['09', '12', '15', '18'])
      if (`${day} ${hour}` < end) values.push(`('${day} ${hour}:00:00', '${hour < '12' ? 'A' : 'B'}', ${amount})`);
  return `INSERT INTO ${table} VALUES ${values.join(', ')};`;
}

async function company(salesEnd, { refundsEnd = salesEnd, more = '', ...options } = {}) {
  const type = options.engine === 'mysql' ? 'DATETIME' : 'TIMESTAMP';
  const tables = ['sales', 'refunds'].map(
    (name) => `CREATE TABLE ${name} (at ${type}, shop VARCHAR(9), amount INTEGER);`,
  );
  const harness = await startRequestHarness({
    model: false,
    semantic: JSON.parse(JSON.stringify(semantic).replaceAll('"at"', '"made_at"')),
    moreSql: [
      ...tables.map((sql) => sql.replace('(at', '(made_at')),
      rows('sales', 25, salesEnd),
      rows('refunds', 5, refundsEnd),
      more,
    ].join('\n'),
    ...options,
  });
  onTestFinished(harness.close);
  harness.clock.aheadMs = wednesday - Date.now();
  return {
    ...harness,
    ask: (text, more = {}) => harness.ask(text, { now: Date.now() + harness.clock.aheadMs, ...more }),
  };
}
const numbers = ({ rows }) => rows.map((row) => row.map(Number));
const through = (day) => `Only complete days are counted, through ${day}, 2026`;

describe('a comparison', () => {
  for (const { name, missing } of testEngines)
    it.skipIf(missing)(`leaves out the day that is not loaded, on ${name}`, async () => {
      const { ask } = await company('2026-12-16', { engine: name });
      const answer = await ask('本周GMV环比');
      expect(numbers(answer)[0].slice(0, 3)).toEqual([200, 200, 0]);
      expect(answer.notes).toEqual(['只统计数据完整的日期，截至2026年12月15日']);
    });

  it('leaves out a day whose load stopped, whatever is dated ahead', async () => {
    const { ask } = await company('2026-12-15 13', {
      more: "INSERT INTO sales VALUES ('2027-03-01 09:00:00', 'A', 1);",
    });
    const answer = await ask('GMV this week vs last week');
    expect(numbers(answer)[0].slice(0, 3)).toEqual([100, 100, 0]);
    expect(answer.notes).toEqual([
      through('Dec 14'),
      'The latest data is from Dec 15, 2026, and that day looks incomplete',
    ]);
  });

  it('leaves out today, in each bucket and in "why" too', async () => {
    const { ask } = await company('2026-12-16 10');
    expect((await ask('今年每月GMV环比')).rows.at(-1).slice(0, 3)).toEqual(['2026-12-01', '1500', '1500']);
    expect(JSON.stringify(await ask('why did GMV change this week'))).toContain('after 2026-12-15');
    expect(JSON.stringify(await ask('GMV today vs yesterday'))).toContain('no complete day of data yet');
    expect((await ask('GMV month to date')).notes).toEqual(['Today is counted so far']);
  });

  it('counts a load soon after it, and keeps the end when the database gives no answer', async () => {
    const { ask, database, clock } = await company('2026-12-15');
    expect((await ask('GMV this week vs last week')).notes[0]).toBe(through('Dec 14'));
    await database.exec(rows('sales', 25, '2026-12-16', '2026-12-15'));
    clock.aheadMs += 30 * 60_000;
    expect((await ask('GMV this week vs last week')).notes).toEqual([through('Dec 15')]);

    // A time that cannot be read makes the reading fail, as a timeout does.
    await database.exec("INSERT INTO sales VALUES ('2026-12-16 24:00:00', 'A', 1)");
    clock.aheadMs += 86_400_000;
    expect((await ask('GMV this month')).notes).toContainEqual(expect.stringMatching(/through Dec 15.*not known/));
  });
});

it('reads no end before an approval that every query needs, and none again while it is fresh', async () => {
  const watch = async ({ runtime }) => vi.spyOn(await runtime.workspace.datasource('firm'), 'runUncached');
  const held = await company('2026-12-15', { agent: { approval: { when: 'always' } } });
  const heldReads = await watch(held);
  expect((await held.ask('GMV this week vs last week')).status).toBe('needs_approval');
  expect(heldReads).not.toHaveBeenCalled();

  const open = await company('2026-12-16 10');
  const reads = await watch(open);
  for (const text of ['GMV this week vs last week', 'GMV this month']) await open.ask(text);
  expect(reads.mock.calls.filter(([{ tables }]) => tables.includes('sales'))).toHaveLength(1);
});

describe('notes', () => {
  it('name the metric that is late, and a formula ends with its earliest table', async () => {
    const { ask } = await company('2026-12-16 10', { refundsEnd: '2026-12-12' });
    expect((await ask('GMV and refunds last week')).notes).toEqual(['refunds: The latest data is from Dec 11, 2026']);
    const rate = await ask('refund rate this month');
    expect(numbers(rate)).toEqual([[0.2]]);
    expect(rate.notes[0]).toBe(through('Dec 11'));
  });

  it('do not say that today is counted when none of it is loaded', async () => {
    const { ask } = await company('2026-12-16');
    expect((await ask('GMV month to date')).notes).toEqual(['The latest data is from Dec 15, 2026']);
    expect((await ask('GMV last month')).notes).toEqual([]);
  });

  it("are true of a model's SQL, and the model is told the last complete day", async () => {
    const { ask, model } = await company('2026-11-29', { model: true });
    model.replies(
      sqlModelReply("SELECT max(amount) FROM sales WHERE made_at >= '2026-11-01' AND made_at < '2026-12-01'"),
    );
    expect((await ask('What was the dearest of the sales last month?')).notes).toEqual([
      'The latest data is from Nov 28, 2026',
    ]);
    expect(JSON.stringify(model.calls)).toContain('sales 2026-11-28');
  });

  it("accept a model's comparison that stops with the last complete day", async () => {
    const { ask, model } = await company('2026-12-16 10', { model: true });
    const side = (start, end) => `(SELECT max(amount) FROM sales WHERE made_at >= '${start}' AND made_at < '${end}')`;
    model.replies(
      sqlModelReply(
        `SELECT max(amount) - ${side('2026-12-07', '2026-12-09')} AS rise FROM sales WHERE made_at >= '2026-12-14' AND made_at < '2026-12-16'`,
      ),
    );
    expect((await ask('Is the dearest of the sales this week above that of last week?')).notes).toEqual([
      through('Dec 15'),
    ]);
  });

  it('are the same for someone whose own rows end earlier', async () => {
    const access = [{ who: 'everyone', tables: ['sales'], rows: { sales: "shop = 'C'" } }];
    const more = "INSERT INTO sales VALUES ('2026-12-07 10:00:00', 'C', 7);";
    const { ask } = await company('2026-12-16', { agent: { access }, more });
    const answer = await ask('GMV this week vs last week', { as: 'east@example.com' });
    expect(numbers(answer)[0].slice(0, 2)).toEqual([0, 7]);
    expect(answer.notes[0]).toBe(through('Dec 15'));
  });
});
