import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { compileMetricQuery } from '../../src/semantic/compiler/compile.js';
import type { MetricFilter, MetricQuery } from '../../src/semantic/queries/metric-query.js';
import { type TestDatabase, type TestEngine, testEngines } from '../support/databases.js';
import { type Modelled, modelled } from './modelled.js';

const awkward = 'O\'Neil \\ "x"\n\'); DROP TABLE t; --';

const setup = ({ name, fixtureDialect: { quoteName: q, quoteText } }: TestEngine) => `
  CREATE TABLE ${q('Order')} (id INT PRIMARY KEY, ${q('group')} VARCHAR(60), ${q('金额')} DECIMAL(12, 2), units INT, gift BOOLEAN, booked DATE, state VARCHAR(9));
  INSERT INTO ${q('Order')} VALUES
    (1, 'a', 1000000.10, 1, TRUE, '2025-03-01', 'live'), (2, 'a', 0.20, 2, FALSE, '2025-03-12', 'live'),
    (3, 'a', 1000000.20, 2, FALSE, '2025-02-12', 'live'), (4, 'a', 500, 0, NULL, '2025-02-13', 'live'),
    (5, 'loss', -50, 1, FALSE, '2025-03-02', 'live'), (6, 'loss', -200, 1, FALSE, '2025-02-02', 'live'),
    (7, '7', 30, 1, FALSE, '2025-02-03', 'live'), (8, ${quoteText(awkward)}, 9, 1, FALSE, '2025-03-03', 'live'),
    (9, 'leap', 4, 1, FALSE, '2024-02-29', 'live'), (10, 'leap', 5, 1, FALSE, '2024-02-28', 'live'),
    (11, 'a', 777, 1, FALSE, '2025-03-05', 'test');
  CREATE TABLE totals (account INT, taken ${name === 'postgres' ? 'TIMESTAMP' : 'DATETIME'}, balance INT, PRIMARY KEY (account, taken));
  INSERT INTO totals VALUES (1, '2025-01-30 09:00:00', 1), (1, '2025-01-31 09:00:00', 20), (1, '2025-01-31 18:00:00', 300),
    (2, '2025-01-31 18:00:02', 4000), (3, '2025-01-15 09:00:00', 50000), (1, '2025-02-03 09:00:00', 6);`;

const model = ({ dialect: { quoteName: q } }: TestEngine) => `
tables:
  order: { time: booked, filter: "state <> 'test'" }
metrics:
  amount: { names: [amount, 金额], table: order, sql: 'sum(${q('金额')})', format: currency, unit: CNY }
  units: { table: order, sql: sum(units) }
  count: { table: order, sql: count(distinct id) }
  mean_units: { table: order, sql: sum(units)/count(*) }
  per_unit: { table: order, sql: count(*) / sum(units) }
  net: { table: order, sql: "sum(case when gift then units end) - sum(case when units > 9 then units end) -- none are" }
  kinds: { table: order, sql: 'count(distinct ${q('group')})' }
  latest: { table: order, sql: max(booked) }
  tiny: { formula: count / (units * 1000000) }
  negated: { formula: -units * 2 }
  balance: { table: totals, sql: sum(balance), time: taken, overTime: last }
  accounts: { table: totals, sql: count(*) }
  amount_previous: { table: order, sql: count(*) }
dimensions:
  group: { names: [group, 分组], table: order, sql: '${q('group')}' }
  gift: { table: order, sql: gift }
  size: { table: order, sql: units }
  double: { table: order, sql: units * 2 }
  state: { table: order, sql: "case when units > 1 then 'big' end" }
`;

const march = { start: '2025-03-01', end: '2025-04-01', unit: 'month' } as const;
const where = (field: string, op: MetricFilter['op'], ...values: MetricFilter['values']) => [{ field, op, values }];

