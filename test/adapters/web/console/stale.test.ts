import { beforeAll, describe, expect, it } from 'vitest';
import { openApiKeys } from '../../../../src/access/api-keys.js';
import { addReviewReport } from '../../../../src/conversation/feedback/reviews.js';
import { type ChatHarness, startChatHarness } from '../../../support/chat-harness.js';
import { signedIn, type Visitor } from './visitor.js';

let harness: ChatHarness;
let boss: Visitor;
const store = () => harness.service().runtime.store;
const agents = () => harness.service().runtime.workspace.config().agents;

beforeAll(async () => {
  harness = await startChatHarness('slack');
  boss = await signedIn(harness.service(), harness.boss);
  return harness.close;
});

describe('an older tab', () => {
  it('cannot save over, delete or bring back a setting unawares', async () => {
    const form = { name: 'a', datasource: 'firm' };
    await boss.post('agents/save', form);
    const [editor, list] = [await boss.openTab('agents/edit?existing=a'), await boss.openTab('agents')];
    const saves = await Promise.all(
      ['one', 'two'].map((description) => editor('agents/save', { ...form, description })),
    );
    expect(saves.map(({ status }) => status).sort()).toEqual([303, 400]);
    const stored = agents().a?.description;

    expect((await boss.post('agents/save', { ...form, existing: 'a' })).text).toContain('Not saved');
    expect((await list('agents/remove', { name: 'a' })).text).toMatch(new RegExp(`was changed.*Stored now.*${stored}`));
    const chinese = await signedIn(harness.service(), harness.boss);
    expect((await chinese.post('agents/save?lang=zh-CN', { ...form, existing: 'a' })).text).toContain('当前保存的内容');
    expect(agents().a?.description).toBe(stored);

    await boss.submit('agents/remove', { name: 'a' });
    expect((await editor('agents/save', { ...form, instructions: 'Mine' })).text).toMatch(/was deleted.*Mine/);
    expect(agents().a).toBeUndefined();
  });

  it('cannot close a review with an unseen report, or replace an unseen example', async () => {
    const question = 'How wide is the range?';
    const report = (id: string, name: string) =>
      addReviewReport(
        store(),
        { id, agent: 'sales', question, followUp: false, asOf: 0, at: 0 },
        { bot: 'bot', personId: name, name },
      );
    await report('a', 'Ana');
    await report('b', 'Ana');
    const tab = await boss.openTab('reviews');
    await report('a', 'Ben');
    expect((await tab('reviews/dismiss', { id: 'a' })).text).toMatch(/was changed.*Ben/);

    await boss.submit('reviews/verify', { id: 'a', question, sql: 'SELECT 11' });
    expect((await tab('reviews/verify', { id: 'a', question, sql: 'SELECT 22' })).text).toContain('SELECT 22');
    const mine = { id: 'b', question, sql: 'SELECT 33' };
    expect((await tab('reviews/verify', mine)).text).toMatch(/was changed.*Stored now SELECT 11.*SELECT 33/);
    await boss.submit('reviews/verify', mine);
    expect(JSON.parse((await boss.get('reviews/cases')).html).sql).toBe('SELECT 33');
  });
});

describe('an agent that takes an earlier one’s name', () => {
  const createKey = async (name: string, agents: string[]) =>
    (await openApiKeys(store()).create({ name, person: 'finance@example.com', agents })).key;
  async function reachedWith(key: string) {
    const response = await fetch(`${harness.service().url}/api/v1/agents`, {
      headers: { authorization: `Bearer ${key}` },
    });
    return (await response.json()).agents.map(({ name }) => name);
  }

  it('gets none of the keys or approvals of one that was deleted', async () => {
    await boss.post('agents/save', { name: 'b', datasource: 'firm' });
    const keys = [await createKey('only', ['b']), await createKey('both', ['b', 'sales'])];
    await store().approvals.open({ id: 'request', agent: 'b', expiresAt: Number.MAX_SAFE_INTEGER } as never);
    expect(await reachedWith(keys[0])).toEqual(['b']);
    await boss.submit('agents/remove', { name: 'b' });
    expect((await boss.post('agents/save', { name: 'b', datasource: 'firm' })).status).toBe(303);
    expect(await Promise.all(keys.map(reachedWith))).toEqual([[], ['sales']]);
    expect(await store().approvals.get('request')).toBeUndefined();
  });

  it('gets the keys of one that left the config file only when told to', async () => {
    const sales = { datasource: 'firm', semantic: 'model.yaml' };
    harness.configure({ config: { agents: { sales, c: sales } } });
    await expect.poll(() => agents().c, { timeout: 10_000 }).toBeDefined();
    const key = await createKey('file', ['c']);
    harness.configure({ config: { agents: { sales } } });
    await expect.poll(() => agents().c, { timeout: 10_000 }).toBeUndefined();
    expect((await boss.post('agents/save', { name: 'c', datasource: 'firm' })).text).toContain('keepFrom: firm');
    expect(await reachedWith(key)).toEqual([]);
    await boss.post('agents/save', { name: 'c', datasource: 'firm', more: 'keepFrom: firm' });
    expect(await reachedWith(key)).toEqual(['c']);
  });
});
