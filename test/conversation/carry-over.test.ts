import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { operator } from '../../src/admin/standing.js';
import { forgetAgent } from '../../src/learning/forget-agent.js';
import { dismiss, report, verify } from '../../src/learning/reviews.js';
import { Served } from '../fakes/model.js';
import { firmAccess, sql } from '../support/firm.js';
import { openOffice } from '../support/office.js';

const privately = /replied to you privately/;
const phones = "SELECT name, phone FROM customers WHERE name = 'Acme'";

async function open(agent = {}) {
  const office = await openOffice('slack', { agent: { access: firmAccess, ...agent } });
  onTestFinished(office.close);
  const last = (user) => office.inbox(user).at(-1);
  async function approve(user = office.boss) {
    await office.settle();
    await office.fake.click({ user, message: last(user), label: 'Approve' });
    await office.settle();
  }
  return { ...office, last, approve };
}

describe('what one turn hands to the next', () => {
  it('keeps a private figure from the group when the model rounds it', async () => {
    const { finance, intern, fake, ask, model } = await open();
    const chat = fake.addChat({ members: [finance, intern] });
    await ask({ user: finance, chat, text: 'revenue' });
    model.replies(sql('SELECT name, 6601 / price AS pieces FROM products'));
    expect((await ask({ user: finance, chat, text: 'How many of each would that buy?' })).text).toMatch(privately);
  });

  it('keeps approved personal data from the group when the model repeats it', async () => {
    const { finance, deputy, fake, ask, model, approve } = await open({
      approval: { when: ['sensitive'], approvers: ['boss@example.com'] },
    });
    const chat = fake.addChat({ members: [finance, deputy] });
    model.replies(sql(phones), { kind: 'chat', text: 'Call 10055550001.' });
    await ask({ user: finance, chat, text: 'How do I reach Acme?' });
    await approve();
    expect((await ask({ user: finance, chat, text: 'Say that again' })).text).toMatch(privately);
    expect(JSON.stringify(fake.messagesIn(chat))).not.toContain('10055550001');
  });

  it('shows a preference said in private to nobody else', async () => {
    const { finance, intern, fake, ask, press, model, settle } = await open();
    const chat = fake.addChat({ members: [finance, intern] });
    await ask({ user: finance, text: 'remember that I work on the SECRET merger' });
    model.replies(sql('SELECT name, price FROM products'));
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
    const office = await open({ access: firmAccess.slice(1) });
    mkdirSync(join(office.folder, 'notes'));
    office.write('notes/policy.md', '# Rush orders\n\nA rush order is one that ships by SECRET courier.\n');
    office.configure({ agent: { knowledge: 'notes' } });
    await office.restart();
    await office.ask({ user: office.intern, file: { name: 'a.csv', bytes: Buffer.from('city,sales\nOslo,1\n') } });
    office.model.replies({ kind: 'chat', text: 'No idea.' });
    const card = await office.ask({ user: office.intern, text: 'What is a rush order?' });
    expect(card.text + JSON.stringify(office.model.calls)).not.toContain('SECRET');
  });

  it('does not let the asker’s own confirmation stand for an approver’s', async () => {
    const office = await open({ approval: { when: ['analysis'], approvers: ['managers'] } });
    await office.ask({ user: office.finance, text: 'revenue, show me the plan first' });
    office.configure({ agent: { approval: { when: ['always'], approvers: ['managers'] } } });
    await office.restart();
    await office.approve(office.finance);
    expect(office.last(office.finance).text).toContain('Waiting for an approver');
  });

  it('still shows the plan first after a retry', async () => {
    const { finance, fake, ask, press, model } = await open();
    model.replies(new Served({ content: sql('SELECT 1'), after: new Promise(() => {}) }));
    const stopped = ask({ user: finance, text: 'What do we stock? Show me the plan first' });
    await expect.poll(() => model.calls.length, { timeout: 20_000 }).toBe(1);
    await fake.say({ user: finance, text: 'stop' });
    model.replies(sql('SELECT name FROM products'));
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
    model.replies(sql('SELECT SUM(o.amount) FROM orders o JOIN customers c ON c.id = o.customer_id'));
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
    const by = { identity: { ...operator.identity, email: 'lead@example.com' }, admin: false, approves: ['sales'] };
    const review = { id: 'a', agent: 'sales', question: 'Why?', followUp: false, asOf: 0, at: 0 };
    await report(runtime.store, review, { bot: 'bot', personId: 'p', name: 'P' });
    await expect(verify(runtime, 'a', { sql: 'SELECT * FROM bonuses', by })).rejects.toThrow('no access');
    await dismiss(runtime, 'a', by);
    expect(await audit({ action: 'review' })).toMatchObject([{ email: 'lead@example.com' }]);
  });

  it('leaves no schedule or preference of a forgotten agent', async () => {
    const { finance, ask, service } = await open();
    await ask({ user: finance, text: 'every day at 9, send revenue' });
    await ask({ user: finance, text: 'remember that I like tables' });
    await forgetAgent(service().runtime.store, 'sales');
    expect((await ask({ user: finance, text: 'schedules' })).buttons).toEqual([]);
    expect((await ask({ user: finance, text: 'forget that' })).text).toContain('nothing to forget');
  });
});
