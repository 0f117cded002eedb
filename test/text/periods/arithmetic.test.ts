import fc from 'fast-check';
import { Temporal } from 'temporal-polyfill';
import { describe, expect, it } from 'vitest';
import {
  comparePeriods,
  isPeriodUnfinished,
  lastDayOfPeriod,
  periodContaining,
} from '../../../src/text/periods/arithmetic.js';
import { calendarAt, dayStartMs } from '../../../src/text/periods/calendar.js';
import { addDays, addMonths, isoWeekday } from '../../../src/text/periods/days.js';
import { findPeriods } from '../../../src/text/periods/find-periods.js';

const on = (today: string) => ({ today, timezone: 'UTC', weekStart: 1, fiscalYearStart: 1 });
const anyDay = fc.integer({ min: -20_000, max: 40_000 }).map((days) => addDays('1970-01-01', days));

describe('comparePeriods', () => {
  it.each([
    ['this month', '2026-03-15', 'previous', '2026-03-01..2026-03-15 2026-02-01..2026-02-15'],
    ['this month', '2026-03-30', 'previous', '2026-03-01..2026-03-30 2026-02-01..2026-02-28'],
    ['MTD', '2026-03-15', 'previous', '2026-03-01..2026-03-15 2026-02-01..2026-02-15'],
    ['last month', '2026-03-15', 'previous', '2026-02-01..2026-02-28 2026-01-01..2026-01-31'],
    ['this week', '2026-12-16', 'previous', '2026-12-14..2026-12-16 2026-12-07..2026-12-09'],
    ['last weekend', '2026-12-16', 'previous', '2026-12-12..2026-12-13 2026-12-05..2026-12-06'],
    ['this quarter', '2026-05-10', 'previous', '2026-04-01..2026-05-10 2026-01-01..2026-02-10'],
    ['YTD', '2026-03-31', 'previous', '2026-01-01..2026-03-31 2025-01-01..2025-03-31'],
    ['March to May', '2026-12-16', 'previous', '2026-03-01..2026-05-31 2025-12-01..2026-02-28'],
    ['last 31 days', '2026-04-01', 'previous', '2026-03-01..2026-03-31 2026-01-29..2026-02-28'],
    ['last 3 months', '2026-12-16', 'previous', '2026-09-16..2026-12-15 2026-06-16..2026-09-15'],
    ['Dec 5 to 9', '2026-12-16', 'previous', '2026-12-05..2026-12-09 2026-11-30..2026-12-04'],
    ['March 1', '2026-12-16', 'previous', '2026-03-01..2026-03-01 2026-02-28..2026-02-28'],
    ['February', '2025-06-01', 'last_year', '2025-02-01..2025-02-28 2024-02-01..2024-02-29'],
    ['today', '2024-02-29', 'last_year', '2024-02-29..2024-02-29 2023-02-28..2023-02-28'],
    ['yesterday', '2025-03-01', 'last_year', '2025-02-28..2025-02-28 2024-02-28..2024-02-28'],
    ['since March', '2026-12-16', 'last_year', '2026-03-01..2026-12-16 2025-03-01..2025-12-16'],
  ] as const)('%s on %s against %s', (text, today, against, expected) => {
    const { period = { start: null, end: null } } = findPeriods(text, on(today)).periods[0] ?? {};
    const { current, previous } = comparePeriods(period, against, on(today));
    expect([current, previous].map((period) => `${period.start}..${lastDayOfPeriod(period)}`).join(' ')).toBe(expected);
  });

  it('declines to find what came before a period with no start', () => {
    expect(() => comparePeriods({ start: null, end: '2026-01-01' }, 'previous', on('2026-06-01'))).toThrow('no start');
  });

  it('calls a period unfinished until its last day is over', () => {
    const march = { start: '2026-03-01', end: '2026-04-01' };
    expect([isPeriodUnfinished(march, on('2026-03-31')), isPeriodUnfinished(march, on('2026-04-01'))]).toEqual([
      true,
      false,
    ]);
  });
});

describe('days', () => {
  it('move as they do in Temporal', () => {
    fc.assert(
      fc.property(anyDay, fc.integer({ min: -500, max: 500 }), (day, count) => {
        const date = Temporal.PlainDate.from(day);
        expect([addDays(day, count), addMonths(day, count), isoWeekday(day)]).toEqual([
          date.add({ days: count }).toString(),
          date.add({ months: count }).toString(),
          date.dayOfWeek,
        ]);
      }),
      { seed: 1 },
    );
  });

  it('fall into buckets that follow each other with no gap', () => {
    const unit = fc.constantFrom('day', 'week', 'month', 'quarter', 'half', 'year' as const);
    const [weekStarts, firstMonths] = [fc.integer({ min: 1, max: 7 }), fc.integer({ min: 1, max: 12 })];
    fc.assert(
      fc.property(anyDay, unit, weekStarts, firstMonths, (day, by, weekStart, firstMonth) => {
        const { start, end } = periodContaining(day, by, { weekStart }, firstMonth);
        expect(start <= day && day < end).toBe(true);
        expect(periodContaining(end, by, { weekStart }, firstMonth).start).toBe(end);
        if (by === 'week') expect(isoWeekday(start)).toBe(weekStart);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('the calendar', () => {
  it.each([
    ['2026-12-31T16:00:00Z', 'Asia/Shanghai', '2027-01-01', '2026-12-31T16:00:00Z'],
    ['2026-03-09T03:59:00Z', 'America/New_York', '2026-03-08', '2026-03-08T05:00:00Z'],
    ['2026-11-02T04:30:00Z', 'America/New_York', '2026-11-01', '2026-11-01T04:00:00Z'],
    // That day had no midnight.
    ['2018-11-04T12:00:00Z', 'America/Sao_Paulo', '2018-11-04', '2018-11-04T03:00:00Z'],
  ])('at %s in %s', (now, timezone, today, began) => {
    expect(calendarAt(Date.parse(now), { timezone, weekStart: 1, fiscalYearStart: 1 }).today).toBe(today);
    expect(dayStartMs(today, timezone)).toBe(Date.parse(began));
  });
});
