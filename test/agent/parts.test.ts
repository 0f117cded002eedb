import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { dailySalesGrants, dailySalesModel, dailySalesSql } from '../support/daily-sales.js';
import { type RequestHarness, startRequestHarness } from '../support/request-harness.js';

const now = Date.parse('2026-12-16T11:00+08:00');
const november = { start: '2026-11-01', end: '2026-12-01' };
let harness: RequestHarness;
const ask = (text: string, more = {}) => harness.ask(text, { now, as: 'finance@example.com', ...more });
const firstCells = ({ steps }) => steps.map(({ rows }) => rows[0][0]);

beforeAll(async () => {
  const moreSql = `${dailySalesSql('2026-12-15')} UPDATE sales SET amount = 10 WHERE area_id = 1 AND sold_on = '2026-12-15';`;
  harness = await startRequestHarness({ semantic: dailySalesModel, moreSql, agent: { access: dailySalesGrants } });
  harness.clock.aheadMs = now - Date.now();
});
afterAll(() => harness.close());

describe('an overview', () => {
  it('gives each metric with its change, trend and target, then the split and the largest move', async () => {
    const answer = await ask('昨天的日报');
    expect(answer).toMatchObject({ status: 'answered', route: 'direct', usage: { modelCalls: 0 } });
    const [summary, trend, target, split, why] = answer.steps;
    expect(summary.rows[0].map(Number)).toEqual([60, 150, -90, -0.6, 10, 10, 0, 0]);
    expect(trend.rows).toHaveLength(14);
    expect(target.rows[0].map(Number)).toEqual([2160, 5000, 0.432, 2840, 177.5]);
    expect(split.rows.map((row) => row.slice(0, 2))).toEqual([
      ['Harbour', '50'],
      ['Uptown', '10'],
    ]);
    expect(why.title).toContain('销售额');
  });

  it.each([
    ['how are we doing?', '2026-12-01', '2026-12-16'],
    ['How did we do last month', '2026-11-01', '2026-12-01'],
    ['show me the shop review for last week', '2026-12-07', '2026-12-14'],
    ["yesterday's daily report", '2026-12-15', '2026-12-16'],
    ['周报', '2026-12-07', '2026-12-14'],
    ['来一份月报', '2026-11-01', '2026-12-01'],
    ['上个月经营情况怎么样', '2026-11-01', '2026-12-01'],
    ['how are we doing today', '2026-12-16', '2026-12-17'],
  ])('reads "%s" with no model', async (question, start, end) => {
    const answer = await ask(question);
    expect(answer).toMatchObject({ period: { start, end }, usage: { modelCalls: 0 } });
    expect(answer.columns.map(({ name }) => name)).toContain('returns');
  });

  it('keeps going with another period or a filter, and names a metric that the filter cannot apply to', async () => {
    const thread = 'follow-ups';
    await ask('how are we doing', { thread });
    expect((await ask('last week?', { thread })).understood).toMatch(/^Shop review · Dec 7/);
    const filtered = await ask('only Harbour', { thread });
    expect([filtered.rows[0][0], filtered.notes[0]]).toEqual(['350', expect.stringContaining('Returns is left out')]);
    expect((await ask('by day', { thread })).rows).toHaveLength(7);
  });

  it('leaves out what the asker may not see, without naming it', async () => {
    const answer = await ask('how are we doing', { as: 'east@example.com' });
    expect(answer.rows[0][0]).toBe('2160');
    expect(JSON.stringify(answer)).not.toMatch(/returns|quota|target/i);
  });

  it("is a reply that the model may give, for the question's period", async () => {
    harness.model.replies(JSON.stringify({ kind: 'overview', period: 'asked' }));
    const answer = await ask('give me the big picture for November');
    expect(answer).toMatchObject({ route: 'metric', period: november, usage: { modelCalls: 1 } });
    expect(answer.rows[0][0]).toBe('4500');
  });

  it('is suggested', async () => {
    expect((await ask('help')).suggestions).toContain('Shop review');
  });
});

describe('several questions', () => {
  it.each([
    ['What was revenue last month? And returns?', ['4500', '300']],
    ['上个月销售额多少，昨天退货额多少', ['4500', '10']],
    ['revenue by area last month and returns yesterday', ['Uptown', '10']],
  ])('reads "%s" with no model', async (question, cells) => {
    const answer = await ask(question);
    expect([answer.usage.modelCalls, firstCells(answer)]).toEqual([0, cells]);
  });

  it('leaves words that may belong to both to the model', async () => {
    harness.model.replies(JSON.stringify({ kind: 'cannot', missing: 'Returns have no area.' }));
    expect((await ask('returns and revenue by area last month')).status).toBe('refused');
  });

  it('checks and repairs the parts that a model wrote, each with its own period', async () => {
    const reply = (table: string) =>
      JSON.stringify({
        kind: 'parts',
        parts: [
          { kind: 'metric', metrics: ['revenue'], period: 'asked' },
          { kind: 'sql', title: 'Areas', sql: `SELECT count(*) AS areas FROM ${table}` },
        ],
      });
    harness.model.replies(reply('zones'), reply('areas'));
    const answer = await ask('What came in during November, and how many patches do we cover?');
    expect(answer).toMatchObject({ route: 'sql', usage: { modelCalls: 2 } });
    expect(answer.steps.map(({ title }) => title)).toEqual(['Revenue · November 2026', 'Areas']);
    expect(firstCells(answer)).toEqual(['4500', '2']);
  });
});

describe('the headline of a target', () => {
  const byArea = { by: ['area'], period: november };
  it.each([
    [{ target: {} }, /^Revenue vs target: 43\.2%.*Time gone: 48\.4% \(15 of 31 days\); Pace needed: 178 a day for 16/],
    [{ target: { focus: 'gap' } }, /^Revenue · Short of target: 2,840/],
    [{ target: { focus: 'pace' } }, /^Revenue: Behind pace/],
    [{ ...byArea, target: { only: 'missed' } }, /^Revenue · Missed target: Harbour \(75\.0%\)$/],
    [{ by: ['area'], target: { only: 'met' } }, /^Revenue · Met target: None/],
    [{ ...byArea, target: {} }, /^Revenue vs target: 90\.0%; Overall: missed target; Met target: 1 of 2/],
    [{ period: { start: '2025-01-01', end: '2025-02-01' }, target: {} }, /No target is set/],
  ])('answers %j', async (query, text) => {
    expect((await ask('', { query: { metrics: ['revenue'], ...query } })).text).toMatch(text);
  });
});
