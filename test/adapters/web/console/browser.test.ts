import { describe, expect, it } from 'vitest';
import { consolePages } from '../../../../adapters/web/console/menu.js';
import { createSignInLink } from '../../../../src/app/admin/sign-in.js';
import { isBrowserMissing, launchBrowser } from '../../../support/browser.js';
import { startChatHarness } from '../../../support/chat-harness.js';

describe.skipIf(isBrowserMissing())('the console in Chromium', () => {
  it('signs an admin in, takes a mended form, and shows every page in Chinese on a phone', async (test) => {
    const [harness, browser] = await Promise.all([startChatHarness('slack'), launchBrowser()]);
    test.onTestFinished(async () => void (await Promise.all([browser.close(), harness.close()])));
    await harness.ask({ user: harness.east, chat: harness.fake.directChat(harness.east), text: 'revenue' });
    const page = await browser.newPage({ locale: 'en-US' });
    const complaints: string[] = [];
    page.on('console', (message) => !message.text().includes('400') && complaints.push(message.text()));

    await page.goto(await createSignInLink(harness.service().runtime, harness.boss));
    await page.getByRole('button', { name: 'Continue as Boss' }).click();
    await page.waitForURL('**/usage');
    const widths = await page
      .locator('img.chart')
      .evaluateAll((all: HTMLImageElement[]) => all.map((each) => each.naturalWidth));
    expect(widths.filter(Boolean)).toHaveLength(4);

    await page.getByRole('link', { name: 'Agents' }).click();
    await page.getByRole('link', { name: 'Add an agent' }).click();
    const grants = '\n- who: everyone\n  tables: [prodcts]';
    await page.getByLabel('Name').fill('range');
    await page.locator('[name=access]').fill(grants);
    await page.getByRole('button', { name: 'Save' }).click();
    expect(await page.locator('.fault').innerText()).toMatch(/Line 3.*products/);
    expect(await page.locator('[name=access]').inputValue()).toBe(grants);
    await page.locator('[name=access]').fill(grants.replace('prodcts', 'products'));
    await page.getByRole('button', { name: 'Save' }).click();
    expect(await page.getByRole('status').innerText()).toBe('Saved and in effect.');
    await page.getByText('Delete', { exact: true }).click();
    await page.getByRole('button', { name: 'Yes, go ahead' }).click();
    await page.waitForURL('**/agents?done=removed');

    await page.getByRole('link', { name: '中文' }).click();
    await page.setViewportSize({ width: 390, height: 800 });
    for (const { name } of consolePages) {
      await page.goto(`${harness.service().url}/console/${name}`);
      expect(await page.locator('h2').innerText(), name).toMatch(/\p{Script=Han}/u);
      expect(await page.locator('main').evaluate((main) => main.scrollWidth), name).toBeLessThanOrEqual(390);
      expect(await page.locator('nav').evaluate((nav) => nav.scrollWidth), name).toBeLessThanOrEqual(390);
    }
    await page.getByRole('button', { name: '退出登录' }).click();
    expect(await page.locator('main').innerText()).toContain('登录链接');
    expect(complaints.filter((text) => !text.includes('401'))).toEqual([]);
  });

  it('refuses a save from an older tab, keeps what was typed, and saves it on purpose', async (test) => {
    const [harness, browser] = await Promise.all([startChatHarness('slack'), launchBrowser()]);
    test.onTestFinished(async () => void (await Promise.all([browser.close(), harness.close()])));
    const { url, signInLink, runtime } = harness.service();
    const context = await browser.newContext({ locale: 'en-US' });
    const [older, newer] = [await context.newPage(), await context.newPage()];
    await older.goto(signInLink);
    await older.goto(`${url}/console/agents/edit?name=range`);
    await older.getByRole('button', { name: 'Save' }).click();
    for (const tab of [older, newer]) await tab.goto(`${url}/console/agents/edit?existing=range`);

    const access = '- who: everyone\n  tables: [orders]\n  rows: { orders: "id = 1" }';
    await newer.locator('[name=access]').fill(access);
    await newer.getByRole('button', { name: 'Save' }).click();
    await older.locator('[name=description]').fill('Typed with care');
    await older.getByRole('button', { name: 'Save' }).click();
    expect(await older.getByRole('alert').innerText()).toContain('Not saved');
    expect(await older.locator('dl').innerText()).toContain(access);
    expect(runtime.workspace.config().agents.range?.description).toBeUndefined();

    await older.locator('[name=access]').fill(access);
    await older.getByRole('button', { name: 'Save over the stored version' }).click();
    await older.waitForURL('**/agents?done=saved');
    expect(runtime.workspace.config().agents.range?.description).toBe('Typed with care');
  });

  it('saves knowledge to the agent that the page shows', async (test) => {
    const sales = { datasource: 'firm', semantic: 'model.yaml' };
    const config = { agents: { sales, other: sales } };
    const [harness, browser] = await Promise.all([startChatHarness('slack', { config }), launchBrowser()]);
    test.onTestFinished(async () => void (await Promise.all([browser.close(), harness.close()])));
    const page = await browser.newPage({ locale: 'en-US' });
    await page.goto(harness.service().signInLink);
    await page.goto(`${harness.service().url}/console/knowledge`);
    await page.getByRole('link', { name: 'other' }).click();
    await page.waitForURL('**/knowledge?agent=other');
    await page
      .locator('[name=file]')
      .setInputFiles({ name: 'pay.md', mimeType: 'text/plain', buffer: Buffer.from('Paid in March.') });
    await page.locator('[name=documentWho]').fill('finance');
    await page.getByRole('button', { name: 'Upload' }).click();
    await page.locator('td summary', { hasText: 'finance' }).click();
    await page.locator('[name=who]').fill('finance, managers');
    await page.getByRole('button', { name: 'Save' }).click();
    await page.locator('td summary', { hasText: 'managers' }).waitFor();

    const listed = async (name: string) => (await harness.service().runtime.workspace.agent(name)).knowledge.list();
    expect(await page.locator('main a.primary').innerText()).toBe('other');
    expect(await listed('other')).toMatchObject([{ name: 'pay.md', who: ['finance', 'managers'] }]);
    expect(await listed('sales')).toEqual([]);
  });

  it('is a click away from the playground', async (test) => {
    const [harness, browser] = await Promise.all([startChatHarness('slack'), launchBrowser()]);
    test.onTestFinished(async () => void (await Promise.all([browser.close(), harness.close()])));
    const page = await browser.newPage({ locale: 'en-US' });
    await page.goto(harness.service().signInLink);
    await page.getByRole('link', { name: 'Console' }).click();
    expect(await page.locator('.who').innerText()).toBe('Server operator');
  });
});
