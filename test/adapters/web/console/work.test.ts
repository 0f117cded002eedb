import { beforeAll, describe, expect, it } from 'vitest';
import { apiKeysIn } from '../../../../src/access/api-keys.js';
import { reviewsIn } from '../../../../src/learning/reviews.js';
import { firmAccess, sql } from '../../../support/firm.js';
import { type Office, openOffice } from '../../../support/office.js';
import { asOperator, signedIn, type Visitor } from './visitor.js';

let office: Office;
let boss: Visitor;
let deputy: Visitor;
const store = () => office.service().runtime.store;
const ask = (user: Office['east'], text: string) => office.ask({ user, chat: office.fake.directChat(user), text });

beforeAll(async () => {
  const sales = { datasource: 'firm', semantic: 'model.yaml', access: firmAccess };
  const approval = { when: 'sensitive', approvers: ['managers'] };
  office = await openOffice('feishu', { config: { agents: { sales: { ...sales, approval }, other: sales } } });
  [boss, deputy] = [await signedIn(office.service(), office.boss), await signedIn(office.service(), office.deputy)];
  return office.close;
});

describe('pending approvals', () => {
  async function request(user: Office['east']) {
    office.model.replies(sql('SELECT name, phone FROM customers'));
    await ask(user, 'How do I ring them all?');
    await office.settle();
    return (await store().approvals.pending()).at(-1)?.id ?? '';
  }

  it('are decided once, and the asker gets the answer in chat', async () => {
    const id = await request(office.finance);
    expect((await deputy.get('approvals')).text).toMatch(/Finance.*customers\.phone.*SELECT.*Approve/);
    const operator = await asOperator(office.service());
    expect((await operator.post('approvals/decide', { id, verdict: 'approved' })).text).toContain('someone else');

    const approve = () => deputy.post('approvals/decide', { id, verdict: 'approved' });
    await office.next(approve, ({ text }) => text.includes('10055550001'));
    expect((await boss.post('approvals/decide', { id, verdict: 'rejected' })).text).toContain('decided already');
    expect((await boss.get(`audit/trace?id=${id}`)).text).toMatch(
      /What followed.*deputy@example.com sales decide approved/,
    );
  });

  it('cannot be approved by their asker', async () => {
    const id = await request(office.deputy);
    expect((await deputy.post('approvals/decide', { id, verdict: 'approved' })).text).toContain('someone else');
    expect((await boss.post('approvals/decide', { id, verdict: 'rejected' })).status).toBe(303);
    expect(await store().approvals.pending()).toEqual([]);
  });
});

describe('the review queue', () => {
  it('lets an approver mend the answers of their own agents, and gives them back as eval cases', async () => {
    const reports = [{ bot: 'bot', personId: office.east.id, name: 'East', comment: '<b>Too low</b>' }];
    const review = { followUp: false, sql: 'SELECT 1', asOf: 0, at: 0, reports };
    await reviewsIn(store()).put('a', { ...review, id: 'a', agent: 'sales', question: 'How wide is the range?' });
    await reviewsIn(store()).put('b', { ...review, id: 'b', agent: 'other', question: 'Not theirs' });
    const { text, html } = await deputy.get('reviews');
    expect([text.includes('&lt;b&gt;Too low'), html.includes('Not theirs')]).toEqual([true, false]);
    expect((await deputy.post('reviews/dismiss', { id: 'b' })).text).toContain('someone else');

    const mended = { id: 'a', question: 'How wide is the range?', sql: 'SELECT count(*) FROM products' };
    expect((await deputy.post('reviews/verify', { ...mended, sql: 'SELECT * FROM prodcts' })).text).toMatch(
      /SELECT \* FROM prodcts .*prodcts/,
    );
    await deputy.post('reviews/verify', mended);
    const { id: key, ...evalCase } = JSON.parse((await deputy.get('reviews/cases')).html);
    expect(evalCase).toEqual({ agent: 'sales', question: mended.question, sql: mended.sql, now: new Date(0).toJSON() });

    await deputy.post('reviews/forget', { key });
    await boss.post('reviews/dismiss', { id: 'b' });
    expect([(await boss.get('reviews/cases')).html, (await reviewsIn(store()).all()).size]).toEqual(['', 0]);
  });
});

