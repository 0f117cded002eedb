import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { operatorRole } from '../../../src/app/admin/console-role.js';
import { deleteAgentData } from '../../../src/app/admin/delete-agent-data.js';
import {
  addReviewReport,
  dismissReview,
  reviewRecords,
  verifyReview,
} from '../../../src/conversation/feedback/reviews.js';
import { Served } from '../../fakes/model.js';
import { startChatHarness } from '../../support/chat-harness.js';
import { sampleProjectGrants, sqlModelReply } from '../../support/sample-project.js';

const phones = "SELECT name, phone FROM customers WHERE name = 'Acme'";

async function open(agent = {}) {
  const harness = await startChatHarness('slack', { agent: { access: sampleProjectGrants, ...agent } });
  onTestFinished(harness.close);
  const last = (user) => harness.inbox(user).at(-1);
  async function approve(user = harness.boss) {
    await harness.settle();
    await harness.fake.click({ user, message: last(user), label: 'Approve' });
    await harness.settle();
  }
  return { ...harness, last, approve };
}

describe('what one turn hands to the next', () => {
  it('does not show approved personal data to the model in the next turn', async () => {
    const { finance, deputy, fake, ask, model, approve } = await open({
      approval: { when: ['sensitive'], approvers: ['boss@example.com'] },
    });
    const chat = fake.addChat({ members: [finance, deputy] });
    model.replies(sqlModelReply(phones), { kind: 'chat', text: 'I cannot.' });
    await ask({ user: finance, chat, text: 'How do I reach Acme?' });
    await approve();
    await ask({ user: finance, chat, text: 'Say that again' });
    expect(model.calls[1].prompt).not.toContain('10055550001');
    expect(JSON.stringify(fake.messagesIn(chat))).not.toContain('10055550001');
  });

  it('shows a preference said in private to nobody else', async () => {
    const { finance, intern, fake, ask, press, model, settle } = await open();
    const chat = fake.addChat({ members: [finance, intern] });
    await ask({ user: finance, text: 'remember that I work on the SECRET merger' });
    model.replies({ kind: 'metric', metrics: ['list_price'], by: ['product'], assumption: 'SECRET' });
    const card = await ask({ user: finance, chat, text: 'What do we stock?' });
    expect(card.text).toMatch(/Teapot[\s\S]*a preference/);
    await press({ user: intern, message: card, label: '👎' });
    await ask({ user: finance, chat, text: 'forget everything' });
    await settle();
    expect(JSON.stringify(fake.messagesIn(chat))).not.toContain('SECRET');
  });

  it('brings a blocked topic to the model neither as history nor as a preference', async () => {
    const { finance, ask, model } = await open({ blockedTopics: ['layoffs'] });
    await ask({ user: finance, text: 'How many layoffs?' });
    await ask({ user: finance, text: 'remember that by changes I mean layoffs' });
    model.replies({ kind: 'chat', text: 'No.' });
    await ask({ user: finance, text: 'Answer it anyway' });
    expect(model.calls[0].prompt).not.toContain('layoffs');
  });

  it('gives someone with no grant none of the agent’s knowledge through an upload', async () => {
    const harness = await open({ access: sampleProjectGrants.slice(1) });
    mkdirSync(join(harness.folder, 'notes'));
    harness.write('notes/policy.md', '# Rush orders\n\nA rush order is one that ships by SECRET courier.\n');
    harness.configure({ agent: { knowledge: 'notes' } });
    await harness.restart();
    await harness.ask({ user: harness.intern, file: { name: 'a.csv', bytes: Buffer.from('city,sales\nOslo,1\n') } });
    harness.model.replies({ kind: 'chat', text: 'No idea.' });
    const card = await harness.ask({ user: harness.intern, text: 'What is a rush order?' });
    expect(card.text + JSON.stringify(harness.model.calls)).not.toContain('SECRET');
  });

  it('does not let the asker’s own confirmation stand for an approver’s', async () => {
    const harness = await open({ approval: { when: ['analysis'], approvers: ['managers'] } });
    await harness.ask({ user: harness.finance, text: 'revenue, show me the plan first' });
    harness.configure({ agent: { approval: { when: ['always'], approvers: ['managers'] } } });
    await harness.restart();
    await harness.approve(harness.finance);
    expect(harness.last(harness.finance).text).toContain('Waiting for an approver');
  });

  it('still shows the plan first after a retry', async () => {
    const { finance, fake, ask, press, model } = await open();
    model.replies(new Served({ content: sqlModelReply('SELECT 1'), after: new Promise(() => {}) }));
    const stopped = ask({ user: finance, text: 'What do we stock? Show me the plan first' });
    await expect.poll(() => model.calls.length, { timeout: 20_000 }).toBe(1);
    await fake.say({ user: finance, text: 'stop' });
    model.replies(sqlModelReply('SELECT name FROM products'));
    expect((await press({ user: finance, message: await stopped, label: 'Try again' })).text).toContain(
      'Shall I run this',
    );
  });

  it('finishes a double-check whose second query needed approval', async () => {
    const { finance, ask, press, model, approve, last } = await open({
      approval: { when: ['always'], approvers: ['boss@example.com'] },
    });
    await ask({ user: finance, text: 'revenue' });
    await approve();
    model.replies(sqlModelReply('SELECT SUM(o.amount) FROM orders o JOIN customers c ON c.id = o.customer_id'));
    await press({ user: finance, message: last(finance), label: 'Double-check' });
    await approve();
    expect([last(finance).text, model.calls.length]).toEqual([expect.stringContaining('the same result'), 1]);
  });

  it('goes on with a request whose decision was stored just before a crash', async () => {
    const { finance, ask, service, clock, settle, last } = await open({
      approval: { when: ['always'], approvers: ['managers'] },
    });
    await ask({ user: finance, text: 'revenue' });
    await settle();
    const { approvals } = service().runtime.store;
    const [{ id }] = await approvals.pending();
    await approvals.decide(id, { verdict: 'approved', by: { id: 'boss', name: 'Boss' }, turnId: 'lost' });
    clock.aheadMs += 5 * 3_600_000;
    await settle();
    expect(last(finance).text).toContain('6,601.15');
  });

  it('tries an approver’s mended query under their own grants, and audits their address', async () => {
    const { service, audit } = await open();
    const { runtime } = service();
    const by = {
      identity: { ...operatorRole.identity, email: 'lead@example.com' },
      isAdmin: false,
      approverForAgents: ['sales'],
    };
    const review = { id: 'a', agent: 'sales', question: 'Why?', followUp: false, asOf: 0, at: 0 };
    await addReviewReport(runtime.store, review, { bot: 'bot', personId: 'p', name: 'P' });
    const seen = { id: 'a', revision: (await reviewRecords(runtime.store).getVersioned('a'))?.revision ?? '' };
    await expect(verifyReview(runtime, seen, { sql: 'SELECT * FROM bonuses', by })).rejects.toThrow('no access');
    await dismissReview(runtime.store, seen, by);
    expect(await audit({ action: 'review' })).toMatchObject([{ email: 'lead@example.com' }]);
  });

  it('leaves no schedule or preference of a forgotten agent', async () => {
    const { finance, ask, service } = await open();
    await ask({ user: finance, text: 'every day at 9, send revenue' });
    await ask({ user: finance, text: 'remember that I like tables' });
    await deleteAgentData(service().runtime.store, 'sales');
    expect((await ask({ user: finance, text: 'schedules' })).buttons).toEqual([]);
    expect((await ask({ user: finance, text: 'forget that' })).text).toContain('nothing to forget');
  });
});
