import type { Browser, Page } from 'playwright-core';
import { afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { consolePages } from '../../../../adapters/web/console/menu.js';
import { openApiKeys } from '../../../../src/access/api-keys.js';
import { isBrowserMissing, launchBrowser } from '../../../support/browser.js';
import { type ChatHarness, startChatHarness } from '../../../support/chat-harness.js';
import { sampleProjectGrants, sqlModelReply } from '../../../support/sample-project.js';

describe.skipIf(isBrowserMissing())('the console’s pages in Chromium', () => {
  let harness: ChatHarness;
  let browser: Browser;
  let page: Page;
  const open = (path: string) => page.goto(`${harness.service().url}/console/${path}`);
  const field = (name: string) => page.locator(`[name="${name}"]`);
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const row = (hasText: string) => page.locator('tr', { hasText });
  const text = () => page.locator('main').innerText();
  const store = () => harness.service().runtime.store;
  /** Clicks, and waits for the page that the click brings. */
  const follow = (target: { click(): Promise<void> }) => Promise.all([page.waitForEvent('load'), target.click()]);

  async function addAgent(name: string) {
    const { runtime, url } = harness.service();
    const form = { name, datasource: 'firm', semantic: 'metrics: {takings: {table: orders, sql: sum(amount)}}' };
    await page.request.post(`${url}/console/agents/save`, { form, headers: { origin: url } });
    expect(runtime.workspace.config().agents).toHaveProperty(name);
  }

  beforeAll(async () => {
    const approval = { when: ['sensitive'], approvers: ['managers'] };
    const options = { agent: { access: sampleProjectGrants, approval } };
    [harness, browser] = await Promise.all([startChatHarness('slack', options), launchBrowser()]);
    harness.configure({ config: { playground: { agents: ['sales'] } } });
    await harness.restart();
    return async () => void (await Promise.all([browser.close(), harness.close()]));
  });
  beforeEach(async () => {
    page = await browser.newPage({ locale: 'en-US' });
    await page.goto(harness.service().signInLink);
  });
  afterEach(() => page.close());

  it('offers an agent made in the console in the playground, though the file lists others', async () => {
    await addAgent('range');
    await expect.poll(() => page.reload().then(() => page.locator('#agent').innerText())).toContain('range');
    await page.locator('#agent').selectOption({ label: 'range' });
    await page.locator('#question').fill('takings');
    await page.locator('#send').click();
    await expect.poll(() => page.locator('#messages').innerText()).toMatch(/6,601|6\.6K/);
  });

  it('shows a person’s row rule, and whether their question would wait for approval', async () => {
    await open('view-as?person=east@example.com&question=revenue');
    expect(await row('orders').first().innerText()).toMatch(/region.*'华东'/);
    expect(await text()).toMatch(/Approval\s+Not needed[\s\S]*reads sensitive columns unmasked\s+Approvers\s+managers/);
    await open('view-as?person=finance@example.com&question=Who are our customers?');
    expect(await text()).toMatch(/Waits for approval\s*It reads sensitive columns unmasked/);
    await open('view-as?person=finance@example.com&question=How is the mood?');
    expect(await text()).toContain('Depends on the query that the model writes');
  });

  it('refuses a bot whose token is rejected, with the reason, and tests one that is saved', async () => {
    const { botToken, signingSecret, apiUrl } = harness.fake.botConfig('http');
    await open('bots/edit?platform=slack');
    await field('mode').selectOption('http');
    for (const [name, value] of Object.entries({ name: 'second', botToken: 'xoxb-wrong', signingSecret, apiUrl }))
      await field(name).fill(value);
    await follow(button('Save'));
    expect(await page.locator('.fault').innerText()).toContain('rejected botToken (invalid_auth)');
    expect(harness.service().runtime.workspace.config().bots).not.toHaveProperty('second');

    await field('botToken').fill(botToken);
    await follow(button('Test'));
    expect(await page.getByRole('status').innerText()).toBe('The test passed.');
    await follow(button('Save'));
    await follow(row('second').getByRole('button', { name: 'Test' }));
    expect(await page.getByRole('status').innerText()).toBe('The test passed.');
  });

  it('makes one key for a double click on Create, and shows it', async () => {
    await open('keys');
    await page.route('**/keys/create', async (route) => {
      const response = await route.fetch();
      await new Promise((resolve) => setTimeout(resolve, 300));
      await route.fulfill({ response }).catch(() => {});
    });
    await field('name').fill('Dashboard');
    await field('person').fill('finance@example.com');
    await Promise.all([
      page.waitForEvent('load'),
      button('Create').evaluate((create: HTMLElement) => {
        create.click();
        setTimeout(() => create.click(), 100);
      }),
    ]);
    const key = await page.locator('.banner pre').innerText();
    expect(await openApiKeys(store()).verify(key)).toMatchObject({ name: 'Dashboard' });
  });

  it('keeps a form, with its password, when the sign-in has expired', async () => {
    await open('datasources/edit');
    await field('name').fill('copy');
    await field('url').fill(harness.database.url);
    await field('password').fill('typed');
    await page.context().clearCookies();
    await button('Save').click();
    await page.getByText('Your sign-in has expired').waitFor();
    expect(await field('password').inputValue()).toBe('typed');

    await page.request.get(harness.service().signInLink);
    await follow(button('Save'));
    expect(await page.getByRole('status').innerText()).toBe('Saved and in effect.');
  });

  it('keeps a form through a change of language, also after a refusal, and stores no secret', async () => {
    await page.addInitScript(() => {
      Object.assign(window, { storedAtLoad: JSON.stringify({ ...sessionStorage, ...localStorage }) });
    });
    await open('datasources/edit');
    await field('name').fill('bad name');
    await field('url').fill('mysql://reader:SECRET@127.0.0.1:1/shop');
    await field('password').fill('SECRET');
    await follow(page.getByRole('link', { name: '中文' }));
    expect(await page.evaluate('storedAtLoad')).toMatch(/^(?!.*SECRET).*bad name/);
    expect(await field('url').inputValue()).toBe('mysql://reader@127.0.0.1:1/shop');
    expect(await page.evaluate('JSON.stringify(sessionStorage)')).not.toContain('bad name');

    await follow(button('保存'));
    expect(await page.locator('.fault').innerText()).toContain('只能使用文字');
    await follow(page.getByRole('link', { name: 'English' }));
    expect(await page.locator('h2').innerText()).toBe('Add a datasource');
    expect(await field('name').inputValue()).toBe('bad name');
  });

  it('says what goes with an agent, and deletes it despite a binding in the playground', async () => {
    await addAgent('old');
    await (await harness.service().runtime.getAgent('old')).knowledge.addTerm({ names: ['GMV'], means: 'All sales' });
    await store().bindings.add({ bot: 'web', chatId: 'web:gone:old' }, 'old');
    await open('agents');
    const old = page.locator('tr', { has: page.getByText('old', { exact: true }) });
    await old.locator('summary').click();
    expect(await old.innerText()).toContain('and also: uploaded knowledge (1), chat bindings (1)');
    await follow(old.getByRole('button', { name: 'Yes, go ahead' }));
    expect(await page.getByRole('status').innerText()).toBe('Deleted.');
    expect(await store().bindings.all()).toEqual([]);
  });

  it('edits a term, and refuses a name that another term has', async () => {
    const { knowledge } = await harness.service().runtime.getAgent('sales');
    await knowledge.addTerm({ names: ['GMV', '成交额'], means: 'All sales', who: ['finance'] });
    await knowledge.addTerm({ names: ['AOV'], means: 'Sales per order' });
    await open('knowledge?agent=sales');
    await field('names').fill('Turnover, gmv');
    await field('means').fill('Something else');
    await follow(button('Add').first());
    expect(await page.getByRole('alert').innerText()).toContain('"gmv" is already there');

    await follow(row('GMV').getByRole('link', { name: 'Edit' }));
    await field('names').fill('Turnover, 成交额, AOV');
    await field('means').fill('Sales before refunds');
    await follow(button('Save'));
    expect(await page.getByRole('alert').innerText()).toContain('"AOV" is already there');
    await field('names').fill('Turnover, 成交额');
    await follow(button('Save'));
    expect((await knowledge.list()).filter(({ name }) => name !== 'AOV')).toMatchObject([
      { name: 'Turnover', aliases: ['成交额'], text: 'Sales before refunds', who: ['finance'] },
    ]);
  });

  it('shows in a trace the repair, the 👎 comment and the reviewer’s SQL, in Chinese too', async () => {
    const { finance: user, model, fake } = harness;
    model.replies(
      sqlModelReply('SELECT COUNT(*) AS n FROM clients'),
      sqlModelReply('SELECT COUNT(*) AS n FROM orders'),
    );
    const message = await harness.ask({
      user,
      chat: fake.directChat(user),
      text: 'How many clients are there really?',
    });
    const why = await harness.press({ user, message, label: '👎' });
    await harness.settle();
    await fake.click({ user, message: why, input: 'That counts orders' });
    await harness.settle();
    await open('reviews');
    await field('sql').fill('SELECT COUNT(*) AS n FROM customers');
    await follow(button('Mark as verified'));

    await open('audit?action=ask&text=clients');
    await follow(page.locator('tbody a'));
    expect(await text()).toMatch(
      /finance@example.com: That counts orders[\s\S]*Attempt 1[\s\S]*FROM clients[\s\S]*SQL after repair[\s\S]*FROM orders[\s\S]*reviewer verified[\s\S]*FROM customers/,
    );
    await follow(page.getByRole('link', { name: '中文' }));
    const labels = await page.locator('.timings div, .tag, dt, h3, th, summary').allInnerTexts();
    expect(labels.filter((label) => !/\p{Script=Han}/u.test(label))).toEqual(['ID']);
  });

  it('finds a person by a part of their address, and names the API key in the trace', async () => {
    const { key } = await openApiKeys(store()).create({ name: 'Nightly job', person: 'south@example.com' });
    await page.request.post(`${harness.service().url}/api/v1/ask`, {
      headers: { authorization: `Bearer ${key}` },
      data: { agent: 'sales', text: 'revenue' },
    });
    await open('audit');
    await field('person').fill('SOUT');
    await follow(button('Search'));
    expect(await page.locator('tbody tr').allInnerTexts()).toEqual([expect.stringContaining('south@example.com')]);
    await follow(page.locator('tbody a'));
    expect(await text()).toMatch(/API key\s+Nightly job/);
  });

  it('has every cell and button of every page on a phone’s screen', async () => {
    await harness.ask({ user: harness.east, chat: harness.fake.directChat(harness.east), text: 'revenue by region' });
    await page.setViewportSize({ width: 360, height: 740 });
    for (const { name } of consolePages) {
      await open(name);
      const outside = await page
        .locator('main :is(td[data-label], button, .button)')
        .evaluateAll((all) =>
          all.filter((each) => each.getBoundingClientRect().right > 360).map((each) => each.textContent),
        );
      expect(outside, name).toEqual([]);
    }
  });

  it('says why a bot in the config file is not connected', async () => {
    const bot = { ...harness.fake.botConfig('socket'), agent: 'sales' };
    harness.configure({
      config: { bots: { bot, broken: { ...harness.fake.botConfig('http'), botToken: 'xoxb-wrong' } } },
    });
    await expect
      .poll(() => open('bots?lang=zh-CN').then(text))
      .toMatch(/broken[\s\S]*未连接\s+平台拒绝了 botToken（invalid_auth）/);
    await follow(row('broken').getByRole('button', { name: '测试' }));
    expect(await page.getByRole('alert').innerText()).toContain('平台拒绝了 botToken');
  });
});