describe.each(testEngines.filter(({ missing }) => !missing))('on $name', (engine) => {
  let database: TestDatabase;
  let books: Modelled;
  beforeAll(async () => {
    database = await engine.create(setup(engine));
    books = await modelled(database, model(engine));
  });
  afterAll(() => database.drop());

  it('compares an unfinished month like for like, keeping groups of one side and reading a smaller loss as a rise', async () => {
    expect(await books.rows({ metrics: ['amount'], by: ['group'], period: march, compare: 'previous' })).toEqual([
      ['a', 1000000.3, 1000000.2, 0.1, expect.closeTo(1e-7, 10)],
      [awkward, 9, 0, 9, null],
      ['7', 0, 30, -30, -1],
      ['loss', -50, -200, 150, 0.75],
    ]);
  });

  it('compares each bucket with the one before, the unfinished one up to the same day', async () => {
    const period = { start: '2025-02-01', end: null };
    expect(await books.rows({ metrics: ['count'], grain: 'month', period, compare: 'previous' })).toEqual([
      ['2025-02-01', 4, 0, 4, null],
      ['2025-03-01', 4, 3, 1, expect.closeTo(1 / 3, 9)],
    ]);
  });

  it('invents no buckets past the end of the data', async () => {
    const rows = await books.rows({ metrics: ['count'], grain: 'year', compare: 'last_year' }, { today: '2030-01-01' });
    expect(rows.map(([year]) => year)).toEqual(['2024-01-01', '2025-01-01']);
  });

  it('does not add a leap day to the day before it', async () => {
    const period = { start: '2025-02-28', end: '2025-03-02' };
    const rows = await books.rows({ metrics: ['amount'], grain: 'day', period, compare: 'last_year' });
    expect(rows.map((row) => row.slice(0, 3))).toEqual([
      ['2025-02-28', 0, 5],
      ['2025-03-01', 1000000.1, 0],
    ]);
  });

  it('splits a fiscal year into fiscal quarters', async () => {
    const period = { start: '2024-03-01', end: '2025-03-01', unit: 'year' } as const;
    expect(await books.rows({ metrics: ['count'], grain: 'quarter', period }, { fiscalYearStart: 3 })).toEqual([
      ['2024-12-01', 4],
    ]);
  });

  it('gives 0 for sums and counts of no rows, and nothing for ratios and balances', async () => {
    const period = { start: '2020-01-01', end: '2020-02-01' };
    expect(await books.rows({ metrics: ['amount', 'kinds', 'net', 'mean_units', 'tiny', 'balance'], period })).toEqual([
      [0, 0, 0, null, null, null],
    ]);
  });

  it('divides without truncating, rounding early or failing on zero', async () => {
    expect(await books.rows({ metrics: ['mean_units', 'tiny', 'net', 'negated'] })).toEqual([
      [1.1, expect.closeTo(10 / 11e6, 11), 1, -22],
    ]);
    expect(await books.rows({ metrics: ['per_unit'], filters: where('size', 'in', 0) })).toEqual([[null]]);
  });

  it("takes each account's last reading on each period's last day", async () => {
    expect(await books.rows({ metrics: ['balance'] })).toEqual([[6]]);
    expect(await books.rows({ metrics: ['balance'], grain: 'month' })).toEqual([
      ['2025-01-01', 4300],
      ['2025-02-01', 6],
    ]);
    expect(await books.rows({ metrics: ['balance'], grain: 'day' })).toContainEqual(['2025-01-31', 4300]);
  });

  it('treats filter values as values, of the type of the dimension', async () => {
    const count = async (...filter: Parameters<typeof where>) =>
      (
        await books.rows({ metrics: ['count'], filters: where(...filter), compare: 'previous', period: march })
      )[0]?.slice(0, 2);
    expect(await count('group', 'in', awkward)).toEqual([1, 0]);
    expect(await count('分组', 'in', 7, 0)).toEqual([0, 1]);
    expect(await count('gift', 'in', true)).toEqual([1, 0]);
    expect(await count('size', '>=', '2')).toEqual([1, 1]);
    expect(await count('double', 'in', '4')).toEqual([1, 1]);
    expect(await count('double', 'between', 3, 10)).toEqual([1, 1]);
    await expect(count('size', 'in', '1 OR 1 = 1')).rejects.toThrow('size is compared with a number');
  });

  it('takes a share of the whole, not of the top N', async () => {
    expect(await books.rows({ metrics: ['count'], by: ['group'], share: true, limit: 1 })).toEqual([['a', 4, 0.4]]);
    expect(await books.rows({ metrics: ['count'], filters: where('group', 'in', 'loss'), share: true })).toEqual([
      [2, 0.2],
    ]);
  });

  it('keeps apart names that clash with columns, tables and each other', async () => {
    expect(await books.rows({ metrics: ['units'], by: ['state'], order: { by: 'state', direction: 'asc' } })).toEqual([
      ['big', 4],
      [null, 7],
    ]);
    expect(
      await books.rows({
        metrics: ['units'],
        by: ['size'],
        filters: where('units', '>', 3),
        order: { by: 'units', direction: 'asc' },
      }),
    ).toEqual([
      [2, 4],
      [1, 7],
    ]);
    const { columns } = await books.ask({
      metrics: ['amount', 'amount_previous', 'balance'],
      period: march,
      compare: 'previous',
    });
    expect(new Set(columns.map(({ name }) => name)).size).toBe(12);
    expect(columns[4]?.name).toBe('amount_previous');
  });

  it('combines a metric that is a date with those of other tables', async () => {
    expect(await books.rows({ metrics: ['accounts', 'balance', 'latest'] })).toEqual([[6, 6, '2025-03-12']]);
  });

  it('describes its columns and how they were computed', async () => {
    const query: MetricQuery = {
      metrics: ['amount', 'tiny'],
      by: ['double'],
      grain: 'week',
      grainAt: 1,
      period: march,
      compare: 'last_year',
      share: true,
      limit: 3,
    };
    const { columns } = await books.ask(query);
    const amount = {
      type: 'number',
      names: ['amount', '金额'],
      role: 'measure',
      format: 'currency',
      unit: 'CNY',
      additive: true,
    };
    expect(columns.slice(0, 8)).toMatchObject([
      { name: 'double', type: 'number', role: 'dimension' },
      { name: 'week', type: 'date', role: 'time', grain: 'week' },
      { name: 'amount', ...amount },
      { ...amount, derived: { kind: 'previous', of: 'amount' } },
      { ...amount, derived: { kind: 'change', of: 'amount' } },
      { format: 'percent', unit: undefined, additive: false, derived: { kind: 'change_rate', of: 'amount' } },
      { format: 'percent', derived: { kind: 'share', of: 'amount' } },
      { name: 'tiny', additive: false },
    ]);
    expect(compileMetricQuery(query, books.context())).toMatchObject({
      period: { start: '2025-03-01', end: '2025-03-13' },
      previous: { start: '2024-03-02', end: '2024-03-14' },
      metrics: ['amount', 'tiny', 'count', 'units'].map((name) => ({ name })),
      dimensions: [{ name: 'double' }],
      tables: [expect.stringMatching(/^order$/i)],
      limited: true,
    });
  });

  it.each<[Partial<MetricQuery>, string]>([
    [{ metrics: ['amout'] }, 'There is no metric "amout". Did you mean "amount"?'],
    [{ metrics: ['accounts'], period: march }, 'accounts has no time column'],
    [{ metrics: ['kinds'], by: ['size'], share: true }, 'kinds does not add up from row to row'],
    [{ metrics: ['balance'], grain: 'month', running: true }, 'so it has no running total'],
    [{ share: true }, 'A share needs a grouping'],
    [{ running: true }, 'A running total needs a grain'],
    [{ compare: 'previous' }, 'A comparison needs a period'],
    [{ period: { start: '2025-03-01', end: '2025-03-01' } }, 'must end after it starts'],
    [{ order: { by: 'size', direction: 'asc' } }, 'not grouped by size'],
    [{ by: ['size'], limit: 1, limitPer: ['size'] }, 'needs another grouping'],
    [{ filters: where('amount', 'between', 1) }, 'takes two values'],
  ])('declines %j', (query, reason) => {
    expect(() => compileMetricQuery({ metrics: ['amount'], ...query }, books.context())).toThrow(
      expect.objectContaining({ code: 'metric_invalid', message: expect.stringContaining(reason) }),
    );
  });
});
