import pg from 'pg';
import { describe, expect, it, onTestFinished } from 'vitest';
import { chatPlatforms, startChatHarness } from '../../support/chat-harness.js';
import { testEngines } from '../../support/databases.js';
import { sampleProjectModel } from '../../support/sample-project.js';

const markup = { names: ['markup'], table: 'products', sql: 'sum(price)' };
const label = 'Run in the background';

/** The orders are locked, so a query on them runs out of time however fast the machine is. */
async function timeOut(platform: string, agent: object) {
  const harness = await startChatHarness(platform, {
    engine: 'postgres',
    model: false,
    datasource: { timeout: '2s' },
    agent,
    semantic: { ...sampleProjectModel, metrics: { ...sampleProjectModel.metrics, markup } },
  });
  const lock = new pg.Client(harness.database.url);
  onTestFinished(() => lock.end().then(harness.close));
  await lock.connect();
  await harness.ask({ user: harness.finance, text: 'units by region' });
  await lock.query('BEGIN; LOCK TABLE orders');
  const failure = await harness.ask({ user: harness.finance, text: 'all-time revenue by region' });
  expect(failure.text).toMatch(/took too long|stopped after/);
  await harness.settle();
  return { harness, failure, unlock: () => lock.query('COMMIT') };
}

describe.skipIf(testEngines.find(({ name }) => name === 'postgres')?.missing)('a query that ran out of time', () => {
  it.each(chatPlatforms)('runs in the background on %s while its asker goes on, and tells them', async (platform) => {
    // The lock would stop a cost estimate too.
    const { harness, failure, unlock } = await timeOut(platform, { approval: { when: [] } });
    const { fake, finance } = harness;
    await fake.click({ user: finance, message: failure, label });
    const progress = await fake.waitFor((message) => !harness.isFinal(message));
    expect((await harness.ask({ user: finance, text: 'all-time markup' })).text).toContain('66');
    // It outlasts a query with the usual limit that began after it.
    expect((await harness.ask({ user: finance, text: 'all-time orders by region' })).buttons).toMatchObject([
      { label },
    ]);
    const before = harness.inbox(finance).length;
    await unlock();
    await fake.waitFor((message) => message === progress && /6,000\.55|6,001/.test(message.text));
    await harness.settle();
    expect(harness.inbox(finance).length).toBe(before + 1);
  });

  it('waits for an approver where costly queries do', async () => {
    const approval = { when: ['costly'], approvers: ['managers'] };
    const { harness, failure, unlock } = await timeOut('slack', { approval: { ...approval, costlyRows: 1e9 } });
    const { fake, finance, boss } = harness;
    await unlock();
    await harness.press({ user: finance, message: failure, label });
    await harness.settle();
    const hasAnswer = () => harness.inbox(finance).some(({ text }) => /6,000\.55|6,001/.test(text));
    expect(hasAnswer()).toBe(false);
    await fake.click({ user: boss, message: harness.inbox(boss).at(-1), label: 'Approve' });
    await expect.poll(hasAnswer).toBe(true);
  });
});
