import { expect, it } from 'vitest';
import { recurrenceText } from '../../../cards/wording/schedule.js';
import { findBaselinePhrases, queryForCurrentPeriod } from '../../../src/conversation/schedules/scheduled-query.js';
import { parseAlert } from '../../../src/matcher/schedules/parse-alert.js';
import { parseRecurrence } from '../../../src/matcher/schedules/parse-recurrence.js';
import { nextRunTime } from '../../../src/matcher/schedules/recurrence.js';

it.each([
  ['every Monday at 9', 'Every Monday at 9:00', ''],
  ['Every Monday', 'Every Monday at 9:00', ''],
  ['send me this every day at 5:30pm', 'Every day at 17:30', ''],
  [
    'every Tue and Fri 8am, send revenue by region last week',
    'Every Tuesday, Friday at 8:00',
    'revenue by region last week',
  ],
  ['post orders yesterday every weekday morning', 'Every weekday at 9:00', 'orders yesterday'],
  ['send it every evening', 'Every day at 18:00', ''],
  ['every day at 12am', 'Every day at 0:00', ''],
  ['on the last day of each month at noon', 'On the last day of each month at 12:00', ''],
  ['send revenue by month every month', 'On day 1 of each month at 9:00', 'revenue by month'],
  ['每周一早上９点发给我', 'Every Monday at 9:00', ''],
  ['每周一、三下午两点半把上周销售额发到群里', 'Every Monday, Wednesday at 14:30', '上周销售额'],
  ['每月15号10:05推送本月发货量', 'On day 15 of each month at 10:05', '本月发货量'],
  ['send it daily at 9', 'Every day at 9:00', ''],
  ['weekdays at 8:30', 'Every weekday at 8:30', ''],
  ['send me this on Fridays at 5pm', 'Every Friday at 17:00', ''],
  ['weekly on Monday at 10', 'Every Monday at 10:00', ''],
  ['工作日8点半发我', 'Every weekday at 8:30', ''],
  ['每天晚上1点', 'Every day at 1:00', ''],
  ['每周日晚上八点', 'Every Sunday at 20:00', ''],
  ['every Monday to Friday at 5pm send revenue yesterday', 'Every weekday at 17:00', 'revenue yesterday'],
  ['每周一到周五早上9点发送昨天的销售额', 'Every weekday at 9:00', '昨天的销售额'],
  ['every Monday at 9 and Friday at 5pm', 'Every Monday at 9:00; Every Friday at 17:00', ''],
  ['every day at 9 New York time', 'Every day at 9:00 (America/New_York)', ''],
  [
    'send revenue yesterday at 5pm PST every Fri-Sun',
    'Every Friday, Saturday, Sunday at 17:00 (America/Los_Angeles)',
    'revenue yesterday',
  ],
  [
    '每周一三五北京时间下午2点和5点发给我',
    'Every Monday, Wednesday, Friday at 14:00; Every Monday, Wednesday, Friday at 17:00 (Asia/Shanghai)',
    '',
  ],
  ['on the 1st and 15th of each month at 8', 'On day 1 of each month at 8:00; On day 15 of each month at 8:00', ''],
  ['每周一9点发送上周每天的销售额', 'Every Monday at 9:00', '上周每天的销售额'],
  ['每天发早报给我', 'Every day at 9:00', '早报'],
  ['每周一发上周销售额到群里吧', 'Every Monday at 9:00', '上周销售额'],
  ['每天发日报', 'Every day at 9:00', '日报'],
  ['每周一发华东的周报', 'Every Monday at 9:00', '华东的周报'],
  ['每月1号发月报', 'On day 1 of each month at 9:00', '月报'],
  ['每天早上9点发日报', 'Every day at 9:00', '日报'],
  ['can you send me this month’s revenue every day at 9, please?', 'Every day at 9:00', 'this month’s revenue'],
  [
    'send me day 1 retention for the last 7 days every day at 11',
    'Every day at 11:00',
    'day 1 retention for the last 7 days',
  ],
  ['every day at 9, send what we stock', 'Every day at 9:00', 'what we stock'],
  ['周一到周五早上9点发送昨天的销售额', 'Every weekday at 9:00', '昨天的销售额'],
  ['every day at 9 send average delivery time', 'Every day at 9:00', 'average delivery time'],
  ['I want you to send me cost every day at 9', 'Every day at 9:00', 'cost'],
  ['ok, send this every day at 9', 'Every day at 9:00', ''],
])('reads %s', (text, when, question) => {
  const found = parseRecurrence(text);
  expect([found && recurrenceText(found.recurrence, 'en'), found?.question]).toEqual([when, question]);
});

it.each([
  'revenue every day',
  'every month',
  'orders at 30 stores every month',
  'revenue on the 30th for each region',
  'show revenue each week',
  'how many orders every Monday',
  'orders on Mondays at 9',
  'send me daily revenue',
  'on Monday at 9',
  '工作日8点的发货量',
  '每天的销售额',
  '每月发货量',
  '每天发货量给我',
  '每天8点以后的订单数',
  '每周一的订单数',
])('takes %s for a question', (text) => expect(parseRecurrence(text)).toBeUndefined());

