import { beforeAll, expect, it } from 'vitest';
import { dropUnsupportedSentences } from '../../src/results/number-check/drop-unsupported-sentences.js';
import { withoutProposedFigures } from '../../src/results/number-check/proposed-figures.js';
import { type ChatHarness, startChatHarness } from '../support/chat-harness.js';
import { sqlModelReply } from '../support/sample-project.js';

let harness: ChatHarness;
beforeAll(async () => {
  harness = await startChatHarness('feishu');
  return harness.close;
});

function report(steps: object[], written: string) {
  const { finance: user, fake, model } = harness;
  model.replies({ kind: 'plan', steps }, written);
  return harness.ask({ user, chat: fake.addChat({ members: [user] }), text: 'How is the business doing?' });
}

it('runs a plan at once, and shows the writer every column and measure', async () => {
  const sums = Array.from({ length: 31 }, (_, at) => `SUM(quantity) AS units_${at}`);
  const card = await report(
    [
      {
        id: 'a',
        title: 'a: Units',
        do: sqlModelReply(`SELECT ${sums.join(', ')}, MAX(quantity) AS largest FROM order_lines`),
      },
    ],
    'F: The largest line had 60 units (a).',
  );
  expect(harness.model.calls.at(-1).prompt).toMatch(/"120","60"\][\s\S]*Largest, value: 60/);
  expect(card.text).toMatch(/The largest line had 60 units\. \W*1[\s\S]*\W1\W+Units/);
  expect(card.text).not.toContain('a: ');
});

it('shows the table that was asked for, and keeps date ranges and proposed goals', async () => {
  const sql =
    "SELECT note, SUM(amount) AS takings FROM orders WHERE region IN ({{a.region}}) AND ordered_on >= '2025-05-01' AND ordered_on < '2025-06-01' GROUP BY note";
  const card = await report(
    [
      { id: 'a', title: 'Regions first', do: { kind: 'metric', metrics: ['revenue'], by: ['region'] } },
      { id: 'b', do: sqlModelReply(sql) },
    ],
    'F: Rush orders took 300.30 over May 1–31, 2025. [b]\nF: Gifts peaked on May 1–17. [b]\nR: Raise gift takings to 450 by September.\nR: Act, because margins fell to 47%.',
  );
  expect(card.text).toMatch(/May 1–31[\s\S]*Note · Takings[\s\S]*to 450 by September\. \(The goal is a proposal/);
  expect(card.text).not.toMatch(/May 1–17|47%/);
  expect([card.images.length, JSON.stringify(card).includes('200.20')]).toEqual([1, true]);
  const [file] = (await harness.press({ user: harness.finance, message: card, label: 'HTML' })).files;
  expect(file.bytes.toString()).toMatch(/class="result"[\s\S]*200\.20[\s\S]*class="charts"/);
});

it.each([
  ['Sales held over Dec 1–15.', true],
  ['Sales held from 1 to 15 December 2026.', true],
  ['12月1日至15日的销售额持平。', true],
  ['11-12月的销售额持平。', true],
  ['Sales held over 2026-12-01 to 12-15.', true],
  ['Sales held over Dec 1–19.', false],
  ['9至12月的销售额持平。', false],
])('checks both ends of the range in "%s"', (sentence, kept) => {
  const { text } = dropUnsupportedSentences(sentence, {
    results: [],
    texts: ['2026-11-01', '2026-12-01', '2026-12-15'],
  });
  expect(text !== '').toBe(kept);
});

it.each([
  ['Raise the repeat rate to 35% by Q2 2027.', false],
  ['Set a ¥2M monthly target and review it within 30 days.', false],
  ['建议在3个月内把复购率提升到35%。', false],
  ['将退款率控制在2%以内。', false],
  ['Raise it from 28% to 35%.', true],
  ['Fix delivery, since ratings dropped to 3.1.', true],
  ['退款率已升至9%，建议排查。', true],
  ['Protect the ¥9.9M from East.', true],
])('tells a proposal from a claim in "%s"', (sentence, claimsFigure) => {
  expect(/\d/.test(withoutProposedFigures(sentence))).toBe(claimsFigure);
});

it('leads an approval card with plain words, and folds the SQL away', async ({ onTestFinished }) => {
  const strict = await startChatHarness('feishu', {
    agent: { approval: { when: ['always'], approvers: ['managers'] } },
  });
  onTestFinished(strict.close);
  const { finance: user, boss, fake } = strict;
  await strict.ask({ user, chat: fake.addChat({ members: [user] }), text: 'revenue by region in May 2025' });
  const { text, folded } = await fake.waitFor((message) => message.chatId === fake.directChat(boss).id);
  expect(text).toMatch(/asked: “revenue by region in May 2025”[\s\S]*Revenue by region · May 2025[\s\S]*2025-05-31/);
  expect(folded).toContain('SELECT');
});
