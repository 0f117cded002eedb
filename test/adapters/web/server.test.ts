import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { UndeliverableError } from '../../../src/conversation/destination.js';
import { analyst, manager, type Playground, saying, startPlayground } from './harness.js';

let playground: Playground;
let cookie: string;
beforeEach(async () => {
  playground = await startPlayground();
  cookie = (await fetch(playground.link, { redirect: 'manual' })).headers.getSetCookie()[0]?.split(';')[0] ?? '';
});
afterEach(() => playground.close());

const chat = '/playground/chats/0/0';
const toAnalyst = { kind: 'person', personId: analyst.id } as const;
const get = (path: string, headers: Record<string, string> = { cookie }) =>
  fetch(playground.url + path, { headers, redirect: 'manual' });
const post = (path: string, body: unknown, headers: Record<string, string> = { cookie, origin: playground.url }) =>
  fetch(playground.url + path, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });

async function conversation(): Promise<{ id: string; html: string }[]> {
  let text = '';
  for await (const chunk of (await get(`${chat}/events`)).body?.pipeThrough(new TextDecoderStream()) ?? []) {
    text += chunk;
    const first = /data: (.*)\n\n/.exec(text)?.[1];
    if (first) return JSON.parse(first).messages;
  }
  throw new Error('The stream ended.');
}

describe('the login', () => {
  it('swaps the token for a cookie that scripts cannot read, and takes it out of the address', async () => {
    const { status, headers } = await fetch(`${playground.link}&lang=en`, { redirect: 'manual' });
    expect([status, headers.get('location')]).toEqual([303, '/?lang=en']);
    expect(headers.get('set-cookie')).toMatch(/; HttpOnly; SameSite=Lax/);
    expect(playground.link).not.toContain(cookie.split('=')[1]);
    expect((await get('/')).headers.get('content-security-policy')).toContain("default-src 'none'");
  });

  it('guards every route of the playground, and no other', async () => {
    const paths = [
      '/',
      '/?token=wrong',
      '/?token=',
      `${chat}/events`,
      `${chat}/starters`,
      '/playground/messages/a/file',
      '/playground/messages/a/charts/b',
    ];
    for (const headers of [{}, { cookie: `${cookie}0` }] as Record<string, string>[]) {
      for (const path of paths) expect((await get(path, headers)).status, path).toBe(401);
      for (const action of ['messages', 'clicks', 'new', 'delete'])
        expect((await post(`${chat}/${action}`, {}, { ...headers, origin: playground.url })).status).toBe(401);
    }
    for (const path of ['/healthz', '/assets/page.css']) expect((await get(path, {})).status).toBe(200);
  });

  it.each([{}, { origin: 'null' }, { origin: 'http://127.0.0.1:1' }, { 'sec-fetch-site': 'same-site' }] as Record<
    string,
    string
  >[])('refuses a change from %o', async (headers) => {
    expect((await post(`${chat}/messages`, { key: 'k', text: 'hi' }, { cookie, ...headers })).status).toBe(403);
    expect(playground.events).toEqual([]);
  });
});

describe('the adapter', () => {
  it('refuses bad requests', async () => {
    expect((await post(`${chat}/messages`, { key: 'k', text: ' ' })).status).toBe(400);
    expect((await post(`${chat}/messages`, { key: 'k', text: 'x'.repeat(70_000) })).status).toBe(413);
    expect((await post('/playground/chats/9/0/messages', { key: 'k', text: 'hi' })).status).toBe(404);
    const managers = await playground.adapter.send(
      saying('Approve?'),
      { kind: 'person', personId: manager.id },
      { key: 'k' },
    );
    expect((await post(`${chat}/clicks`, { key: 'k', messageId: managers?.messageId, value: 'yes' })).status).toBe(404);
    expect(playground.events).toEqual([]);
  });

  it('leaves one message for one key, from either side', async () => {
    for (const _ of [1, 2]) {
      await post(`${chat}/messages`, { key: 'k', text: 'hi' });
      await playground.adapter.send(saying('Hello'), toAnalyst, { key: 'k' });
    }
    expect(await conversation()).toHaveLength(2);
    expect(new Set(playground.events.map(({ key }) => key)).size).toBe(1);
  });

  it('brings a deleted chat back for its person, and delivers nothing to an unknown one', async () => {
    const { adapter } = playground;
    const sent = (await adapter.send(saying('Hello'), toAnalyst, { key: 'a' })) ?? { chatId: '', messageId: '' };
    expect((await post(`/playground/chats/1/0/delete?chat=${sent.chatId}`, {})).status).toBe(404);
    await post(`${chat}/delete?chat=${sent.chatId}`, {});
    await expect(adapter.update(saying('Late'), sent)).rejects.toThrow(UndeliverableError);
    const place = { kind: 'chat', chatId: sent.chatId, direct: true } as const;
    await adapter.send(saying('Late'), place, { key: 'b', sender: analyst.id });
    expect(await conversation()).toMatchObject([{ html: expect.stringContaining('Late') }]);
    await expect(
      adapter.send(saying('Hi'), { kind: 'person', personId: 'slack:user:U1' }, { key: 'c' }),
    ).rejects.toThrow(UndeliverableError);
  });

  it('keeps files for `keep.results`, and messages and chats for `keep.threads`', async () => {
    const { adapter, store, state } = playground;
    const day = 86_400_000;
    const keep = { results: day, threads: 30 * day, audit: 180 * day };
    await adapter.sendFile({ name: 'big.csv', bytes: Buffer.alloc(2 * 2 ** 20, 'a') }, toAnalyst, { key: 'f' });
    const [{ id }] = await conversation();
    expect((await (await get(`/playground/messages/${id}/file`)).text()).length).toBe(2 * 2 ** 20);

    state.now += day + 1000;
    await store.prune(keep);
    cookie = (await fetch(playground.link, { redirect: 'manual' })).headers.getSetCookie()[0].split(';')[0];
    expect((await get(`/playground/messages/${id}/file`)).status).toBe(404);
    expect(await conversation()).toMatchObject([{ html: expect.stringMatching(/big\.csv.*Expired/) }]);
    state.now += 30 * day;
    await store.prune(keep);
    const chats = store.webChats();
    expect([await chats.getMessages([id]), await chats.list([analyst.id], 10)]).toEqual([[], []]);
  });

  it('serves its roles as a directory', async () => {
    const { directory, send } = playground.adapter;
    const sent = await send(saying('Hello'), toAnalyst, { key: 'k' });
    expect(await directory.chat(sent?.chatId ?? '')).toEqual({
      members: [analyst.id],
      hasOutsiders: false,
      open: false,
    });
    expect(await directory.person(manager.id)).toEqual(manager);
    for (const reference of ['Manager@example.com', 'web:group:leads'])
      expect(await directory.resolveReference(reference)).toEqual([manager.id]);
    await expect(directory.person('web:nobody')).rejects.toThrow();
  });

  it('lets the server close while a page is listening', async () => {
    const reading = (await get(`${chat}/events`)).text().catch(() => 'cut');
    await playground.server.close();
    expect(await reading).toBeTypeOf('string');
  });
});
