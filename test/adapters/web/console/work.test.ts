import { beforeAll, describe, expect, it } from 'vitest';
import { openApiKeys } from '../../../../src/access/api-keys.js';
import { reviewRecords } from '../../../../src/conversation/feedback/reviews.js';
import { type ChatHarness, startChatHarness } from '../../../support/chat-harness.js';
import { sampleProjectGrants, sqlModelReply } from '../../../support/sample-project.js';
import { asOperator, signedIn, type Visitor } from './visitor.js';

let harness: ChatHarness;
let boss: Visitor;
let deputy: Visitor;
const store = () => harness.service().runtime.store;
const ask = (user: ChatHarness['east'], text: string) =>
  harness.ask({ user, chat: harness.fake.directChat(user), text });

beforeAll(async () => {
  const sales = { datasource: 'firm', semantic: 'model.yaml', access: sampleProjectGrants };
  const approval = { when: 'sensitive', approvers: ['managers'] };
  harness = await startChatHarness('feishu', { config: { agents: { sales: { ...sales, approval }, other: sales } } });
  [boss, deputy] = [await signedIn(harness.service(), harness.boss), await signedIn(harness.service(), harness.deputy)];
  return harness.close;
});

describe('pending approvals', () => {
  async function request(user: ChatHarness['east']) {
    harness.model.replies(sqlModelReply('SELECT name, phone FROM customers'));
    await ask(user, 'How do I ring them all?');
    await harness.settle();
    return (await store().approvals.pending()).at(-1)?.id ?? '';
  }

  it('are decided once, and the asker gets the answer in chat', async () => {
    const id = await request(harness.finance);
    expect((await deputy.get('approvals')).text).toMatch(/Finance.*customers\.phone.*SELECT.*Approve/);
    const operator = await asOperator(harness.service());
    expect((await operator.post('approvals/decide', { id, verdict: 'approved' })).text).toContain('someone else');

    const approve = () => deputy.post('approvals/decide', { id, verdict: 'approved' });
    await harness.next(approve, ({ text }) => text.includes('10055550001'));
    expect((await boss.post('approvals/decide', { id, verdict: 'rejected' })).text).toContain('decided already');
    expect((await boss.get(`audit/trace?id=${id}`)).text).toMatch(
      /What followed.*deputy@example.com sales Decide Approved/,
    );
  });

  it('cannot be approved by their asker', async () => {
    const id = await request(harness.deputy);
    expect((await deputy.post('approvals/decide', { id, verdict: 'approved' })).text).toContain('someone else');
    expect((await boss.post('approvals/decide', { id, verdict: 'rejected' })).status).toBe(303);
    expect(await store().approvals.pending()).toEqual([]);
  });
});

describe('the review queue', () => {
  it('lets an approver mend the answers of their own agents, and gives them back as eval cases', async () => {
    const reports = [{ bot: 'bot', personId: harness.east.id, name: 'East', comment: '<b>Too low</b>' }];
    const review = { followUp: false, sql: 'SELECT 1', asOf: 0, at: 0, reports };
    await reviewRecords(store()).put('a', { ...review, id: 'a', agent: 'sales', question: 'How wide is the range?' });
    await reviewRecords(store()).put('b', { ...review, id: 'b', agent: 'other', question: 'Not theirs' });
    const { text, html } = await deputy.get('reviews');
    expect([text.includes('&lt;b&gt;Too low'), html.includes('Not theirs')]).toEqual([true, false]);
    expect((await deputy.post('reviews/dismiss', { id: 'b' })).text).toContain('someone else');

    const mended = { id: 'a', question: 'How wide is the range?', sql: 'SELECT count(*) FROM products' };
    expect((await deputy.post('reviews/verify', { ...mended, sql: 'SELECT * FROM prodcts' })).text).toMatch(
      /SELECT \* FROM prodcts .*prodcts/,
    );
    await deputy.submit('reviews/verify', mended);
    const { id: key, ...evalCase } = JSON.parse((await deputy.get('reviews/cases')).html);
    expect(evalCase).toEqual({ agent: 'sales', question: mended.question, sql: mended.sql, now: new Date(0).toJSON() });

    await deputy.submit('reviews/forget', { key });
    await boss.submit('reviews/dismiss', { id: 'b' });
    expect([(await boss.get('reviews/cases')).html, (await reviewRecords(store()).all()).size]).toEqual(['', 0]);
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
    await boss.submit('knowledge/remove', { agent: 'other', name: '退款政策.md' }, 'knowledge?agent=other');
    expect((await harness.audit())[0]).toMatchObject({ action: 'remove_knowledge', question: '退款政策.md' });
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
    const found = await openApiKeys(store()).verify(key);
    expect(found).toMatchObject({ person: 'east@example.com', agents: ['sales'] });
    expect((await boss.get('keys')).html + JSON.stringify(await harness.audit())).not.toContain(key);
    await boss.submit('keys/revoke', { id: found?.id ?? '' });
    expect(await openApiKeys(store()).verify(key)).toBeUndefined();
  });
});

