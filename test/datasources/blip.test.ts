import { expect, it } from 'vitest';
import { openCaller } from '../support/caller.js';
import { engines } from '../support/databases.js';
import { startRelay } from '../support/relay.js';

it.skipIf(engines.find(({ name }) => name === 'postgres')?.missing)(
  'answers when the connection is lost in the middle of the query, and says so when the database stays away',
  async ({ onTestFinished }) => {
    const firm = await openCaller({ engine: 'postgres', agent: { approval: { when: [] } } });
    const relay = await startRelay(firm.database.url);
    onTestFinished(() => firm.close().then(relay.close));
    firm.configure({ datasource: { url: relay.url } });
    await expect.poll(() => firm.runtime.workspace.config().datasources.firm.url).toBe(relay.url);

    relay.loseAnswerTo(/SUM\(/i);
    expect((await firm.ask('revenue')).rows).toEqual([['6601.15']]);
    relay.cut();
    expect((await firm.ask('orders')).error?.code).toBe('database_unreachable');
  },
);
