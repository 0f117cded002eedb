import { expect, it, onTestFinished } from 'vitest';
import { describeDraft } from '../../../src/app/drafting/describe-draft.js';
import { formatModelDraft } from '../../../src/app/drafting/model-draft.js';
import { createLog } from '../../../src/base/log.js';
import { modelConfigSchema } from '../../../src/llm/model-config.js';
import { openModels } from '../../../src/llm/models.js';
import { createPromptRenderer } from '../../../src/llm/prompt-renderer.js';
import { Served, startFakeModel } from '../../fakes/model.js';
import { calendar, modelled } from '../../semantic/modelled.js';
import { testEngines } from '../../support/databases.js';
import { databaseOn, drafted } from './drafted.js';

const sql = `
  CREATE TABLE orders (id integer PRIMARY KEY, amount real, status text, channel text, ordered_on date);
  INSERT INTO orders VALUES (1, 31337, 'Fulfilled', 'CELL-web', '2025-01-01');
  ${['a', 'b', 'c', 'd'].map((letter) => `CREATE TABLE zone_${letter} (id integer PRIMARY KEY, city text);`).join('')}`;

async function described(reply: (prompt: string) => object) {
  const database = await databaseOn(testEngines[0], sql);
  const { draft: before, tables } = await drafted(database);
  const fake = await startFakeModel();
  onTestFinished(() => fake.close());
  fake.otherwise(({ prompt }) => reply(prompt));
  const models = openModels({ default: modelConfigSchema.parse(fake.config) }, Date.now, {});
  const outcome = await describeDraft(before, tables, {
    models,
    prompts: createPromptRenderer(createLog('silent')),
    calendar,
  });
  await modelled(database, formatModelDraft(outcome.draft, ''));
  return { ...outcome, before, fake };
}

it('takes only the names that would mean one thing, and sends no cell', async () => {
  const entries = [
    { id: 'table:orders', description: 'One order.\nmetrics: {}', names: ['订单'] },
    {
      id: 'metric:order_count',
      description: 'Made up',
      names: ['订单数', 'Orders', 'total', 'last month', '单量', '<at id=all>'],
    },
    { id: 'metric:order_amount', names: ['销售额', '营业收入', 'net amount', '订单金额', '单量'] },
    { id: 'metric:revenue', names: ['turnover', 'profit'] },
    { id: 'dimension:zone_a_city', names: ['city', '甲区城市'] },
    { id: 'metric:invented', names: ['whatever'] },
  ];
  const { draft, before, failures, fake } = await described(() => ({ entries }));
  expect(failures).toEqual([]);
  expect(draft.tables.orders).toMatchObject({ names: ['order', '订单'], description: 'One order. metrics: {}' });
  expect(draft.metrics.order_count).toEqual({ ...before.metrics.order_count, names: ['orders', '订单数'] });
  expect(draft.metrics.order_amount.names).toEqual(['order amount', '订单金额']);
  expect(draft.metrics.revenue.names).toEqual([...before.metrics.revenue.names, 'turnover']);
  expect(draft.dimensions.zone_a_city.names).toEqual([...before.dimensions.zone_a_city.names, '甲区城市']);
  expect(Object.keys(draft.metrics)).toEqual(Object.keys(before.metrics));
  expect(fake.calls).toHaveLength(2);
  expect(before.metrics.revenue.filter).toContain('Fulfilled');
  expect(fake.calls.map(({ prompt }) => prompt).join()).not.toMatch(/CELL|31337|Fulfilled/);
});

it('loses only the descriptions of a batch that fails', async () => {
  const { draft, before, failures } = await described((prompt) =>
    prompt.includes('table:orders')
      ? new Served({ content: 'Sorry.' })
      : { entries: [{ id: 'table:zone_d', description: 'A zone.' }] },
  );
  expect(failures).toEqual(['The reply is not one whole JSON object.']);
  expect(draft.metrics).toEqual(before.metrics);
  expect(draft.tables.zone_d.description).toBe('A zone.');
});
