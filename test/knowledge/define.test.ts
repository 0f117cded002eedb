import { describe, expect, it } from 'vitest';
import { findDefinition } from '../../src/matcher/definitions/find-definition.js';
import type { SemanticModel } from '../../src/semantic/model.js';
import { openShelf } from './shelf.js';

const base = { reads: [], format: 'number', table: 'orders' } as const;
const onOrders = (name, names, sql, { description, filter } = {}) => ({
  ...{ name, names, description, uses: [] },
  parts: [{ ...base, name, sql, filter, timeRule: { kind: 'within' } }],
});
const model: SemanticModel = {
  version: '1',
  tables: [],
  joins: [],
  examples: [],
  metrics: [
    onOrders('revenue', ['revenue', 'GMV', '销售额'], 'sum(amount)', { description: 'Paid', filter: 'paid' }),
    onOrders('orders', ['orders', '订单数'], 'count(*)'),
    {
      name: 'aov',
      names: ['average order value', 'AOV', '客单价'],
      formula: 'revenue / orders',
      parts: [],
      uses: ['revenue', 'orders'],
    },
    onOrders('refund_rate', ['refund rate', '退款率'], 'avg(refunded)'),
  ],
  dimensions: [{ ...base, name: 'reason', names: ['reason', '退款原因'], sql: 'reason', values: {} }],
  terms: [
    { names: ['repeat rate', '复购率'], means: 'Repeat customers among buyers.' },
    { names: ['repeat customer', '热销商品'], means: 'Bought twice.' },
  ],
};
const files = {
  'rules.md':
    '## 2.1 Revenue (gross)\nCounted on the order date.\n## Glossary\n- **NPS**: promoters less detractors\n- Churn is the share who left.\n- 动销率是指有销量的商品占比\n\nWe also track stickiness.',
  'notes.yaml': 'pairs: [{ question: "Why is June low?", also: [六月为什么低], answer: The site was down. }]',
};

async function asking() {
  const { knowledge } = await openShelf(files);
  return (question: string, view = model) => findDefinition(question, { model: view, knowledge });
}

describe('a question about a meaning', () => {
  it('gets the metric’s own definition and what the documents say under any of its names', async () => {
    const define = await asking();
    expect(await define('How is GMV defined?')).toEqual({
      kind: 'metric',
      term: 'GMV',
      description: 'Paid',
      sql: 'sum(amount)',
      table: 'orders',
      filter: 'paid',
      parts: [],
      passages: [
        { reference: expect.any(String), source: 'rules.md › 2.1 Revenue (gross)', text: 'Counted on the order date.' },
      ],
    });
    expect(await define('客单价是怎么算的')).toMatchObject({
      formula: '销售额 / 订单数',
      parts: [{ term: '销售额', sql: 'sum(amount)' }, { term: '订单数' }],
    });
    expect(await define('what does NPS stand for')).toMatchObject({
      term: 'NPS',
      passages: [{ text: '- NPS: promoters less detractors' }],
    });
    expect(await define('why is june  low')).toMatchObject({
      kind: 'answer',
      passages: [{ text: 'The site was down.' }],
    });
  });

  it('is known in many wordings', async () => {
    const define = await asking();
    const wordings = {
      AOV: ['what does AOV mean', 'What does “aov” stand for?', 'AOV definition', 'ＡＯＶ是什么意思？', 'AOV是什么'],
      'refund rate': [
        'how do we calculate the refund rate',
        'What’s the formula for refund_rate?',
        'Can you tell me how the refund rate is calculated?',
      ],
      'repeat customer': ['What is a repeat customer?', 'who counts as a repeat customer', 'define repeat customers'],
      复购率: [
        '复购率的口径是什么',
        '请问复购率怎么定义的？',
        '什么是复购率',
        '複購率的計算公式',
        '复购率是啥',
        '我们的复购率是怎么算出来的呢',
      ],
      热销商品: ['什么是热销商品', '热销商品是什么'],
      退款原因: ['退款原因的定义'],
      动销率: ['什么叫动销率'],
      churn: ['how is churn measured'],
      六月为什么低: ['六月为什么低'],
    };
    for (const [term, questions] of Object.entries(wordings))
      for (const question of questions) expect((await define(question))?.term, question).toBe(term);
  });

  it('is never a question about a value, or about what nothing defines', async () => {
    const define = await asking();
    const questions = `what is revenue|What is the refund rate this month|what's the repeat rate|what is churn|what is NPS?|GMV
      |calculate revenue|how is revenue|how is revenue doing|what is a good refund rate|what is the mean order value
      |how is revenue calculated for East, and what was it in May|how do we count orders by region|why is June low in East
      |客单价是多少|上个月的复购率是什么|算一下客单价|退款原因是什么|什么是销售额最高的商品|复购率怎么样|按新口径的销售额
      |how is stickiness defined|what does it mean|define|这是什么意思`;
    for (const question of questions.split('|')) expect(await define(question.trim()), question).toBeUndefined();
  });

  it('says nothing of a metric that the person does not see', async () => {
    expect(await (await asking())('how is AOV defined', { ...model, metrics: [] })).toBeUndefined();
  });
});
