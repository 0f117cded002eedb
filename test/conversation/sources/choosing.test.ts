import { describe, expect, it } from 'vitest';
import { chatPlatforms } from '../../support/chat-harness.js';
import { sqlModelReply } from '../../support/sample-project.js';
import { startTwoAgents } from './two-agents.js';

const labels = (card) => card.buttons.map(({ label }) => label);

describe.each(chatPlatforms)('a chat of two agents on %s', (platform) => {
  it('gives each question to the one that can answer it, and asks when unsure', async () => {
    const { ask, press, finance, boss, deputy, model } = await startTwoAgents(platform);
    const say = async (text: string) => (await ask({ user: finance, text })).text;

    expect(await say('revenue in May 2025')).toMatch(/5,501\.05[\s\S]*Data source: sales/);
    expect(await say('by region')).toMatch(/500\.50[\s\S]*Data source: sales/);
    expect(await say('人数')).toMatch(/3[\s\S]*数据来源：people/);
    // Both know it, so the thread decides.
    expect(await say('units')).toMatch(/7[\s\S]*Data source: people/);

    const which = await ask({ user: boss, text: 'units' });
    expect([which.text, labels(which)]).toEqual([expect.stringContaining('Which data'), ['sales', 'people']]);
    expect((await press({ user: boss, message: which, label: 'people' })).text).toMatch(/7[\s\S]*Data source: people/);
    expect(model.calls).toEqual([]);

    model.replies(sqlModelReply('SELECT min(hired_on) AS first_day FROM employees'));
    const byCatalog = await ask({ user: deputy, text: 'When did the longest-serving employee start with us?' });
    expect(byCatalog.text).toMatch(/2025[\s\S]*Data source: people/);
    expect(model.calls).toHaveLength(1);
  });
});

describe('a chat of two agents', () => {
  it('never offers or names one that the asker may not use', async () => {
    const { ask, press, fake, east, boss, model } = await startTwoAgents('slack');
    model.replies({ kind: 'cannot', missing: 'No table has that.' });
    const cards = [];
    for (const text of ['units', 'headcount', 'status']) cards.push((await ask({ user: east, text })).text);
    expect(cards[0]).toContain('Data source: sales');
    expect(cards.join() + model.calls[0].prompt).not.toMatch(/"people"|: people|staff|Who works here|employees/);

    const chat = fake.addChat({ members: [east, boss] });
    const which = await ask({ user: boss, chat, text: 'units' });
    expect((await press({ user: east, message: which, label: 'people' })).text).not.toMatch(/people|7/);
  });

  it('is bound by the command, and keeps a schedule on its own agent', async () => {
    const harness = await startTwoAgents('feishu', { bot: { agent: 'sales' } });
    const say = async (text: string) => (await harness.ask({ user: harness.boss, text })).text;
    expect(await say('bind sales, nobody')).toContain('nobody');
    expect(await say('bind sales, People')).toContain('people, sales');
    expect(await say('status')).toContain('staff, firm');
    await say('headcount');
    expect(await say('every day at 9')).toContain('Scheduled');
    await say('revenue');

    harness.clock.aheadMs += 24 * 3_600_000;
    await harness.settle();
    expect(harness.inbox(harness.boss).at(-1)?.text).toMatch(/Sent on schedule[\s\S]*Data source: people/);
    await say('bind sales');
    expect(await say('units')).toMatch(/120[\s\S]*Data source: sales/);
  });
});
