import { describe, expect, it } from 'vitest';
import { chatPlatforms, startChatHarness } from '../../support/chat-harness.js';

const file = { name: 'sales.csv', bytes: Buffer.from('region,revenue\nEast,1000\nWest,500\n') };
const fromFile = /1,500[\s\S]*From sales\.csv/;
const fromDatabase = /6,601\.15[\s\S]*Data source: sales/;

describe.each(chatPlatforms)('the source of a thread on %s', (platform) => {
  it('stays on its file until the person is told that it expired', async ({ onTestFinished }) => {
    const harness = await startChatHarness(platform, { model: false });
    onTestFinished(harness.close);
    const { ask, press, fake, finance: user } = harness;
    const revenue = (more = {}) => ask({ user, text: 'revenue', ...more });

    const earlier = await revenue();
    expect(earlier.text).toMatch(fromDatabase);
    await ask({ user, file });
    harness.clock.aheadMs += 32 * 60_000;
    expect((await revenue()).text).toMatch(fromFile);
    await fake.click({ user, message: earlier, label: '👍' });
    await harness.settle();
    expect((await revenue()).text).toMatch(fromFile);

    harness.clock.aheadMs += 25 * 3_600_000;
    const expired = await revenue();
    expect(expired.text).toContain('has expired');
    expect((await press({ user, message: expired, label: 'Answer without it' })).text).toMatch(fromDatabase);
    expect((await revenue()).text).toMatch(fromDatabase);
  });

  it('is named after a refused file, and in a group where the bot saw no file', async ({ onTestFinished }) => {
    const harness = await startChatHarness(platform, { model: false });
    onTestFinished(harness.close);
    const { ask, fake, finance: user, boss } = harness;

    await ask({ user, file: { name: 'sales.numbers', bytes: Buffer.from('x') } });
    const after = (await ask({ user, text: 'revenue' })).text;
    expect(after).toMatch(fromDatabase);
    expect(after).toContain('sales.numbers could not be read');
    expect((await ask({ user, text: 'revenue' })).text).not.toContain('sales.numbers');

    const chat = fake.addChat({ members: [user, boss] });
    await fake.say({ user, chat, file, mention: false });
    const inGroup = await ask({ user, chat, text: 'revenue' });
    expect(inGroup.text).toMatch(fromDatabase);

    await ask({ user, chat, replyTo: inGroup, file });
    await fake.click({ user, message: inGroup, label: '👍' });
    await harness.settle();
    expect((await ask({ user, chat, replyTo: inGroup, text: 'revenue' })).text).toMatch(fromFile);
  });
});
