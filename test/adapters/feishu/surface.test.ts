import { hash } from 'node:crypto';
import { expect, it } from 'vitest';
import { toFeishuError } from '../../../adapters/feishu/errors.js';
import { parseFeishuEvent } from '../../../adapters/feishu/events.js';
import type { Card } from '../../../cards/card.js';
import type { MessageRef } from '../../../src/store/payloads.js';
import { feishuFake } from '../../fakes/feishu/fake.js';
import { botOnFake, replyingTo } from '../shared/bot-on-fake.js';
import { answer, chart, textCard } from '../shared/sample-cards.js';

const restricted: Card = { ...answer, restricted: true };

it('lets no form of a restricted card be forwarded', async () => {
  const { fake, adapter, place } = await botOnFake(feishuFake);
  const sent = (await adapter.send(textCard('Working…', 'progress'), place, { key: 'a' })) as MessageRef;
  await adapter.update(restricted, sent);
  fake.refuseCards(3);
  await adapter.send(restricted, place, { key: 'b' });
  fake.refuseCards(Number.POSITIVE_INFINITY);
  await adapter.send(restricted, place, { key: 'c' });
  await adapter.update(restricted, sent);
  expect(fake.messages.map(({ text, forwardable }) => [text.includes('543,210.50'), forwardable])).toEqual([
    [true, false],
    [true, false],
    [false, true],
    [false, true],
  ]);
  expect(fake.messages[2].text).toContain('restricted data');
});

it('masks what the leak filter stops, keeps the figures, and explains if that is not enough', async () => {
  const { fake, adapter, place } = await botOnFake(feishuFake);
  const card = textCard('13812345678 138-1234-5678 ana@example.com 12,345,678,901.50 2026-12-01 12345678901.5');
  fake.feishu.leakFilter = /1381|138-|ana@|example/;
  const sent = (await adapter.send({ ...card, blocks: [...card.blocks, chart('phones')] }, place, {
    key: 'a',
  })) as MessageRef;
  const [message] = fake.messages;
  expect(message.text).toMatch(/^••• ••• ••• 12,345,678,901.50 2026-12-01 12345678901.5\n.*masked/);
  expect(message.images).toEqual([]);
  fake.feishu.leakFilter = /机密/;
  await adapter.update({ ...textCard('机密项目'), language: 'zh-CN' }, sent);
  expect(message.text).toContain('安全策略拦截');
});

it('takes a new token when the one held is rejected', async () => {
  const { fake, adapter, place } = await botOnFake(feishuFake);
  fake.feishu.token = 't-new';
  await adapter.send(textCard('hello'), place, { key: 'a' });
  expect(fake.messages).toHaveLength(1);
});

it('quotes the question in a group without threads, and asks only once', async () => {
  const { fake, adapter, ana, count } = await botOnFake(feishuFake);
  const question = await fake.say({ user: ana, chat: fake.addChat({ members: [ana], threadless: true }), text: 'hi' });
  for (const key of ['a', 'b']) await adapter.send(textCard('hello'), replyingTo(question), { key });
  expect([fake.messages.length, count('send')]).toEqual([2, 3]);
});

it.each([230050, 230072, 230111])('answers in the chat when a reply is refused with %i', async (code) => {
  const { fake, adapter, ana, chat } = await botOnFake(feishuFake);
  const odd = await fake.say({ user: ana, chat, text: 'hi' });
  const usual = await fake.say({ user: ana, chat, text: 'hi' });
  fake.feishu.refusesReply.set(odd.id, code);
  for (const question of [odd, usual])
    await adapter.send(textCard('hello'), replyingTo(question), { key: question.id });
  expect(fake.messages).toMatchObject([{ chatId: chat.id }, { chatId: chat.id, threadId: usual.id }]);
});

it('takes nobody for active without the scope that shows who has left', async () => {
  const { fake, adapter } = await botOnFake(feishuFake, { started: false });
  const leaver = fake.addUser({ deactivated: true });
  expect(await adapter.directory.person(leaver.id)).toMatchObject({ outsider: true });
  fake.feishu.scopes.delete('contact:user.employee:readonly');
  await expect(adapter.directory.person(leaver.id)).rejects.toThrow('contact:user.employee:readonly');
});

it('finds a person by a Feishu Mail address, and knows when they leave', async () => {
  const { fake, adapter } = await botOnFake(feishuFake, { started: false });
  const { person, resolveReference, hasDeactivated } = adapter.directory;
  fake.feishu.mailDomain = 'mail.example';
  const email = 'bo@mail.example';
  const bo = fake.addUser({ email, departments: ['sales'] });
  expect([(await person(bo.id)).email, await resolveReference('Bo@mail.example')]).toEqual([email, [bo.id]]);
  expect([await hasDeactivated?.(email), await resolveReference('nobody@mail.example')]).toEqual([false, []]);
  Object.assign(bo, { deactivated: true });
  expect([await hasDeactivated?.(email), await resolveReference(email)]).toEqual([true, []]);
});

