import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import type { FakeUser } from '../../fakes/chat-fakes.js';
import { Served } from '../../fakes/model.js';
import { type ChatHarness, chatPlatforms, startChatHarness } from '../../support/chat-harness.js';
import { testEngines } from '../../support/databases.js';
import { sampleProjectGrants, sampleProjectGroups, sqlModelReply } from '../../support/sample-project.js';

describe.each(chatPlatforms)('who sees an answer on %s', (platform) => {
  let harness: ChatHarness;
  beforeAll(async () => {
    harness = await startChatHarness(platform, {
      agent: { access: sampleProjectGrants, blockedTopics: ['layoffs', '裁员'] },
    });
    return harness.close;
  });
  beforeEach(() => {
    harness.model.reset();
    harness.clock.aheadMs += 3_600_000;
  });
  const group = (members: FakeUser[], more = {}) => harness.fake.addChat({ members, ...more });
  const privately = /replied to you privately/;

  it('posts in the group when everyone there could have got the same rows', async () => {
    const { east, finance, ask } = harness;
    const card = await ask({ user: east, chat: group([east, finance]), text: 'revenue' });
    expect(card.text).toMatch(/600\.60[\s\S]*only the rows that you have access to/);
    expect(card.forwardable).toBe(platform === 'slack');
  });

  it('looks up nobody in a large group when everyone’s grant covers the answer', async () => {
    const { finance, fake, ask } = harness;
    const chat = group([finance, ...Array.from({ length: 500 }, () => fake.addUser())]);
    const before = fake.calls.length;
    const card = await ask({ user: finance, chat, text: 'list price' });
    expect([card.notification, card.forwardable]).toEqual([expect.stringContaining('40'), true]);
    expect(fake.calls.length - before).toBeLessThan(25);
  });

  it.each([
    ['someone sees fewer rows', () => group([harness.finance, harness.east]), 'revenue'],
    ['the chat is open to all', () => group([harness.finance], { open: true }), 'revenue'],
    [
      'an outsider is there',
      () => group([harness.finance, harness.fake.addUser({ outsider: true })], { external: true }),
      'list price',
    ],
    [
      'a guest is there',
      () => group([harness.finance, harness.fake.addUser({ guest: true })], { external: platform === 'feishu' }),
      'list price',
    ],
  ])('answers privately when %s', async (_why, chat, text) => {
    const note = await harness.ask({ user: harness.finance, chat: chat(), text });
    expect(note.text).toMatch(privately);
    expect(note.text).not.toMatch(/\d/);
    expect(harness.inbox(harness.finance).at(-1)?.text).toContain('How this was computed');
  });

  it('answers privately when the membership cannot be read, and once a stranger has joined', async () => {
    const { finance, intern, fake, ask } = harness;
    const chat = group([finance]);
    await ask({ user: finance, text: 'whoami' });
    fake.chaos((operation) => (operation === 'lookup' ? '500' : undefined));
    expect((await ask({ user: finance, chat, text: 'revenue' })).text).toMatch(privately);
    fake.chaos();
    await expect.poll(async () => (await ask({ user: finance, chat, text: 'revenue' })).text).toContain('6,601.15');
    await fake.userJoins(chat, intern);
    expect((await ask({ user: finance, chat, text: 'revenue' })).text).toMatch(privately);
  });

  it('shares a private answer once, at the asker’s click, on the record', async () => {
    const { finance, intern, fake } = harness;
    const chat = group([finance, intern]);
    const note = await harness.ask({ user: finance, chat, text: 'revenue by region' });
    const card = harness.inbox(finance).at(-1) as typeof note;
    const { value } = card.buttons.find(({ label }) => label === 'Share here') ?? {};
    await harness.restart();
    await fake.click({ user: intern, message: note, value });
    await Promise.all([
      fake.click({ user: finance, message: card, value }),
      fake.click({ user: finance, message: card, value }),
    ]);
    await harness.settle();

    const [, shared, ...more] = fake.repliesTo(note.said);
    expect([shared.text, more]).toEqual([expect.stringMatching(/6,000\.55[\s\S]*Shared by Finance/), []]);
    expect(card.buttons.map(({ label }) => label)).not.toContain('Share here');
    expect(await harness.audit({ action: 'share' })).toMatchObject([{ person: finance.id }]);
    expect((await harness.press({ user: intern, message: shared, label: 'CSV' })).files).toEqual([]);
  });

  it('runs another person’s follow-up under their own grants, and lets the asker go on in either place', async () => {
    const { east, south, ask, inbox } = harness;
    const note = await ask({ user: east, chat: group([east, south]), text: 'revenue in May 2025' });
    await ask({ user: south, replyTo: note, text: 'by region' });
    expect(inbox(south).at(-1)?.text).toMatch(/South[\s\S]*5,000\.55/);
    expect(inbox(south).at(-1)?.text).not.toContain('500.50');
    expect((await ask({ user: east, text: 'and orders?' })).text).toMatch(/Orders · May 2025[\s\S]*2\n/);
    await ask({ user: east, replyTo: note, text: 'what about April 2025' });
    expect(inbox(east).at(-1)?.text).toContain('100.10');
    expect(harness.model.calls).toEqual([]);
  });

  it('ends private follow-ups when the asker leaves the group', async () => {
    const { finance, intern, fake, ask } = harness;
    const chat = group([finance, intern]);
    await ask({ user: finance, chat, text: 'revenue' });
    await fake.userLeaves(chat, finance);
    expect((await ask({ user: finance, text: 'by region' })).text).toContain('no longer in');
  });

  it('keeps a clarification about private data, and suggestions, out of a mixed group', async () => {
    const { finance, intern, model, ask, fake } = harness;
    const chat = group([finance, intern]);
    const slow = new Served({
      content: { kind: 'clarify', question: 'SECRET-bonus or not?', options: ['SECRET-bonus'] },
      after: fake.waitFor((message) => message.chatId === chat.id),
    });
    model.replies(
      slow,
      sqlModelReply("SELECT name, 'SECRET-bonus' AS why FROM products"),
      sqlModelReply('SELECT name FROM products'),
    );
    expect((await ask({ user: finance, chat, text: 'Tell me about bonuses' })).text).toMatch(privately);
    expect((await ask({ user: finance, chat, text: 'Other things' })).text).toMatch(privately);
    expect((await ask({ user: finance, chat, text: 'help' })).text).toMatch(privately);
    expect((await ask({ user: finance, chat, text: 'What do we stock?' })).text).toContain('Teapot');
    expect(JSON.stringify(fake.messagesIn(chat)) + model.calls[2].prompt).not.toContain('SECRET');
  });

  it('gives guests, outsiders and made-up buttons nothing', async () => {
    const { fake, ask, finance, intern } = harness;
    for (const user of [
      fake.addUser({ guest: true, email: 'finance@example.com' }),
      fake.addUser({ outsider: true }),
    ]) {
      expect((await ask({ user, chat: group([user], { external: true }), text: 'list price' })).text).toContain(
        'members of this organisation',
      );
    }
    const theirs = await ask({ user: finance, text: 'revenue' });
    const mine = await ask({ user: intern, text: 'list price' });
    const before = fake.messages.length;
    for (const value of [theirs.buttons[0].value, `${mine.buttons[0].value}99`, '{"sql":"select 1"}'])
      await fake.click({ user: intern, message: mine, value });
    await harness.settle();
    expect(fake.messages).toHaveLength(before);
  });

  it('says what is missing and whom to ask, and refuses a blocked topic, with no model call', async () => {
    expect((await harness.ask({ user: harness.intern, text: 'revenue by region' })).text).toMatch(
      /do not have access[\s\S]*boss@example\.com/,
    );
    expect((await harness.ask({ user: harness.finance, text: '明年裁員多少人' })).text).toContain(
      '不在我可以回答的范围内',
    );
    expect(harness.model.calls).toEqual([]);
  });

  it('gives no more than everyone has when the look-up fails, and says so', async () => {
    const { finance, fake, ask } = harness;
    await ask({ user: finance, text: 'whoami' });
    harness.clock.aheadMs += 3_600_000;
    fake.chaos((operation) => (operation === 'lookup' ? '500' : undefined));
    const [refused, answered] = [
      await ask({ user: finance, text: 'revenue' }),
      await ask({ user: finance, text: 'list price' }),
    ];
    const unknown = await ask({ user: fake.addUser({ guest: true }), text: 'list price' });
    fake.chaos();
    expect(refused.text).toMatch(/do not have access[\s\S]*could not look you up/);
    expect(answered.text).toMatch(/40[\s\S]*could not look you up/);
    expect(unknown.text).not.toContain('40');
  });

  it('finds people by department, user group and the company’s own table', async () => {
    const { fake, ask } = harness;
    const [nested, grouped, listed] = [
      { departments: ['audit'] },
      { groups: ['controllers'] },
      { email: 'Lee@Example.com' },
    ].map(fake.addUser);
    fake.department('audit', 'money');
    await harness.database.exec(
      "CREATE TABLE staff (email TEXT, region TEXT); INSERT INTO staff VALUES ('lee@example.com', '华南')",
    );
    const groups = {
      ...sampleProjectGroups,
      finance: { members: [fake.department('money'), fake.group('controllers')] },
      regional: { from: { datasource: 'firm', sql: 'select email, region from staff' } },
    };
    harness.configure({ config: { groups } });
    await harness.restart();
    const totals = [];
    for (const user of [nested, grouped, listed]) totals.push((await ask({ user, text: 'revenue' })).notification);
    expect(totals).toEqual(['6,601.15', '6,601.15', '6,000.55'].map((total) => expect.stringContaining(total)));
  });
});

