import { describe, expect, it } from 'vitest';
import { dropUnsupportedSentences } from '../../src/results/number-check/drop-unsupported-sentences.js';
import { computeResultFacts } from '../../src/results/result-facts.js';
import { parseNumeral } from '../../src/text/parse-numeral.js';
import { byMonth, byRegion, channel, derived, refundRate, region, resultOf, revenue, times } from './samples.js';

describe('facts', () => {
  it('gives totals, extremes and shares', () => {
    expect(computeResultFacts(byRegion)).toEqual([
      'Rows: 3',
      'Revenue, total: ¥2,500,000.00',
      'Revenue, mean of the rows: ¥833,333.33',
      'Revenue, highest: "East" ¥1,543,210.50, 61.73% of the total',
      'Revenue, next: "South" ¥800,000.25, 32.00% of the total',
      'Revenue, lowest: "North" ¥156,789.25, 6.27% of the total',
      'Revenue, highest against lowest: +¥1,386,421.25, 9.84 times as much',
      'Revenue, top 2 together: ¥2,343,210.75, 93.73% of the total',
    ]);
  });

  it('gives no total, mean or share of rows that are not all there', () => {
    for (const facts of [
      computeResultFacts({ ...byRegion, truncated: true }),
      computeResultFacts(byRegion, { partial: true }),
    ])
      expect(facts.slice(1).join()).not.toMatch(/total|mean|together|%/);
  });

  it('leaves an unfinished bucket out of every change and of the lowest', () => {
    const facts = computeResultFacts(byMonth, { unfinishedFrom: '2026-12-01' });
    expect(facts).toContain('Revenue, largest fall, Sep 2026 to Oct 2026: ¥110.00 (was ¥125.00; -¥15.00, -12.00%)');
    expect(facts.filter((fact) => fact.includes('Dec'))).toEqual([
      'Revenue, not to be compared with the rest: Dec 2026 (incomplete) ¥20.00',
    ]);
  });

  it('gives subtotals, and stays short for a large result', () => {
    const facts = computeResultFacts(
      resultOf([region, channel, revenue], ...times(2000, (i) => `r${i % 4}|c${i >> 2}|1`)),
    );
    expect(facts).toContain('Revenue, subtotal of "r0": ¥500.00, 25.00% of the total');
    expect(facts.length).toBeLessThan(30);
  });
});

describe('checking figures', () => {
  const rates = resultOf([refundRate, derived(refundRate, 'previous')], '0.124|0.141');
  const change = resultOf([revenue, derived(revenue, 'previous')], '7700|10000');
  const results = [byRegion, rates, change, resultOf([region], 'iPhone 15')];
  const evidence = {
    results,
    texts: [...results.flatMap((result) => computeResultFacts(result)), '2026-03-01 to 2026-03-28'],
  };
  const passes = (sentence: string) => dropUnsupportedSentences(sentence, evidence).dropped.length === 0;

  it.each([
    'East made ¥1,543,210.50.',
    'East made 1,543,211, or $1.54M, or 1.5 million.',
    'East made about 1,500,000.',
    'East made over 1.5 million and South eight hundred thousand.',
    'The three regions made 2.5 million, 62% of it in East.',
    'Refunds were 12.4%, down 1.7 percentage points.',
    'Revenue fell 23% (-2,300).',
    'East sold nearly ten times as much as North.',
    'South is about a third of the total.',
    'One of the regions stands out.',
    'The iPhone 15 did well in March 2026, from Mar 1 to 28 March, in Q1 of 2026.',
    '华东为154.3万元，占比６１．７％。',
    '华东约一百五十四万，合计二百五十万，占六成以上。',
    '华东有150多万，退款率百分之十二点四，下降了1.7个百分点。',
    '2026年3月，三个区域一直十分稳定，千万不要忽视四川的零售和百货，需进一步分析。',
    '合计0.025亿。',
  ])('keeps %s', (sentence) => expect(passes(sentence)).toBe(true));

  it.each([
    'East made 1,543,201.50.',
    'East made 1.6M.',
    'East made 15.4M.',
    'East made 1,500,000.',
    'East made over 1.6 million.',
    'North made 0.2 million.',
    'Refunds were 0.124%.',
    'Refunds were 15%.',
    'Refunds fell 1.7%.',
    'Revenue rose 23%.',
    'Revenue changed by +23%.',
    'East made -1,543,210.50.',
    'There were 28 stores.',
    'There are seven regions.',
    'Revenue doubled.',
    'Half of it came from East.',
    'It peaked in April 2026.',
    'It peaked on 2026-03-15.',
    'It was better in 2025.',
    '华东为1543万。',
    '华东为154.3亿。',
    '华东约两百万。',
    '销售额增长了23%。',
    '占比八成。',
    '共有七个区域。',
    '销售额翻倍。',
    '五月最高。',
    '销售额达千万元。',
  ])('drops %s', (sentence) => expect(passes(sentence)).toBe(false));

  it('keeps the other sentences, with their lines and list markers', () => {
    const text =
      '1. East made 1.54M vs. 0.8M in South. West made 9M. That is all.\n2. 西部有99万。\n\n华东最高。增长了77%！值得关注。';
    expect(dropUnsupportedSentences(text, evidence)).toEqual({
      text: '1. East made 1.54M vs. 0.8M in South. That is all.\n\n华东最高。值得关注。',
      dropped: ['West made 9M.', '西部有99万。', '增长了77%！'],
    });
  });

  it('accepts its own facts', () => {
    const facts = computeResultFacts(byMonth, { unfinishedFrom: '2026-12-01' });
    expect(dropUnsupportedSentences(facts.join('\n'), { results: [], texts: facts }).dropped).toEqual([]);
  });

  it.each([
    ['一万五', 15_000],
    ['一万零五', 10_005],
    ['两亿三千万', 230_000_000],
    ['一点五万亿', 1.5e12],
    ['十二', 12],
    ['3千万', 30_000_000],
    ['two hundred and five', 205],
    ['a million', 1e6],
    ['twenty-one thousand', 21_000],
  ])('reads %s', (written, value) => expect(parseNumeral(written).value.toNumber()).toBe(value));
});
