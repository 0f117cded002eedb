import { describe, expect, it, onTestFinished } from 'vitest';
import { chatPlatforms, startChatHarness } from '../../support/chat-harness.js';
import { sampleProjectGrants, sqlModelReply } from '../../support/sample-project.js';

async function open(platform: string, options = {}) {
  const harness = await startChatHarness(platform, { agent: { access: sampleProjectGrants }, ...options });
  onTestFinished(harness.close);
  /** Keeps the model's reply back until the result is called. */
  function holdModel() {
    let release = () => {};
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    harness.model.otherwise(() => released.then(() => sqlModelReply('SELECT sum(amount) AS amount FROM orders')));
    return release;
  }
  const chat = harness.fake.addChat({ members: [harness.finance, harness.boss] });
  return { ...harness, holdModel, chat };
}

describe.each(chatPlatforms)('on %s', (platform) => {
  it('mentions the asker when a progress card becomes the answer after a long wait, and only then', async () => {
    const { fake, finance, chat, holdModel, clock, settle } = await open(platform);
    async function repliesAfter(waitMs: number) {
      const release = holdModel();
      const question = await fake.say({ user: finance, chat, text: `what came in after ${waitMs} tries?` });
      await fake.waitFor((message) => fake.isReply(message, question));
      clock.aheadMs += waitMs;
      release();
      await settle();
      return fake.repliesTo(question);
    }
    expect(await repliesAfter(0)).toHaveLength(1);
    const [card, mention, ...others] = await repliesAfter(10_000);
    expect([card.text, mention.markup[0], others]).toEqual([
      expect.stringContaining('6,601'),
      expect.stringContaining(finance.nativeId),
      [],
    ]);
    if (platform === 'feishu') expect(card.history.map(({ forwardable }) => forwardable)).not.toContain(true);
  });

  it('shows on the progress card what the model looks at, by name only if everyone there may see it', async () => {
    const { fake, finance, east, model, chat, holdModel, settle } = await open(platform);
    const cards = [];
    for (const place of [chat, fake.addChat({ members: [finance, east] })]) {
      const release = holdModel();
      model.replies({ kind: 'look', at: [{ kind: 'values', of: 'orders.note' }] });
      const question = await fake.say({ user: finance, chat: place, text: 'what came in, all told?' });
      const card = await fake.waitFor((message) => fake.isReply(message, question) && /Looking/.test(message.text));
      const shown = card.text;
      release();
      await settle();
      cards.push([/the values of orders.note/.test(shown), card.text.includes('6,601')]);
    }
    expect(cards).toEqual([
      [true, true],
      [false, false],
    ]);
  });

  it('counts the events that it drops', async () => {
    const { fake, finance, chat, service } = await open(platform);
    await fake.say({ user: finance, chat, text: 'lunch?', mention: false });
    const metrics = await (await fetch(`${service().url}/metrics`)).text();
    expect(metrics).toMatch(/tabletalk_events_dropped_total\{bot="bot",reason="not_addressed"\} [1-9]/);
  });
});

it('never edits restricted data into a Feishu card that could be forwarded', async () => {
  const { fake, finance, ask, press, configure, restart } = await open('feishu', {
    agent: { access: [{ who: 'everyone', tables: '*' }] },
  });
  const card = await ask({ user: finance, text: 'revenue by region' });
  configure({ agent: { access: sampleProjectGrants } });
  await restart();
  const redrawn = await press({ user: finance, message: card, label: /table/i });
  expect([card.forwardable, card.history.length, redrawn.forwardable]).toEqual([true, 1, false]);
  expect(fake.messages).toHaveLength(2);
});

it('reacts to a question on Feishu while it works, and answers all the same without the scope', async () => {
  const { fake, finance, chat, holdModel, settle } = await open('feishu');
  let release = holdModel();
  const question = await fake.say({ user: finance, chat, text: 'what came in?' });
  await expect.poll(() => fake.feishu.reactions.get(question.id)).toBe('Get');
  release();
  await settle();

  fake.feishu.scopes.delete('im:message.reactions:write_only');
  release = holdModel();
  const second = await fake.say({ user: finance, chat, text: 'what else came in?' });
  const progress = await fake.waitFor((message) => fake.isReply(message, second));
  release();
  await settle();
  expect([progress.text, fake.feishu.reactions.size]).toEqual([expect.stringContaining('6,601'), 1]);
});

it('welcomes someone who opens an empty chat with the Feishu bot, once', async () => {
  const { fake, finance, boss, settle, press, inbox } = await open('feishu');
  const opens = (user, last_message_id?: string) =>
    fake.emit({
      header: { event_type: 'im.chat.access_event.bot_p2p_chat_entered_v1', event_id: `${Math.random()}` },
      event: { chat_id: fake.directChat(user).id, operator_id: { open_id: user.nativeId }, last_message_id },
    });
  for (const open of [() => opens(finance), () => opens(finance), () => opens(boss, 'om_1')]) await open();
  await settle();
  expect(fake.messages).toMatchObject([{ text: expect.stringContaining('Ask me about the data in “sales”') }]);
  expect((await press({ user: finance, message: inbox(finance)[0], label: 'help' })).text).toContain('You could ask');
});

it("shows a Slack thread's status while it works, and asks only once where it may not", async () => {
  const { fake, finance, chat, holdModel, settle, restart } = await open('slack');
  async function askSlowly(text: string) {
    const release = holdModel();
    const question = await fake.say({ user: finance, chat, text });
    await fake.waitFor((message) => fake.isReply(message, question));
    release();
    await settle();
    return question;
  }
  for (const text of ['what came in?', 'what else came in?']) await askSlowly(text);
  expect(fake.calls.filter(({ operation }) => operation === 'status')).toHaveLength(1);

  fake.slack.isAgent = true;
  await restart();
  const { id: threadId } = await askSlowly('and what more came in?');
  const expected = ['processing', 'active'].map((status) => ({ chatId: chat.id, threadId, status }));
  await expect.poll(() => fake.slack.statuses).toEqual(expected);
});

it('answers once a mention that is added on Slack by editing', async () => {
  const { fake, finance, boss, chat, ask, settle } = await open('slack');
  async function repliesAfterEdits(say, text: string) {
    const edits = await fake.say({ ...say, chat });
    await settle();
    for (const each of [text, `${text}?`]) await fake.say({ ...say, chat, edits, text: each, mention: true });
    await settle();
    return fake.repliesTo(edits).length;
  }
  expect(await repliesAfterEdits({ user: finance, text: 'revenue', mention: false }, 'revenue')).toBe(1);
  expect(await repliesAfterEdits({ user: finance, text: 'revenue' }, 'revenue')).toBe(1);
  const replyTo = await ask({ user: finance, chat, text: 'revenue' });
  expect(await repliesAfterEdits({ user: boss, replyTo, text: 'I wonder about that', mention: false }, 'units')).toBe(
    1,
  );
  expect(await repliesAfterEdits({ user: finance, replyTo, text: 'by region', mention: false }, 'by region')).toBe(1);
});