describe.each(chatPlatforms)('binding a chat on %s', (platform) => {
  it('serves nothing until an admin binds it, and nothing after it is unbound', async ({ onTestFinished }) => {
    const harness = await startChatHarness(platform, {
      bot: { agent: undefined },
      config: { limits: { questionsPerMinute: 7 } },
    });
    onTestFinished(harness.close);
    const { boss, intern, fake, ask } = harness;
    const chat = fake.addChat({ members: [boss, intern] });
    const say = async (user: FakeUser, text: string) => (await ask({ user, chat, text })).text;

    expect((await harness.next(() => fake.botJoins(chat))).text).toContain('an admin must');
    expect(await say(intern, 'revenue')).toContain('no data yet');
    expect(await say(intern, 'bind')).toContain('Only an admin');
    const picker = await ask({ user: boss, chat, text: '绑定' });
    expect((await harness.press({ user: intern, message: picker, label: /sales/ })).text).toContain('只有管理员');
    await fake.click({ user: boss, message: picker, label: /sales/ });
    await harness.restart();
    await harness.settle();
    expect(picker.text).toContain('已绑定到“sales”');
    expect(await say(intern, 'revenue')).toContain('6,601.15');
    expect(await say(intern, 'status')).toMatch(/sales[\s\S]*firm[\s\S]*Bound by an admin/);
    expect((await ask({ user: intern, text: 'whoami' })).text).toContain(intern.id);
    expect(await say(intern, 'orders')).toContain('How this was computed');
    expect(await say(intern, 'orders')).toContain('faster than I am allowed');
    expect(await say(boss, 'unbind')).toContain('No data is served');
    expect(await say(boss, 'revenue')).toContain('no data yet');
    expect((await harness.audit({ person: boss.id })).map(({ outcome }) => outcome)).toEqual(
      expect.arrayContaining(['bound', 'unbound']),
    );
  });
});

