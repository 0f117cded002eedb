import { expect, it, onTestFinished } from 'vitest';
import { inlineYaml } from '../../src/base/config-file/yaml-file.js';
import { matchList } from '../../src/matcher/lists/match-list.js';
import { loadTestAgentData, testCalendar } from '../support/agent-data.js';
import { testEngines } from '../support/databases.js';

const yaml = 'tables: { orders: { columns: { total: { format: currency } } } }';

it('does not compare a percentage with money whose currency is not given', async () => {
  const sqlite = testEngines.find(({ name }) => name === 'sqlite');
  const database = await sqlite.create('CREATE TABLE orders (id INTEGER PRIMARY KEY, total DECIMAL(8,2))');
  onTestFinished(() => database.drop());
  const { reader, values } = await loadTestAgentData(database, inlineYaml('model', yaml));
  const context = { model: reader.model, schema: reader.schema, values, calendar: testCalendar('2025-06-10') };

  expect((await matchList('list orders over $5', context))?.query.filters).toEqual([
    { field: 'orders.total', op: '>', values: [5] },
  ]);
  expect(await matchList('list orders over 5%', context)).toBeUndefined();
});
