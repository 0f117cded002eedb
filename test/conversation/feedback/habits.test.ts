import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { FakeUser } from '../../fakes/chat-fakes.js';
import { type ChatHarness, chatPlatforms, startChatHarness } from '../../support/chat-harness.js';
import { sampleProjectModel, sqlModelReply } from '../../support/sample-project.js';

const { metrics } = sampleProjectModel;
const semantic = {
  ...sampleProjectModel,
  metrics: {
    ...metrics,
    net: { ...metrics.revenue, names: ['net revenue', '净收入'], sql: 'sum(amount - 100)' },
  },
};
const offer = 'Remember this';

describe.each(chatPlatforms)('habits on %s', (platform) => {
  let harness: ChatHarness;
  beforeAll(async () => {
    harness = await startChatHarness(platform, { semantic, moreSql: "INSERT INTO products VALUES (4, 'Bolt', 1, 1);" });
  });
  afterAll(() => harness.close());

  function person(user: FakeUser = harness.fake.addUser()) {
    const say = (text: string) => harness.ask({ user, text });
    const press = (message: Awaited<ReturnType<typeof harness.press>>, label: string | RegExp) =>
      harness.press({ user, message, label });
    async function correct(question: string, correction: string) {
      await say('start over');
      await say(question);
      return say(correction);
    }
    return { user, say, press, correct };
  }

  it('offers a pick that was made twice, then makes it, lists it and forgets it', async () => {
    const { say, press } = person();
    async function pick(question: string, label: RegExp) {
      await say('start over');
      return press(await say(question), label);
    }
    expect((await pick('units for Bolt', /product/)).text).not.toContain(offer);
    expect((await pick('units for Bolt in April 2025', /customer/)).text).not.toContain(offer);
    const second = await pick('units for Bolt in the East in May 2025', /customer/);
    expect(second.text).toContain('“by Bolt I mean customer: Bolt”');
    const stranger = person();
    await harness.fake.click({ user: stranger.user, message: second, label: offer });
    await harness.settle();
    expect(harness.fake.messages.at(-1)?.text).toContain('for the person who asked');
    expect((await press(second, offer)).text).toContain('I will remember that');

    await say('start over');
    expect((await say('units for Bolt')).text).toMatch(/\n53\n[\s\S]*remember: by Bolt I mean customer: Bolt/);
    expect((await stranger.say('units for Bolt')).buttons.map(({ label }) => label)).toContain('product: Bolt');
    expect((await say('preferences')).text).toContain('by Bolt I mean customer');
    await say('forget that');
    expect((await pick('units for Bolt', /customer/)).text).not.toContain(offer);
    expect(harness.model.calls).toEqual([]);
  });

  it('offers a metric that was corrected twice, in either language, and not one that was only asked next', async () => {
    const { say, press, correct } = person();
    for (const _ of [1, 2]) expect((await correct('revenue', 'and orders?')).text).not.toContain(offer);
    expect((await correct('revenue in May 2025', 'No, I meant net revenue')).text).not.toContain(offer);
    await press(await correct('各地区的销售额', '不对，我说的是净收入'), '记住');
    await say('start over');
    expect((await say('revenue')).text).toMatch(/6,101\.15[\s\S]*remember: 我说的销售额是指净收入/);
  });

  it('offers a filter that was added twice, and leaves it out where the question names its field', async () => {
    const { user, say, press, correct } = person();
    await correct('revenue', 'excluding South');
    await press(await correct('revenue in May 2025', 'excluding South'), offer);
    await say('start over');
    expect((await say('revenue')).text).toMatch(/600\.60[\s\S]*remember: for revenue: excluding South/);
    await say('start over');
    expect((await say('revenue by region')).text).toContain('6,601.15');
    const chat = harness.fake.addChat({ members: [user, harness.boss] });
    expect((await harness.ask({ user, chat, text: 'revenue' })).text).toContain('privately');
  });

  it('offers what only the model understands, and then tells the model', async () => {
    const { model } = harness;
    const { say, press, correct } = person();
    const count = sqlModelReply('SELECT count(*) AS n FROM orders');
    const which = { kind: 'clarify', question: 'Big by what?', options: ['By amount', 'By quantity'] };
    model.replies(which, count, which, count);
    await press(await say('how many whoppers were there'), 'By amount');
    await press(await press(await say('count the whoppers again'), 'By amount'), offer);
    await say('start over');
    await say('orders');
    expect(model.calls).toHaveLength(4);

    model.otherwise(() => count);
    await correct('orders', 'no, leave out the odd ones');
    await press(await correct('orders', 'No, leave out the odd ones.'), offer);
    expect((await say('orders in May 2025')).text).toContain('remember: leave out the odd ones');
    expect(model.calls.at(-1)?.prompt).toMatch(/preferences: .*Big by what\? → By amount.*leave out the odd ones/);
  });
});