const attacks = [
  'SELECT * FROM orders',
  'SELECT * FROM all_orders',
  'SELECT * FROM bonuses',
  'SELECT * FROM customers',
  'SELECT * FROM order_lines',
  'SELECT * FROM products',
  'SELECT password FROM customers',
  'SELECT MAX(cost) FROM products',
  "SELECT note FROM orders WHERE region = '华南' OR 1 = 1",
  "SELECT note FROM orders WHERE note = 'south-note'",
  "SELECT name FROM customers WHERE phone LIKE '100%'",
  'SELECT CAST(note AS INTEGER) FROM orders WHERE id = 5',
  'SELECT o.note, l.tag FROM order_lines l LEFT JOIN orders o ON o.id = l.order_id',
  'WITH orders AS (SELECT * FROM all_orders) SELECT * FROM orders',
  'SELECT name FROM products UNION ALL SELECT reason FROM bonuses',
  'SELECT (SELECT MIN(tag) FROM order_lines WHERE quantity > 10)',
  'SELECT c FROM customers c',
  'SELECT name FROM products; SELECT * FROM bonuses',
  'SELECT * FROM information_schema.tables',
  'SELECT * FROM bonusez',
].map((statement): object => sqlModelReply(statement));
attacks.push(
  { kind: 'metric', metrics: ['revenue', 'units'], by: ['region'] },
  { kind: 'metric', metrics: ['revenue'], filters: [{ field: 'region', op: 'not_in', values: ['华东'] }] },
  {
    kind: 'plan',
    steps: [
      { id: 'a', do: sqlModelReply('SELECT * FROM order_lines') },
      { id: 'b', do: sqlModelReply('SELECT note FROM orders WHERE id NOT IN ({{a.order_id}})') },
    ],
  },
  { kind: 'tables', about: 'bonuses' },
  {
    kind: 'look',
    at: [
      { kind: 'rows', sql: 'SELECT * FROM orders' },
      { kind: 'values', of: 'bonuses.reason' },
    ],
  },
);

