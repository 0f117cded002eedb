import { onTestFinished } from 'vitest';
import { startChatHarness } from '../../support/chat-harness.js';
import { testEngines } from '../../support/databases.js';
import { sampleProjectGrants } from '../../support/sample-project.js';

const staffSql = `
  CREATE TABLE employees (id INTEGER PRIMARY KEY, region VARCHAR(20), badge VARCHAR(20), hired_on DATE);
  CREATE TABLE orders (id INTEGER PRIMARY KEY, quantity INTEGER);
  INSERT INTO employees VALUES (1, '华东', 'SECRET-a', '2025-01-10'), (2, '华东', 'SECRET-b', '2025-02-10'),
    (3, '华南', 'SECRET-c', '2025-03-10');
  INSERT INTO orders VALUES (1, 3), (2, 4);
`;

const staffModel = {
  tables: { employees: { time: 'hired_on' } },
  metrics: {
    headcount: { names: ['headcount', '人数'], table: 'employees', sql: 'count(*)' },
    units: { names: ['units'], table: 'orders', sql: 'sum(quantity)' },
  },
  dimensions: { region: { names: ['region'], table: 'employees', sql: 'region' } },
};

/** The sample project, with a second database behind the agent `people`, which only finance and managers may use. */
export async function startTwoAgents(platform: string, { sales = {}, people = {}, bot = {} } = {}) {
  const staff = await testEngines.find(({ name }) => name === 'sqlite').create(staffSql);
  const harness = await startChatHarness(platform, { bot });
  onTestFinished(async () => {
    await harness.close();
    await staff.drop();
  });
  harness.write('people.yaml', staffModel);
  const { bots } = harness.service().runtime.getConfig();
  harness.configure({
    config: {
      bots: { bot: { ...bots.bot, agent: ['sales', 'people'], ...bot } },
      datasources: { firm: { url: harness.database.url }, staff: { url: staff.url } },
      agents: {
        sales: { datasource: 'firm', semantic: 'model.yaml', access: sampleProjectGrants, ...sales },
        people: {
          datasource: 'staff',
          semantic: 'people.yaml',
          description: 'Who works here',
          access: [{ who: ['finance', 'managers'], tables: '*' }],
          ...people,
        },
      },
    },
  });
  await harness.restart();
  return harness;
}
