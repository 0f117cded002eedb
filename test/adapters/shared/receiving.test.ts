import Fastify from 'fastify';
import { describe, expect, it, onTestFinished } from 'vitest';
import { chatFakes } from '../../fakes/chat-fakes.js';
import { botOnFake, replyingTo, surfaceFor } from './bot-on-fake.js';
import { answer } from './sample-cards.js';

const transports = chatFakes.flatMap((fake) => (['socket', 'http'] as const).map((mode) => ({ ...fake, mode })));

describe.each(transports)('$platform over $mode', ({ startFake, mode }) => {
  const start = (setup = {}) => botOnFake(startFake, { mode, ...setup });

  it('turns a mention into one event, however often it is delivered', async () => {
    const { fake, events, ana, chat } = await start();
    const before = Date.now();
    const said = await fake.say({ user: ana, chat, text: '上个月 R&D <b> 的销售额？' });
    await fake.redeliver(said);
    expect(events[0]).toEqual({
      kind: 'message',
      key: expect.any(String),
      chatId: chat.id,
      senderId: ana.id,
      outsider: false,
      at: expect.any(Number),
      messageId: said.id,
      direct: false,
      addressed: true,
      text: '上个月 R&D <b> 的销售额？',
      files: [],
    });
    expect(events[0].at).toBeGreaterThanOrEqual(before);
    expect(events[0].at).toBeLessThanOrEqual(Date.now() + 1);
    expect(events.length).toBeGreaterThan(1);
    for (const event of events) expect(event).toEqual(events[0]);
    await fake.say({ user: ana, chat, text: '上个月 R&D <b> 的销售额？' });
    expect(events.at(-1)?.key).not.toBe(events[0].key);
  });

  it('reads direct messages, thread replies, rich text and long messages', async () => {
    const { fake, events, ana, chat } = await start();
    await fake.say({ user: ana, text: 'hello' });
    expect(events.at(-1)).toMatchObject({
      direct: true,
      addressed: true,
      text: 'hello',
      chatId: fake.directChat(ana).id,
    });
    const root = await fake.say({ user: ana, chat, text: 'revenue\nby region', rich: true });
    expect(events.at(-1)).toMatchObject({ text: 'revenue\nby region', rootId: undefined });
    await fake.say({ user: ana, replyTo: root, text: 'and South?', mention: false });
    expect(events.at(-1)).toMatchObject({ text: 'and South?', rootId: root.id, addressed: false });
    await fake.say({ user: ana, replyTo: root, text: '销'.repeat(9_000) });
    expect(events.at(-1)).toMatchObject({ text: '销'.repeat(9_000), rootId: root.id, addressed: true });
  });

  it('acknowledges but ignores bots, chatter and events it does not know, and logs why', async () => {
    const { fake, events, logs, ana, chat } = await start();
    await fake.say({ user: ana, chat, text: 'beep', as: 'bot', retry: false });
    await fake.say({ user: ana, text: 'beep', as: 'bot', retry: false });
    const [{ header }] = (await fake.say({ user: ana, chat, text: 'lunch?', mention: false, retry: false })).payloads;
    await fake.emit({ type: 'something_new', header: { ...header, event_type: 'something_new' }, event: {} });
    expect(events).toEqual([]);
    const reasons = new Set(logs.map((line) => JSON.parse(line).reason));
    expect(reasons).toEqual(new Set(['from_bot', 'not_addressed', 'unknown_type']));
    expect(logs.join()).not.toMatch(/beep|lunch/);
  });

  it('takes an event with only the fields that it uses, and names a field that is missing', async () => {
    const { fake, events, logs, ana } = await start();
    const [payload] = (await fake.say({ user: ana, text: 'SECRET' })).payloads;
    const without = (...keys: string[]) =>
      JSON.parse(JSON.stringify(payload, (key, value) => (keys.includes(key) ? undefined : value)));
    await fake.emit(without('event_id', 'event_time', 'create_time', 'tenant_key', 'team', 'blocks', 'channel_type'));
    expect(events).toMatchObject([{ text: 'SECRET' }, { text: 'SECRET', key: events[0].key, direct: true }]);
    await fake.emit(without('chat_id', 'channel'));
    expect(events).toHaveLength(2);
    expect(logs.map((line) => JSON.parse(line))).toMatchObject([
      { level: 40, reason: 'malformed', fields: [expect.stringMatching(/chat_id|channel/)] },
    ]);
    expect(logs.join()).not.toContain('SECRET');
  });

  it('flags a sender from another organisation', async () => {
    const { fake, events, ana } = await start();
    const stranger = fake.addUser({ outsider: true });
    await fake.say({ user: stranger, chat: fake.addChat({ members: [ana, stranger] }), text: 'revenue' });
    expect(events[0]).toMatchObject({ senderId: stranger.id, outsider: true });
  });

  it('answers in the thread, and reads clicks on buttons, menus and the text field', async () => {
    const { fake, adapter, events, ana, chat } = await start();
    const question = await fake.say({ user: ana, chat, text: 'revenue' });
    const sent = await adapter.send(answer, replyingTo(question), { key: 'turn-1' });
    const [message] = fake.repliesTo(question);
    expect(sent).toEqual({ chatId: chat.id, messageId: message.id });
    events.length = 0;
    const first = await fake.click({ user: ana, message, label: 'Export' });
    await fake.click({ user: ana, message, label: 'Export' });
    await fake.click({ user: ana, message, label: 'Pie' });
    await fake.click({ user: ana, message, input: 'only 华东 & <b>' });
    await fake.redeliver(first);
    const click = { kind: 'click', chatId: chat.id, messageId: message.id, senderId: ana.id };
    expect(events).toMatchObject([
      { ...click, value: 'export:1', input: undefined },
      { ...click, value: 'export:1' },
      { ...click, value: 'chart:pie', input: undefined },
      { ...click, value: 'reply:1', input: 'only 华东 & <b>' },
      events[0],
    ]);
    expect(new Set(events.map((event) => event.key)).size).toBe(4);
    expect(Math.abs(events[0].at - Date.now())).toBeLessThan(60_000);
  });

  it('downloads a shared file, up to a size', async () => {
    const { fake, adapter, events, ana } = await start();
    const bytes = Buffer.from('地区,金额\n'.repeat(20_000));
    await fake.say({ user: ana, file: { name: '销售.csv', bytes } });
    const [file] = events[0].kind === 'message' ? events[0].files : [];
    expect(file.name).toBe('销售.csv');
    expect((await adapter.download(file, bytes.length)).equals(bytes)).toBe(true);
    await expect(adapter.download({ ...file, bytes: undefined }, bytes.length - 1)).rejects.toThrow(/larger than/);
  });

  it('reports the bot joining, and members coming and going', async () => {
    const { fake, events, changed, ana, chat } = await start();
    const ben = fake.addUser();
    await fake.userJoins(chat, ben);
    await fake.userLeaves(chat, ben);
    expect({ changed, events }).toEqual({ changed: [chat.id, chat.id], events: [] });
    await fake.redeliver(await fake.botJoins(chat));
    expect(events).toMatchObject([{ kind: 'join', chatId: chat.id, senderId: ana.id }, events[0]]);
  });

  it('does not acknowledge an event that was not stored', async () => {
    const stored: string[] = [];
    let storeIsUp = false;
    const { fake, ana } = await start({
      async receive(event: { key: string }) {
        await new Promise((resolve) => setTimeout(resolve, 20));
        if (!storeIsUp) {
          storeIsUp = true;
          throw new Error('The store is down');
        }
        stored.push(event.key);
      },
    });
    const said = await fake.say({ user: ana, text: 'revenue' });
    expect([said.tries, stored.length]).toEqual([2, 1]);
  });

  it('is connected only between start and stop', async () => {
    const { adapter, fake } = await start({ started: false });
    expect(adapter.connected()).toBe(false);
    fake.fail('500');
    await adapter.start();
    expect(adapter.connected()).toBe(true);
    await adapter.stop();
    expect(adapter.connected()).toBe(false);
    await expect.poll(fake.connections).toBe(0);
  });

  it('refuses to start on bad credentials, and shows none of them', async () => {
    const { config } = await start({ started: false });
    const fields = ['appSecret', 'botToken', 'appToken'].filter((field) => field in config);
    for (const field of fields) {
      const { adapter, logs } = surfaceFor({ ...config, [field]: 'wrong-secret' });
      const error = await adapter.start().catch((reason) => reason);
      expect(error.message).toContain(field);
      expect(JSON.stringify([error, error.stack, error.cause, logs])).not.toContain('wrong-secret');
      expect(adapter.connected()).toBe(false);
    }
  });
});