it('holds an update until the click on its card is acknowledged', async () => {
  let updated: Promise<void> | undefined;
  const bot = await botOnFake(feishuFake, {
    paced: true,
    async receive() {
      updated = bot.adapter.update(textCard('Working…', 'progress'), sent);
      await new Promise((resolve) => setTimeout(resolve, 100));
    },
  });
  const sent = (await bot.adapter.send(answer, bot.place, { key: 'a' })) as MessageRef;
  await bot.fake.click({ user: bot.ana, message: bot.fake.messages[0], label: 'Export' });
  await updated;
  expect([bot.fake.messages[0].text, bot.count('update')]).toEqual(['Working…', 1]);
});

it.each(['socket', 'http'] as const)('answers a click over %s with a toast, on a card of full width', async (mode) => {
  const { fake, adapter, place, ana } = await botOnFake(feishuFake, { mode });
  await adapter.send(answer, place, { key: 'a' });
  await fake.click({ user: ana, message: fake.messages[0], label: 'Export' });
  expect(fake.feishu.toasts).toEqual([{ type: 'info', content: 'Got it', i18n: { en_us: 'Got it', zh_cn: '收到' } }]);
  expect(fake.messages[0].raw).toMatchObject({ config: { width_mode: 'fill' } });
});

it.each(['socket', 'http'] as const)(
  'starts over %s before the app is released, and knows its mentions after',
  async (mode) => {
    const { fake, adapter, events, ana, chat } = await botOnFake(feishuFake, { mode, started: false });
    fake.feishu.released = false;
    await adapter.start();
    expect(adapter.connected()).toBe(true);
    fake.feishu.released = true;
    await fake.say({ user: ana, chat, text: 'revenue', retry: false });
    expect(events).toMatchObject([{ addressed: true, text: 'revenue' }]);
  },
);

it('lists a directory that is too large to be listed in one go', async () => {
  const { fake, adapter, ana } = await botOnFake(feishuFake, { started: false });
  for (const [name, parent] of ['east sales', 'south sales', 'hangzhou east'].map((pair) => pair.split(' ')))
    fake.department(name, parent);
  const staff = ['sales', 'south', 'hangzhou', 'finance'].map((name) => fake.addUser({ departments: [name] }));
  fake.feishu.recursiveLimit = 1;
  const found = await adapter.directory.resolveReference('feishu:department:0');
  expect(found.toSorted()).toEqual([ana, ...staff].map(({ id }) => id).sort());
});

it('rejects a member list that Feishu has cut short', async () => {
  const { fake, adapter, ana } = await botOnFake(feishuFake, { started: false });
  fake.feishu.memberListLimit = 1;
  await expect(adapter.directory.chat(fake.addChat({ members: [ana, fake.addUser()] }).id)).rejects.toThrow('everyone');
});

it("checks a webhook's token, and ages a request with a worded date by its event", async () => {
  const { fake, webhook, ana } = await botOnFake(feishuFake, { mode: 'http' });
  const [event] = (await fake.say({ user: ana, text: 'hi' })).payloads as { header: object }[];
  async function statusOf(header: object) {
    const { body, headers } = fake.sign({ ...event, header: { ...event.header, ...header } });
    const date = 'Monday, 09-Nov-20 23:33:53 CST';
    const signature = hash('sha256', date + headers['x-lark-request-nonce'] + fake.feishu.encryptKey + body);
    const worded = { ...headers, 'x-lark-request-timestamp': date, 'x-lark-signature': signature };
    return (await fetch(webhook, { method: 'POST', body, headers: worded })).status;
  }
  expect(await statusOf({})).toBe(200);
  expect(await statusOf({ token: 'another' })).toBe(401);
  expect(await statusOf({ create_time: String(Date.now() - 3_600_000) })).toBe(401);
});

it("writes out other people's mentions and the parts of a post", async () => {
  const mentions = [
    { key: '@_user_1', id: { open_id: 'ou_bot' }, name: 'Tabletalk' },
    { key: '@_user_10', id: { open_id: 'ou_2' }, name: '小王' },
  ];
  const read = (message_type: string, content: object) =>
    parseFeishuEvent(
      {
        header: { event_type: 'im.message.receive_v1' },
        event: {
          sender: { sender_type: 'user', sender_id: { open_id: 'ou_1' } },
          message: {
            ...{ message_id: 'om_1', chat_id: 'oc_1', chat_type: 'group', create_time: '1800000000000' },
            ...{ message_type, mentions, content: JSON.stringify(content) },
          },
        },
      },
      async () => 'ou_bot',
    );
  expect(await read('text', { text: '@_user_10 的业绩 @_user_1 @_all' })).toMatchObject({ text: '@小王 的业绩 @all' });
  const runs = [
    { tag: 'at', user_id: '@_user_1' },
    { tag: 'a', text: '报表', href: 'https://example.com' },
    { tag: 'img' },
  ];
  expect(
    await read('post', { title: '周报', content: [runs, [{ tag: 'code_block', text: 'select 1' }]] }),
  ).toMatchObject({
    text: '周报\n报表\nselect 1',
  });
  expect(await read('sticker', { file_key: 'k' })).toMatchObject({ reason: 'unsupported_content', type: 'sticker' });
});

it.each([
  ['ext=invalid receive_id.', 'refused'],
  ['ext=Internal Error', 'failed'],
])('reads error 230001 with %s as %s', (detail, failure) => {
  const body = { code: 230001, msg: `Your request contains an invalid request parameter, ${detail}` };
  expect(toFeishuError({ url: '/', status: 400, headers: {}, body, streamed: false }, 'secret')).toMatchObject({
    failure,
  });
});
