import { dateOf, dayOf, monthStart } from './days.js';

/** No month is a tenth above the one before it, so the planted drop shows in whichever month it falls. */
const monthLevels = [1, 0.92, 0.97, 0.98, 1.02, 1.09, 0.99, 0.97, 1, 1.06, 1.14, 1.06];

/** From Thursday, the weekday of day 0. */
const weekdayLevels = [0.94, 1.04, 1.2, 1.14, 0.9, 0.88, 0.9];

const saleLevels: Readonly<Record<string, number>> = {
  '06-01': 1.6,
  '06-17': 1.5,
  '06-18': 3.2,
  '11-01': 1.6,
  '11-10': 1.6,
  '11-11': 4.5,
  '12-12': 1.8,
};

/** From 2017 on. Other years get the middle of its range. */
const springFestivals =
  '01-28 02-16 02-05 01-25 02-12 02-01 01-22 02-10 01-29 02-17 02-06 01-26 02-13 02-03 01-23 02-11 01-31 02-19 02-08'.split(
    ' ',
  );

/** How many orders to expect on each day of the month that starts on `first`. */
export function demandIn(first: number): number[] {
  const years = (first - dayOf('2025-07-01')) / 365;
  const total = 2730 * Math.max(0.4, 1 + 0.14 * years) * (monthLevels[Number(dateOf(first).slice(5, 7)) - 1] ?? 1);
  const levels = Array.from({ length: monthStart(first, 1) - first }, (_, offset) => levelOf(first + offset));
  const sum = levels.reduce((a, b) => a + b);
  return levels.map((level) => (total * level) / sum);
}

export function isSaleDay(date: string): boolean {
  return date.slice(5) in saleLevels;
}

function levelOf(day: number): number {
  const date = dateOf(day);
  const year = Number(date.slice(0, 4));
  const sinceFestival = day - dayOf(`${year}-${springFestivals[year - 2017] ?? '02-05'}`);
  // People stock up for the Spring Festival, and then the couriers go home.
  const festival = sinceFestival < -14 || sinceFestival > 5 ? 1 : sinceFestival < -2 ? 1.25 : 0.45;
  return festival * (saleLevels[date.slice(5)] ?? weekdayLevels[day % 7] ?? 1);
}