describe.each(chatFakes)('$platform socket', ({ startFake }) => {
  it('reconnects after a drop, through failures, and says so meanwhile', async () => {
    const { fake, adapter, events, ana, count } = await botOnFake(startFake);
    fake.chaos((operation) => (operation === 'connect' ? '500' : undefined));
    fake.dropSockets();
    await expect.poll(() => count('connect')).toBeGreaterThan(1);
    expect(adapter.connected()).toBe(false);
    fake.chaos();
    await fake.say({ user: ana, text: 'still there?' });
    expect(events).toMatchObject([{ text: 'still there?' }]);
    expect([adapter.connected(), fake.connections()]).toEqual([true, 1]);
  });

  it('notices a connection that has gone silent', async () => {
    const { fake, adapter, events, ana } = await botOnFake(startFake, { timeoutMs: 600, started: false });
    if ('feishu' in fake) fake.feishu.pingSeconds = 0.8;
    await adapter.start();
    fake.freezeSockets();
    await fake.say({ user: ana, text: 'still there?' });
    expect(events).toMatchObject([{ text: 'still there?' }]);
  });
});

describe.each(chatFakes)('$platform webhook', ({ startFake }) => {
  const post = (url: string, request: RequestInit) => fetch(url, { method: 'POST', ...request });

  it("echoes the platform's address check", async () => {
    const { fake, webhook } = await botOnFake(startFake, { mode: 'http' });
    expect(await (await post(webhook, fake.sign(fake.challenge('abc')))).json()).toEqual({ challenge: 'abc' });
    const bare = { headers: { 'content-type': 'application/json' }, body: JSON.stringify(fake.challenge('abc')) };
    expect((await post(webhook, bare)).status).toBe(401);
  });

  it('refuses what is unsigned, altered, old, from the future or too large', async () => {
    const { fake, webhook, events, ana } = await botOnFake(startFake, { mode: 'http' });
    const [payload] = (await fake.say({ user: ana, text: 'revenue' })).payloads;
    events.length = 0;
    const good = fake.sign(payload);
    const json = { 'content-type': 'application/json' };
    const bad = [
      { body: good.body, headers: json },
      { ...good, body: `${good.body} ` },
      { ...good, body: '{"encrypt":"garbled"}' },
      { ...good, body: '{' },
      {},
      fake.sign(payload, Date.now() - 6 * 60_000),
      fake.sign(payload, Date.now() + 6 * 60_000),
    ];
    for (const request of bad) expect((await post(webhook, request)).status).toBe(401);
    expect((await post(webhook, fake.sign({ padding: 'x'.repeat(1_050_000) }))).status).toBe(413);
    expect(events).toEqual([]);
    expect((await post(webhook, good)).status).toBe(200);
  });
});

it('keeps several bots in one process apart, and leaves the rest of the server alone', async () => {
  const server = Fastify({ forceCloseConnections: true }).post('/echo', async (request) => request.body);
  onTestFinished(() => server.close());
  const bots = await Promise.all(
    [...transports, ...transports].map(async ({ startFake, mode }, index) => {
      const fake = await startFake();
      onTestFinished(() => fake.close());
      return { fake, ...surfaceFor(fake.botConfig(mode), { name: `bot-${index}` }) };
    }),
  );
  for (const { adapter } of bots) if (adapter.routes) server.register(adapter.routes);
  const url = await server.listen({ host: '127.0.0.1', port: 0 });
  await Promise.all(
    bots.map(async ({ fake, adapter }, index) => {
      if (adapter.routes) fake.deliverTo(`${url}/bots/bot-${index}/events`);
      await adapter.start();
      await fake.say({ user: fake.addUser(), text: `for ${index}` });
    }),
  );
  expect(bots.map(({ events }) => events)).toMatchObject(bots.map((_bot, index) => [{ text: `for ${index}` }]));
  expect((await server.inject({ method: 'POST', url: '/echo', body: { a: 1 } })).json()).toEqual({ a: 1 });
});
