import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import type { FakeUser } from '../../fakes/chat-fakes.js';
import { type ChatHarness, chatPlatforms, startChatHarness } from '../../support/chat-harness.js';
import { sampleProjectGrants, sqlModelReply } from '../../support/sample-project.js';

const phones = "SELECT name, phone FROM customers WHERE name = 'Acme'";
const hour = 3_600_000;

describe.each(chatPlatforms)('approval on %s', (platform) => {
  let harness: ChatHarness;
  beforeAll(async () => {
    harness = await startChatHarness(platform, {
      agent: { access: sampleProjectGrants, approval: { when: ['sensitive'], approvers: ['managers'] } },
    });
    return harness.close;
  });
  beforeEach(async () => {
    harness.model.reset();
    // Earlier tests' requests run out.
    harness.clock.aheadMs += 48 * hour;
    await harness.settle();
  });

  const last = (user: FakeUser) => harness.inbox(user).at(-1) as Awaited<ReturnType<ChatHarness['ask']>>;
  async function request(user = harness.finance, statement = phones) {
    harness.model.replies(sqlModelReply(statement));
    const waiting = await harness.ask({ user, text: 'How do I reach Acme?' });
    await harness.settle();
    return { waiting, boss: last(harness.boss), deputy: last(harness.deputy) };
  }

  it('shows approvers what will run, and runs it once though both click twice, across a restart', async () => {
    const { finance, boss, deputy, fake } = harness;
    const cards = await request();
    expect(cards.boss.text).toMatch(
      /Finance[\s\S]*How do I reach Acme\?[\s\S]*customers\.phone[\s\S]*SELECT name, phone/,
    );
    expect(cards.boss.buttons.map(({ label }) => label)).toEqual(['Approve', 'Reject', 'Request changes']);
    expect((await harness.ask({ user: finance, text: 'total orders' })).notification).toContain('5');
    await harness.restart();

    const clicks = [
      { user: boss, message: cards.boss },
      { user: deputy, message: cards.deputy },
    ].map((click) => ({ ...click, value: click.message.buttons[0].value }));
    await Promise.all([...clicks, ...clicks].map(fake.click));
    await harness.settle();
    expect(harness.inbox(finance).filter(({ text }) => text.includes('10055550001'))).toHaveLength(1);
    const winner = /Approved by \w+/.exec(cards.boss.text)?.[0];
    for (const card of Object.values(cards))
      expect([card.text, card.buttons]).toEqual([expect.stringContaining(winner ?? '?'), []]);
    expect(await harness.audit({ action: 'resume', person: finance.id })).toMatchObject([
      { approver: winner === 'Approved by Boss' ? boss.id : deputy.id, rows: 1, grants: [0, 3] },
    ]);
    expect(harness.model.calls).toHaveLength(1);
  });

  it('counts only an approver’s click, and not on their own request', async () => {
    const { boss, deputy, intern, fake } = harness;
    const { waiting, deputy: card } = await request(boss);
    expect(waiting.buttons.map(({ label }) => label)).toEqual(['Cancel']);
    for (const user of [intern, boss]) await fake.click({ user, message: card, label: 'Approve' });
    await harness.ask({ user: boss, text: 'ok' });
    await harness.settle();
    expect(card.buttons).toHaveLength(3);

    await fake.click({ user: deputy, message: card, label: 'Reject' });
    await harness.settle();
    expect([waiting.text, last(boss).text]).toEqual([
      expect.stringContaining('Rejected by Deputy'),
      expect.stringContaining('not approved'),
    ]);
    expect(JSON.stringify(harness.inbox(boss))).not.toContain('10055550001');
  });

  it('revises on request, three times at most', async () => {
    const { boss, model, fake } = harness;
    await request();
    for (const round of [1, 2, 3]) {
      model.replies(sqlModelReply(`${phones} AND id <= ${round}`));
      await fake.click({ user: boss, message: last(boss), input: `Narrow it, take ${round}` });
      await harness.settle();
      expect(last(boss).text).toContain(`id <= ${round}`);
    }
    expect(model.calls[3].prompt).toMatch(/take 1[\s\S]*take 2[\s\S]*take 3/);
    expect(last(boss).buttons.map(({ label }) => label)).toEqual(['Approve', 'Reject']);
  });

  it.each([
    ['runs a repair that stays within what was shown', phones, '10055550001'],
    ['asks again for a repair that drops a filter', 'SELECT name, phone FROM customers', 'Waiting for an approver'],
    [
      'asks again for a repair that adds a table',
      "SELECT name, phone, (SELECT COUNT(*) FROM bonuses) FROM customers WHERE name = 'Acme'",
      'Waiting for an approver',
    ],
  ])('%s', async (_title, repair, expected) => {
    const { boss } = await request(
      harness.finance,
      "SELECT name, phone, abs(id - id - 9223372036854775807 - 1) FROM customers WHERE name = 'Acme'",
    );
    harness.model.replies(sqlModelReply(repair));
    await harness.fake.click({ user: harness.boss, message: boss, label: 'Approve' });
    await harness.settle();
    expect(last(harness.finance).text).toContain(expected);
  });

  it('reminds once and expires after 24 hours', async () => {
    const { boss, finance, clock, fake } = harness;
    const cards = await request();
    const { value } = cards.boss.buttons[0];
    const before = harness.inbox(boss).length;
    for (const _ of [5, 10, 15, 20, 25]) {
      clock.aheadMs += 5 * hour;
      await harness.settle();
    }
    await fake.click({ user: boss, message: cards.boss, value });
    await harness.settle();
    expect(
      harness
        .inbox(boss)
        .slice(before)
        .map(({ history }) => history.map(({ text }) => text.split('\n')[0])),
    ).toEqual([['Reminder: approval needed', 'Expired with no decision']]);
    expect([cards.waiting.text, last(finance).text]).toEqual([
      expect.stringContaining('Expired'),
      expect.stringContaining('24 hours'),
    ]);
  });

  it('lets anyone see the plan first, confirmed by themselves alone', async () => {
    const { east, finance, fake } = harness;
    const chat = fake.addChat({ members: [east, finance] });
    const plan = await harness.ask({ user: east, chat, text: 'revenue by region, show me the plan first' });
    expect(plan.text).toMatch(/Shall I run this[\s\S]*Revenue by region[\s\S]*SELECT/);
    expect((await harness.press({ user: finance, message: plan, label: 'Approve' })).text).toContain(
      'someone else to decide',
    );
    expect((await harness.ask({ user: east, replyTo: plan, text: 'yes' })).text).toContain('600.60');
  });

  it('checks the grants again when it runs', async () => {
    const { boss } = await request();
    harness.configure({ agent: { access: sampleProjectGrants.slice(0, 3) } });
    await harness.restart();
    await harness.fake.click({ user: harness.boss, message: boss, label: 'Approve' });
    await harness.settle();
    expect(last(harness.finance).text).toContain('do not have access');
  });

  it('lets the only approver decide their own request, and the asker confirm a costly query when there is none', async () => {
    const { boss, intern, fake } = harness;
    harness.configure({ agent: { approval: { when: 'always', approvers: ['boss@example.com'] } } });
    await harness.restart();
    await harness.ask({ user: boss, text: 'orders' });
    await harness.settle();
    await fake.click({ user: boss, message: last(boss), label: 'Approve' });
    await harness.settle();
    expect(last(boss).notification).toContain('5');

    harness.configure({ agent: { approval: { costlyRows: 2 } } });
    await harness.restart();
    const costly = await harness.ask({ user: intern, text: 'list price' });
    expect(costly.text).toContain('a great many rows');
    expect((await harness.press({ user: intern, message: costly, label: 'Approve' })).notification).toContain('40');
  });
});
