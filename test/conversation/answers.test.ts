import readExcel from 'read-excel-file/node';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { Served } from '../fakes/model.js';
import { engines } from '../support/databases.js';
import { sql } from '../support/firm.js';
import { type Office, openOffice, platforms } from '../support/office.js';

const engine = engines.find(({ name }) => name === 'mysql')?.missing ? 'sqlite' : 'mysql';
const byRegion = 'SELECT region, SUM(amount) AS total FROM orders GROUP BY region ORDER BY total DESC';

describe.each(platforms.flatMap((platform) => (['socket', 'http'] as const).map((mode) => ({ platform, mode }))))(
  `a mention on $platform over $mode, about ${engine}`,
  ({ platform, mode }) => {
    it('comes back in the thread as a card with the numbers and a chart, once', async ({ onTestFinished }) => {
      const office = await openOffice(platform, { mode, engine });
      onTestFinished(office.close);
      const { fake, intern, model } = office;
      const chat = fake.addChat({ members: [intern] });

      model.replies(sql(byRegion));
      const card = await office.ask({ user: intern, chat, text: 'Where does the money come from?' });
      expect(card.threadId).toBe(card.said.id);
      expect(card.text).toMatch(/华南[\s\S]*6,000\.55[\s\S]*华东[\s\S]*600\.60/);
      expect(card.notification).toContain('6,601.15');
      expect(card.folded).toContain('SQL written by the model');
      expect(card.images[0].subarray(1, 4).toString()).toBe('PNG');
      expect(model.calls).toHaveLength(1);

      const chinese = await office.ask({ user: intern, chat, text: '2025年5月各地区销售额' });
      expect(chinese.text).toMatch(/2025年5月[\s\S]*¥5,501\.05[\s\S]*计算方式/);
      expect(chinese.images).toHaveLength(1);
      expect(model.calls).toHaveLength(1);

      await office.restart();
      await fake.redeliver(card.said);
      await office.settle();
      expect(fake.messages).toHaveLength(2);
    });
  },
);

