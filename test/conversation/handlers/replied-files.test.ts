import { describe, expect, it, onTestFinished } from 'vitest';
import { chatPlatforms, startChatHarness } from '../../support/chat-harness.js';

const file = { name: 'stores.csv', bytes: Buffer.from('region,revenue\nOslo,1200\nRome,34\n') };

async function start(platform: string) {
  const harness = await startChatHarness(platform);
  onTestFinished(harness.close);
  const { fake, east, south, intern } = harness;
  const chat = fake.addChat({ members: [east, south, intern] });
  const posted = await fake.say({ user: south, chat, file, mention: false });
  /** The text of every message that an act brings. */
  async function after(act: () => Promise<unknown>) {
    const before = fake.messages.length;
    await act();
    await harness.settle();
    return fake.messages.slice(before).map(({ text }) => text);
  }
  const reply = (text: string, more = {}) => after(() => fake.say({ user: east, replyTo: posted, text, ...more }));
  const lookUps = () => fake.calls.filter(({ name }) => /^GET .*messages\/\*$|replies/.test(name)).length;
  const regardless = (user: typeof east) =>
    after(() => fake.click({ user, message: fake.messages[fake.messages.length - 1], label: 'Answer without it' }));
  return { ...harness, regardless, chat, posted, after, reply, lookUps };
}
const read = expect.stringContaining('I read “stores”');
const fromFile = expect.stringContaining('1,234');
const fromDatabase = expect.stringContaining('6,601.15');
const unread = expect.stringContaining('could not read the message you replied to');

describe.each(chatPlatforms)('a mention in reply to a file on %s', (platform) => {
  it('brings the file once, for everyone in the thread, until they start over', async () => {
    const { reply, intern, lookUps, restart, audit } = await start(platform);
    expect(await reply('revenue', { mention: false })).toEqual([]);
    expect(await reply('revenue')).toEqual([read, fromFile]);
    await restart();
    expect(await reply('revenue by region')).toEqual([fromFile]);
    expect(await reply('revenue', { user: intern })).toEqual([fromFile]);
    await reply('start over');
    expect(await reply('revenue')).toEqual([fromDatabase]);
    expect([lookUps(), (await audit()).length]).toEqual([1, 5]);
  });

  it('is acknowledged, and never answered from the database, when the look-up fails', async () => {
    const { fake, reply, east, chat } = await start(platform);
    fake.fail('500', { on: 'read' });
    expect(await reply('revenue', { retry: false })).toEqual([unread]);
    expect(await reply('revenue', { mention: false })).toEqual([]);
    expect(await reply('')).toEqual([read]);

    const words = await fake.say({ user: east, chat, text: 'Lunch?', mention: false });
    expect(await reply('revenue', { replyTo: words })).toEqual([fromDatabase]);
  });
});

it('follows a chain of quotes on Feishu to the file, and tells of one that was recalled', async () => {
  const { fake, reply, after, east, chat, posted } = await start('feishu');
  const words = await fake.say({ user: east, chat, text: 'Lunch?', mention: false });
  const inner = await fake.say({ user: east, replyTo: words, file, mention: false });
  const [template] = (await fake.say({ user: east, replyTo: words, text: 'revenue', as: 'bot' })).payloads as {
    event: { sender: object; message: object };
  }[];
  const quote = (message_id: string) =>
    after(() => {
      const { sender, message } = template.event;
      const event = {
        sender: { ...sender, sender_type: 'user' },
        message: { ...message, message_id, parent_id: inner.id },
      };
      return fake.emit({ ...template, event });
    });
  const [first, second] = [
    await fake.say({ user: east, replyTo: words, as: 'bot' }),
    await fake.say({ user: east, replyTo: words, as: 'bot' }),
  ];
  expect(await quote(first.id)).toEqual([read, fromFile]);
  expect(await quote(second.id)).toEqual([fromFile]);

  const { feishu } = fake as unknown as { feishu: { recalled: Set<string> } };
  feishu.recalled.add(posted.id);
  expect(await reply('revenue')).toEqual([unread]);
});

it('asks once in a thread whose first message Feishu hides, and answers from the database only when told to', async () => {
  const { fake, reply, east, intern, regardless } = await start('feishu');
  (fake as unknown as { feishu: { readsGroups: boolean } }).feishu.readsGroups = false;
  expect(await reply('hello')).toEqual([expect.stringContaining('Ask me about your data')]);
  expect(await reply('revenue')).toEqual([expect.stringMatching(/may hold a file.*im:message\.group_msg/s)]);
  expect(await regardless(east)).toEqual([fromDatabase]);
  expect(await reply('revenue')).toEqual([fromDatabase]);
  expect(await reply('revenue', { user: intern })).toEqual([fromDatabase]);
});

it('does not answer a question that comes with, or replies to, a document from the database unasked', async () => {
  const { fake, reply, after, east, south, chat, regardless } = await start('slack');
  const [pdf, png] = ['q3.pdf', 'chart.png'].map((name) => ({ name, bytes: Buffer.from('x') }));
  const refused = [expect.stringContaining('CSV, TSV, XLSX, XLS and Parquet')];
  expect(await after(() => fake.say({ user: east, chat, text: 'revenue', file: pdf }))).toEqual(refused);
  expect(await regardless(east)).toEqual([fromDatabase]);
  const document = await fake.say({ user: south, chat, file: pdf, mention: false });
  expect(await reply('revenue', { replyTo: document })).toEqual(refused);
  expect(await after(() => fake.say({ user: east, chat, text: 'revenue', file: png }))).toEqual([fromDatabase]);
});

it('says nothing to a bystander’s file or long remark, nor to thanks once a file has expired', async () => {
  const { fake, reply, east, intern, chat, clock } = await start('slack');
  const replyTo = await fake.say({ user: east, chat, text: 'revenue' });
  await fake.waitFor((message) => fake.isReply(message, replyTo));
  expect(await reply('revenue', { replyTo, user: intern, mention: false, file })).toEqual([]);
  expect(await reply('so '.repeat(2000), { replyTo, user: intern, mention: false })).toEqual([]);
  expect(await reply('so '.repeat(2000), { replyTo, file })).toEqual([expect.stringContaining('too long')]);

  expect(await reply('revenue')).toEqual([read, fromFile]);
  clock.aheadMs += 25 * 3_600_000;
  expect(await reply('thanks', { mention: false })).toEqual([]);
  expect(await reply('revenue', { mention: false })).toEqual([expect.stringContaining('expired')]);
});