describe('a schedule', () => {
  it('is listed, and can be cancelled', async () => {
    await ask(harness.south, 'revenue by region last month');
    await ask(harness.south, 'every Monday at 9');
    const { text, html } = await boss.get('schedules');
    expect(text).toMatch(/Every Monday at 9:00 South sales/);
    await boss.post('schedules/cancel', { id: /name="id" value="(\w+)"/.exec(html)?.[1] ?? '' });
    expect((await boss.get('schedules')).text).toContain('Nothing here');
    expect((await harness.audit())[0]).toMatchObject({ action: 'cancel_schedule', email: 'boss@example.com' });
  });
});

describe('view as', () => {
  it('shows a person’s groups, tables, masks and metrics, and foresees their question', async () => {
    const { text } = await boss.get('view-as?person=EAST@example.com&question=revenue in May 2025');
    expect(text).toMatch(/no model call Period May 2025.*SELECT/);
    expect(text).toContain('regional · region = 华东');
    for (const row of [
      /customers Some .*?'华东'[) ]* phone password/,
      /order_lines Some .*?'华东'\)*/,
      /products All cost/,
    ])
      expect(text).toMatch(row);
    const [granted, withheld] = text.split('Withheld tables');
    expect([granted.includes('bonuses'), withheld.includes('bonuses')]).toEqual([false, true]);
    expect((await boss.get('view-as')).text).toMatch(/Metrics list price Dimensions product .*Tables \(1\)/);
    expect((await boss.get('view-as?person=nobody')).text).toContain('Give an email address');
  });
});

describe('the audit page', () => {
  it('finds a turn by its words, and shows its steps, prompts and SQL as text', async () => {
    harness.model.replies(sqlModelReply('SELECT name FROM products'));
    await ask(harness.intern, 'What is <script>on sale</script>?');
    const { html } = await boss.get('audit?text=ON SALE&person=Intern@example.com&from=2020-01-01');
    const ids = [...html.matchAll(/trace\?id=(\w+)/g)].map(([, id]) => id);
    expect(ids).toHaveLength(1);
    const trace = await boss.get(`audit/trace?id=${ids[0]}`);
    expect(trace.text).toMatch(/SELECT name FROM products.*Steps.* ms.*Model call 1.*system.*on sale.*reply/);
    expect(boss.seen.join()).not.toMatch(/<script(?! type="module" src="\/console\/assets\/)/);
    expect((await boss.get('audit?from=2026-02-30')).text).toContain('Give a date');
  });

  it('words actions and outcomes in Chinese, and filters by their stored names', async () => {
    harness.model.replies(sqlModelReply('SELECT name FROM products'));
    await ask(harness.intern, 'Which goods are listed?');
    const visitor = await signedIn(harness.service(), harness.boss);
    const { html, text } = await visitor.get('audit?lang=zh-CN&text=goods&action=ask&outcome=answer');
    expect(text).toContain('sales 提问 Which goods are listed? 已回答');
    const trace = await visitor.get(`audit/trace?lang=zh-CN&id=${/trace\?id=(\w+)/.exec(html)?.[1]}`);
    expect(trace.text).toMatch(/操作 提问 结果 已回答 处理方式 SQL 查询/);
  });
});
