import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { operator } from '../../src/admin/standing.js';
import { verifiedIn } from '../../src/learning/examples.js';
import { reviewsIn, verify } from '../../src/learning/reviews.js';
import { firmModel, sql } from '../support/firm.js';
import { type Office, openOffice, platforms } from '../support/office.js';

describe.each(platforms)('learning on %s', (platform) => {
  let office: Office;
  beforeAll(async () => {
    office = await openOffice(platform);
    mkdirSync(join(office.folder, 'notes'));
    office.write('notes/policy.md', '# Rush orders\n\nA rush order is one that ships on the day it is placed.\n');
    const net = { names: ['net revenue', '净销售额'], table: 'orders', sql: 'sum(amount - 1)' };
    office.write('model.yaml', { ...firmModel, metrics: { ...firmModel.metrics, net } });
    office.configure({ agent: { knowledge: 'notes' } });
    await office.restart();
    return office.close;
  });
  beforeEach(() => {
    office.model.reset();
    office.clock.aheadMs += 3_600_000;
  });

  it('turns a 👎 into a review, and a verified query into everyone’s answer', async () => {
    const { east, south, intern, fake, model, ask } = office;
    const text = 'How many clients are there really?';
    model.replies(...Array(3).fill(sql('SELECT COUNT(*) AS clients FROM orders')));
    const card = await ask({ user: east, text });
    const why = await office.press({ user: east, message: card, label: '👎' });
    await office.settle();
    await fake.click({ user: east, message: why, input: 'That counts orders' });
    await office.settle();
    expect((await ask({ user: south, text })).notification).toContain('5');

    const { runtime } = office.service();
    const [review] = (await reviewsIn(runtime.store).all()).values();
    expect(review).toMatchObject({ question: text, reports: [{ name: 'East', comment: 'That counts orders' }] });
    await expect(verify(runtime, review.id, { sql: 'SELECT COUNT(*) FROM clients', by: operator })).rejects.toThrow(
      'clients',
    );
    await verify(runtime, review.id, { sql: 'SELECT COUNT(*) AS clients FROM customers', by: operator });
    await office.settle();

    const told = [east, south].map((user) => office.inbox(user).at(-1) ?? card);
    expect(told.map((message) => message.text)).toEqual(Array(2).fill(expect.stringContaining('has been corrected')));
    expect(
      (await office.press({ user: south, message: told[1], label: 'Show the right answer' })).notification,
    ).toContain('2');
    expect((await ask({ user: intern, text })).text).toMatch(/2\n[\s\S]*A verified example/);
    expect([
      model.calls.length,
      (await verifiedIn(runtime.store).all()).size,
      (await reviewsIn(runtime.store).all()).size,
    ]).toEqual([2, 1, 0]);
  });

  it('remembers what one person means, shows it, and forgets it', async () => {
    const { finance, deputy, ask, model } = office;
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
    const { intern, boss, model, ask } = office;
    model.replies(...Array(3).fill({ kind: 'cannot', missing: 'No idea.' }), sql('SELECT MAX(amount) FROM orders'));
    const cards = [];
    for (const text of ['Huh one', 'Huh two', 'What was our finest hour?'])
      cards.push(await ask({ user: intern, text }));
    expect(cards.map(({ buttons }) => buttons.length)).toEqual([0, 0, 1]);
    await office.press({ user: intern, message: cards[2], label: 'Hand to an admin' });
    await office.settle();
    const handed = office.inbox(boss).at(-1) ?? cards[0];
    expect(handed.text).toMatch(/Intern is stuck[\s\S]*finest hour[\s\S]*think \d+ ms[\s\S]*Trace id/);
    await office.fake.click({ user: boss, message: handed, label: 'Retry' });
    await office.settle();
    expect(office.inbox(intern).at(-1)?.notification).toContain('5,000.55');
    expect(JSON.stringify(office.inbox(boss))).not.toContain('5,000.55');
  });

  it('defines a metric with no call, and cites the knowledge that the model was shown', async () => {
    const { south, ask, model } = office;
    expect((await ask({ user: south, text: 'How is revenue defined?' })).text).toMatch(
      /What was paid[\s\S]*sum\(amount\)/,
    );
    model.replies(sql("SELECT COUNT(*) FROM orders WHERE note = 'rush'"));
    expect((await ask({ user: south, text: 'How many rush orders did we ship?' })).folded).toContain('policy.md');
    expect(model.calls.map(({ prompt }) => prompt)).toEqual([expect.stringContaining('ships on the day')]);
  });

  it('sends an admin a sign-in link in private, and nobody else', async () => {
    const { boss, intern, ask } = office;
    const chat = office.fake.addChat({ members: [boss, intern] });
    expect((await ask({ user: intern, chat, text: 'console' })).text).toContain('Only an admin');
    expect((await ask({ user: boss, chat, text: 'console' })).text).not.toContain('http');
    const { markup, notification } = office.inbox(boss).at(-1) ?? {};
    const link = /http:\/\/[^\s|]+/.exec(markup?.[0] ?? '')?.[0] ?? '';
    expect(notification).not.toContain('http');
    expect(link).toContain(office.service().url);
    expect((await fetch(link)).status).toBe(200);
  });
});