it.each([
  'every day at 9 except holidays send revenue yesterday',
  'every day at 9 except Sundays',
  'send this every day at 9 for a while',
  'send revenue every other Monday at 9',
  'every day at 9 Narnia time',
  'every day at 9 CST send revenue',
  'every day at 9 UTC+8',
  'every Monday at 9 and Friday',
  'every Monday at 9 London time and Friday at 9 Tokyo time',
  'every Friday send revenue yesterday at 5pm',
  'every hour from 9 to 5 send orders today',
  '每月第一个周一9点发送销售额',
  '每两周发给我',
  'every day at 9 send revenue yesterday New York time',
])('asks about %s', (text) => expect(() => parseRecurrence(text)).toThrow('Nothing is scheduled yet'));

it.each(['every day at 25', '每月31号发给我'])('refuses %s', (text) => expect(() => parseRecurrence(text)).toThrow());

it.each([
  ['tell me if daily revenue falls below 50k', 'daily revenue', 'below', 50_000],
  ['When refund rate this month exceeds 7.5%, let me know', 'refund rate this month', 'above', 0.075],
  ['alert me if profit is under -1,000', 'profit', 'below', -1000],
  ['如果华东每日销售额低于五万就提醒我', '华东每日销售额', 'below', 50_000],
])('reads the alert %s', (text, question, side, value) =>
  expect(parseAlert(text)).toMatchObject({ question, threshold: { side, value } }),
);

it.each(['tell me if revenue is not below 5', '如果销售额不低于5万就提醒我', 'tell me if we did well'])(
  'takes %s for no alert',
  (text) => expect(parseAlert(text)).toBeUndefined(),
);

it('keeps to the zone’s clock across a change to summer time', () => {
  const next = nextRunTime({ every: 'week', days: [7], at: [9, 0] }, Date.parse('2026-03-22T08:00Z'), 'Europe/Berlin');
  expect(new Date(next).toISOString()).toBe('2026-03-29T07:00:00.000Z');
});

it('moves written dates, and refuses SQL whose period it cannot wholly move', () => {
  const calendar = { today: '2026-03-10', timezone: 'UTC', weekStart: 1, fiscalYearStart: 1 };
  const moved = (sql: string) =>
    queryForCurrentPeriod(
      {
        query: { kind: 'sql', sql, author: 'model' },
        relativePeriod: { phrase: 'last month', period: { start: '2026-01-01', end: '2026-02-01' } },
      },
      calendar,
    );
  expect(moved("d BETWEEN '2026-01-01' AND '2026-01-31 23:59:59'")).toMatchObject({
    sql: "d BETWEEN '2026-02-01' AND '2026-02-28 23:59:59'",
  });
  expect(moved("month = '2026-01' AND day < 20260201")).toMatchObject({ sql: "month = '2026-02' AND day < 20260301" });
  for (const sql of [
    'year = 2026 AND month = 1',
    "d >= '2026-01-01' AND t < 1769904000",
    "d >= '2025-12-01' AND d < '2026-02-01'",
  ])
    expect(() => moved(sql)).toThrow('cannot be moved');
});

it('does not keep a growing period at the one day that it had when it was saved', () => {
  const calendar = { today: '2026-03-10', timezone: 'UTC', weekStart: 1, fiscalYearStart: 1 };
  const relativePeriod = { phrase: 'month to date', period: { start: '2026-03-01', end: '2026-03-02' } };
  const moved = (sql: string) =>
    queryForCurrentPeriod({ query: { kind: 'sql', sql, author: 'model' }, relativePeriod }, calendar);
  expect(moved("d >= '2026-03-01' AND d < '2026-03-02'")).toMatchObject({
    sql: "d >= '2026-03-01' AND d < '2026-03-11'",
  });
  expect(() => moved("d BETWEEN '2026-03-01' AND '2026-03-01'")).toThrow('cannot be moved');
});

it('moves each side of a comparison that its words move, and refuses a period that is no longer known', () => {
  const at = (today: string) => ({ today, timezone: 'UTC', weekStart: 1, fiscalYearStart: 1 });
  const day = (start: string, end: string) => ({ start, end, unit: 'day' as const });
  const period = day('2026-12-15', '2026-12-16');
  const compare = [day('2026-12-11', '2026-12-12'), day('2026-03-02', '2026-03-03')];
  const query = { kind: 'metric' as const, query: { metrics: ['revenue'], period, compare } };
  const relativeBaselines = findBaselinePhrases(
    query,
    'revenue yesterday vs last Friday, also against 2 March 2026',
    at('2026-12-16'),
  );
  const schedule = { query, relativePeriod: { phrase: 'yesterday', period }, relativeBaselines };
  expect(queryForCurrentPeriod(schedule, at('2026-12-23'))).toMatchObject({
    query: { period: { start: '2026-12-22' }, compare: [{ start: '2026-12-18' }, { start: '2026-03-02' }] },
  });
  expect(() =>
    queryForCurrentPeriod({ query, relativePeriod: { phrase: 'this sprint', period } }, at('2026-12-23')),
  ).toThrow('not known now');
});
