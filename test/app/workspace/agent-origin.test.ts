import { expect, it, onTestFinished } from 'vitest';
import { loadConfig } from '../../../src/app/config/load-config.js';
import { checkAgentOrigin, saveAgentOrigins } from '../../../src/app/workspace/agent-origin.js';
import { startChatHarness } from '../../support/chat-harness.js';
import { createSampleProject, type SampleProjectOptions } from '../../support/sample-project.js';

const agent = { datasource: 'firm', semantic: 'model.yaml' };

async function open() {
  const harness = await startChatHarness('slack');
  const other = await createSampleProject({ moreSql: 'DELETE FROM order_lines; DELETE FROM orders WHERE id > 1' });
  onTestFinished(async () => void (await Promise.all([harness.close(), other.remove()])));
  function adopt(changes: SampleProjectOptions) {
    harness.configure(changes);
    return harness.service().runtime.workspace.applyConfig(loadConfig(harness.file, {}));
  }
  /** What the schedule sends on the next day. */
  async function nextDay() {
    harness.clock.aheadMs += 24 * 3_600_000;
    await harness.settle();
    return harness.inbox(harness.finance).at(-1).text;
  }
  const datasources = { firm: { url: harness.database.url }, other: { url: other.database.url } };
  return { ...harness, adopt, nextDay, datasources };
}

it('gives an agent that was left out of the config its schedules back', async () => {
  const { finance, ask, adopt, nextDay, fake, database } = await open();
  await ask({ user: finance, text: 'every day at 9, send revenue' });
  await adopt({ config: { agents: { salse: agent }, bots: { bot: { ...fake.botConfig('socket'), agent: 'salse' } } } });
  expect(await nextDay()).toContain('no longer configured');
  await adopt({ agent: { datasource: 'renamed' }, config: { datasources: { renamed: { url: database.url } } } });
  expect(await nextDay()).toContain('6,601.15');
});

it('hands what is stored to an agent on another database only when told to', async () => {
  const { finance, ask, adopt, nextDay, datasources } = await open();
  const moved = { agent: { datasource: 'other' }, config: { datasources } };
  // With nothing stored, there is nothing to ask about.
  await adopt(moved);
  await adopt({});
  await ask({ user: finance, text: 'every day at 9, send revenue' });
  await expect(adopt(moved)).rejects.toThrow('keepFrom: firm');
  expect(await nextDay()).toContain('6,601.15');

  await adopt({ ...moved, agent: { datasource: 'other', keepFrom: 'firm' } });
  await adopt(moved);
  expect(await nextDay()).toContain('100.10');
});

it('tells two databases apart when the account is a parameter with an @ in it', async () => {
  const { finance, ask, configure, file, service } = await open();
  await ask({ user: finance, text: 'every day at 9, send revenue' });
  const { store } = service().runtime;
  await store.records('agent-origin').remove('sales');
  const on = (database) => {
    configure({ config: { datasources: { firm: { url: `postgres://127.0.0.1/${database}?user=bot@example.com` } } } });
    return loadConfig(file, {});
  };
  await saveAgentOrigins(on('shop'), store);
  await expect(checkAgentOrigin(on('payroll'), 'sales', store)).rejects.toThrow('keepFrom: firm');
});
