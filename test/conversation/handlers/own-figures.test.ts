import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type ChatHarness, startChatHarness } from '../../support/chat-harness.js';

const now = Date.now();
const dayIn = (days: number) => new Date(now + (days * 24 + 8) * 3_600_000).toISOString().slice(0, 10);
const moreSql = `
  CREATE TABLE staff (id INTEGER PRIMARY KEY, name TEXT, email TEXT);
  INSERT INTO staff VALUES (1, 'Eve', ' East@Example.com'), (2, 'Sam', 'south@example.com'), (3, 'Sam', 'gone@example.com');
  CREATE TABLE deals (id INTEGER PRIMARY KEY, staff_id INTEGER REFERENCES staff (id), amount INTEGER, signed_on DATE, paid_on DATE);
  INSERT INTO deals VALUES (1, 1, 111, '2024-12-01', '2024-12-14'), (2, 2, 222, '2024-12-02', NULL), (3, 3, 4000, '2024-12-03', NULL),
    (4, 1, 50, '2024-11-02', '2024-12-02'), (5, 1, 70, '2023-12-02', NULL), (6, 1, 300, '2024-02-16', NULL), (7, 1, 200, '2023-01-29', NULL),
    (8, 3, 9, '2024-12-15', NULL), (9, 3, 8, '2024-12-20', NULL);
  CREATE TABLE holidays (name TEXT, day DATE);
  INSERT INTO holidays VALUES ('春节', '2024-02-16'), ('春节', '2024-02-17'), ('春节', '2023-01-29'), ('春节', '2023-01-30');
  CREATE TABLE sprints (starts DATE, ends DATE);
  INSERT INTO sprints VALUES ('${dayIn(-5)}', '${dayIn(1)}'), ('${dayIn(2)}', '${dayIn(15)}');`;
const semantic = {
  tables: {
    deals: { time: 'signed_on', columns: { amount: { names: ['deal size'] }, paid_on: { names: ['payment date'] } } },
  },
  metrics: { bookings: { names: ['bookings', '签约额'], table: 'deals', sql: 'sum(amount)' } },
  dimensions: { rep: { names: ['rep', '销售'], table: 'staff', sql: 'name', person: 'email' } },
  periods: {
    holidays: { table: 'holidays', name: 'name', from: 'day' },
    sprint: { names: ['sprint'], table: 'sprints', from: 'starts', to: 'ends' },
  },
};
const access = [
  { who: ['east@example.com', 'south@example.com', 'finance@example.com'], tables: ['deals', 'staff'] },
  { who: 'intern@example.com', tables: ['deals', 'staff'], modelSql: false },
];
const bookings = (more: object) => ({ kind: 'metric', metrics: ['bookings'], ...more });
const mine = bookings({ period: 'asked', filters: [{ field: 'rep', op: 'me' }] });

let harness: ChatHarness;
/** The matcher reads none of these sentences, so the query is the model's. */
const askModel = (user, text: string, reply: object, more = {}) => {
  harness.model.replies(reply);
  return harness.ask({ user, text: `Out of curiosity, zxq: ${text}`, ...more });
};

beforeAll(async () => {
  harness = await startChatHarness('slack', { moreSql, semantic, agent: { access } });
});
afterAll(() => harness.close());

describe('me', () => {
  it('is whoever asks, clicks or follows up, though emails are masked and two reps share a name', async () => {
    const { east, south, fake } = harness;
    const chat = fake.addChat({ members: [east, south] });
    const card = await askModel(east, 'what did I sign in December 2024?', mine, { chat });
    expect(card.text).toMatch(/rep: Eve[\s\S]*111/);
    expect(JSON.stringify(card)).not.toMatch(/east@example/i);

    const clicked = await harness.press({ user: south, message: card, label: 'By day' });
    expect(clicked.text).toMatch(/rep: Sam[\s\S]*222/);
    expect(clicked.text).not.toMatch(/4,000|4,222|111/);

    const followed = await harness.ask({ user: south, chat, replyTo: card.said, text: 'what about November 2024?' });
    expect(followed.text).toContain('rep: Sam · November 2024');
  });

  it('says so when the asker has no row, and asks the model for nothing else', async () => {
    const before = harness.model.calls.length;
    expect((await askModel(harness.finance, 'what did I sign in December 2024?', mine)).text).toContain(
      'No rep in the data has your email or id',
    );
    expect(harness.model.calls.length - before).toBe(1);
  });
});

describe('comparisons', () => {
  it('names each of several', async () => {
    const { text } = await askModel(harness.east, 'both changes in December 2024', {
      ...mine,
      compare: ['last_year', 'previous'],
    });
    expect(text).toContain('+58.6% vs a year earlier (70)');
    expect(text).toContain('+122.0% vs previous period (50)');
  });

  it('keeps the period when a follow-up names only the other side, and can explain the change', async () => {
    const { finance } = harness;
    const first = await harness.ask({ user: finance, text: 'bookings in November 2024' });
    const reply = bookings({
      period: { start: '2024-11-01', end: '2024-12-01' },
      compare: { start: '2024-02-01', end: '2024-03-01' },
    });
    const card = await askModel(finance, 'set that beside February 2024', reply, { replyTo: first.said });
    expect(card.text).toMatch(/.83\.3% vs February 2024 \(300\)/);
    expect((await harness.press({ user: finance, message: card, label: 'Why?' })).text).toMatch(
      /vs February 2024[\s\S]*250/,
    );
  });

  it("sets a holiday from a table against last year's, for someone who cannot read that table", async () => {
    const { text } = await harness.ask({ user: harness.finance, text: '2024年春节签约额同比' });
    expect(text).toMatch(/春节（2024年2月16日至2月17日）[\s\S]*\+50\.0%/);
  });
});

describe('a plain column', () => {
  const byPayment = bookings({ period: 'asked', timeColumn: 'deals.paid_on' });

  it('can date the rows', async () => {
    expect((await askModel(harness.finance, 'cash in December 2024', byPayment)).text).toMatch(
      /counted by payment date[\s\S]*161/,
    );
  });

  it.each([byPayment, bookings({ period: 'asked', by: ['deals.amount'], bands: { field: 'deals.amount' } })])(
    'is closed to a grant for metrics only',
    async (reply) => {
      harness.model.replies(reply, reply, reply);
      const { text } = await harness.ask({ user: harness.intern, text: 'Out of curiosity, zxq: this month' });
      expect(text).toMatch(/defined metrics/);
      harness.model.reset();
    },
  );
});

it('a schedule keeps to its owner, and moves with the periods of the company', async () => {
  const { east, finance } = harness;
  await askModel(east, 'what did I sign in December 2024?', mine);
  await harness.ask({ user: east, text: 'send me this every day at 9' });
  await harness.ask({ user: finance, text: 'send me bookings this sprint every day at 9' });
  // The run for tomorrow comes first.
  harness.clock.aheadMs = Date.parse(`${dayIn(1)}T09:00:01+08:00`) - Date.now();
  await harness.settle();
  const before = harness.inbox(east).length;
  harness.clock.aheadMs = Date.parse(`${dayIn(2)}T09:00:01+08:00`) - Date.now();
  await harness.settle();
  expect(harness.inbox(east).length).toBeGreaterThan(before);
  expect(harness.inbox(east).at(-1)?.text).toMatch(/rep: Eve[\s\S]*111/);
  expect(harness.inbox(finance).at(-1)?.text).toContain(`${dayIn(2)} – ${dayIn(15)}`);
});
