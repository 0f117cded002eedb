import { expect, it } from 'vitest';
import { testEngines } from '../support/databases.js';
import { startRequestHarness } from '../support/request-harness.js';
import { startTcpRelay } from '../support/tcp-relay.js';

it.skipIf(testEngines.find(({ name }) => name === 'postgres')?.missing)(
  'answers when the connection is lost in the middle of the query, and says so when the database stays away',
  async ({ onTestFinished }) => {
    const project = await startRequestHarness({ engine: 'postgres', agent: { approval: { when: [] } } });
    const relay = await startTcpRelay(project.database.url);
    onTestFinished(() => project.close().then(relay.close));
    project.configure({ datasource: { url: relay.url } });
    await expect.poll(() => project.runtime.workspace.config().datasources.firm.url).toBe(relay.url);

    relay.loseAnswerTo(/SUM\(/i);
    expect((await project.ask('revenue')).rows).toEqual([['6601.15']]);
    relay.cut();
    expect((await project.ask('orders')).error?.code).toBe('database_unreachable');
  },
);
