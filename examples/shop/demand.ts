import { dateToDayNumber, dayNumberToDate, monthStartDayNumber } from './days.js';

/** No month is 10% higher than the month before, so the planted drop is visible in any month. */
const monthFactors = [1, 0.92, 0.97, 0.98, 1.02, 1.09, 0.99, 0.97, 1, 1.06, 1.14, 1.06];

/** Starts on Thursday, because day 0 (1970-01-01) was a Thursday. */
const weekdayFactors = [0.94, 1.04, 1.2, 1.14, 0.9, 0.88, 0.9];

const saleDayFactors: Readonly<Record<string, number>> = {
  '06-01': 1.6,
  '06-17': 1.5,
  '06-18': 3.2,
  '11-01': 1.6,
  '11-10': 1.6,
  '11-11': 4.5,
  '12-12': 1.8,
};

/** The date of the Spring Festival in each year from 2017. Other years use 02-05, the middle of the possible range. */
const springFestivals =
  '01-28 02-16 02-05 01-25 02-12 02-01 01-22 02-10 01-29 02-17 02-06 01-26 02-13 02-03 01-23 02-11 01-31 02-19 02-08'.split(
    ' ',
  );

/** How many orders to expect on each day of the month that starts on `first`. */
export function expectedDailyOrders(first: number): number[] {
  const years = (first - dateToDayNumber('2025-07-01')) / 365;
  const total =
    2730 * Math.max(0.4, 1 + 0.14 * years) * (monthFactors[Number(dayNumberToDate(first).slice(5, 7)) - 1] ?? 1);
  const factors = Array.from({ length: monthStartDayNumber(first, 1) - first }, (_, offset) =>
    dayFactor(first + offset),
  );
  const sum = factors.reduce((a, b) => a + b);
  return factors.map((factor) => (total * factor) / sum);
}

export function isSaleDay(date: string): boolean {
  return date.slice(5) in saleDayFactors;
}

function dayFactor(day: number): number {
  const date = dayNumberToDate(day);
  const year = Number(date.slice(0, 4));
  const sinceFestival = day - dateToDayNumber(`${year}-${springFestivals[year - 2017] ?? '02-05'}`);
  // Orders rise before the Spring Festival, then fall while deliveries stop for the holiday.
  const festival = sinceFestival < -14 || sinceFestival > 5 ? 1 : sinceFestival < -2 ? 1.25 : 0.45;
  return festival * (saleDayFactors[date.slice(5)] ?? weekdayFactors[day % 7] ?? 1);
}
