import { beforeAll, describe, expect, it } from 'vitest';
import { runCall } from '../../../src/conversation/inbox/call.js';
import {
  type ChatHarness,
  chatPlatforms,
  startChatHarness,
  startServiceInProcess,
} from '../../support/chat-harness.js';
import { sampleProjectGrants } from '../../support/sample-project.js';
import { asEmployee, asOperator, linkPath, type Visitor, visitorOf } from './console/visitor.js';

const minuteMs = 60_000;
const question = 'revenue by region in May 2025';

describe.each(chatPlatforms)('an employee of %s on the web', (platform) => {
  let harness: ChatHarness;
  beforeAll(async () => {
    harness = await startChatHarness(platform, {
      model: false,
      agent: { access: sampleProjectGrants },
      moreSql: `INSERT INTO orders VALUES (90, 1, '</script><b>', 'x', 7, '2023-03-01'), (91, 1, '"><i>', 'x', 8, '2023-03-02');`,
      config: { server: { url: 'https://tabletalk.example.com' } },
    });
    return harness.close;
  });
  const statusOf = async (visitor: Visitor, path: string) => (await visitor.get(path)).status;
  const postChat = (visitor: Visitor, path: string, text: string) =>
    fetch(`${harness.service().url}/playground/chats/${path}`, {
      method: 'POST',
      headers: {
        cookie: [...visitor.jar].map((pair) => pair.join('=')).join('; '),
        origin: harness.service().url,
        'content-type': 'application/json',
      },
      body: JSON.stringify({ key: text, text }),
    });

  it('gets a link in private, which survives a preview and works once, for ten minutes', async () => {
    const { east, intern, fake } = harness;
    const chat = fake.addChat({ members: [east, intern] });
    expect(linkPath(await harness.ask({ user: east, chat, text: 'sign in' }))).toBe('/no-link');
    const link = linkPath(harness.inbox(east)[0]);
    const [preview, own] = [visitorOf(harness.service()), visitorOf(harness.service())];
    expect((await preview.get(link)).text).toContain('Continue as East');
    expect(await statusOf(preview, '/')).toBe(401);
    expect((await own.post(link, {}, { origin: 'http://127.0.0.1:1' })).status).toBe(403);
    expect((await own.post(link)).location).toBe('/');
    expect([await statusOf(own, '/'), (await preview.post(link)).status]).toEqual([200, 401]);

    const late = linkPath(await harness.ask({ user: east, text: '登录' }));
    harness.clock.aheadMs += 10 * minuteMs;
    expect((await preview.post(late)).status).toBe(401);
    expect(linkPath(await harness.ask({ user: fake.addUser({ guest: true }), text: 'sign in' }))).toBe('/no-link');
  });

  it('gets no console role even as an admin, no sample role, and nobody else’s chat', async () => {
    const link = linkPath(await harness.ask({ user: harness.boss, text: 'sign in' }));
    const boss = visitorOf(harness.service());
    expect((await boss.post(`/console${link}`)).status).toBe(401);
    await boss.post(link);
    for (const [name, value] of [...boss.jar]) boss.jar.set(name.replace('employee', 'person'), value);
    expect(await statusOf(boss, 'agents')).toBe(401);

    for (const text of ['console', 'sign in']) expect((await postChat(boss, '0/0/messages', text)).status).toBe(204);
    await harness.settle();
    const chats = harness.service().runtime.store.webChats();
    const [{ id }] = await chats.list([harness.boss.id], 1);
    const messages = await chats.getMessages([...(await chats.messageRevisions(id, 10)).keys()]);
    expect([messages.length, JSON.stringify(messages).includes('code=')]).toEqual([4, false]);

    expect((await postChat(boss, '1/0/messages', 'hi')).status).toBe(404);
    for (const other of [await asEmployee(harness, harness.intern), await asOperator(harness.service())])
      expect((await postChat(other, `0/0/messages?chat=${id}`, 'hi')).status).toBe(404);
  });

  it('gets no sign-in link through the API or MCP, even as an admin', async () => {
    const { runtime } = harness.service();
    const call = async (via: 'api' | 'mcp' | 'cli', text: string) =>
      (await runCall(runtime, runtime.worker, { via, agent: 'sales', text, as: 'boss@example.com' })).content.kind;
    for (const via of ['api', 'mcp'] as const)
      expect([await call(via, 'console'), await call(via, 'sign in')], via).toEqual(['failure', 'failure']);
    expect(await call('cli', 'console')).toBe('sign_in');
  });

  it('signs in once when two processes get the link at once, and is signed in and out on both', async ({
    onTestFinished,
  }) => {
    const link = linkPath(await harness.ask({ user: harness.finance, text: 'sign in' }));
    const answer = linkPath(await harness.ask({ user: harness.finance, text: question }));
    const other = await startServiceInProcess(harness.file, harness.clock);
    onTestFinished(other.close);
    const services = [harness.service(), other];
    const visitors = services.map(visitorOf);
    const posted = await Promise.all(visitors.map((visitor) => visitor.post(link)));
    expect(posted.map(({ status }) => status).sort()).toEqual([303, 401]);

    // A cookie is named after its port. Behind one address the two names would be the same.
    const [, session] = visitors.flatMap(({ jar }) => [...jar]).find(([name]) => name.includes('employee')) ?? [];
    const keepSession = () => {
      for (const [at, { url }] of services.entries())
        visitors[at].jar.set(`tabletalk_employee_${new URL(url).port}`, session);
    };
    const statuses = () => Promise.all(visitors.map((visitor) => statusOf(visitor, answer)));
    keepSession();
    expect(await statuses()).toEqual([200, 200]);
    await visitors[1].post('/sign-out');
    keepSession();
    expect(await statuses()).toEqual([401, 401]);
  });

  it('cannot be made to ask, delete or sign out by another site', async () => {
    const visitor = await asEmployee(harness, harness.south);
    const paths = ['messages', 'files', 'clicks', 'new', 'delete'].map((name) => `/playground/chats/0/0/${name}`);
    for (const headers of [{}, { origin: 'http://127.0.0.1:1' }, { 'sec-fetch-site': 'same-site' }])
      for (const path of [...paths, '/sign-out'])
        expect((await visitor.post(path, {}, headers)).status, path).toBe(403);
    expect(await statusOf(visitor, '/')).toBe(200);
  });

  it('is signed out on leaving the company, for good', async () => {
    const leaver = harness.fake.addUser({ name: 'Leaver', email: 'leaver@example.com' });
    const visitor = await asEmployee(harness, leaver);
    expect(await statusOf(visitor, '/')).toBe(200);
    for (const deactivated of [true, false]) {
      leaver.deactivated = deactivated;
      harness.clock.aheadMs += 6 * minuteMs;
      expect(await statusOf(visitor, '/')).toBe(401);
    }
  });

  it('sees markup in the data as text, in a full answer’s table and chart', async () => {
    const card = await harness.ask({ user: harness.finance, text: 'revenue by region in March 2023' });
    const { html } = await (await asEmployee(harness, harness.finance)).get(linkPath(card));
    expect(html).toContain('&lt;/script&gt;&lt;b&gt;');
    expect(/id="charts">(.*?)<\/script>/.exec(html)?.[1]).toContain('\\u003c/script>\\u003cb>');
    expect(html).not.toMatch(/<[bi]>/);
  });

  it('opens a private answer, and a shared one, only with the asker’s grants', async () => {
    const { finance, east, boss, fake } = harness;
    const chat = fake.addChat({ members: [finance, east, boss] });
    await harness.ask({ user: finance, chat, text: question });
    const card = harness.inbox(finance).at(-1) as (typeof fake.messages)[number];
    const own = linkPath(card);
    const shared = linkPath(await harness.press({ user: finance, message: card, label: /^Share/ }));
    const statuses = [];
    for (const user of [finance, boss, east]) {
      const visitor = await asEmployee(harness, user);
      statuses.push([await statusOf(visitor, own), await statusOf(visitor, shared)]);
    }
    expect(statuses).toEqual([
      [200, 200],
      [404, 200],
      [404, 404],
    ]);
  });

  it('opens a group’s answer only as a member whose grants still cover it, until it expires', async () => {
    const { finance, boss, deputy, intern, fake } = harness;
    const chat = fake.addChat({ members: [finance, boss] });
    const card = await harness.ask({ user: finance, chat, text: question });
    const path = linkPath(card);
    expect(JSON.stringify(card.raw)).toContain(`https://tabletalk.example.com${path}`);
    const visitors = [visitorOf(harness.service())];
    for (const user of [finance, boss, deputy, intern]) visitors.push(await asEmployee(harness, user));
    const page = await visitors[2].get(path);
    expect(page.text).toContain('5,000.55');
    const chart = /src="([^"]+\/charts\/\w+)"/.exec(page.html)?.[1] ?? '';
    const statuses = (at = path) => Promise.all(visitors.map((visitor) => statusOf(visitor, at)));
    expect(await statuses(chart)).toEqual([404, 200, 200, 404, 404]);
    await fake.userJoins(chat, intern);
    expect(await statuses()).toEqual([401, 200, 200, 404, 404]);
    await fake.userLeaves(chat, boss);
    expect(await statuses()).toEqual([401, 200, 404, 404, 404]);

    await fake.userJoins(chat, boss);
    const east = { who: 'finance', tables: '*', rows: { orders: "region = '华东'" } };
    harness.configure({ agent: { access: [east, { who: 'managers', tables: '*' }] } });
    await expect.poll(statuses).toEqual([401, 404, 200, 404, 404]);
    harness.configure({ agent: { access: [{ ...east, who: ['finance', 'managers'] }] } });
    await expect.poll(statuses).toEqual([401, 404, 404, 404, 404]);
    harness.configure();
    await expect.poll(statuses).toEqual([401, 200, 200, 404, 404]);
    harness.clock.aheadMs += 25 * 60 * minuteMs;
    expect(await statuses()).toEqual([401, 404, 404, 404, 404]);
  });

  it('opens a group’s answer only as its asker where every query needs approval', async () => {
    const { finance, boss, fake } = harness;
    const card = await harness.ask({ user: finance, chat: fake.addChat({ members: [finance, boss] }), text: question });
    const visitors = [await asEmployee(harness, finance), await asEmployee(harness, boss)];
    const statuses = () => Promise.all(visitors.map((visitor) => statusOf(visitor, linkPath(card))));
    expect(await statuses()).toEqual([200, 200]);
    harness.configure({ agent: { approval: { when: ['always'] } } });
    await expect.poll(statuses).toEqual([200, 404]);
  });

  it('gets no link without `server.url`, and is told why', async () => {
    harness.configure({ config: { server: {} } });
    await expect.poll(() => harness.service().runtime.getConfig().server.url).toBeUndefined();
    const card = await harness.ask({ user: harness.finance, text: question });
    expect([card.text.includes('5,000.55'), linkPath(card)]).toEqual([true, '/no-link']);
    expect((await harness.ask({ user: harness.finance, text: 'sign in' })).text).toContain('set server.url');
  });

  it('is signed out when their bot is removed, and their unused link stops working', async () => {
    const visitor = await asEmployee(harness, harness.boss);
    const link = linkPath(await harness.ask({ user: harness.boss, text: 'sign in' }));
    expect(await statusOf(visitor, '/')).toBe(200);
    harness.configure({ config: { bots: {} } });
    await expect.poll(() => statusOf(visitor, '/')).toBe(401);
    expect((await visitor.post(link)).status).toBe(401);
  });
});
