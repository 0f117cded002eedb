import { join } from 'node:path';
import Database from 'libsql';
import type { Locator } from 'playwright-core';
import { describe, expect, it } from 'vitest';
import { figureOf, isReal, isSale, shopSql } from '../../../app/finance/shop.js';
import { chatFakes } from '../../../fakes/chat-fakes.js';
import { isBrowserMissing, launchBrowser } from '../../../support/browser.js';
import { startServiceInProcess } from '../../../support/chat-harness.js';
import { createTempFolder } from '../../../support/temp-folder.js';

describe.skipIf(isBrowserMissing())('the first-run guide in Chromium', () => {
  it('leads from an empty config to a chat whose revenue matches finance, on a phone', async (test) => {
    const { cwd: folder } = createTempFolder({ 'tabletalk.yaml': 'timezone: UTC' });
    const database = new Database(join(folder, 'shop.db'));
    database.exec(shopSql);
    database.close();
    const [service, browser, fake] = await Promise.all([
      startServiceInProcess(join(folder, 'tabletalk.yaml')),
      launchBrowser(),
      chatFakes.find(({ platform }) => platform === 'slack').startFake({ rateLimits: false }),
    ]);
    test.onTestFinished(async () => {
      await Promise.all([browser.close(), service.close()]);
      await fake.close();
    });
    const page = await browser.newPage({ locale: 'en-US', viewport: { width: 390, height: 800 } });
    const field = (name: string) => page.locator(`[name="${name}"]:not([type=hidden])`);
    const button = (name: string) => page.getByRole('button', { name, exact: true });
    const link = (name: string) => page.locator('main').getByRole('link', { name, exact: true });
    const text = () => page.locator('main').innerText();
    async function follow(target: Locator) {
      await Promise.all([page.waitForEvent('load'), target.click()]);
      expect(await page.locator('main').evaluate((main) => main.scrollWidth), page.url()).toBeLessThanOrEqual(390);
    }

    await page.goto(service.signInLink);
    await field('url').fill('sqlite:shop.db');
    await follow(button('Connect'));
    expect(await text()).toContain('full path');
    await field('url').fill(`sqlite:${join(folder, 'shop.db')}`);
    await follow(button('Connect'));

    expect(await link('Set a model').getAttribute('href')).toBe('/console/models');
    await field('table:refunds').uncheck();
    await follow(button('Draft the definitions'));
    expect(service.runtime.getConfig().agents.shop.access).toMatchObject([{ tables: ['orders', 'stores'] }]);
    await page.getByText('Paste the SQL of your reports').click();
    await field('reports').fill(
      'SELECT sum(o.amount_cents) FROM orders o JOIN stores s ON s.id = o.store_id; nonsense',
    );
    await follow(button('Draft again'));
    expect(await text()).toContain('sum(amount_cents)');
    expect(await page.locator('.banner.warn').innerText()).toContain('left out: 2.');
    await follow(link('Next'));

    const value = figureOf('2025-02', (order) => isSale(order) && isReal(order) && order.amount + order.fee, 'paidAt');
    const figure = value.toLocaleString('en', { minimumFractionDigits: 2 });
    await field('metric').fill('revenue');
    await field('period').fill('February 2025');
    await field('figure').fill('about that much');
    await follow(button('Find the definition'));
    expect(await page.locator('.fault').innerText()).toContain('Give one number');
    await field('figure').fill(figure);
    await follow(button('Find the definition'));
    expect(await page.locator('.bridge .total').first().innerText()).toContain(figure);
    await follow(button('Save this definition').first());

    await follow(button('Ask'));
    expect(await page.locator('.card').innerText()).toContain(figure);
    await field('question').fill('what should we do next');
    await follow(button('Ask'));
    expect((await page.locator('.card').innerText()).trim()).toMatch(/language model[^:]*$/);
    await follow(link('Next'));

    await follow(page.getByRole('link', { name: '中文' }));
    await follow(link('Slack'));
    const bot = fake.botConfig('socket');
    for (const name of ['botToken', 'appToken', 'apiUrl']) await field(name).fill(bot[name]);
    await follow(button('保存机器人'));
    const user = fake.addUser({ name: 'Li', email: 'li@example.com' });
    const chat = fake.directChat(user);
    await field('chatId').fill(chat.id);
    await follow(page.locator('form button.primary'));
    expect(await text()).toContain('全部完成');
    expect(await page.locator('.guide .done').count()).toBe(7);
    await expect.poll(async () => (await page.reload()) && page.locator('dd .good').count()).toBe(1);
    await fake.say({ user, chat, text: 'revenue 2025-02' });
    await fake.waitFor((message) => message.text.includes(figure));

    const { url, runtime } = service;
    const { value: stored, revision } = await runtime.store.records('settings').getVersioned('agents:shop');
    const semantic = stored.fields.semantic.replace(/(fee_cents, 0\)\) \/ )100\.0/, '$110.0');
    const form = { ...stored.fields, existing: 'shop', revision, semantic };
    const refused = await page.request.post(`${url}/console/agents/save`, { form, headers: { origin: url } });
    expect([refused.status(), await refused.text()]).toEqual([400, expect.stringContaining(`应为 ${figure}`)]);
    await page.setViewportSize({ width: 390, height: 1600 });
    expect((await page.locator('nav').boundingBox()).height).toBeLessThan(250);
    await page.goto(`${url}/console/semantic/metric?agent=shop&key=revenue`);
    await field('sql').fill('sum(fee_cents)');
    await follow(button('保存'));
    expect(await text()).toMatch(/“财务对数”页的一条核对不再成立。revenue 在/);
    await follow(page.locator('nav').getByRole('link', { name: '修改记录' }));
    expect(await text()).toContain('新增 · 核对项');
    await follow(page.locator('nav').getByRole('link', { name: '财务对数' }));
    expect(await page.locator('td .tag').innerText()).toBe('一致');
    await page.locator('.careful summary').click();
    await follow(page.locator('.careful button'));
    expect(await text()).toContain('还没有核对过数字');
  }, 180_000);
});
