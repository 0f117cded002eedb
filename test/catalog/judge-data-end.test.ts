import { expect, it } from 'vitest';
import { judgeDataEnd } from '../../src/catalog/data-ends/judge-data-end.js';
import { addDays, isoWeekday } from '../../src/text/periods/days.js';

const day = (day, rows = 100, lastMinute = 1320) => ({ day, rows, firstMinute: Math.min(540, lastMinute), lastMinute });
const until = (last, make = (each) => day(each)) => Array.from({ length: 56 }, (_, at) => make(addDays(last, at - 55)));
const dated = (each, rows = 100) => day(each, rows, 0);
const weekdays = (last) => until(last).filter((each) => isoWeekday(each.day) < 6);

it.each([
  ['loaded through yesterday', until('2026-12-15'), '2026-12-16', '2026-12-16'],
  ['a missed load', until('2026-12-14'), '2026-12-16', '2026-12-15'],
  ['a load that stopped at noon', [...until('2026-12-14'), day('2026-12-15', 30, 720)], '2026-12-16', '2026-12-15'],
  ['a bad day that ran to closing', [...until('2026-12-14'), day('2026-12-15', 30)], '2026-12-16', '2026-12-16'],
  [
    'dates with a third of the rows',
    [...until('2026-12-14', dated), dated('2026-12-15', 30)],
    '2026-12-16',
    '2026-12-15',
  ],
  [
    'rows that were dated ahead',
    [...until('2026-11-28'), day('2026-12-05', 2), day('2026-12-16', 1)],
    '2026-12-16',
    '2026-11-29',
  ],
  ['the first rows of today', [...until('2026-12-15'), day('2026-12-16', 1, 545)], '2026-12-16', '2026-12-16'],
  ['a weekend off', weekdays('2026-12-11'), '2026-12-14', '2026-12-14'],
  ['a missed Monday', weekdays('2026-12-11'), '2026-12-15', '2026-12-12'],
  [
    'a sparse table',
    until('2026-12-12', (each) => day(each, 1)).filter((_, at) => at % 5 === 0),
    '2026-12-16',
    '2026-12-16',
  ],
  ['month ends', ['2026-09-30', '2026-10-31', '2026-11-30'].map((each) => dated(each)), '2026-12-16', '2026-12-16'],
  ['no rows', [], '2026-12-16', '2026-12-16'],
])('finds the first day that is not complete: %s', (_, days, today, expected) => {
  expect(judgeDataEnd(days, today).completeUntil).toBe(expected);
});
