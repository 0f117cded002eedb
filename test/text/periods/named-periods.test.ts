import { describe, expect, it } from 'vitest';
import { sqliteDialect } from '../../../src/datasources/sqlite/dialect.js';
import { readPeriodRows } from '../../../src/semantic/read-named-periods.js';
import { comparePeriods } from '../../../src/text/periods/arithmetic.js';
import { addDays } from '../../../src/text/periods/days.js';
import { findPeriods } from '../../../src/text/periods/find-periods.js';
import { modelFrom } from '../../semantic/modelled.js';

const load = (periods: string) =>
  modelFrom(`periods:\n${periods}`, { defaultSchema: 'main', tables: [], joins: [] }, sqliteDialect).periods ?? [];
const fromRows = (rows, source = {}, names = []) =>
  readPeriodRows(
    { key: 'days', names, occurrences: [], rows: { table: 't', name: 'name', from: 'first', to: 'last', ...source } },
    { columns: [], rows, truncated: false },
  );

const namedPeriods = [
  ...load(`
  double_11: { names: [双11, 双十一, Double 11], from: 11-01, to: 11-11, dates: { 2025: [10-20, 11-11] } }
  618: { from: 06-01, to: 06-18 }
  spring: { names: [春节, Spring Festival], dates: { 2025: [01-28, 02-04], 2026: [02-15, 02-23] } }
  peak: { names: [peak season], from: 12-10, to: 01-05 }
  launch: { from: 2026-03-02, to: 2026-03-08 }`),
  ...fromRows(
    [
      ['P11', '2025-10-26', '2025-11-22', '2025'],
      ['P12', '2025-11-23', '2025-12-27', '2025'],
      ['P10', '20260927', '20261024', '2026'],
      ['P11', '2026-10-25 00:00:00', '2026-11-21 00:00:00', '2026'],
      ['P12', '2026-11-22', '2026-12-26', '2026'],
    ],
    {},
    ['fiscal month', '财月'],
  ),
];
const calendar = { today: '2026-12-16', timezone: 'UTC', weekStart: 1, fiscalYearStart: 1, namedPeriods };
const days = ({ start, end }) => `${start}..${end && addDays(end, -1)}`;
const read = (text: string) => findPeriods(text, calendar).periods.map(({ period }) => days(period));
const compare = (text: string, against) =>
  days(comparePeriods(findPeriods(text, calendar).periods[0].period, against, calendar).previous);

describe("a company's own periods", () => {
  it.each([
    ['双11销售额', ['2026-11-01..2026-11-11']],
    ['去年双十一期间', ['2025-10-20..2025-11-11']],
    ['Double 11 2024', ['2024-11-01..2024-11-11']],
    ['今年618和双11', ['2026-06-01..2026-06-18', '2026-11-01..2026-11-11']],
    ['2025年618', ['2025-06-01..2025-06-18']],
    ['今年和去年的春节', ['2026-02-15..2026-02-23', '2025-01-28..2025-02-04']],
    ['双11和去年同期', ['2026-11-01..2026-11-11', '2025-10-20..2025-11-11']],
    ['since Spring Festival', ['2026-02-15..null']],
    ['from 618 to Double 11', ['2026-06-01..2026-11-11']],
    ['peak season', ['2026-12-10..2027-01-05']],
    ['last peak season', ['2025-12-10..2026-01-05']],
    ['launch', ['2026-03-02..2026-03-08']],
    ['本财月', ['2026-11-22..2026-12-26']],
    ['last fiscal month', ['2026-10-25..2026-11-21']],
    ['P11 2025', ['2025-10-26..2025-11-22']],
    ['2024年春节', []],
    ['双11第一天', []],
    ['超过618元的订单', []],
    ['order 6180 and A618', []],
    ['launched products', []],
  ])('reads %s', (text, expected) => expect(read(text)).toEqual(expected));

  it.each([
    ['春节', 'last_year', '2025-01-28..2025-02-04'],
    ['双11', 'last_year', '2025-10-20..2025-11-11'],
    ['双11', 'previous', '2026-10-21..2026-10-31'],
    ['P11', 'previous', '2026-09-27..2026-10-24'],
    // 25 days of this one have begun.
    ['本财月', 'last_year', '2025-11-23..2025-12-17'],
    ['本财月', 'previous', '2026-10-25..2026-11-18'],
  ])('compares %s with %s', (text, against, expected) => expect(compare(text, against)).toBe(expected));

  it("does not guess last year's dates", () => {
    expect(() => compare('2025年春节', 'last_year')).toThrow('The dates of 春节 a year earlier are not known');
  });

  it('joins the days of a table that has a row for each', () => {
    const rows = ['2026-10-02', '2026-10-01', '2025-10-01', '2026-10-03'].map((day) => ['国庆', day, day, null]);
    const [{ occurrences }, ...others] = fromRows([...rows, [null, '2026-10-09', '2026-10-09', null]], { to: 'first' });
    expect([occurrences.map(days), others]).toEqual([['2025-10-01..2025-10-01', '2026-10-01..2026-10-03'], []]);
  });

  it.each([
    '{ from: 02-30 }',
    '{ from: 2026-03-02, to: 2026-03-01 }',
    '{ names: [x] }',
    '{ dates: { last: [01-01] } }',
  ])('refuses %s', (entry) => expect(() => load(`  sale: ${entry}`)).toThrow('needs its first and last day'));
});