describe.each(platforms)('a conversation on %s', (platform) => {
  let office: Office;
  beforeAll(async () => {
    office = await openOffice(platform);
    return office.close;
  });
  beforeEach(() => office.model.reset());
  afterAll(() => expect(office.logs.filter((line) => line.includes('"level":50'))).toEqual([]));
  const newcomer = () => {
    const user = office.fake.addUser();
    return { user, chat: office.fake.addChat({ members: [user, office.intern] }) };
  };

  it('answers a burst in one thread in order, each follow-up editing the last query', async () => {
    const { user, chat } = newcomer();
    const root = await office.fake.say({ user, chat, text: 'revenue in May 2025' });
    await office.fake.say({ user, replyTo: root, text: 'and South?' });
    await office.fake.say({ user: office.intern, replyTo: root, text: 'and orders?' });
    await office.fake.say({ user, replyTo: root, text: 'what about April 2025', mention: false });
    await office.settle();
    expect(office.fake.repliesTo(root).map(({ notification }) => notification)).toEqual([
      expect.stringContaining('5,501.05'),
      expect.stringContaining('5,000.55'),
      expect.stringMatching(/orders\W+1$/i),
      expect.stringMatching(/orders\W+1$/i),
    ]);
    expect(office.model.calls).toEqual([]);
  });

  it('follows up at the top level for half an hour, across a restart, until told to start over', async () => {
    const { user, chat } = newcomer();
    await office.ask({ user, chat, text: 'revenue in May 2025' });
    await office.restart();
    expect((await office.ask({ user, chat, text: '那华东呢' })).notification).toContain('500.50');

    await office.ask({ user, chat, text: 'start over' });
    office.model.replies({ kind: 'chat', text: 'Of what?' }, { kind: 'chat', text: 'Of what?' });
    await office.ask({ user, chat, text: 'by month' });
    expect(office.model.calls[0].prompt).not.toContain('May 2025');

    await office.ask({ user, chat, text: 'revenue in May 2025' });
    office.clock.aheadMs += 31 * 60_000;
    expect((await office.ask({ user, chat, text: 'by month' })).text).toContain('Of what?');
    office.clock.aheadMs = 0;
  });

  it('keeps out of colleagues’ talk in its thread', async () => {
    const { user, chat } = newcomer();
    const card = await office.ask({ user, chat, text: 'revenue' });
    await office.fake.say({ user: office.intern, replyTo: card, text: 'Lunch, anyone?', mention: false });
    await office.fake.say({ user, replyTo: card, text: 'thanks!', mention: false });
    await office.settle();
    expect(office.fake.repliesTo(card.said)).toHaveLength(1);
    expect(office.model.calls).toEqual([]);
  });

  it('redraws the last result without querying again', async () => {
    const { user, chat } = newcomer();
    office.model.replies(
      sql('SELECT note, MAX(abs(random() % 900000000)) + 100000000 AS luck FROM orders GROUP BY note'),
    );
    const first = await office.ask({ user, chat, text: 'How lucky is each note?' });
    office.clock.aheadMs += 120_000;
    const second = await office.ask({ user, replyTo: first, text: 'as a table' });
    office.clock.aheadMs = 0;
    expect(second.images).toEqual([]);
    expect(second.text).toContain(/[\d,]{9,}/.exec(first.text)?.[0]);
    expect(second.text).toContain('How lucky is each note?');
    expect(office.model.calls).toHaveLength(1);
  });

  it('changes the card at the asker’s click, and gives anyone else a card of their own', async () => {
    const { user, chat } = newcomer();
    const card = await office.ask({ user, chat, text: 'revenue by region' });
    const [bars] = card.images;
    const own = await office.press({ user: office.intern, message: card, label: /pie/i });
    expect(own.images[0].equals(bars)).toBe(false);
    expect(card.history).toHaveLength(1);

    await office.fake.click({ user, message: card, label: /pie/i });
    await office.settle();
    expect(card.images[0].equals(own.images[0])).toBe(true);
    await office.fake.click({ user, message: card, label: '👍' });
    await office.settle();
    expect(card.text).toContain('Thanks for the feedback');
    expect(card.images[0].equals(own.images[0])).toBe(true);
  });

  it('runs a follow-up button, and exports every row', async () => {
    const { user, chat } = newcomer();
    const total = await office.ask({ user, chat, text: 'revenue in 2025' });
    const card = await office.press({ user, message: total, label: /by region/i });
    const [file] = (await office.press({ user, message: card, label: 'Excel' })).files;
    expect(file.name).toBe('Revenue by region 2025.xlsx');
    expect((await readExcel(file.bytes))[0].data.slice(1)).toEqual([
      ['华南', 6000.55],
      ['华东', 600.6],
    ]);
  });

  it('shows the age of a cached result, and refreshes it', async () => {
    const { user, chat } = newcomer();
    await office.ask({ user, chat, text: 'list price' });
    await office.database.exec('UPDATE products SET price = 45 WHERE id = 1');
    const card = await office.ask({ user, chat, text: 'list price' });
    expect(card.text).toMatch(/40[\s\S]*Fetched \d+ seconds? ago/);
    await office.fake.click({ user, message: card, label: 'Refresh' });
    await office.settle();
    expect(card.notification).toContain('45');
    expect(card.text).not.toContain('Fetched');
  });

  it('says which filter emptied a result, and widens it', async () => {
    const { user, chat } = newcomer();
    const card = await office.ask({ user, chat, text: 'revenue by region in March 2025' });
    expect(card.text).toMatch(/period/i);
    expect((await office.press({ user, message: card, label: 'Widen the search' })).text).toContain('6,000.55');
  });

  it('explains with only the sentences whose figures hold', async () => {
    const { user, chat } = newcomer();
    const card = await office.ask({ user, chat, text: 'revenue by region' });
    office.model.replies('华南 brought in ¥6,000.55. That is 4,321 more than planned.');
    const explained = await office.press({ user, message: card, label: 'Explain' });
    expect(explained.text).toContain('华南 brought in ¥6,000.55.');
    expect(explained.text).not.toContain('4,321');
  });

  it('double-checks by writing the query a second way', async () => {
    const { user, chat } = newcomer();
    const card = await office.ask({ user, chat, text: 'revenue by region' });
    office.model.replies(sql(byRegion), sql('SELECT region, MAX(amount) FROM orders GROUP BY region'));
    expect((await office.press({ user, message: card, label: 'Double-check' })).text).toContain(
      'gives the same result',
    );
    expect((await office.press({ user, message: card, label: 'Double-check' })).text).toMatch(
      /different result[\s\S]*5,000\.55/,
    );
  });

  it('asks which period a change is about, and keeps the thread’s filters for it', async () => {
    const { user, chat } = newcomer();
    await office.ask({ user, chat, text: '华东 revenue by month' });
    const asked = await office.ask({ user, chat, text: 'why did it drop?' });
    expect(asked.text).toContain('Which period');
    const plan = await office.ask({ user, chat, text: 'in May 2025' });
    expect(plan.text).toMatch(/华东[\s\S]*May 2025|May 2025[\s\S]*华东/);
    expect(plan.text).toMatch(/why/i);
    expect(office.model.calls).toHaveLength(0);
  });

  it('clarifies by button and by text, twice at most', async () => {
    const { user, chat } = newcomer();
    const clarify = (question: string) => ({ kind: 'clarify', question, options: ['By value', 'By count'] });
    office.model.replies(
      clarify('Best in what way?'),
      clarify('Over what time?'),
      clarify('Are you sure?'),
      sql(byRegion),
    );
    const first = await office.ask({ user, chat, text: 'Which is best?' });
    const second = await office.press({ user, message: first, label: 'By value' });
    await office.settle();
    expect(first.buttons).toEqual([]);
    const answer = await office.press({ user, message: second, input: 'all of it' });
    expect(answer.text).toContain('6,000.55');
    expect(office.model.calls[2].prompt).toMatch(/Which is best\?[\s\S]*By value[\s\S]*all of it[\s\S]*Do not clarify/);
  });

  it('turns slow work into progress, and progress into the answer', async () => {
    const { user, chat } = newcomer();
    const shown = office.fake.waitFor((message) => message.chatId === chat.id);
    office.model.replies(new Served({ content: sql(byRegion), after: shown }));
    const card = await office.ask({ user, chat, text: 'Take your time' });
    expect(card.history.map(({ text }) => text)).toEqual([
      expect.stringContaining('Working out'),
      expect.stringContaining('6,000.55'),
    ]);
    expect(office.fake.messagesIn(chat)).toHaveLength(1);
  });

  it.each([
    ['the model call', new Served({ hang: true })],
    ['the query', sql('WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT COUNT(*) FROM n')],
  ])('stops %s at the asker’s click alone', async (_what, reply) => {
    const { user, chat } = newcomer();
    office.model.replies(reply);
    await office.fake.say({ user, chat, text: 'Think for ever' });
    const card = await office.fake.waitFor((message) => message.chatId === chat.id);
    await office.fake.click({ user: office.intern, message: card, label: 'Stop' });
    expect(office.model.calls[0].aborted).toBe(false);
    await office.fake.click({ user, message: card, label: 'Stop' });
    await office.settle();
    expect(card.text).toContain('Stopped.');
    await expect.poll(() => office.model.calls.map(({ aborted }) => aborted)).toEqual([reply instanceof Served]);
  });

  it('keeps a hostile cell as text', async () => {
    const card = await office.ask({ ...newcomer(), text: 'list price by product' });
    expect(card.text).toContain('channel');
    expect(card.markup).toEqual([]);
  });

  it('still delivers the answer when the platform fails or refuses the card', async () => {
    const { user, chat } = newcomer();
    office.fake.refuseCards(5);
    const plain = await office.ask({ user, chat, text: 'revenue' });
    office.fake.refuseCards(0);
    expect([plain.form, plain.text]).toEqual(['text', expect.stringContaining('6,601.15')]);

    office.fake.fail('lost', { on: 'send' });
    await office.ask({ user, chat, text: 'orders' });
    await office.settle();
    expect(office.fake.messagesIn(chat)).toHaveLength(2);
  });

  it('offers examples that it then answers, and refuses an overlong message', async () => {
    const { user, chat } = newcomer();
    const help = await office.ask({ user, chat, text: '我可以问什么？' });
    expect((await office.press({ user, message: help, label: help.buttons[0].label })).text).toContain('计算方式');
    expect((await office.ask({ user, chat, text: 'why '.repeat(2000) })).text).toContain('too long');
    expect(office.model.calls).toEqual([]);
  });
});
