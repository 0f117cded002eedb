import type { Browser, Page } from 'playwright-core';
import { beforeAll, describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { isBrowserMissing, launchBrowser } from '../../../support/browser.js';
import { type ChatHarness, startChatHarness } from '../../../support/chat-harness.js';
import { sampleProjectModel, sqlModelReply } from '../../../support/sample-project.js';
import { asOperator, signedIn } from './visitor.js';

describe.skipIf(isBrowserMissing())('the Improve page in Chromium', () => {
  let harness: ChatHarness;
  let browser: Browser;
  let page: Page;
  const row = (hasText: string) => page.locator('tr', { hasText }).first();
  const follow = (target: { click(): Promise<void> }) => Promise.all([page.waitForEvent('load'), target.click()]);
  const open = (agent = 'shop') => page.goto(`${harness.service().url}/console/improve?agent=${agent}`);
  async function ask(text: string, reply?: object) {
    harness.clock.aheadMs += 3_600_000;
    harness.model.reset();
    if (reply) harness.model.replies(reply);
    return harness.ask({ user: harness.finance, chat: harness.fake.directChat(harness.finance), text });
  }

  beforeAll(async () => {
    const agent = { approval: { when: ['analysis'], approvers: ['deputy@example.com'] } };
    [harness, browser] = await Promise.all([startChatHarness('slack', { agent }), launchBrowser()]);
    const service = harness.service();
    await ask('takings', { kind: 'metric', metrics: ['revenue'] });
    const operator = await asOperator(service);
    await operator.post('agents/save', { name: 'shop', datasource: 'firm', semantic: stringify(sampleProjectModel) });
    await operator.post('bots/bind', {
      bot: 'bot',
      chatId: harness.fake.directChat(harness.finance).id,
      agent: 'shop',
    });
    page = await browser.newPage({ locale: 'en-US' });
    await page.goto(service.signInLink);
    return async () => void (await Promise.all([browser.close(), harness.close()]));
  });

  it('proposes the name that the model read a word as, and answers with no model once it is accepted', async () => {
    await ask('takings by region', { kind: 'metric', metrics: ['revenue'], by: ['region'] });
    await ask('takings by customer', { kind: 'cannot', missing: 'No such thing' });
    await open();
    expect(await row('takings').innerText()).toMatch(/Add “takings” as a name of the metric revenue[\s\S]*2 questions/);
    await follow(row('takings').getByRole('button', { name: 'Accept' }));
    expect(await page.getByRole('status').innerText()).toBe('Saved and in effect.');
    expect(await page.locator('main').innerText()).not.toContain('takings');
    expect((await ask('takings by customer')).text).toContain('Bolt');
    expect(harness.model.calls).toEqual([]);
  });

  it('proposes a metric for SQL that was written twice, which then gives the same number', async () => {
    const sql = "SELECT sum(o.amount) AS n FROM orders o WHERE o.note = 'rush'";
    await ask('hurried revenue', sqlModelReply(sql));
    await ask('hurried revenue for East', sqlModelReply(`${sql} AND o.region = '华东'`));
    await open();
    const statement = row('SELECT sum');
    expect(await statement.innerText()).toMatch(
      /Add the metric “hurried revenue”[\s\S]*note = .*rush[\s\S]*2 questions/,
    );
    await follow(statement.getByRole('button', { name: 'Accept' }));
    expect((await ask('hurried revenue')).text).toContain('400.4');
    expect(harness.model.calls).toEqual([]);
  });

  it('counts for a meaning that the admin chooses', async () => {
    await ask('revenue by patch', { kind: 'cannot', missing: 'No patches' });
    await open();
    await row('patch').getByText('Choose its meaning').click();
    await row('patch').locator('select').selectOption({ label: 'Dimension · region' });
    await follow(row('patch').getByRole('button', { name: 'Count' }));
    expect(await row('patch').innerText()).toMatch(/name of the dimension region[\s\S]*1 question/);
  });

  it('gives YAML in place of a button for an agent of the config file, and is not for approvers', async () => {
    await open('sales');
    await row('takings').getByText('YAML to add').click();
    expect(await row('takings').locator('pre').innerText()).toMatch(/revenue[\s\S]*销售额, takings/);
    expect(await page.getByRole('button', { name: 'Accept' }).count()).toBe(0);
    expect((await (await signedIn(harness.service(), harness.deputy)).get('improve')).status).toBe(403);
  });
});
