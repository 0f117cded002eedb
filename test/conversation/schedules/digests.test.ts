import { describe, expect, it } from 'vitest';
import { addDays } from '../../../src/text/periods/days.js';
import { chatPlatforms, startChatHarness } from '../../support/chat-harness.js';
import { dailySalesGrants, dailySalesModel, dailySalesSql } from '../../support/daily-sales.js';
import { sqlModelReply } from '../../support/sample-project.js';

const today = new Date(Date.now() + 8 * 3_600_000).toISOString().slice(0, 10);

async function start(platform: string, onTestFinished, agent = {}, semantic = {}) {
  const moreSql = dailySalesSql(addDays(today, -1));
  const harness = await startChatHarness(platform, {
    semantic: { ...dailySalesModel, ...semantic },
    moreSql,
    agent: { access: dailySalesGrants, ...agent },
  });
  onTestFinished(harness.close);
  const goTo = async (days: number, time: string) => {
    harness.clock.aheadMs = Date.parse(`${addDays(today, days)}T${time}+08:00`) - Date.now();
    await harness.settle();
  };
  const load = async (days: number, uptown = 100) => {
    const day = addDays(today, days);
    await harness.database.exec(`INSERT INTO sales VALUES ('${day}', 1, ${uptown}), ('${day}', 2, 50);
      INSERT INTO returns VALUES ('${day}', 10)`);
  };
  await goTo(0, '23:58:00');
  const say = (text: string) => harness.ask({ user: harness.finance, text });
  const sent = () => harness.inbox(harness.finance).slice(1);
  return { harness, goTo, load, say, sent };
}

describe.each(chatPlatforms)('on %s', (platform) => {
  it('an overview is scheduled with no model, and waits for a late load', async ({ onTestFinished }) => {
    const { harness, goTo, load, say, sent } = await start(platform, onTestFinished);
    expect((await say('每天发早报给我')).text).toContain('店铺概览 · 昨天 · 每天 9:00');
    await goTo(1, '09:00:01');
    await goTo(1, '10:00:01');
    expect(sent()).toEqual([]);
    await load(0, 130);
    await goTo(1, '11:00:01');
    await goTo(1, '12:00:01');
    expect(sent().map(({ notification }) => notification)).toEqual([expect.stringMatching(/销售额：180.*退货额：10/)]);
    expect(harness.model.calls).toEqual([]);
  });

  it('an overview is private unless all may see it, and can be exported and followed up', async ({
    onTestFinished,
  }) => {
    const { harness } = await start(platform, onTestFinished);
    const { finance, east, fake } = harness;
    const chat = fake.addChat({ members: [finance, east] });
    await harness.ask({ user: finance, chat, text: 'weekly report' });
    await harness.settle();
    expect(
      fake
        .messagesIn(chat)
        .map(({ text }) => text)
        .join(),
    ).not.toContain('Returns');
    const [card] = harness.inbox(finance);
    expect(card.text).toMatch(/Revenue.*1,050.*Target for.*Returns.*70/s);
    expect((await harness.press({ user: finance, message: card, label: 'Returns by day' })).text).toContain('140');
    const [file] = (await harness.press({ user: finance, message: card, label: 'Excel' })).files;
    expect(file.name).toMatch(/^Shop review .*\.xlsx$/);
  });
});

it('a card whose day is never loaded says so after six hours, and sends no zero', async ({ onTestFinished }) => {
  const { goTo, say, sent } = await start('slack', onTestFinished);
  await say('send me revenue yesterday every day at 9');
  await goTo(1, '09:00:01');
  await goTo(1, '14:00:01');
  expect(sent()).toEqual([]);
  await goTo(1, '15:00:01');
  expect(sent().map(({ text }) => text)).toEqual([expect.stringContaining('no complete day of data')]);
});

