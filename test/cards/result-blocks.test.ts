import { describe, expect, it } from 'vitest';
import { type ResultBlockOptions, resultBlocks } from '../../cards/blocks/result-blocks.js';
import type { Result } from '../../src/sql/result.js';
import {
  buyers,
  byMonth,
  byRegion,
  day,
  derived,
  month,
  number,
  orders,
  refundRate,
  region,
  resultOf,
  revenue,
  text,
  times,
} from '../results/samples.js';

const blocksOf = (result: Result, options?: Partial<ResultBlockOptions>) =>
  resultBlocks(result, { language: 'en', ...options });
const summary = (result: Result, options?: Partial<ResultBlockOptions>) => blocksOf(result, options).summary;
const compared = (measure = revenue) => [measure, derived(measure, 'previous')];

describe('the headline', () => {
  it.each([
    ['one value', resultOf([revenue], '1543210.5'), 'Revenue: ¥1,543,210.50'],
    ['a sum of no rows', resultOf([revenue], '~'), 'Revenue: No data'],
    ['one text', resultOf([text('city')], 'Paris'), 'City: Paris'],
    ['a name with its id', resultOf([number('id'), text('name')], '1001|Acme'), 'Id · Name: 1001 · Acme'],
    ['several measures', resultOf([revenue, orders], '10|1200'), 'Revenue: ¥10.00; Orders: 1,200'],
    ['a named value', resultOf([text('name'), number('total_spent')], 'Acme|49.62'), 'Total spent · Acme: 49.62'],
    ['a rise', resultOf(compared(), '112.4|100'), 'Revenue: ¥112.40 (+12.4% from ¥100.00)'],
    ['a rise from nothing', resultOf(compared(), '5|0'), 'Revenue: ¥5.00 (+¥5.00 from ¥0.00)'],
    ['a loss turned into a profit', resultOf(compared(), '50|-100'), 'Revenue: ¥50.00 (+¥150.00 from -¥100.00)'],
    ['a change of a rate', resultOf(compared(refundRate), '0.112|0.124'), 'Refund rate: 11.2% (-1.2 pts from 12.4%)'],
    ['a total', byRegion, 'Total revenue: ¥2,500,000.00'],
    [
      'a total with a group that is gone',
      resultOf([region, ...compared()], 'A|90|50', 'B|~|50'),
      'Total revenue: ¥90.00 (-10.0% from ¥100.00)',
    ],
    ['distinct counts', resultOf([region, buyers], 'A|5', 'B|9'), 'Highest buyers · B: 9'],
    ['a tie', resultOf([region, buyers], 'A|9', 'B|9', 'C|1'), 'Highest buyers · A and 1 more: 9'],
    ['a query for the smallest', resultOf([region, buyers], 'A|1', 'B|2', 'C|3'), 'Lowest buyers · A: 1'],
    ['model-written sums', resultOf([text('region'), number('amount')], 'A|5', 'B|9'), 'Highest amount · B: 9'],
    ['a ROLLUP row', resultOf([text('region'), number('amount')], 'A|9', 'B|5', '~|14'), 'Highest amount · A: 9'],
    [
      'a firm called Total',
      resultOf([text('firm'), number('amount')], 'Total|9', 'Shell|7', 'BP|5'),
      'Highest amount · Total: 9',
    ],
    ['a total row', resultOf([text('region'), number('amount')], 'A|9', 'B|5', '合计|14'), 'Highest amount · A: 9'],
    ['hours', resultOf([number('hour'), number('orders')], '8|3', '9|7', '10|5'), 'Highest orders · Hour 9: 7'],
    [
      'a rate over time, newest first',
      resultOf([month, refundRate], '2026-02-01|0.1', '2026-01-01|0.2'),
      'Refund rate · Feb 2026: 10.0% (-10.0 pts since Jan 2026, from 20.0%)',
    ],
    [
      'records',
      resultOf([number('id'), text('day'), number('amount')], '1|2026-01-01|5', '2|2026-01-02|6'),
      'Result: 2 rows',
    ],
    ['names', resultOf([text('name')], 'A', 'B'), 'Result: 2 rows'],
    ['no rows', resultOf([revenue]), 'No matching rows'],
  ])('of %s', (_, result, expected) => {
    expect(summary(result)).toBe(expected);
  });

  it('shows a value by its declared word in the card’s language, unless two values share it', () => {
    const values = { 华东: ['East'], 男: ['Male'], 男性: ['Male'] };
    const result = resultOf([{ ...region, values }, buyers], '华东|9', '男|5', '男性|7');
    expect(summary(result)).toBe('Highest buyers · East: 9');
    expect(summary(result, { language: 'zh-CN' })).toContain('华东');
    expect(JSON.stringify(blocksOf(result).blocks)).not.toMatch(/华东|Male/);
  });

  it('never totals rows that were cut off or left out', () => {
    for (const shown of [blocksOf({ ...byRegion, truncated: true }), blocksOf(byRegion, { partial: true })]) {
      expect(shown.summary).toBe('Highest revenue of these 3 · East: ¥1,543,210.50');
      expect(JSON.stringify(shown)).not.toMatch(/2,500,000|2\.5M/);
    }
  });

  it('does not call the last of a cut-off series the latest', () => {
    expect(summary({ ...byMonth, truncated: true })).toBe('Highest revenue of these 5 · Nov 2026: ¥150.00');
  });

  it('does not present an unfinished bucket as a fall', () => {
    const result = resultOf([month, ...compared()], '2026-11-01|150|100', '2026-12-01|20|150');
    const { blocks } = blocksOf(result, { unfinishedFrom: '2026-12-01' });
    expect(blocks[0]).toMatchObject({ label: 'Revenue · Nov 2026', change: { direction: 'up' } });
    expect(blocks[1]).toEqual({ kind: 'text', text: 'Total revenue: ¥170.00; Dec 2026 (so far): ¥20.00' });
  });

  it('leads with the share when that is all that was asked', () => {
    const share = { ...derived(revenue, 'share'), format: 'percent', unit: undefined } as const;
    const { summary, blocks } = blocksOf(resultOf([revenue, share], '50|0.25'));
    expect(summary).toBe('Share of revenue: 25.0%');
    expect(blocks.slice(1)).toEqual([{ kind: 'text', text: 'Revenue: ¥50.00' }]);
  });

  it('leads a series against the year before with its total', () => {
    const before = {
      ...derived(revenue, 'previous'),
      derived: { kind: 'previous', of: revenue.name, apart: true },
    } as const;
    const result = resultOf([month, revenue, before], '2026-11-01|90|100', '2026-12-01|60|20');
    const { summary, blocks } = blocksOf(result, { unfinishedFrom: '2026-12-01' });
    expect(summary).toBe('Total revenue: ¥150.00 (+25.0% from ¥120.00)');
    expect(blocks[1]).toEqual({ kind: 'text', text: 'Nov 2026: ¥90.00 (-10.0% from ¥100.00)' });
  });

  it('gives the exact figure in Chinese, and the spoken one beside it', () => {
    const { blocks, summary } = blocksOf(byRegion, { language: 'zh-CN' });
    expect(summary).toBe('销售额合计：¥2,500,000.00');
    expect(blocks[1]).toEqual({ kind: 'text', text: '约 ¥250万；最高：East（¥1,543,210.50）' });
  });
});

