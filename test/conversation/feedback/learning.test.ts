import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { operatorRole } from '../../../src/app/admin/console-role.js';
import { reviewRecords, verifyReview } from '../../../src/conversation/feedback/reviews.js';
import { verifiedExampleRecords } from '../../../src/conversation/feedback/verified-examples.js';
import { type ChatHarness, chatPlatforms, startChatHarness } from '../../support/chat-harness.js';
import { sampleProjectModel, sqlModelReply } from '../../support/sample-project.js';

describe.each(chatPlatforms)('learning on %s', (platform) => {
  let harness: ChatHarness;
  beforeAll(async () => {
    harness = await startChatHarness(platform);
    mkdirSync(join(harness.folder, 'notes'));
    harness.write('notes/policy.md', '# Rush orders\n\nA rush order is one that ships on the day it is placed.\n');
    const net = { names: ['net revenue', '净销售额'], table: 'orders', sql: 'sum(amount - 1)' };
    harness.write('model.yaml', { ...sampleProjectModel, metrics: { ...sampleProjectModel.metrics, net } });
    harness.configure({ agent: { knowledge: 'notes', reuseReadings: true } });
    await harness.restart();
    return harness.close;
  });
  beforeEach(() => {
    harness.model.reset();
    harness.clock.aheadMs += 3_600_000;
  });

  it('turns a 👎 into a review, and a verified query into everyone’s answer', async () => {
    const { east, south, intern, fake, model, ask } = harness;
    const text = 'How many clients are there really?';
    model.replies(...Array(3).fill(sqlModelReply('SELECT COUNT(*) AS clients FROM orders')));
    const card = await ask({ user: east, text });
    const why = await harness.press({ user: east, message: card, label: '👎' });
    await harness.settle();
    await fake.click({ user: east, message: why, input: 'That counts orders' });
    await harness.settle();
    expect((await ask({ user: south, text })).notification).toContain('5');

    const { runtime } = harness.service();
    const [{ value: review, revision }] = (await reviewRecords(runtime.store).allVersioned()).values();
    expect(review).toMatchObject({ question: text, reports: [{ name: 'East', comment: 'That counts orders' }] });
    await expect(
      verifyReview(runtime, { id: review.id, revision }, { sql: 'SELECT COUNT(*) FROM clients', by: operatorRole }),
    ).rejects.toThrow('clients');
    await verifyReview(
      runtime,
      { id: review.id, revision },
      { sql: 'SELECT COUNT(*) AS clients FROM customers', by: operatorRole },
    );
    await harness.settle();

    const told = [east, south].map((user) => harness.inbox(user).at(-1) ?? card);
    expect(told.map((message) => message.text)).toEqual(Array(2).fill(expect.stringContaining('has been corrected')));
    expect(
      (await harness.press({ user: south, message: told[1], label: 'Show the right answer' })).notification,
    ).toContain('2');
    expect((await ask({ user: intern, text })).text).toMatch(/2\n[\s\S]*A verified example/);
    expect([
      model.calls.length,
      (await verifiedExampleRecords(runtime.store).all()).size,
      (await reviewRecords(runtime.store).all()).size,
    ]).toEqual([2, 1, 0]);
  });

  it('reuses a reading until a 👎, or a change in the knowledge or the semantic model', async () => {
    const { finance, deputy, model, ask, clock } = harness;
    model.otherwise(() => ({ kind: 'metric', metrics: ['revenue'] }));
    const calls: number[] = [];
    async function askAfresh(user = finance) {
      clock.aheadMs += 3_600_000;
      const card = await ask({ user, text: 'How big is the haul?' });
      calls.push(model.calls.length);
      return card;
    }
    await askAfresh();
    await harness.restart();
    const card = await askAfresh(deputy);
    expect(card.text).toContain('Understood the same way');
    await harness.press({ user: deputy, message: card, label: '👎' });
    await harness.settle();
    await askAfresh();
    await askAfresh();
    const agent = await harness.service().runtime.workspace.agent('sales');
    await agent.knowledge.addTerm({ names: ['haul'], means: 'All that was paid' });
    await askAfresh();
    harness.write(
      'model.yaml',
      `${readFileSync(join(harness.folder, 'model.yaml'))}`.replace('What was paid', 'What was paid in'),
    );
    await harness.restart();
    await askAfresh();
    expect(calls).toEqual([1, 1, 2, 2, 3, 4]);
  });

  it('remembers what one person means, shows it, and forgets it', async () => {
    const { finance, deputy, ask, model } = harness;
    await ask({ user: finance, text: 'remember that I mean net revenue' });
    expect((await ask({ user: finance, text: 'revenue by region' })).text).toMatch(
      /Net revenue by region[\s\S]*6,596\.15[\s\S]*I mean net revenue/,
    );
    expect((await ask({ user: deputy, text: 'revenue' })).notification).toContain('6,601.15');

    await ask({ user: finance, text: '记住：我只看华东' });
    model.replies({ kind: 'metric', metrics: ['orders'], filters: [{ field: 'region', op: 'in', values: ['华东'] }] });
    expect((await ask({ user: finance, text: '订单数' })).text).toMatch(/3\n[\s\S]*按你的偏好：我只看华东/);
    expect(model.calls[0].prompt).toContain('我只看华东');
    for (const _ of [1, 2]) await ask({ user: finance, text: 'forget that' });
    expect((await ask({ user: finance, text: 'total revenue' })).notification).toContain('6,601.15');
  });

  it('offers an admin after three failures in a row, whose Retry answers the asker', async () => {
    const { intern, boss, model, ask } = harness;
    model.replies(
      ...Array(3).fill({ kind: 'cannot', missing: 'No idea.' }),
      sqlModelReply('SELECT MAX(amount) FROM orders'),
    );
    const cards = [];
    for (const text of ['Huh one', 'Huh two', 'What was our finest hour?'])
      cards.push(await ask({ user: intern, text }));
    expect(cards.map(({ buttons }) => buttons.length)).toEqual([0, 0, 1]);
    await harness.press({ user: intern, message: cards[2], label: 'Hand to an admin' });
    await harness.settle();
    const handed = harness.inbox(boss).at(-1) ?? cards[0];
    expect(handed.text).toMatch(/Intern is stuck[\s\S]*finest hour[\s\S]*Ask the model \d+ ms[\s\S]*Trace id/);
    await harness.fake.click({ user: boss, message: handed, label: 'Retry' });
    await harness.settle();
    expect(harness.inbox(intern).at(-1)?.notification).toContain('5,000.55');
    expect(JSON.stringify(harness.inbox(boss))).not.toContain('5,000.55');
  });

  it('defines a metric with no call, and cites the knowledge that the model was shown', async () => {
    const { south, ask, model } = harness;
    expect((await ask({ user: south, text: 'How is revenue defined?' })).text).toMatch(
      /What was paid[\s\S]*sum\(amount\)/,
    );
    model.replies(sqlModelReply("SELECT COUNT(*) FROM orders WHERE note = 'rush'"));
    expect((await ask({ user: south, text: 'How many rush orders did we ship?' })).folded).toContain('policy.md');
    expect(model.calls.map(({ prompt }) => prompt)).toEqual([expect.stringContaining('ships on the day')]);
  });

  it('sends an admin a sign-in link in private, and nobody else', async () => {
    const { boss, intern, ask } = harness;
    const chat = harness.fake.addChat({ members: [boss, intern] });
    expect((await ask({ user: intern, chat, text: 'console' })).text).toContain('Only an admin');
    expect((await ask({ user: boss, chat, text: 'console' })).text).not.toContain('http');
    const { markup, notification } = harness.inbox(boss).at(-1) ?? {};
    const link = /http:\/\/[^\s|]+/.exec(markup?.[0] ?? '')?.[0] ?? '';
    expect(notification).not.toContain('http');
    expect(link).toContain(harness.service().url);
    expect((await fetch(link)).status).toBe(200);
  });
});
