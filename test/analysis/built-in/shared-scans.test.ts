import { beforeAll, describe, expect, it } from 'vitest';
import { compileMetricQuery } from '../../../src/semantic/compiler/compile.js';
import type { MetricQuery } from '../../../src/semantic/queries/metric-query.js';
import { testEngines } from '../../support/databases.js';
import { openLedger, salesBetween } from './ledger.js';
import { sourceFor } from './shop.js';

const yaml = `
tables:
  sales: { time: sold_on }
  refunds: { time: paid_on }
  costs: { time: month, covers: month }
metrics:
  refunded: { table: refunds, sql: sum(amount) }
  spent: { table: costs, sql: sum(amount) }
  revenue: { table: sales, sql: sum(amount) }
  buyers: { table: sales, sql: count(distinct buyer) }
  ticket: { table: sales, sql: avg(amount) }
  web: { table: sales, sql: sum(cost), filter: "amount > 108" }
  stock: { table: sales, sql: sum(cost), overTime: last }
dimensions:
  region: { table: sales, sql: region }
  area: { table: sales, sql: region }
  channel: { table: sales, sql: lower(channel) }
  buyer: { table: sales, sql: buyer }
  reason: { table: refunds, sql: reason }
  desk: { table: refunds, sql: desk }
  subject: { table: costs, sql: subject }
  broken: { table: sales, sql: "abs(buyer, buyer)" }`;
const moreSql = `
  CREATE TABLE refunds (paid_on DATE, reason VARCHAR(9), desk INTEGER, amount INTEGER);
  INSERT INTO refunds VALUES ('2026-01-21', 'late', 1, 3), ('2026-02-02', 'late', 2, 5), ('2026-02-20', NULL, 2, 7);
  CREATE TABLE costs (month DATE, subject VARCHAR(9), amount INTEGER);
  INSERT INTO costs VALUES ('2026-01-01', 'rent', 31), ('2026-02-01', 'rent', 56), ('2026-02-01', 'fines', 28);`;
const period = { start: '2026-02-01', end: '2026-02-08' };
const today = '2026-03-10';

describe.each(testEngines.filter(({ missing }) => !missing))('a shared scan on $name', (engine) => {
  let ledger: Awaited<ReturnType<typeof openLedger>>;
  beforeAll(async () => {
    // The West has no rows in February.
    const sales = salesBetween('2026-01-20', '2026-02-10', (sale) =>
      sale.region === 'West' && sale.day >= period.start ? [] : [sale],
    );
    ledger = await openLedger(sales, today, engine, { yaml, moreSql });
    return ledger.database.drop;
  });

  function counting(maxRows?: number) {
    const sent: string[] = [];
    const read = (sql, options) => sent.push(sql) && ledger.reader.read(sql, options);
    return { sent, source: sourceFor({ ...ledger.reader, read }, today, maxRows) };
  }
  const counted = ({ columns, rows }) =>
    rows
      .map((row) =>
        columns
          .flatMap(({ role, derived }, at) =>
            derived && derived.kind !== 'previous' ? [] : role === 'measure' ? Number(row[at]).toFixed(3) : row[at],
          )
          .join(),
      )
      .sort();
  async function alone(query: MetricQuery) {
    const compiled = compileMetricQuery(query, { ...ledger.reader, calendar: ledger.calendar, dataTimezone: 'UTC' });
    return counted({ ...(await ledger.reader.read(compiled.sql)), columns: compiled.columns });
  }

  it.each([[['revenue', 'buyers', 'ticket', 'web']], [['web']], [['stock']], [['stock', 'revenue']]])(
    'gives each query of %j the rows of its own statement',
    async (metrics) => {
      const filters = [{ field: 'region', op: 'in', values: ['North'] }];
      const queries = [
        { period, compare: 'previous' },
        { period, compare: 'previous', by: ['region'] },
        { period, by: ['region'] },
        { period, by: ['channel'], filters },
        { period: { start: '2020-01-01', end: '2020-02-01' } },
        ...(metrics.includes('stock') ? [{ period, by: ['area'] }] : [{ period, by: ['channel'], grain: 'day' }, {}]),
      ].map((query) => ({ metrics, ...query }) as MetricQuery);
      const { sent, source } = counting();
      const shared = await Promise.all(queries.map((query) => source.fetch(query)));
      expect(shared.map(counted)).toEqual(await Promise.all(queries.map(alone)));
      expect(sent).toHaveLength(1);
    },
  );

  const compared = { period: { start: '2026-02-01', end: '2026-03-01' }, compare: 'previous' };
  const [both, refunded, spent] = [['revenue', 'refunded'], ['refunded'], ['spent']].map((metrics) => ({ metrics }));
  it.each([
    ['one table lacks a dimension', 1, [{ ...refunded, by: ['reason'] }, both]],
    [
      'one table lacks two',
      1,
      [
        both,
        { ...both, grain: 'day', compare: undefined },
        ...['reason', 'desk'].map((by) => ({ ...refunded, by: [by] })),
      ],
    ],
    ['the narrower query has no dimension of its own', 2, [both, refunded]],
    ['rows stand for whole months', 1, [spent, { ...spent, by: ['subject'] }]],
    [
      'the period cuts a month',
      2,
      [
        { ...spent, period },
        { ...spent, period, by: ['subject'] },
      ],
    ],
  ])('gives the same rows where %s, in %i statements', async (_, statements, parts) => {
    const queries = parts.map((query) => ({ ...compared, ...query }) as MetricQuery);
    const { sent, source } = counting();
    const shared = await Promise.all(queries.map((query) => source.fetch(query)));
    expect(shared.map(counted)).toEqual(await Promise.all(queries.map(alone)));
    expect(sent).toHaveLength(statements);
  });

  it('loses only the dimension that has too many members, or that fails', async () => {
    const query = (by: string) => ({ metrics: ['revenue'], period, by: [by] });
    for (const order of [
      ['buyer', 'region', 'channel'],
      ['region', 'channel', 'buyer'],
    ]) {
      const results = await Promise.all(order.map(query).map(counting(5).source.fetch));
      expect(results.map(({ truncated }) => truncated)).toEqual(order.map((by) => by === 'buyer'));
      expect(counted(results[order.indexOf('region')])).toEqual(await alone(query('region')));
    }
    const settled = await Promise.allSettled(['broken', 'region'].map(query).map(counting().source.fetch));
    expect(settled.map(({ status }) => status)).toEqual(['rejected', 'fulfilled']);
  });
});
