import { dateToDayNumber, dayNumberToDate, formatTimeOfDay } from './days.js';
import { createSeededRandom, pickRandom, repeatByWeight } from './random.js';
import { regions } from './reference-data.js';

export interface ShopCustomer {
  readonly id: number;
  readonly name: string;
  readonly phone: string;
  readonly email: string;
  readonly city: string;
  readonly segment: string;
  readonly owner_email: string;
  readonly created_at: string;
  readonly region: (typeof regions)[number];
}

const firstDay = dateToDayNumber('2015-01-01');
const newCustomersPerDay = 2;
const weightedRegions = repeatByWeight(regions, ({ weight }) => weight);
const weightedSegments = repeatByWeight(['普通', '会员', '企业'], (_, index) => [13, 6, 1][index] ?? 0);

export function customerCountBefore(day: number): number {
  return (day - firstDay) * newCustomersPerDay;
}

/** Matches no real person: names are numbered, and no phone number in mainland China starts with 100. */
export function generateCustomer(id: number): ShopCustomer {
  const random = createSeededRandom(-id);
  const region = pickRandom(weightedRegions, random);
  const number = String(id).padStart(5, '0');
  return {
    id,
    name: `客户${number}`,
    phone: `100${String((id * 7_654_321) % 1e8).padStart(8, '0')}`,
    email: `customer${number}@example.com`,
    city: pickRandom(region.cities, random),
    segment: pickRandom(weightedSegments, random),
    owner_email: `rep${pickRandom([1, 2, 3, 4, 5, 6, 7, 8], random)}@example.com`,
    created_at: `${dayNumberToDate(firstDay + Math.floor((id - 1) / newCustomersPerDay))} ${formatTimeOfDay(random() * 86_400)}`,
    region,
  };
}
