import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { estimateTokens } from '../../src/llm/estimate-tokens.js';
import { docx, paragraph } from './documents.js';
import { openShelf } from './shelf.js';

const files = {
  'rules.md': `# Rules
## Refunds
A refund counts on the day that the money went back, and lowers net revenue.
## Shipping
Parcels over 20 kg travel by freight, whose cost is charged to the region.
## Livestream
Livestream orders are booked as revenue on the day that the stream began.`,
  'cn/口径.md': '## 复购率\n至少两笔订单的客户占比。\n## 运费\n偏远地区的包裹加收附加费，不计入销售额。',
  'notes.yaml': 'terms: [{ names: [whale, 大客户], means: A customer who spent over 10000. }]',
};

describe('recall', () => {
  it.each([
    ['refunds by region last month', ['rules.md › Refunds']],
    ['what did freight parcels cost?', ['rules.md › Shipping']],
    ['livestream revenue in each city this year', ['rules.md › Livestream']],
    ['which products do whales in the south like best, by units and by margin?', ['notes.yaml › whale']],
    ['上个月各地区的复购率', ['cn/口径.md › 复购率']],
    ['偏远地区的附加费有多少', ['cn/口径.md › 运费']],
    ['华东的大客户有几个', ['notes.yaml › whale']],
    ['revenue last month', []],
    ['headcount by region', []],
    ['top 5 products by units sold', []],
    ['上个月各品类的销量', []],
    ['?', []],
  ])('for %j gives %j', async (question, expected) => {
    expect(await (await openShelf(files)).sources(question)).toEqual(expected);
  });

  it('keeps to its budget, however much fits', async () => {
    const long = Array.from({ length: 200 }, (_each, at) => `Refund rule ${at} is that refunds take ${at} days.`);
    const { knowledge } = await openShelf({ 'refunds.md': long.join('\n\n') });
    expect(estimateTokens(JSON.stringify(await knowledge.recall('refunds')))).toSatisfy((n) => n > 100 && n < 540);
    expect(await knowledge.recall('refunds', { limit: 1 })).toHaveLength(1);
  });

  it('finds by meaning what shares no word, embeds each passage once, and outlives the embedder', async () => {
    const embedded: string[] = [];
    const embed = async (texts: string[]) => {
      embedded.push(...texts);
      // Unrelated texts have a cosine of 0.8, as under some real models.
      return texts.map((text) => (/freight|lorries/.test(text) ? [2, 1, 0] : [2, 0, 1]));
    };
    const { sources, open } = await openShelf(files, { embed });
    expect(await sources('when do we use lorries?')).toEqual(['rules.md › Shipping']);
    expect(await sources('when do we use lorries?', open())).toEqual(['rules.md › Shipping']);
    expect(await sources('top products')).toEqual([]);
    expect(embedded.filter((text) => text.includes('freight'))).toHaveLength(1);
    expect(await sources('refunds', open({ embed: () => Promise.reject(new Error('Down')) }))).toEqual([
      'rules.md › Refunds',
    ]);
  });

  it('calls no embedder for an agent that knows nothing', async () => {
    const embedded: string[][] = [];
    const { sources } = await openShelf({}, { embed: async (texts: string[]) => void embedded.push(texts) });
    expect([await sources('refunds'), embedded]).toEqual([[], []]);
  });
});

describe('the folder', () => {
  it('is followed, and cannot be changed from outside', async () => {
    const { knowledge, sources, write, folder } = await openShelf(files);
    await expect(knowledge.remove('whale', '')).rejects.toThrow('comes from notes.yaml');
    await expect(knowledge.add('RULES.md', Buffer.from('text'))).rejects.toThrow('already there');
    write('rules.md', '# Vouchers\nA voucher is a discount.');
    expect([await sources('vouchers'), await sources('refunds')]).toEqual([['rules.md › Vouchers'], []]);
    rmSync(join(folder, 'rules.md'));
    expect(await sources('vouchers')).toEqual([]);
  });

  it('lists each bad file with its cause, and serves the others', async () => {
    const bad = { 'a.pdf': 'junk', 'b.yaml': 'terms:\n  - name: x', 'c.xlsx': 'x', '~$d.docx': 'x', '.git/e.md': 'x' };
    const { knowledge, sources, folder, open } = await openShelf({ ...files, ...bad });
    symlinkSync(folder, join(folder, 'cn/loop'));
    symlinkSync(join(folder, 'none'), join(folder, 'gone.md'));
    expect((await knowledge.list()).flatMap(({ problem }) => problem ?? [])).toEqual([
      expect.stringContaining('"a.pdf" cannot be opened'),
      expect.stringMatching(/b\.yaml:2: .*Did you mean "names"/),
      expect.stringContaining('"c.xlsx" is not a kind'),
      '"gone.md" does not exist.',
    ]);
    expect(await sources('refunds')).toEqual(['rules.md › Refunds']);
    expect(await open({ folder: join(folder, 'typo') }).list()).toMatchObject([{ problem: '"typo" does not exist.' }]);
  });
});

describe('what is uploaded', () => {
  it('reaches every process of its own agent and no other agent', async () => {
    const { knowledge, sources, open } = await openShelf();
    const [twin, other] = [open(), open({ agent: 'Sales' })];
    await twin.warm();
    const file = docx(paragraph('Bonus', { style: '1' }), paragraph('Paid in March.'));
    expect(await knowledge.add('C:\\files\\pay.docx', file)).toMatchObject({
      name: 'pay.docx',
      origin: 'uploaded',
      passages: 1,
    });
    await knowledge.addPair({ question: 'When is payday?', answer: 'On the tenth.' });
    expect(await twin.recall('bonus')).toMatchObject([{ source: 'pay.docx › Bonus', text: 'Paid in March.' }]);
    expect(await sources('payday', twin)).toEqual(['When is payday?']);
    expect([await sources('bonus', other), await other.list()]).toEqual([[], []]);
    await expect(other.remove('pay.docx', '')).rejects.toThrow('is not there');
    const revisionNow = async () => (await twin.list()).find(({ name }) => name === 'pay.docx')?.revision ?? '';
    const seen = await revisionNow();
    await knowledge.setWho({ name: 'pay.docx' }, ['finance'], seen);
    await expect(twin.setWho({ name: 'pay.docx' }, undefined, seen)).rejects.toThrow('was changed');
    await expect(twin.remove('pay.docx', seen)).rejects.toThrow('was changed');
    await knowledge.remove('pay.docx', await revisionNow());
    expect(await sources('bonus', twin)).toEqual([]);
  });

  it('loses nothing to bad input', async () => {
    const { knowledge } = await openShelf();
    const term = { names: ['whale'], means: 'A big spender.' };
    const raced = await Promise.allSettled([knowledge.addTerm(term), knowledge.addTerm(term)]);
    expect(raced.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    await expect(knowledge.addTerm({ names: ['Whale'], means: 'Other' })).rejects.toThrow('already there');
    await expect(knowledge.addTerm({ names: [' '], means: 'x' })).rejects.toThrow('Give the term’s name.');
    await expect(knowledge.addPair({ question: 'Why?', answer: 'x'.repeat(2001) })).rejects.toThrow('within 2000');
    await expect(knowledge.add('empty.md', Buffer.alloc(0))).rejects.toThrow('has no text');
    expect(await knowledge.list()).toMatchObject([{ kind: 'term', name: 'whale', text: 'A big spender.' }]);
  });
});
