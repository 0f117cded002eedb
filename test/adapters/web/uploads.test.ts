import { once } from 'node:events';
import { request } from 'node:http';
import { describe, expect, it, onTestFinished } from 'vitest';
import { playgroundUploadLimits } from '../../../adapters/web/playground/uploads.js';
import type { ChatMessageEvent } from '../../../src/conversation/chat-event.js';
import { isBrowserMissing, launchBrowser } from '../../support/browser.js';
import { startServiceInProcess } from '../../support/chat-harness.js';
import { createSampleProject } from '../../support/sample-project.js';
import { startPlayground } from './harness.js';

const stores = '地区,销售额\n华东,"1,200.50"\n华东,100\n西北,7\n';

describe('attaching files', () => {
  async function start() {
    const playground = await startPlayground();
    onTestFinished(async () => void (await playground.close()));
    const cookie = (await fetch(playground.link, { redirect: 'manual' })).headers.getSetCookie()[0].split(';')[0];
    const signedIn = { cookie, origin: playground.url };
    const address = `${playground.url}/playground/chats/0/0`;
    async function send(files: File[], text = '', headers: Record<string, string> = signedIn) {
      const body = new FormData();
      body.set('key', `${Math.random()}`);
      body.set('text', text);
      for (const file of files) body.append('files', file);
      return (await fetch(`${address}/files`, { method: 'POST', headers, body })).status;
    }
    /** A request that announces this many bytes and sends none. */
    function announce(bytes: number) {
      const form = { 'content-type': 'multipart/form-data; boundary=b', 'content-length': bytes };
      const begun = request(`${address}/files`, { method: 'POST', headers: { ...signedIn, ...form } });
      begun.on('error', () => {}).flushHeaders();
      return begun;
    }
    return { ...playground, events: playground.events as ChatMessageEvent[], signedIn, address, send, announce };
  }
  const file = new File([stores], '门店 <b>.csv');

  it('hands them to the core with the question, until their chat is deleted', async () => {
    const { send, events, adapter, address, signedIn } = await start();
    expect(await send([file, new File([], 'empty.tsv')], ' a\nb ')).toBe(204);
    expect(events).toMatchObject([{ text: 'a\nb', files: [{ name: file.name }, { name: 'empty.tsv', bytes: 0 }] }]);
    const [shared] = events[0].files;
    expect(String(await adapter.download(shared, 1000))).toBe(stores);
    await expect(adapter.download(shared, 10)).rejects.toThrow('larger than');
    await fetch(`${address}/delete?chat=${events[0].chatId}`, { method: 'POST', headers: signedIn });
    await expect(adapter.download(shared, 1000)).rejects.toThrow('attach it again');
  });

  it('refuses strangers, other sites, other kinds of file, and too much before it is read', async () => {
    const { send, announce, events, signedIn, url } = await start();
    expect(await send([file], '', { origin: url })).toBe(401);
    expect(await send([file], '', { ...signedIn, origin: 'http://127.0.0.1:1' })).toBe(403);
    expect(await send([file, new File(['x'], 'a.png')], 'revenue')).toBe(415);
    expect(await send([], 'revenue')).toBe(400);
    expect(await send(Array(playgroundUploadLimits.files + 1).fill(file))).toBe(413);
    expect((await once(announce(2 * playgroundUploadLimits.bytes), 'response'))[0].statusCode).toBe(413);
    expect(events).toEqual([]);
  });

  it('reads only two at once, and no more than a person’s share', async () => {
    const { send, announce, events, store } = await start();
    const stalled = [announce(1000), announce(1000)];
    await expect.poll(() => send([])).toBe(429);
    for (const each of stalled) each.destroy();
    await expect.poll(() => send([])).toBe(400);

    expect(await send([file])).toBe(204);
    await store.webFiles.put(events[0].chatId, 'earlier', Buffer.alloc(4 * playgroundUploadLimits.bytes - 60));
    expect([await send([new File(['a'], 'small.csv')]), await send([file])]).toEqual([204, 409]);
  });
});

describe.skipIf(isBrowserMissing())('a file in the playground, in Chromium', () => {
  it('is picked or dropped, with or without a question, and answered from', async () => {
    const [project, browser] = await Promise.all([createSampleProject(), launchBrowser()]);
    const service = await startServiceInProcess(project.file);
    onTestFinished(async () => {
      await Promise.all([browser.close(), service.close()]);
      await project.remove();
    });
    const page = await browser.newPage({ viewport: { width: 900, height: 1100 }, locale: 'en-US' });
    const errors: string[] = [];
    page.on('pageerror', (error) => errors.push(error.message));
    await page.goto(service.signInLink);
    const shows = (text: string | RegExp) => page.locator('.message.bot', { hasText: text }).waitFor();
    const ask = (text: string) => page.fill('#question', text).then(() => page.keyboard.press('Enter'));
    async function drop(name: string, content: string | number) {
      const dataTransfer = await page.evaluateHandle(
        ({ name, content }) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([typeof content === 'number' ? new Uint8Array(content) : content], name));
          return transfer;
        },
        { name, content },
      );
      await page.dispatchEvent('main', 'dragenter', { dataTransfer });
      expect(await page.isVisible('#drop')).toBe(true);
      await page.dispatchEvent('#drop', 'drop', { dataTransfer });
    }

    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.getByLabel('Attach').click()]);
    await chooser.setFiles({ name: '门店 <b>.csv', mimeType: 'text/csv', buffer: Buffer.from(stores) });
    await page.getByRole('button', { name: 'Send' }).click();
    await shows(/地区[\s\S]*销售额/);
    expect(await page.innerText('.person .file span')).toBe('门店 <b>.csv');
    await ask('销售额 by 地区');
    await shows('1,300.50');

    await drop('huge.csv', playgroundUploadLimits.bytes + 1);
    expect([await page.innerText('#status'), await page.innerText('#attached')]).toEqual([
      expect.stringContaining('up to 50 MB'),
      '',
    ]);
    await drop('photo.png', 'x');
    await drop('visits.csv', 'city,visits\nOslo,4000\nOslo,321\nRome,5\n');
    await ask('visits by city');
    await page.locator('#not-a-table').waitFor();
    await expect.poll(() => page.inputValue('#question')).toBe('visits by city');
    await page.getByLabel('Remove photo.png').click();
    await page.getByRole('button', { name: 'Send' }).click();
    await shows('4,321');
    expect([await page.innerText('#attached'), project.model.calls, errors]).toEqual(['', [], []]);

    await drop('areas.csv', 'area,sales\nGroup,3600\nEast,1000\nWest,2000\nNorth,600\n');
    await ask('sales');
    await page.getByRole('button', { name: 'Totals: leave them out' }).click();
    await shows('3,600');

    await page.getByRole('button', { name: 'New chat' }).click();
    await page.locator('#welcome').waitFor();
    await ask('revenue');
    await shows('6,601.15');
  });
});
