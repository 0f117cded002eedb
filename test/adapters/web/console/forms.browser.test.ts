import { readFileSync } from 'node:fs';
import type { Browser } from 'playwright-core';
import { beforeAll, describe, expect, it } from 'vitest';
import { isBrowserMissing, launchBrowser } from '../../../support/browser.js';
import { type ChatHarness, startChatHarness } from '../../../support/chat-harness.js';
import { asOperator } from './visitor.js';

const semantic = `# Owned by finance
tables:
  orders: { time: ordered_on }
metrics:
  revenue:
    names: [revenue]
    table: orders
    sql: sum(amount) # with tax
dimensions:
  region: { table: orders, sql: region }`;

describe.skipIf(isBrowserMissing())('the console’s forms in Chromium', () => {
  let harness: ChatHarness;
  let browser: Browser;
  let agents = 0;
  beforeAll(async () => {
    // MySQL and MariaDB sum words as 0, as SQLite does.
    const engine = process.env.TEST_MYSQL_URL ? 'mysql' : 'sqlite';
    [harness, browser] = await Promise.all([startChatHarness('slack', { model: false, engine }), launchBrowser()]);
    return () => Promise.all([browser.close(), harness.close()]);
  });

  /** A new agent with a chat of its own, and a page that fails the test on any script or policy error. */
  async function open(test, path) {
    const agent = `shop${++agents}`;
    const { url, signInLink } = harness.service();
    const operator = await asOperator(harness.service());
    const chat = harness.fake.directChat(harness.east);
    await operator.post('agents/save', { name: agent, datasource: 'firm', semantic });
    await operator.post('bots/bind', { bot: 'bot', chatId: chat.id, agent });
    const page = await browser.newPage({ locale: 'en-US' });
    const complaints = [];
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on('console', (message) => !/status of 400/.test(message.text()) && complaints.push(message.text()));
    const go = (to) => page.goto(`${url}/console/${to.replace('AGENT', agent)}`);
    await page.request.get(signInLink);
    await go(path);
    test.onTestFinished(async () => {
      await page.close();
      expect(complaints).toEqual([]);
    });
    return {
      page,
      go,
      ask: async (text) => (await harness.ask({ user: harness.east, chat, text })).text,
      click: (name) => page.getByRole('button', { name, exact: true }).first().click(),
      shows: (selector, text) =>
        expect.poll(async () => (await page.locator(selector).allInnerTexts()).join()).toMatch(text),
      add: async (label, item) => {
        await page.getByLabel(label, { exact: true }).fill(item);
        await page.keyboard.press('Enter');
      },
    };
  }

  it('builds a metric from pickers, previews it, downloads it and undoes it', async (test) => {
    const { page, go, ask, click, shows, add } = await open(test, 'semantic?agent=AGENT');
    await page.getByRole('link', { name: 'Add a metric' }).click();
    await page.locator('[name=key]').fill('rush');
    await add('What people call it', 'rush sales');
    await page.locator('[name=table]').selectOption('orders');
    await page.locator('#sql-column').selectOption('amount');
    await page.locator('[name=pickedColumn]').selectOption('note');
    await page.locator('#picked-value').selectOption({ label: 'rush (2)' });
    await shows('#preview strong', '400.4');
    await page.locator('#picked-value').selectOption({ label: 'gift (1)' });
    await shows('#preview strong', '600.6');
    await shows('#preview pre', "note IN ('rush', 'gift')");
    await click('Save');
    await shows('[role=status]', 'Saved and in effect.');
    expect(await ask('rush sales')).toContain('600.6');

    const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Download YAML').click()]);
    const added =
      "  rush:\n    names: [rush sales]\n    table: orders\n    sql: sum(amount)\n    filter: note IN ('rush', 'gift')\n";
    expect(readFileSync(await download.path(), 'utf8')).toBe(`${semantic.replace('dimensions:', `${added}$&`)}\n`);

    await go('history?name=AGENT');
    await shows('tbody tr:first-child', /Server operator.*Added · Metrics rush/s);
    await page.getByRole('link', { name: 'View', exact: true }).first().click();
    await shows('ins', 'names: [rush sales]');
    await page.getByText('Undo').click();
    await click('Yes, go ahead');
    await shows('[role=status]', 'Undone');
    await go('agents/edit?existing=AGENT');
    expect(await page.locator('[name=semantic]').inputValue()).toBe(semantic);
  });

  it.for([
    ['select sum(amount) from orders', 'not a whole query'],
    ['sum(region)', 'holds text and not numbers'],
  ])('refuses %s in the form, and on Test and Save in YAML', async ([sql, reason], test) => {
    const { page, go, click, shows } = await open(test, 'semantic/metric?agent=AGENT&key=revenue');
    await page.locator('[name=sql]').fill(sql);
    await shows('#preview', reason);
    await click('Save');
    await shows('[role=alert], #entry .fault', reason);
    expect(await page.locator('[name=sql]').inputValue()).toBe(sql);
    for (const button of ['Test', 'Save']) {
      await go('agents/edit?existing=AGENT');
      await page.locator('[name=semantic]').fill(semantic.replace('sum(amount)', sql));
      await click(button);
      await shows('.fault[data-line]', new RegExp(`Line [58]:.*${reason}`));
    }
  });

  it('marks a mistake at its line while YAML is typed, and saves what the editor shows', async (test) => {
    const { page, ask, click, shows } = await open(test, 'semantic?agent=AGENT');
    await page.getByRole('link', { name: 'Edit as YAML' }).click();
    await page.locator('[data-editor=semantic] .cm-focused').waitFor();
    await page.keyboard.press('Control+End');
    await page.keyboard.insertText('\n  memo:\n    table: orders\n    sql: not');
    await page.keyboard.type('t');
    await shows('.fault', /Line 13:.*no column "nott"/);
    await shows('.cm-lintRange-error', 'sql');
    await page.keyboard.press('Backspace');
    await page.keyboard.type('e');
    await expect.poll(() => page.locator('.fault').count()).toBe(0);
    await click('Save');
    await shows('[role=status]', 'Saved');
    expect(await ask('revenue by memo')).toContain('gift');
  });

  it('warns of a restriction that a wider grant overrides, and answers a repeated question after each edit', async (test) => {
    const { page, go, ask, click, shows, add } = await open(test, 'semantic/metric?agent=AGENT&key=revenue');
    expect(await ask('revenue')).toContain('6,601.15');
    await page.locator('[name=filter]').fill("note <> 'gift'");
    await click('Save');
    await shows('[role=status]', 'Saved');
    expect(await ask('revenue')).toContain('6,400.95');

    await go('access/grant?agent=AGENT');
    await add('Who', 'regional');
    await add('Tables', '*');
    await page.locator('[name="rows.0.key"]').fill('orders');
    await page.locator('[name=pickedColumn]').selectOption('region');
    await page.locator('#picked-value').selectOption(':region');
    await shows('#preview', /does not limit regional.*Rows that match\s+3/s);
    await click('Save');
    await shows('[role=alert]', 'the grant for everyone already gives orders');
    await page.getByLabel('I have read the warning').check();
    await click('Save');
    await shows('.banner.warn', '#2 This does not limit regional');
    await page.getByText('Delete', { exact: true }).first().click();
    await click('Yes, go ahead');
    await shows('[role=status]', 'Deleted');
    expect(await page.locator('.banner.warn').count()).toBe(0);
    expect(await ask('revenue')).toContain('400.4');
  });

  it('previews a dimension that is reached through a key, and the SQL with its table’s filter', async (test) => {
    const { page, go, click, shows } = await open(test, 'agents/edit?existing=AGENT');
    const tables = `{ time: ordered_on, filter: amount > 0, joins: { customer_id: customers.id } }`;
    const buyer = '\n  buyer: { table: customers, sql: id, via: orders.customer_id }';
    await page.locator('[name=semantic]').fill(semantic.replace('{ time: ordered_on }', tables) + buyer);
    await click('Save');
    await shows('[role=status]', 'Saved');
    await go('semantic/dimension?agent=AGENT&key=buyer');
    await shows('#preview thead', /Buyer\s+Rows/);
    await page.getByText('SQL as it runs').click();
    await shows('#preview details[open]', 'amount > 0');
  });

  it('fits every form on a phone, in Chinese', async (test) => {
    const { page, go, shows } = await open(test, 'groups/group?lang=zh-CN');
    await page.setViewportSize({ width: 360, height: 800 });
    for (const path of [
      'semantic/metric?agent=AGENT&key=revenue',
      'semantic/dimension?agent=AGENT&key=region',
      'semantic/table?agent=AGENT&table=orders',
      'semantic/join?agent=AGENT',
      'access/grant?agent=AGENT&key=1',
      'access/approval?agent=AGENT',
      'groups/group',
    ]) {
      await go(path);
      await shows('#preview', /\p{Script=Han}/u);
      expect(await page.locator('main').evaluate((main) => main.scrollWidth), path).toBeLessThanOrEqual(360);
      expect((await page.locator('#preview').boundingBox()).y, path).toBeLessThan(800);
    }
  });
});
