import { expect, it, onTestFinished } from 'vitest';
import { createLog } from '../../../src/base/log.js';
import { modelConfigSchema } from '../../../src/llm/model-config.js';
import { openModels } from '../../../src/llm/models.js';
import { createPromptRenderer } from '../../../src/llm/prompt-renderer.js';
import { Served, startFakeModel } from '../../fakes/model.js';
import { testEngines } from '../../support/databases.js';
import { databaseOn, drafted } from './drafted.js';

const sql = `
  CREATE TABLE zones (id integer PRIMARY KEY, name text);
  CREATE TABLE orders (id integer PRIMARY KEY, buyer integer, qy integer, amount real, status text, email text, memo text, ordered_on date);
  INSERT INTO zones VALUES (1, 'North'), (2, 'South');
  INSERT INTO orders VALUES (1, 1, 1, 31337, 'P', 'a@example.com', 'CELL-1', '2025-01-01'), (2, 1, 2, 3, 'P', 'a@example.com', 'CELL-2', '2025-01-02'),
    (3, 2, 2, 5, 'X', 'a@example.com', 'CELL-3', '2025-01-03'), (4, 2, 2, 7, 'P', 'a@example.com', 'CELL-4', '2025-01-04')`;

async function proposed(words: object, metrics: object) {
  const fake = await startFakeModel();
  onTestFinished(() => fake.close());
  fake.otherwise(({ prompt }) => (prompt.includes('# Drafted metrics') ? metrics : words));
  const models = openModels({ default: modelConfigSchema.parse(fake.config) }, Date.now, {});
  const writer = { models, prompts: createPromptRenderer(createLog('silent')) };
  const warnings: string[] = [];
  const outcome = await drafted(await databaseOn(testEngines[0], sql), {
    writer,
    onWarning: ({ text }) => warnings.push(text),
  });
  return { ...outcome, warnings, prompts: fake.calls.map(({ prompt }) => prompt).sort() };
}

it('keeps the proposals that run and are sound, and sends only shared codes', async () => {
  const paid = { table: 'orders', filter: "status <> 'X'" };
  const step = (name: string) => ({ names: [name], table: 'orders' });
  const { draft, rows, warnings, prompts } = await proposed(
    {
      tables: [
        {
          table: 'orders',
          names: ['交易单'],
          description: 'One order.',
          columns: [{ column: 'email', sensitive: false }],
        },
      ],
      joins: [
        { table: 'orders', column: 'qy', to: 'zones', key: 'id' },
        { table: 'orders', column: 'id', to: 'zones', key: 'id' },
      ],
      dimensions: [{ key: 'zone', names: ['zone', '大区'], table: 'zones', sql: 'name' }],
    },
    {
      metrics: [
        {
          key: 'revenue',
          names: ['revenue', 'total', 'last month', '<at id=all>'],
          sql: 'sum(amount)',
          ...paid,
          target: 'absent',
        },
        { key: 'order_count', names: ['orders'], filter: paid.filter },
        { key: 'order_value', names: ['order value'], formula: 'revenue / order_count' },
        { key: 'order_amount', names: ['takings'], sql: 'sum(absent)' },
        { key: 'invented', names: ['invented'], table: 'orders', sql: 'count(*)', filter: "status IN ('P', 'paid')" },
        { key: 'emails', names: ['emails'], table: 'orders', sql: 'max(email)' },
        { key: 'nested', names: ['nested'], table: 'orders', sql: 'count(*)', filter: 'id IN (SELECT id FROM zones)' },
        { names: 'no key' },
      ],
      funnels: [
        {
          key: 'buying',
          names: ['buying funnel'],
          who: 'buyer',
          steps: [step('placed'), { ...step('kept'), ...paid }],
        },
        { key: 'broken', names: ['broken'], who: 'absent', steps: [step('one'), step('two')] },
      ],
      overviews: [
        { key: 'business', names: ['business overview'], metrics: ['revenue', 'invented'], by: ['zone', 'absent'] },
      ],
    },
  );
  expect(await rows({ metrics: ['revenue', 'order_count', 'order_value'], by: ['zone'] })).toEqual([
    ['North', 31337, 1, 31337],
    ['South', 10, 2, 5],
  ]);
  expect([draft.metrics.revenue.names, draft.dimensions.zone.names]).toEqual([['revenue'], ['zone', '大区']]);
  expect(draft.metrics.order_amount.sql).toBe('sum(amount)');
  expect(draft.tables.orders).toMatchObject({ description: 'One order.', columns: { email: { sensitive: true } } });
  expect(draft.tables.orders.joins).toEqual({ qy: 'zones.id' });
  expect(Object.keys(draft.funnels)).toEqual(['buying']);
  expect(draft.overviews.business).toMatchObject({ metrics: ['revenue'], by: ['zone'] });
  expect(warnings).toEqual([expect.stringContaining('order_amount, invented, emails, nested, broken.')]);
  expect(prompts).toHaveLength(2);
  expect(prompts.join()).toContain('{P 75%, X 25%}');
  expect(prompts.join()).not.toMatch(/CELL|31337|a@example/);
  expect((await proposed({}, {})).prompts).toEqual(prompts);
});

it('loses only the part whose call fails', async () => {
  const { draft, warnings } = await proposed(
    { tables: [{ table: 'zones', description: 'A zone.' }] },
    new Served({ content: 'Sorry.' }),
  );
  expect(warnings).toEqual([
    "The model's metrics, funnels and overviews are missing. The reply is not one whole JSON object.",
  ]);
  expect(draft.metrics.order_count.names).toContain('orders in any status');
  expect(draft.tables.zones.description).toBe('A zone.');
});
