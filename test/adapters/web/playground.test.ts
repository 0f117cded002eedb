import { readFile } from 'node:fs/promises';
import type { Browser, Page } from 'playwright-core';
import sharp from 'sharp';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { parsePlaygroundChatId } from '../../../adapters/web/playground/chats.js';
import { resultBlocks } from '../../../cards/blocks/result-blocks.js';
import type { Card } from '../../../cards/card.js';
import { chartWidth, smallFontSize } from '../../../src/charts/theme.js';
import { byRegion } from '../../results/samples.js';
import { isBrowserMissing, launchBrowser } from '../../support/browser.js';
import { analyst, cardOf, manager, type Playground, saying, startPlayground } from './harness.js';

describe.skipIf(isBrowserMissing())('the playground in a browser', () => {
  let browser: Browser;
  let playground: Playground;
  let page: Page;
  let errors: string[];

  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());
  beforeEach(async () => {
    playground = await startPlayground();
    page = await browser.newPage({ viewport: { width: 360, height: 740 }, locale: 'en-US' });
    errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => /Content Security/i.test(message.text()) && errors.push(message.text()));
    await page.goto(playground.link);
    await page.locator('#starters button').waitFor();
  });
  afterEach(async () => {
    await page.close();
    await playground.close();
    expect(errors).toEqual([]);
  });

  async function eventAfter(action: () => Promise<unknown>) {
    const count = playground.events.length;
    await action();
    await expect.poll(() => playground.events.length).toBe(count + 1);
    return playground.events[count];
  }
  const ask = (text: string) => eventAfter(() => page.fill('#question', text).then(() => page.keyboard.press('Enter')));
  async function send(card: Card, personId = analyst.id) {
    const sent = await playground.adapter.send(card, { kind: 'person', personId }, { key: `${Math.random()}` });
    if (!sent) throw new Error('The card was dropped.');
    return sent;
  }

  it('turns progress into an answer with its chart, which fits a phone and survives a reload', async () => {
    const event = await ask('Revenue by region');
    expect(event).toMatchObject({
      kind: 'message',
      text: 'Revenue by region',
      senderId: analyst.id,
      direct: true,
      addressed: true,
    });
    const sent = await send({
      ...cardOf({ kind: 'steps', steps: [{ text: 'Querying', state: 'running' }] }),
      tone: 'progress',
    });
    await page.getByText('Querying').waitFor();
    await playground.adapter.update(
      cardOf(...resultBlocks(byRegion, { language: 'en' }).blocks, { kind: 'code', code: 'x'.repeat(500) }),
      sent,
    );

    for (const _ of ['as sent', 'reloaded']) {
      await expect
        .poll(() => page.locator('img.chart').evaluate((image: HTMLImageElement) => image.naturalWidth))
        .toBeGreaterThan(2 * chartWidth);
      expect(await page.locator('.headline strong').innerText()).toBe('¥2,500,000.00');
      expect(await page.locator('.message').count()).toBe(2);
      expect(await page.locator('main').evaluate((main) => main.scrollWidth)).toBe(360);
      await page.reload();
    }
    expect(page.url()).not.toContain('token');
  });

  it('reports buttons, menus and text fields as clicks', async () => {
    const { messageId } = await send(
      cardOf(
        {
          kind: 'controls',
          controls: [
            { kind: 'button', label: 'Export', value: 'export' },
            { kind: 'menu', label: 'Chart', options: [{ label: 'Pie', value: 'pie' }] },
          ],
        },
        { kind: 'input', placeholder: 'Or say more', submit: { kind: 'button', label: 'Reply', value: 'reply' } },
      ),
    );
    expect(await eventAfter(() => page.getByText('Export').click())).toMatchObject({
      kind: 'click',
      messageId,
      value: 'export',
    });
    expect(await eventAfter(() => page.getByLabel('Chart').selectOption('pie'))).toMatchObject({ value: 'pie' });
    await page.getByLabel('Or say more').fill('净收入');
    expect(await eventAfter(() => page.getByText('Reply').click())).toMatchObject({ value: 'reply', input: '净收入' });
    expect(new Set(playground.events.map(({ key }) => key)).size).toBe(3);
  });

  it('sends a menu’s option only at Enter, and keeps the focus when the card changes', async () => {
    const options = ['daily', 'weekly'].map((value) => ({ label: value, value }));
    const controls = { kind: 'controls', controls: [{ kind: 'menu', label: 'Schedule', options }] } as const;
    const sent = await send(cardOf(controls));
    await page.getByLabel('Schedule').focus();
    for (const key of ['w', 'Escape', 'ArrowDown', 'ArrowDown']) await page.keyboard.press(key);
    expect(await eventAfter(() => page.keyboard.press('Enter'))).toMatchObject({ value: 'weekly' });
    await playground.adapter.update(cardOf({ kind: 'text', text: 'Changed' }, controls), sent);
    await page.getByText('Changed').waitFor();
    expect(await page.evaluate(() => document.activeElement?.ariaLabel)).toBe('Schedule');
    expect(playground.events).toHaveLength(1);
  });

  it('keeps a long headline whole, and a chart readable, at 320 px in the dark', async () => {
    await page.setViewportSize({ width: 320, height: 740 });
    await page.emulateMedia({ colorScheme: 'dark' });
    const chart = resultBlocks(byRegion, { language: 'en' }).blocks.filter(({ kind }) => kind === 'chart');
    await send(cardOf({ kind: 'headline', label: 'Profit', value: '-¥11,184,736,490.49' }, ...chart));
    const image = page.locator('img.chart');
    await expect.poll(() => image.evaluate((each: HTMLImageElement) => each.naturalWidth)).toBeGreaterThan(0);
    // The image has two pixels for each of the chart's.
    const scale = await image.evaluate((each: HTMLImageElement) => (2 * each.width) / each.naturalWidth);
    expect(smallFontSize * scale).toBeGreaterThan(10);
    const { data } = await sharp(await image.screenshot())
      .raw()
      .toBuffer({ resolveWithObject: true });
    expect(data.reduce((sum, level) => sum + level, 0) / data.length).toBeGreaterThan(180);
    const fit = await page
      .locator('.headline')
      .evaluate((each) => [each.querySelector('strong')?.getClientRects().length, each.scrollWidth - each.clientWidth]);
    expect(fit).toEqual([1, 0]);
  });

  it('downloads a file under its own name', async () => {
    const file = { name: '销售额 (1).csv', bytes: Buffer.from('a,b') };
    await playground.adapter.sendFile(file, { kind: 'person', personId: analyst.id }, { key: 'f' });
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.locator('#messages').getByText(file.name).click(),
    ]);
    expect(download.suggestedFilename()).toBe(file.name);
    expect(await readFile(await download.path(), 'utf8')).toBe('a,b');
  });

  it('does not send on the Enter that confirms Chinese input, nor on Shift+Enter', async () => {
    await page.fill('#question', '销售');
    for (const detail of [{ isComposing: true }, { keyCode: 229 }])
      await page.dispatchEvent('#question', 'keydown', { key: 'Enter', ...detail });
    await page.keyboard.press('Shift+Enter');
    await page.keyboard.insertText('额');
    expect(await eventAfter(() => page.keyboard.press('Enter'))).toMatchObject({ text: '销售\n额' });
  });

  it('shows markup as text wherever it stands', async () => {
    const text = `"'><mark id=x>&amp;</mark>`;
    const field = { label: text, text };
    const button = { kind: 'button', label: text, value: text } as const;
    await ask(text);
    await playground.adapter.sendFile(
      { name: text, bytes: Buffer.from('') },
      { kind: 'person', personId: analyst.id },
      { key: 'f' },
    );
    const card = cardOf(
      { kind: 'headline', label: text, value: text, change: { text, direction: 'up' } },
      { kind: 'text', text },
      { kind: 'fields', fields: [field] },
      { kind: 'steps', steps: [{ text, state: 'done' }] },
      { kind: 'chart', spec: { mark: 'point', data: { values: [] } }, alt: text },
      { kind: 'table', columns: [{ label: text, align: 'left' }], rows: [[text]], caption: text },
      { kind: 'notes', notes: [text] },
      { kind: 'collapsible', title: text, fields: [field], code: text },
      { kind: 'controls', controls: [button, { kind: 'menu', label: text, options: [button] }] },
      { kind: 'input', placeholder: text, submit: button },
    );
    await send({ ...card, title: text });
    expect(await eventAfter(() => page.click('.controls button'))).toMatchObject({ value: text });
    expect(await page.locator('.said').innerText()).toBe(text);
    expect(await page.locator('mark').count()).toBe(0);
  });

  it('marks another role as unread, and shows that role its own conversation', async () => {
    await ask('Why did revenue fall?');
    await send(cardOf({ kind: 'controls', controls: [{ kind: 'button', label: 'Approve', value: 'ok' }] }), manager.id);
    await page.locator('#unread').waitFor();
    expect(await page.locator('#role option').allTextContents()).toEqual(['Analyst', 'Manager ●']);
    expect(await page.getByText('Approve').count()).toBe(0);
    await page.click('#unread');
    expect(await eventAfter(() => page.getByText('Approve').click())).toMatchObject({ senderId: manager.id });
    expect(await page.locator('.said').count()).toBe(0);
    await page.locator('#unread').waitFor({ state: 'hidden' });
  });

  it('offers starters for the agent and language, and again in a new chat', async () => {
    await page.selectOption('#agent', '1');
    await page.getByText('中文').click();
    const starter = page.getByText('hr:eu web:analyst zh-CN');
    const first = await eventAfter(() => starter.click());
    expect(parsePlaygroundChatId(first?.chatId ?? '')?.agent).toBe('hr:eu');
    await send(saying('好的'));
    await page.getByText('好的').waitFor();
    await page.getByText('新对话').click();
    expect((await eventAfter(() => page.locator('#starters button').click()))?.chatId).not.toBe(first?.chatId);
  });

  it('lists past chats, marks the one that gets a message, and deletes one', async () => {
    const first = await ask('Revenue <b>');
    await page.getByRole('button', { name: 'New chat' }).click();
    await page.locator('#welcome').waitFor();
    await ask('Orders');
    await playground.adapter.send(
      saying('Late answer'),
      { kind: 'chat', chatId: first.chatId, direct: true },
      { key: 'k' },
    );
    await page.locator('#unread').waitFor();
    await page.getByRole('button', { name: 'Chats' }).click();
    expect(await page.locator('#chat-list .open span').allTextContents()).toEqual(['Revenue <b>', 'Orders']);
    await page.click('#chat-list .unread');
    await page.getByText('Late answer').waitFor();
    await page.reload();
    expect((await ask('And by region')).chatId).toBe(first.chatId);
    expect(await page.isVisible('#unread')).toBe(false);

    page.once('dialog', (dialog) => dialog.accept());
    await page.getByRole('button', { name: 'Chats' }).click();
    await page.getByLabel('Delete Revenue').click();
    await expect.poll(() => page.locator('.said').allTextContents()).toEqual(['Orders']);
    expect(await playground.store.webChats().messageRevisions(first.chatId, 10)).toEqual(new Map());
  });

  it('gives a question back when it could not be stored', async () => {
    playground.state.down = true;
    await page.fill('#question', 'Revenue');
    await page.keyboard.press('Enter');
    await page.locator('#failed').waitFor();
    expect(await page.inputValue('#question')).toBe('Revenue');
    await expect.poll(() => page.locator('.message').count()).toBe(0);
  });
});
