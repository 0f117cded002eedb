import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { deleteAgentData } from '../../../src/app/admin/delete-agent-data.js';
import { isBrowserMissing, launchBrowser } from '../../support/browser.js';
import { type ChatHarness, startChatHarness, startServiceInProcess } from '../../support/chat-harness.js';
import { sampleProjectGrants } from '../../support/sample-project.js';
import { linkPath } from './console/visitor.js';

const dayMs = 86_400_000;

describe.skipIf(isBrowserMissing())('the web chat, in Chromium', () => {
  let browser: Browser;
  let harness: ChatHarness;
  beforeAll(async () => {
    browser = await launchBrowser();
    harness = await startChatHarness('slack', {
      model: false,
      agent: { access: sampleProjectGrants, approval: { when: ['sensitive'], approvers: ['boss@example.com'] } },
      moreSql: Array.from(
        { length: 40 },
        (_, day) =>
          `INSERT INTO orders VALUES (${10 + day}, 1, '华东', 'x', ${1000 + day}.25, date('2025-01-01', '+${day} days'));`,
      ).join(''),
      config: {
        playground: { roles: { Finance: 'finance@example.com', Boss: 'boss@example.com' } },
        server: { url: 'https://tabletalk.example.com' },
      },
    });
  });
  afterAll(() => Promise.all([browser.close(), harness.close()]));

  async function openPage() {
    const page = await browser.newPage({ viewport: { width: 1200, height: 900 }, locale: 'en-US' });
    const errors: string[] = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => /Content Security/i.test(message.text()) && errors.push(message.text()));
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    return page;
  }
  const operatorLink = (url = harness.service().url) => url + new URL(harness.service().signInLink).search;
  const shows = (page: Page, text: string | RegExp) => page.locator('.message.bot', { hasText: text }).last().waitFor();
  const ask = (page: Page, text: string) => page.fill('#question', text).then(() => page.keyboard.press('Enter'));
  const newChat = (page: Page) => page.click('#new-chat').then(() => page.locator('#welcome').waitFor());
  /** A test server has a port of its own, and the cookie is named after it. Behind one address it would be the same. */
  async function goTo(page: Page, url: string) {
    const { port } = new URL(url);
    const cookies = await page.context().cookies();
    await page.context().addCookies(cookies.map((each) => ({ ...each, name: each.name.replace(/\d+$/, port) })));
    await page.goto(url);
  }
  async function signIn(page: Page, user: ChatHarness['boss']) {
    await page.goto(harness.service().url + linkPath(await harness.ask({ user, text: 'sign in' })));
    await page.getByText(`Continue as ${user.name}`).click();
    await page.waitForURL(({ pathname }) => pathname !== '/sign-in');
  }

  it('keeps the sign-in, the chats, a schedule and an approval through a restart and New chat', async () => {
    const page = await openPage();
    await page.goto(operatorLink());
    await ask(page, 'revenue by region in May 2025');
    await shows(page, '5,000.55');
    await ask(page, 'every day at 9 send total orders');
    await shows(page, 'Every day at 9:00');
    // The same schedule in another chat is still one.
    await newChat(page);
    await ask(page, 'every day at 9 send total orders');
    await shows(page, 'Next runs');
    await ask(page, 'schedules');
    await shows(page, 'Cancel 1');
    expect(await page.getByText('Cancel 2').count()).toBe(0);
    await newChat(page);
    await ask(page, 'Who are our customers?');
    await shows(page, /approv/i);
    await newChat(page);
    await harness.settle();
    await harness.restart();
    await goTo(page, harness.service().url);

    await page.selectOption('#role', { index: 1 });
    await page.getByRole('button', { name: 'Approve' }).click();
    await harness.settle();
    await page.click('#unread');
    await shows(page, '10055550001');

    await page.getByRole('button', { name: /^revenue by region/ }).click();
    await expect
      .poll(() => page.locator('img.chart').evaluate((image: HTMLImageElement) => image.naturalWidth))
      .toBeGreaterThan(0);
    await newChat(page);
    harness.clock.aheadMs += dayMs;
    await harness.settle();
    await page.goto(operatorLink());
    await page.locator('#chat-list .unread', { hasText: 'revenue by region' }).click();
    // The first answer, the confirmation, and the run.
    await expect.poll(() => page.locator('.message.bot').count()).toBe(3);
    expect(await page.locator('.message.bot').last().innerText()).toMatch(/Orders[\s\S]*Every day at 9:00/);
    expect((await harness.audit({ action: 'schedule' }))[0]).toMatchObject({ outcome: 'answer', bot: 'web' });
  });

  it('shows at once what another process answers, from a file that was sent to this one', async () => {
    const other = await startServiceInProcess(harness.file, harness.clock);
    onTestFinished(other.close);
    await other.runtime.worker.drain();
    await harness.restart();
    const page = await openPage();
    await page.goto(operatorLink(other.url));
    await newChat(page);
    const buffer = Buffer.from('city,visits\nOslo,4000\nOslo,321\nRome,5\n');
    await page.setInputFiles('#picker', { name: 'visits.csv', mimeType: 'text/csv', buffer });
    await ask(page, 'visits by city');
    await shows(page, '4,321');
    await page.getByText('Open in full').click();
    await page.locator('.interactive svg').waitFor();
  });

  it('takes an employee from a card to all its rows and an interactive chart, and to a report', async () => {
    const { finance } = harness;
    const card = await harness.ask({ user: finance, text: 'revenue by day from 2025-01-01 to 2025-02-09' });
    const page = await openPage();
    const refused = await page.goto(harness.service().url + linkPath(card));
    expect([refused?.status(), await page.innerText('main')]).toEqual([401, expect.stringContaining('sign in')]);
    await signIn(page, finance);

    const chart = page.locator('.interactive');
    await chart.locator('svg').waitFor();
    expect(await page.locator('tbody tr').count()).toBe(40);
    const dot = await chart.locator('.mark-line path').boundingBox();
    await page.mouse.move(dot?.x ?? 0, (dot?.y ?? 0) + (dot?.height ?? 0));
    expect(await page.innerText('.tooltip')).toMatch(/2025.*\n.*¥1,000\.25/);
    await chart.press('ArrowRight');
    expect(await page.innerText('.tooltip')).toContain('¥1,001.25');
    await page.getByLabel('Filter rows').fill('1,039');
    expect(await page.locator('tbody tr:visible').count()).toBe(1);
    const policy = (await page.reload())?.headers()['content-security-policy'];
    expect(policy).toMatch(/^default-src 'none'; script-src 'self' 'sha256-[^' ]+'; style-src 'self';/);

    const report = await harness.ask({ user: finance, text: 'why did revenue change in May 2025?' });
    await page.goto(harness.service().url + linkPath(report));
    await page.locator('.interactive svg').first().waitFor();
    expect(await page.innerText('main')).toMatch(/South[\s\S]*SELECT/);
  });

  it('shows a Chinese answer in full at 320 px, in a font that has its characters', async () => {
    const page = await openPage();
    await signIn(page, harness.finance);
    await page.setViewportSize({ width: 320, height: 640 });
    const card = await harness.ask({ user: harness.finance, text: '2025年1月每天的销售额' });
    await page.goto(harness.service().url + linkPath(card));
    await page.locator('.interactive svg').waitFor();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
    const fonts = () => page.evaluate(() => [...document.fonts].map(({ status }) => status));
    await expect.poll(fonts).toEqual(['loaded']);
  });

  it('lets an employee chat under their own grants, and sends their request to the real approver', async () => {
    const page = await openPage();
    await signIn(page, harness.east);
    await ask(page, 'revenue by region in May 2025');
    await shows(page, '500.50');
    expect(await page.innerText('body')).not.toMatch(/South|Console|visits/);
    expect(await page.innerText('header')).toContain('East');
    await page.getByText('Sign out').click();
    await page.getByText('To sign in').waitFor();

    await signIn(page, harness.finance);
    const request = await harness.next(() => ask(page, 'Who are our customers?'));
    await harness.fake.click({ user: harness.boss, message: request, label: 'Approve' });
    await shows(page, '10055550001');

    await deleteAgentData(harness.service().runtime.store, 'sales');
    await page.locator('#no-chats').waitFor();
  });
});