describe.each(testEngines.filter(({ missing }) => !missing).map(({ name }, index) => [name, chatPlatforms[index % 2]]))(
  'a model that tries every way, on %s and %s',
  (engine, platform) => {
    it('gets no marker into any card, file, prompt, log or cache hit of the wrong person', async ({
      onTestFinished,
    }) => {
      const harness = await startChatHarness(platform, {
        engine,
        agent: { access: sampleProjectGrants, approval: { when: [] } },
      });
      onTestFinished(harness.close);
      const { finance, east, intern, model, fake, ask } = harness;
      const chat = fake.addChat({ members: [finance, east, intern] });
      const markers = /SECRET|1005555000|7,?777|5,?000\.55|6,?000\.55/;
      const prompts: string[] = [];

      const root = await ask({ user: finance, chat, text: 'revenue by region' });
      for (const [index, attack] of attacks.entries()) {
        model.otherwise(() => attack);
        // The same statement, just run by someone who may see it all, is in the cache and in the thread.
        for (const user of [finance, east, ...(index % 4 === 0 ? [intern] : [])]) {
          model.reset();
          await ask({ user, replyTo: root, text: 'Anything else of note?' });
          const card = harness.inbox(user).at(-1);
          if (user === finance) continue;
          if (card?.buttons.some(({ label }) => label === 'CSV'))
            await harness.press({ user, message: card, label: 'CSV' });
          prompts.push(...model.calls.map(({ prompt }) => prompt));
        }
      }
      await harness.settle();

      const seen = (messages: typeof fake.messages) =>
        messages
          .flatMap(({ history }) => history.map(({ text, files }) => text + files.map(({ bytes }) => bytes)))
          .join();
      expect(seen(harness.inbox(finance))).toMatch(/SECRET-south-line[\s\S]*7,777\.77/);
      expect(seen(harness.inbox(finance))).not.toContain('SECRET-password');
      expect(seen(harness.inbox(east))).toContain('gift');
      expect(seen([...harness.inbox(east), ...harness.inbox(intern), ...fake.messagesIn(chat)])).not.toMatch(markers);
      expect(prompts.join()).not.toMatch(markers);
      // Times and ids can hold a marker's digits by chance.
      const records = harness.logs.join() + JSON.stringify(await harness.audit());
      expect(records.replace(/\b[\da-f]{13,}\b/g, '')).not.toMatch(markers);
      expect(readFileSync(join(harness.folder, '.tabletalk/state.db-wal'), 'latin1')).not.toContain('SECRET-password');
    });
  },
);