it("two questions move each with its own period, and so does a model's SQL", async ({ onTestFinished }) => {
  const { harness, goTo, load, say, sent } = await start('slack', onTestFinished);
  await say('Revenue yesterday? Returns in the last 7 days?');
  await say('send me this every day at 9');
  harness.model.replies(
    sqlModelReply('SELECT max(amount) AS best FROM sales WHERE sold_on >= :start AND sold_on < :end AND amount < 2000'),
  );
  const message = await say('send me the best ticket of yesterday every day at 10');
  await harness.press({ user: harness.finance, message, label: 'Schedule it' });
  await load(0, 130);
  await goTo(1, '09:00:01');
  await goTo(1, '10:00:01');
  expect(
    sent()
      .slice(3)
      .map(({ notification }) => notification),
  ).toEqual([expect.stringMatching(/Revenue: 180; Returns: 70/), expect.stringContaining('130')]);
});

it('a watch speaks only on an unusual day, and says why', async ({ onTestFinished }) => {
  const { harness, goTo, load, say, sent } = await start('feishu', onTestFinished);
  await harness.database.exec('UPDATE sales SET amount = amount + (rowid * 7919) % 11 - 5');
  expect((await say('watch revenue')).text).toMatch(/Nothing unusual.*only when unusual/s);
  for (const [day, uptown] of [101, 20, 99].entries()) {
    await goTo(day + 1, '09:00:01');
    await load(day, uptown);
    await goTo(day + 1, '10:00:01');
  }
  expect(sent().map(({ notification }) => notification)).toEqual([expect.stringMatching(/70.*Unusual.*Uptown/)]);
  expect((await say('watch revenue by area')).text).toContain('one metric day by day');
});

it('an overview waits for approval where every query does', async ({ onTestFinished }) => {
  const { harness, say } = await start('slack', onTestFinished, { approval: { when: ['always'] } });
  const request = await say('weekly report');
  expect(request.text).not.toContain('1,050');
  const label = request.buttons[0].label;
  await harness.press({ user: harness.finance, message: request, label });
  await harness.settle();
  expect(
    harness
      .inbox(harness.finance)
      .map(({ text }) => text)
      .join(),
  ).toContain('1,050');
});

it('an overview does not wait for a table that is days behind', async ({ onTestFinished }) => {
  const { harness, goTo, load, say, sent } = await start('slack', onTestFinished);
  await say('send me the daily report every day at 9');
  await load(0);
  await harness.database.exec(`DELETE FROM returns WHERE returned_on > '${addDays(today, -4)}'`);
  await goTo(1, '09:00:01');
  expect(sent().map(({ text }) => text)).toEqual([expect.stringMatching(/150.*Returns is left out/s)]);
});

it('a list, a funnel and a retention move with their periods, but a target has no threshold', async ({
  onTestFinished,
}) => {
  const step = { table: 'sales', who: 'area_id' };
  const steps = [
    { names: ['sold'], ...step },
    { names: ['sold big'], ...step, filter: 'amount > 120' },
  ];
  const { harness, goTo, load, say, sent } = await start(
    'slack',
    onTestFinished,
    {},
    {
      funnels: { deals: { names: ['deal funnel'], steps } },
      retention: { areas: { names: ['retention'], cohort: 'active', start: step, back: step } },
    },
  );
  harness.model.replies(JSON.stringify({ kind: 'list', table: 'sales', period: 'asked' }));
  const message = await say('send me the tickets of yesterday every day at 9');
  await harness.press({ user: harness.finance, message, label: 'Schedule it' });
  await say('send me the deal funnel for yesterday every day at 10');
  await say('send me day 1 retention for the last 7 days every day at 11');
  await load(0, 130);
  for (const hour of ['09', '10', '11']) await goTo(1, `${hour}:00:01`);
  expect(
    sent()
      .slice(3)
      .map(({ text }) => text),
  ).toEqual([expect.stringContaining('130'), expect.stringContaining('50.0%'), expect.stringContaining(`– ${today}`)]);
  expect((await say('tell me if revenue vs target falls below 80%')).text).not.toContain('Alert set');
});
