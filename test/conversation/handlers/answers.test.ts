import readExcel from 'read-excel-file/node';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { Served } from '../../fakes/model.js';
import { type ChatHarness, chatPlatforms, startChatHarness } from '../../support/chat-harness.js';
import { testEngines } from '../../support/databases.js';
import { sqlModelReply } from '../../support/sample-project.js';

const engine = testEngines.find(({ name }) => name === 'mysql')?.missing ? 'sqlite' : 'mysql';
const byRegion = 'SELECT region, SUM(amount) AS total FROM orders GROUP BY region ORDER BY total DESC';

describe.each(chatPlatforms.flatMap((platform) => (['socket', 'http'] as const).map((mode) => ({ platform, mode }))))(
  `a mention on $platform over $mode, about ${engine}`,
  ({ platform, mode }) => {
    it('comes back in the thread as a card with the numbers and a chart, once', async ({ onTestFinished }) => {
      const harness = await startChatHarness(platform, { mode, engine });
      onTestFinished(harness.close);
      const { fake, intern, model } = harness;
      const chat = fake.addChat({ members: [intern] });

      model.replies(sqlModelReply(byRegion));
      const card = await harness.ask({ user: intern, chat, text: 'Where does the money come from?' });
      expect(card.threadId).toBe(card.said.id);
      expect(card.text).toMatch(/South[\s\S]*6,000\.55[\s\S]*East[\s\S]*600\.60/);
      expect(card.notification).toContain('6,601.15');
      expect(card.folded).toContain('SQL written by the model');
      expect(card.images[0].subarray(1, 4).toString()).toBe('PNG');
      expect(model.calls).toHaveLength(1);

      const chinese = await harness.ask({ user: intern, chat, text: '2025年5月各地区销售额' });
      expect(chinese.text).toMatch(/2025年5月[\s\S]*¥5,501\.05[\s\S]*计算方式/);
      expect(chinese.images).toHaveLength(1);
      expect(model.calls).toHaveLength(1);

      await harness.restart();
      await fake.redeliver(card.said);
      await harness.settle();
      expect(fake.messages).toHaveLength(2);
    });
  },
);

