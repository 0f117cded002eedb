import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { resultWords } from '../../cards/wording/result.js';
import { describeColumns } from '../../src/results/describe-columns.js';
import { formatCompactNumber } from '../../src/results/format/format-number.js';
import { formatResultCell } from '../../src/results/format/labels.js';
import type { ResultColumn } from '../../src/sql/result.js';
import { ExactDecimal } from '../../src/text/exact-decimal.js';
import { derived, month, number, refundRate, resultOf, revenue, text } from './samples.js';

const described = (column: ResultColumn, cells: string[]) => describeColumns(resultOf([column], ...cells))[0];
function shown(column: ResultColumn, cells: string[], language: 'en' | 'zh-CN' = 'en') {
  const result = resultOf([column], ...cells);
  return describeColumns(result).flatMap((only) =>
    result.rows.map(([cell]) => formatResultCell(cell, only, resultWords[language])),
  );
}
const date = (name: string): ResultColumn => ({ name, type: 'date' });

describe('inferring what a column is', () => {
  it.each([
    [text('ym'), '2026-03,2026-04', 'month'],
    [text('p'), '2026年3月', 'month'],
    [text('p'), '2026-Q1', 'quarter'],
    [number('order_year'), '2025,2026', 'year'],
    [number('年份'), '2025', 'year'],
    [text("strftime('%Y', d)"), '2025', 'year'],
    [number('month'), '202603', 'month'],
    [number('dt'), '20260301', 'day'],
    [date('bucket'), '2026-01-01,2026-02-01,2026-03-01', 'month'],
    [date('bucket'), '2026-01-05,2026-01-12,2026-01-19', 'week'],
    [date('month'), '2026-01-01', 'month'],
    [date('hire_date'), '2026-01-01,2026-02-01,2026-03-01', 'day'],
    [date('x'), '2026-01-01', 'day'],
    [
      { name: 'date_trunc', type: 'datetime' },
      '2026-01-01 00:00:00,2026-04-01 00:00:00,2026-07-01 00:00:00',
      'quarter',
    ],
    [{ name: 'seen', type: 'datetime' }, '2026-01-01 08:30:00', undefined],
  ] as const)('takes %o holding %s for time by %s', (column, cells, grain) => {
    expect([described(column, cells.split(','))?.role, described(column, cells.split(','))?.grain]).toEqual([
      'time',
      grain,
    ]);
  });

  it.each(['id', 'CustomerId', 'customerid', 'order_no', '订单编号', 'phone', 'zip', 'rank'])(
    'writes %s without separators',
    (name) => {
      expect(shown(number(name), ['1234567'])).toEqual(['1234567']);
    },
  );

  it.each(['paid', 'count(id)', 'number_of_orders', 'orders_this_year', 'sales_per_year', '今年销量', 'n'])(
    'takes %s for a measure',
    (name) => {
      expect(shown(number(name), ['2026'])).toEqual(['2,026']);
    },
  );

  it('tells phone numbers from large amounts', () => {
    expect(described(number('contact'), ['13812345678'])?.role).toBe('dimension');
    expect(described(number('revenue'), ['13812345678'])?.role).toBe('measure');
  });

  it('does not take a week number or an impossible date for a month or a day', () => {
    expect(described(text('week'), ['2026-05', '2026-06'])?.role).toBe('dimension');
    expect(described(text('d'), ['2026-02-30'])?.role).toBe('dimension');
  });

  it('states the scale of a rate only when shares make a whole', () => {
    expect(shown(number('refund_rate'), ['0.124', '0.8'])).toEqual(['0.124', '0.800']);
    expect(shown(number('pct'), ['12.4', '0.8'])).toEqual(['12.4', '0.8']);
    expect(shown(number('占比'), ['0.124', '0.876'])).toEqual(['12.4%', '87.6%']);
    expect(shown(number('share'), ['12.4', '87.6'])).toEqual(['12.4%', '87.6%']);
  });

  it('never guesses that rows add up', () => {
    expect(described(number('total_customers'), ['1', '2'])?.additive).toBeUndefined();
    expect(described(number('avg_price'), ['1', '2'])?.additive).toBe(false);
  });
});

describe('writing values', () => {
  it.each([
    [revenue, '1543210.5', '¥1,543,210.50'],
    [revenue, '1543210.4999999998', '¥1,543,210.50'],
    [revenue, '1.0049999999999999', '¥1.01'],
    [revenue, '-12', '-¥12.00'],
    [revenue, '-0.00', '¥0.00'],
    [revenue, '0.00042', '¥0.00042'],
    [revenue, '12345678901234567890123.45', '¥12,345,678,901,234,567,890,123.45'],
    [{ ...revenue, unit: 'CHF' }, '5', '5.00 CHF'],
    [{ ...revenue, unit: '元' }, '5', '5.00元'],
    [{ ...revenue, unit: 'JPY' }, '500', 'JP¥500'],
    [refundRate, '0.124', '12.4%'],
    [refundRate, '0.0000012', '0.00012%'],
    [refundRate, '0.99996', '99.996%'],
    [derived(refundRate, 'change'), '0.012', '+1.2 pts'],
    [derived(revenue, 'change_rate'), '-0.5', '-50.0%'],
    [number('total'), '9007199254740993', '9,007,199,254,740,993'],
    [number('x'), '0.30000000000000004', '0.30'],
    [number('x'), '7.1234', '7.1234'],
    [number('x'), '3.142857142857', '3.14'],
    [number('x'), '1e-20', '1e-20'],
    [number('x'), '1.5e+21', '1,500,000,000,000,000,000,000'],
    [number('x'), 'NaN', 'NaN'],
    [number('x'), '~', '—'],
    [text('x'), '~', '(none)'],
    [text('x'), '', '(empty)'],
    [month, '2026-03-01', 'Mar 2026'],
    [{ ...month, grain: 'year' }, '2026-04-01', 'Apr 2026–Mar 2027'],
  ] as const)('%#: %o %s reads %s', (column, cell, expected) => {
    expect(shown(column, [cell])).toEqual([expected]);
  });

  it.each([
    ['1543210.5', '1.54M', '154.3万'],
    ['999999', '1M', '100万'],
    ['99999999', '100M', '1亿'],
    ['-123456789', '-123M', '-1.23亿'],
    ['950', '950', '950'],
  ])('shortens %s', (value, english, chinese) => {
    expect(
      (['en', 'zh-CN'] as const).map((language) =>
        formatCompactNumber(new ExactDecimal(value), { decimals: 0 }, language),
      ),
    ).toEqual([english, chinese]);
  });

  it('loses no digit of an amount, however long', () => {
    const amounts = fc.bigInt({ min: 100n, max: 10n ** 40n }).map((cents) => `${cents}`.replace(/..$/, '.$&'));
    fc.assert(
      fc.property(amounts, (amount) => shown(revenue, [amount])[0]?.replace(/[¥,]/g, '') === amount),
      { seed: 1 },
    );
  });

  it('shows nothing but zero as zero', () => {
    const values = fc.double({ noNaN: true, noDefaultInfinity: true }).filter((value) => value !== 0);
    const columns = fc.constantFrom(revenue, refundRate, number('amount'));
    fc.assert(
      fc.property(values, columns, (value, column) => /[1-9]/.test(shown(column, [`${value}`, '1000'])[0] ?? '')),
      { seed: 1, numRuns: 500 },
    );
  });
});