describe('the rest of the blocks', () => {
  const many = resultOf([day, revenue], ...times(31, (i) => `2026-01-${`${i + 1}`.padStart(2, '0')}|${i}`));

  it('shows ten rows and says how many there are', () => {
    expect(blocksOf(many).blocks.at(-1)).toMatchObject({
      rows: { length: 10, 9: ['2026-01-31', '¥30.00'] },
      caption: 'Latest 10 of 31 rows',
    });
    expect(blocksOf({ ...many, rows: many.rows.toReversed() }).blocks.at(-1)).toMatchObject({
      rows: { length: 10, 0: ['2026-01-31', '¥30.00'] },
      caption: 'First 10 of 31 rows',
    });
    expect(blocksOf({ ...many, truncated: true }).blocks.at(-1)).toMatchObject({
      caption: 'First 10 of more than 31 rows',
    });
  });

  it('heads derived columns by what they are, and keeps two columns of one name', () => {
    const table = blocksOf(
      resultOf([region, ...compared(), derived(revenue, 'change')], 'A|2|1|1', 'B|1|1|0'),
    ).blocks.at(-1);
    expect(table).toMatchObject({ columns: ['Region', 'Revenue', 'Previous', 'Change'].map((label) => ({ label })) });
    const twins = blocksOf(resultOf([text('name'), text('name')], 'a|b', 'c|d')).blocks.at(-1);
    expect(twins).toMatchObject({
      rows: [
        ['a', 'b'],
        ['c', 'd'],
      ],
    });
  });

  it('shows every cell of a single record', () => {
    const record = resultOf([number('id'), text('name'), text('city'), number('amount')], '1001|Acme|~|1500');
    expect(blocksOf(record).blocks.at(-1)).toMatchObject({
      fields: ['1001', 'Acme', '(none)', '1,500'].map((text) => ({ text })),
    });
  });

  it('draws the kind asked for only when it is honest', () => {
    expect(blocksOf(byRegion, { chart: 'pie' }).chart).toBe('pie');
    expect(blocksOf(byRegion, { chart: 'pie', partial: true }).chart).toBe('bar');
    expect(blocksOf(byRegion, { chart: 'table' }).blocks.map(({ kind }) => kind)).toEqual([
      'headline',
      'text',
      'table',
    ]);
  });
});