describe.each(chatPlatforms)('a conversation on %s', (platform) => {
  let harness: ChatHarness;
  beforeAll(async () => {
    harness = await startChatHarness(platform);
    return harness.close;
  });
  beforeEach(() => harness.model.reset());
  afterAll(() => expect(harness.logs.filter((line) => line.includes('"level":50'))).toEqual([]));
  const newcomer = () => {
    const user = harness.fake.addUser();
    return { user, chat: harness.fake.addChat({ members: [user, harness.intern] }) };
  };

  it('answers a burst in one thread in order, each follow-up editing the last query', async () => {
    const { user, chat } = newcomer();
    const root = await harness.fake.say({ user, chat, text: 'revenue in May 2025' });
    await harness.fake.say({ user, replyTo: root, text: 'and South?' });
    await harness.fake.say({ user: harness.intern, replyTo: root, text: 'and orders?' });
    await harness.fake.say({ user, replyTo: root, text: 'what about April 2025', mention: false });
    await harness.settle();
    expect(harness.fake.repliesTo(root).map(({ notification }) => notification)).toEqual([
      expect.stringContaining('5,501.05'),
      expect.stringContaining('5,000.55'),
      expect.stringMatching(/orders\W+1$/i),
      expect.stringMatching(/orders\W+1$/i),
    ]);
    expect(harness.model.calls).toEqual([]);
  });

  it('follows up at the top level for half an hour, across a restart, until told to start over', async () => {
    const { user, chat } = newcomer();
    await harness.ask({ user, chat, text: 'revenue in May 2025' });
    await harness.restart();
    expect((await harness.ask({ user, chat, text: '那华东呢' })).notification).toContain('500.50');

    await harness.ask({ user, chat, text: 'start over' });
    harness.model.replies({ kind: 'chat', text: 'Of what?' }, { kind: 'chat', text: 'Of what?' });
    await harness.ask({ user, chat, text: 'by month' });
    expect(harness.model.calls[0].prompt).not.toContain('May 2025');

    await harness.ask({ user, chat, text: 'revenue in May 2025' });
    harness.clock.aheadMs += 31 * 60_000;
    expect((await harness.ask({ user, chat, text: 'by month' })).text).toContain('Of what?');
    harness.clock.aheadMs = 0;
  });

  it('keeps out of colleagues’ talk in its thread', async () => {
    const { user, chat } = newcomer();
    const card = await harness.ask({ user, chat, text: 'revenue' });
    await harness.fake.say({ user: harness.intern, replyTo: card, text: 'Lunch, anyone?', mention: false });
    await harness.fake.say({ user, replyTo: card, text: 'thanks!', mention: false });
    await harness.settle();
    expect(harness.fake.repliesTo(card.said)).toHaveLength(1);
    expect(harness.model.calls).toEqual([]);
  });

  it('redraws the last result without querying again', async () => {
    const { user, chat } = newcomer();
    harness.model.replies(
      sqlModelReply('SELECT note, MAX(abs(random() % 800000000) + id) + 100000000 AS luck FROM orders GROUP BY note'),
    );
    const first = await harness.ask({ user, chat, text: 'How lucky is each note?' });
    harness.clock.aheadMs += 120_000;
    const second = await harness.ask({ user, replyTo: first, text: 'as a table' });
    harness.clock.aheadMs = 0;
    expect(second.images).toEqual([]);
    expect(second.text).toContain(/[\d,]{9,}/.exec(first.text)?.[0]);
    expect(second.text).toContain('How lucky is each note?');
    expect(harness.model.calls).toHaveLength(1);
  });

  it('changes the card at the asker’s click, and gives anyone else a card of their own', async () => {
    const { user, chat } = newcomer();
    const card = await harness.ask({ user, chat, text: 'revenue by region' });
    const [bars] = card.images;
    const own = await harness.press({ user: harness.intern, message: card, label: /pie/i });
    expect(own.images[0].equals(bars)).toBe(false);
    expect(card.history).toHaveLength(1);

    await harness.fake.click({ user, message: card, label: /pie/i });
    await harness.settle();
    expect(card.images[0].equals(own.images[0])).toBe(true);
    await harness.fake.click({ user, message: card, label: '👍' });
    await harness.settle();
    expect(card.text).toContain('Thanks for the feedback');
    expect(card.images[0].equals(own.images[0])).toBe(true);
  });

  it('runs a follow-up button, and exports every row', async () => {
    const { user, chat } = newcomer();
    const total = await harness.ask({ user, chat, text: 'revenue in 2025' });
    const card = await harness.press({ user, message: total, label: /by region/i });
    const [file] = (await harness.press({ user, message: card, label: 'Excel' })).files;
    expect(file.name).toBe('Revenue by region 2025.xlsx');
    expect((await readExcel(file.bytes))[0].data.slice(1)).toEqual([
      ['South', 6000.55],
      ['East', 600.6],
    ]);
  });

  it('shows the age of a cached result, and refreshes it', async () => {
    const { user, chat } = newcomer();
    await harness.ask({ user, chat, text: 'list price' });
    await harness.database.exec('UPDATE products SET price = 45 WHERE id = 1');
    const card = await harness.ask({ user, chat, text: 'list price' });
    expect(card.text).toMatch(/40[\s\S]*Fetched \d+ seconds? ago/);
    await harness.fake.click({ user, message: card, label: 'Refresh' });
    await harness.settle();
    expect(card.notification).toContain('45');
    expect(card.text).not.toContain('Fetched');
  });

  it('says which filter emptied a result, and widens it', async () => {
    const { user, chat } = newcomer();
    const card = await harness.ask({ user, chat, text: 'revenue by region in March 2025' });
    expect(card.text).toMatch(/period/i);
    expect((await harness.press({ user, message: card, label: 'Widen the search' })).text).toContain('6,000.55');
  });

  it('explains with only the sentences whose figures hold', async () => {
    const { user, chat } = newcomer();
    const card = await harness.ask({ user, chat, text: 'revenue by region' });
    harness.model.replies('华南 brought in ¥6,000.55. That is 4,321 more than planned.');
    const explained = await harness.press({ user, message: card, label: 'Explain' });
    expect(explained.text).toContain('华南 brought in ¥6,000.55.');
    expect(explained.text).not.toContain('4,321');
  });

  it('double-checks by writing the query a second way', async () => {
    const { user, chat } = newcomer();
    const card = await harness.ask({ user, chat, text: 'revenue by region' });
    harness.model.replies(
      sqlModelReply(byRegion),
      sqlModelReply('SELECT region, MAX(amount) FROM orders GROUP BY region'),
    );
    expect((await harness.press({ user, message: card, label: 'Double-check' })).text).toContain(
      'gives the same result',
    );
    expect((await harness.press({ user, message: card, label: 'Double-check' })).text).toMatch(
      /different result[\s\S]*5,000\.55/,
    );
  });

  it('asks which period a change is about, and keeps the thread’s filters for it', async () => {
    const { user, chat } = newcomer();
    await harness.ask({ user, chat, text: '华东 revenue by month' });
    const asked = await harness.ask({ user, chat, text: 'why did it drop?' });
    expect(asked.text).toContain('Which period');
    const plan = await harness.ask({ user, chat, text: 'in May 2025' });
    expect(plan.text).toMatch(/华东[\s\S]*May 2025|May 2025[\s\S]*华东/);
    expect(plan.text).toMatch(/why/i);
    expect(harness.model.calls).toHaveLength(0);
  });

  it('clarifies by button and by text, twice at most', async () => {
    const { user, chat } = newcomer();
    const clarify = (question: string) => ({ kind: 'clarify', question, options: ['By value', 'By count'] });
    harness.model.replies(
      clarify('Best in what way?'),
      clarify('Over what time?'),
      clarify('Are you sure?'),
      sqlModelReply(byRegion),
    );
    const first = await harness.ask({ user, chat, text: 'Which is best?' });
    const second = await harness.press({ user, message: first, label: 'By value' });
    await harness.settle();
    expect(first.buttons).toEqual([]);
    const answer = await harness.press({ user, message: second, input: 'all of it' });
    expect(answer.text).toContain('6,000.55');
    expect(harness.model.calls[2].prompt).toMatch(
      /Which is best\?[\s\S]*By value[\s\S]*all of it[\s\S]*Do not clarify/,
    );
  });

  it('turns slow work into progress, and progress into the answer', async () => {
    const { user, chat } = newcomer();
    const shown = harness.fake.waitFor((message) => message.chatId === chat.id);
    harness.model.replies(new Served({ content: sqlModelReply(byRegion), after: shown }));
    const card = await harness.ask({ user, chat, text: 'Take your time' });
    expect(card.history.map(({ text }) => text)).toEqual([
      expect.stringContaining('Working out'),
      expect.stringContaining('6,000.55'),
    ]);
    expect(harness.fake.messagesIn(chat)).toHaveLength(1);
  });

  it.each([
    ['the model call', new Served({ hang: true })],
    [
      'the query',
      sqlModelReply(
        'WITH RECURSIVE n(i) AS (SELECT min(id) FROM products UNION ALL SELECT i + 1 FROM n) SELECT COUNT(*) FROM n',
      ),
    ],
  ])('stops %s at the asker’s click alone', async (_what, reply) => {
    const { user, chat } = newcomer();
    harness.model.replies(reply);
    await harness.fake.say({ user, chat, text: 'Think for ever' });
    const card = await harness.fake.waitFor((message) => message.chatId === chat.id);
    await harness.fake.click({ user: harness.intern, message: card, label: 'Stop' });
    expect(harness.model.calls[0].aborted).toBe(false);
    await harness.fake.click({ user, message: card, label: 'Stop' });
    await harness.settle();
    expect(card.text).toContain('Stopped.');
    await expect.poll(() => harness.model.calls.map(({ aborted }) => aborted)).toEqual([reply instanceof Served]);
  });

  it('keeps a hostile cell as text', async () => {
    const card = await harness.ask({ ...newcomer(), text: 'list price by product' });
    expect(card.text).toContain('channel');
    expect(card.markup).toEqual([]);
  });

  it('still delivers the answer when the platform fails or refuses the card', async () => {
    const { user, chat } = newcomer();
    harness.fake.refuseCards(5);
    const plain = await harness.ask({ user, chat, text: 'revenue' });
    harness.fake.refuseCards(0);
    expect([plain.form, plain.text]).toEqual(['text', expect.stringContaining('6,601.15')]);

    harness.fake.fail('lost', { on: 'send' });
    await harness.ask({ user, chat, text: 'orders' });
    await harness.settle();
    expect(harness.fake.messagesIn(chat)).toHaveLength(2);
  });

  it('offers examples that it then answers, and refuses an overlong message', async () => {
    const { user, chat } = newcomer();
    const help = await harness.ask({ user, chat, text: '我可以问什么？' });
    expect((await harness.press({ user, message: help, label: help.buttons[0].label })).text).toContain('计算方式');
    expect((await harness.ask({ user, chat, text: 'why '.repeat(2000) })).text).toContain('too long');
    expect(harness.model.calls).toEqual([]);
  });
});
