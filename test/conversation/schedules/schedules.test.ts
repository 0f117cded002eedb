import { describe, expect, it } from 'vitest';
import { type ChatHarness, chatPlatforms, startChatHarness } from '../../support/chat-harness.js';
import { sampleProjectGrants, sqlModelReply } from '../../support/sample-project.js';

const dayMs = 86_400_000;
const shanghai = (ms: number) => new Date(ms + 8 * 3_600_000).toISOString().slice(0, 10);

/** Moves to a time of day, some days from today, on Shanghai's clock, and lets what is due run. */
async function goTo(harness: ChatHarness, days: number, time: string, from: number) {
  harness.clock.aheadMs = Date.parse(`${shanghai(from + days * dayMs)}T${time}+08:00`) - Date.now();
  await harness.settle();
}
const sell = (harness: ChatHarness, id: number, amount: number, ms: number) =>
  harness.database.exec(`INSERT INTO orders VALUES (${id}, 1, '华东', 'x', ${amount}, '${shanghai(ms)}')`);

describe.each(chatPlatforms)('on %s', (platform) => {
  it('a schedule runs once a day for the new period, with no model, under grants and audience as they are then', async ({
    onTestFinished,
  }) => {
    const harness = await startChatHarness(platform, { agent: { access: sampleProjectGrants } });
    onTestFinished(harness.close);
    const { finance, intern, fake, ask, model } = harness;
    const chat = fake.addChat({ members: [finance] });
    const now = Date.now();
    await goTo(harness, 0, '23:59:00', now);
    await sell(harness, 99, 5, now - dayMs);
    for (const day of [0, 1, 2]) await sell(harness, 100 + day, 11 * (day + 1), now + day * dayMs);

    model.replies(
      sqlModelReply(
        `SELECT SUM(amount) AS takings FROM orders WHERE ordered_on >= '${shanghai(now - dayMs)}' AND ordered_on < '${shanghai(now)}'`,
      ),
    );
    await ask({ user: finance, chat, text: 'What did we take yesterday?' });
    expect((await ask({ user: finance, chat, text: 'send me this every day at 9' })).text).toContain(
      'Every day at 9:00',
    );
    const fired = () => fake.messagesIn(chat).filter(({ threadId }) => !threadId);

    await goTo(harness, 1, '08:59:00', now);
    expect(fired()).toEqual([]);
    await harness.restart();
    await goTo(harness, 1, '09:00:01', now);
    await harness.restart();
    await harness.settle();
    expect(fired().map(({ notification }) => notification)).toEqual([expect.stringMatching(/11/)]);

    await fake.userJoins(chat, intern);
    await goTo(harness, 2, '09:00:01', now);
    expect([fired()[1].text, harness.inbox(finance)[0].notification]).toEqual([
      expect.stringContaining('privately'),
      expect.stringMatching(/22/),
    ]);
    expect(model.calls).toHaveLength(1);

    harness.configure({ agent: { access: sampleProjectGrants.slice(0, 1) } });
    await harness.restart();
    await goTo(harness, 3, '09:00:01', now);
    // The refusal names a table from the model's SQL.
    expect(fired()[2].text).toContain('privately');
    expect(harness.inbox(finance).at(-1)?.text).toContain('do not have access');

    const list = await ask({ user: finance, text: 'schedules' });
    expect(list.text).toContain('What did we take yesterday?');
    expect((await harness.press({ user: intern, message: fired()[0], label: 'Cancel schedule' })).text).toContain(
      'Only an admin',
    );
    await harness.press({ user: finance, message: list, label: 'Cancel 1' });
    const before = fake.messages.length;
    await goTo(harness, 5, '09:00:01', now);
    expect(fake.messages).toHaveLength(before);
  });

  it('a schedule is saved as it was said, once, and its cancelling is shown', async ({ onTestFinished }) => {
    const harness = await startChatHarness(platform, { model: false });
    onTestFinished(harness.close);
    const { east, inbox } = harness;
    const say = (text: string) => harness.ask({ user: east, text });
    const today = Date.now();
    const monday = today + (8 - new Date(shanghai(today)).getUTCDay()) * dayMs;
    const day = (days: number) => shanghai(monday + days * dayMs);
    await goTo(harness, 0, '08:00:00', monday);
    const first = await say('every Monday at 9 and Friday at 5pm Tokyo time send revenue last month');
    expect(first.text).toContain(
      `Next runs (Asia/Tokyo): Fri ${day(4)} 17:00, Mon ${day(7)} 9:00, Fri ${day(11)} 17:00`,
    );
    expect((await say('每周一到周五早上9点发送昨天的销售额')).text).toContain(
      `接下来运行（Asia/Shanghai）：周一 ${day(0)} 9:00、周二 ${day(1)} 9:00、周三 ${day(2)} 9:00`,
    );
    await goTo(harness, 1, '08:00:00', monday);
    await say('every weekday at 9 send revenue yesterday');
    expect((await say('every day at 9 except holidays send revenue')).text).toContain('"except holidays"');
    expect((await say('tell me if revenue falls below 50k')).text).toContain('Over what period');

    const list = await say('schedules');
    expect(list.text).toMatch(/2\. Revenue.*Every weekday/);
    expect(list.text).not.toContain('3. ');
    await harness.press({ user: east, message: list, label: 'Cancel 2' });
    expect(inbox(east).at(-1)?.text).toMatch(/Cancelled: Revenue.*Every weekday at 9:00/);
    expect(inbox(east).at(-2)?.text).toContain('Every Friday at 17:00');
    expect(inbox(east).at(-2)?.text).not.toContain('Every weekday');

    const before = inbox(east).length;
    await goTo(harness, 4, '15:59:00', monday);
    expect(inbox(east)).toHaveLength(before);
    await goTo(harness, 4, '16:00:01', monday);
    expect(inbox(east).at(-1)?.text).toContain('Sent on schedule');
    expect((await say('every Monday to Friday at 5pm send revenue yesterday')).text).toContain(
      'Scheduled: Revenue · yesterday · Every weekday at 17:00',
    );
    expect((await say('send this every day at 9 New York time')).text).toContain('Next runs (America/New_York)');
    expect((await say('tell me if all time revenue exceeds 50k')).text).toContain('Every hour');
    expect((await say('tell me if revenue this month exceeds 50k')).text).toMatch(/this month · above/);
  });

  it('a schedule whose question may hold words about the sending waits for a click', async ({ onTestFinished }) => {
    const harness = await startChatHarness(platform);
    onTestFinished(harness.close);
    const say = (text: string) => harness.ask({ user: harness.east, text });
    harness.model.otherwise(() => ({ kind: 'metric', metrics: ['revenue'] }));
    for (const words of [
      'yesterday until March',
      'yesterday while the sale lasts',
      'yesterday except holidays',
      'last week except weekends',
      'since May 2025',
    ])
      expect((await say(`every day at 9 send revenue ${words}`)).text).toContain('Nothing is scheduled yet');
    const card = await say('每天9点发送销售额，放假就别发了');
    expect((await say('schedules')).text).toContain('no schedules');
    await harness.press({ user: harness.east, message: card, label: '确认订阅' });
    expect((await say('schedules')).text).toMatch(/1\. .*Every day at 9:00/);

    expect((await say('every day at 9 send revenue this year')).text).toContain('Scheduled:');
    harness.model.otherwise(() => ({ kind: 'chat', text: 'Hello' }));
    expect((await say('every day at 9 send good wishes')).text).toContain('Nothing is scheduled.');
  });

  it('an alert fires once for each crossing', async ({ onTestFinished }) => {
    const harness = await startChatHarness(platform, { model: false });
    onTestFinished(harness.close);
    const now = Date.now();
    await goTo(harness, 0, '23:59:00', now);
    for (const [day, amount] of [60_000, 70_000, 40_000, 30_000, 50_000, 20_000].entries())
      await sell(harness, 100 + day, amount, now + (day - 1) * dayMs);
    expect(
      (await harness.ask({ user: harness.east, text: 'tell me if daily revenue falls below 50k' })).text,
    ).toContain('below ¥50,000');
    for (const day of [1, 2, 3, 4, 5]) await goTo(harness, day, '09:00:01', now);
    expect(
      harness
        .inbox(harness.east)
        .slice(1)
        .map(({ notification }) => notification),
    ).toEqual([expect.stringMatching(/^Alert.*40,000/), expect.stringMatching(/^Alert.*20,000/)]);
  });

  it('an alert waits for a day that is not loaded, and then checks each such day', async ({ onTestFinished }) => {
    const harness = await startChatHarness(platform, { model: false });
    onTestFinished(harness.close);
    const now = Date.now();
    await goTo(harness, 0, '23:59:00', now);
    for (let day = -10; day < 0; day++) await sell(harness, 100 + day, 60_000, now + day * dayMs);
    await harness.ask({ user: harness.east, text: 'tell me if daily orders fall below 1' });
    await harness.ask({ user: harness.east, text: 'tell me if daily revenue falls below 50k' });
    const alerts = () =>
      harness
        .inbox(harness.east)
        .slice(2)
        .map(({ notification }) => notification);
    for (const day of [1, 2, 3]) await goTo(harness, day, '09:00:01', now);
    expect(alerts()).toEqual([]);
    for (const [day, amount] of [60_000, 40_000, 70_000].entries())
      await sell(harness, 100 + day, amount, now + day * dayMs);
    await goTo(harness, 3, '10:00:01', now);
    expect(alerts()).toEqual([expect.stringMatching(/^Alert.*40,000/)]);
  });

  it('a schedule from a button is approved when it is made, and not again', async ({ onTestFinished }) => {
    const harness = await startChatHarness(platform, {
      agent: { approval: { when: 'always', approvers: ['deputy@example.com'] } },
    });
    onTestFinished(harness.close);
    const { east, deputy, fake, inbox } = harness;
    const approve = async () => {
      await harness.settle();
      await fake.click({ user: deputy, message: inbox(deputy).at(-1) ?? inbox(east)[0], label: 'Approve' });
      await harness.settle();
    };
    await harness.ask({ user: east, text: 'orders last week' });
    await approve();
    await harness.press({ user: east, message: inbox(east)[1], label: 'Every Monday at 9:00' });
    await approve();
    expect(inbox(deputy)[1].text).toMatch(/Repeats[\s\S]*Every Monday/);
    for (const days of [8, 15]) await goTo(harness, days, '08:00:00', Date.now());
    expect([inbox(east).filter(({ text }) => text.includes('Sent on schedule')).length, inbox(deputy).length]).toEqual([
      2, 2,
    ]);
  });
});