describe('knowledge', () => {
  function upload(name: string, content: BlobPart) {
    const form = new FormData();
    form.set('file', new File([content], name));
    return boss.post('knowledge/upload?agent=other', form);
  }

  it('takes documents, terms and pairs for one agent', async () => {
    await upload('退款政策.md', '# Refunds\n\nRefunds are taken off revenue.');
    await boss.post('knowledge/term?agent=other', { names: 'GMV，成交额', means: 'All that was ordered.' });
    await boss.post('knowledge/pair?agent=other', { question: 'When is the close?', answer: 'On day three.' });
    const { text } = await boss.get('knowledge?agent=other');
    for (const name of ['退款政策.md', 'GMV · 成交额', 'When is the close?']) expect(text).toContain(name);
    expect((await boss.get('knowledge?agent=sales')).text).not.toContain('GMV');
    await boss.post('knowledge/remove', { agent: 'other', name: '退款政策.md' });
    expect((await office.audit())[0]).toMatchObject({ action: 'remove_knowledge', question: '退款政策.md' });
  });

  it('refuses a broken or oversized document and a second term, keeping what was typed', async () => {
    expect((await upload('broken.pdf', '%PDF-1.4 no')).html).toMatch(/role="alert">[^<]*broken\.pdf/);
    expect((await upload('huge.txt', new Uint8Array(21 * 2 ** 20))).text).toContain('The limit is 20 MB');
    const again = await boss.post('knowledge/term?agent=other', { names: 'gmv', means: 'Typed with care.' });
    expect(again.text).toMatch(/already there.*Typed with care/);
  });
});

describe('an API key', () => {
  it('is shown once, and stops working when it is revoked', async () => {
    const { text } = await boss.post('keys/create', { name: 'Notebook', person: 'east@example.com', agent: 'sales' });
    const key = /tt_\w{12}_[\w-]{43}/.exec(text)?.[0] ?? '';
    const found = await apiKeysIn(store()).verify(key);
    expect(found).toMatchObject({ person: 'east@example.com', agents: ['sales'] });
    expect((await boss.get('keys')).html + JSON.stringify(await office.audit())).not.toContain(key);
    await boss.post('keys/revoke', { id: found?.id ?? '' });
    expect(await apiKeysIn(store()).verify(key)).toBeUndefined();
  });
});

describe('a schedule', () => {
  it('is listed, and can be cancelled', async () => {
    await ask(office.south, 'revenue by region last month');
    await ask(office.south, 'every Monday at 9');
    const { text, html } = await boss.get('schedules');
    expect(text).toMatch(/Every Monday at 9:00 South sales/);
    await boss.post('schedules/cancel', { id: /name="id" value="(\w+)"/.exec(html)?.[1] ?? '' });
    expect((await boss.get('schedules')).text).toContain('Nothing here');
    expect((await office.audit())[0]).toMatchObject({ action: 'cancel_schedule', email: 'boss@example.com' });
  });
});

describe('view as', () => {
  it('shows a person’s groups, tables, masks and metrics, and foresees their question', async () => {
    const { text } = await boss.get('view-as?person=EAST@example.com&question=revenue in May 2025');
    expect(text).toMatch(/no model call Period May 2025.*SELECT/);
    expect(text).toContain('regional · region = 华东');
    for (const row of ['customers All phone password', 'order_lines Some', 'products All cost'])
      expect(text).toContain(row);
    expect(text).not.toContain('bonuses');
    expect((await boss.get('view-as')).text).toMatch(/Metrics list price Dimensions product Tables \(1\)/);
    expect((await boss.get('view-as?person=nobody')).text).toContain('Give an email address');
  });
});

describe('the audit page', () => {
  it('finds a turn by its words, and shows its steps, prompts and SQL as text', async () => {
    office.model.replies(sql('SELECT name FROM products'));
    await ask(office.intern, 'What is <script>on sale</script>?');
    const { html } = await boss.get('audit?text=ON SALE&person=Intern@example.com&from=2020-01-01');
    const ids = [...html.matchAll(/trace\?id=(\w+)/g)].map(([, id]) => id);
    expect(ids).toHaveLength(1);
    const trace = await boss.get(`audit/trace?id=${ids[0]}`);
    expect(trace.text).toMatch(/SELECT name FROM products.*Steps.* ms.*Model call 1.*system.*on sale.*reply/);
    expect(boss.seen.join()).not.toContain('<script');
    expect((await boss.get('audit?from=2026-02-30')).text).toContain('Give a date');
  });
});
