import { beforeAll, describe, expect, it } from 'vitest';
import { buildImprovementReport } from '../../../src/app/improve/improvement-report.js';
import { countAsked } from '../../../src/app/improve/missed-questions.js';
import { randomId } from '../../../src/base/digest.js';
import { type RequestHarness, startRequestHarness } from '../../support/request-harness.js';

describe('the improvement report', () => {
  let harness: RequestHarness;
  beforeAll(async () => {
    harness = await startRequestHarness();
    return harness.close;
  });

  const read = (question: string, modelReading: object) => ({ question, route: 'metric', modelReading });
  const wrote = (question: string, sql: string) => ({ question, route: 'sql', sql: [sql] });
  const missed = (question: string, outcome = 'needs_model') => ({ question, outcome });
  const summary = ({ subject, count, tried }) => ({
    subject,
    count,
    proposal: tried?.proposal,
    answered: tried && countAsked(tried.answered),
    differing: tried && countAsked(tried.differing),
  });

  /** Each report covers only its own records, since the clock moves past the ones before. */
  async function reportOn(...records: object[]) {
    const { runtime, clock } = harness;
    clock.aheadMs += 2 * 86_400_000;
    const base = { action: 'ask', person: 'p', bot: 'cli', chatId: '', agent: 'sales', outcome: 'answer' };
    for (const record of records) await runtime.store.audit.append({ ...base, traceId: randomId(), ...record });
    const report = await buildImprovementReport(runtime, { agent: await runtime.getAgent('sales'), days: 1 });
    return {
      words: report.words.map(summary),
      sql: report.statements.map(summary),
      unanswered: report.unanswered.map(summary),
    };
  }

  it('counts only the questions that the name makes the matcher answer as the model did', async () => {
    const { words, unanswered } = await reportOn(
      read('takings by region', { metrics: ['revenue'], by: ['region'] }),
      read('takings by region', { metrics: ['revenue'], by: ['region'] }),
      read('takings by customer', { metrics: ['orders'], by: ['customer'] }),
      missed('takings last month'),
      missed('takings last year', 'forbidden'),
      missed('takings, zorbly'),
      { ...missed('takings this year'), onFile: true },
      { ...missed('takings this week'), agent: 'other' },
      missed('revenue last month'),
    );
    const proposal = { kind: 'name', name: 'takings', target: { section: 'metrics', key: 'revenue' } };
    expect(words[0]).toEqual({ subject: 'takings', count: 6, proposal, answered: 3, differing: 1 });
    expect(Object.fromEntries(unanswered.map(({ subject, answered }) => [subject, answered]))).toEqual({
      'takings last month': 3,
      'takings last year': undefined,
      'takings, zorbly': undefined,
    });
  });

  const period = { start: '2025-05-01', end: '2025-06-01' };
  const east = [{ field: 'region', op: 'in', values: ['华东'] }];
  it.each([
    [read('revenue by patch', { metrics: ['revenue'], by: ['地区'] }), 'patch', { key: 'region' }],
    [read('江浙沪的销售额', { metrics: ['revenue'], filters: east }), '江浙沪', { key: 'region', value: '华东' }],
    [read('江浙沪销售额', { metrics: ['revenue'], filters: east }), '江浙沪', { key: 'region', value: '华东' }],
    [read('上个月的流水', { metrics: ['revenue'], period }), '流水', { key: 'revenue' }],
    [read('上个月的营收', { metrics: ['revenue'], period }), '营收', { key: 'revenue' }],
    [read('上个月营收是多少', { metrics: ['revenue'], period }), '营收', { key: 'revenue' }],
    [read('各地区营收', { metrics: ['revenue'], by: ['region'] }), '营收', { key: 'revenue' }],
    [read('按仓的销售额', { metrics: ['revenue'], by: ['region'] }), '仓', { key: 'region' }],
    [read('booked revenue last month', { metrics: ['revenue'], period }), 'booked revenue', { key: 'revenue' }],
    [missed('revnue last month'), 'revnue', { key: 'revenue' }],
  ])('names what %j lacks', async (record, name, target) => {
    expect((await reportOn(record)).words).toMatchObject([{ proposal: { name, target }, answered: 1 }]);
  });

  it('proposes no name that would hide a part of the question', async () => {
    const { words } = await reportOn(read('takings harvestwise', { metrics: ['revenue'], period }));
    expect(words).toMatchObject([{ subject: 'takings harvestwise', proposal: undefined }]);
  });

  it('makes a metric of a repeated aggregate, without the periods, groups and values of its questions', async () => {
    const { sql } = await reportOn(
      wrote(
        'hurried revenue in May 2025',
        "SELECT SUM(amount) AS n FROM orders WHERE note = 'rush' AND ordered_on >= '2025-05-01' AND ordered_on < '2025-06-01'",
      ),
      wrote('华东的加急额', "select sum(o.amount) from orders o where o.region = '华东' and o.note = 'rush'"),
      wrote(
        'hurried revenue by customer',
        "SELECT c.name, sum(o.amount) FROM orders o JOIN customers c ON c.id = o.customer_id WHERE o.note = 'rush' GROUP BY 1",
      ),
      wrote('gifts', "SELECT sum(amount) FROM orders WHERE note = 'gift'"),
    );
    const metric = {
      names: ['hurried revenue', '加急额'],
      table: 'orders',
      sql: 'sum(amount)',
      filter: "note = 'rush'",
    };
    expect(sql).toMatchObject([{ count: 3, answered: 3, proposal: { key: 'hurried_revenue', metric } }]);
  });

  it('leaves out a word that has become known, and does not take a different word for a typo', async () => {
    const known = { ...missed('units by region'), unmatched: { reason: 'unknown_words', words: ['units'] } };
    const { words, unanswered } = await reportOn(known, missed('cost price'));
    expect([words, unanswered]).toMatchObject([[{ proposal: undefined }], [{ subject: 'cost price' }]]);
  });

  it('proposes only a name for SQL that a metric already has', async () => {
    const record = wrote('pieces', 'SELECT SUM(quantity) FROM order_lines');
    expect((await reportOn(record, record)).sql).toMatchObject([
      { proposal: { kind: 'name', name: 'pieces', target: { key: 'units' } }, answered: 2 },
    ]);
  });

  it.each([
    'SELECT sum(o.amount) FROM orders o JOIN order_lines l ON l.order_id = o.id',
    "SELECT sum(o.amount) FROM orders o JOIN customers c ON c.id = o.customer_id AND c.name = 'Acme'",
    "SELECT sum(o.amount) FROM orders o JOIN customers c ON c.id = o.customer_id WHERE c.phone LIKE '1%'",
    'SELECT avg(n) FROM (SELECT count(*) AS n FROM orders GROUP BY customer_id) t',
    'SELECT sum(gone) FROM orders',
    'SELECT region, count(*) FROM orders GROUP BY 1 HAVING count(*) > 2',
  ])('lists %s with no proposal', async (statement) => {
    const record = wrote('zorbs', statement);
    expect((await reportOn(record, record)).sql).toMatchObject([{ subject: statement, count: 2, proposal: undefined }]);
  });
});
