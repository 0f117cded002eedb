import { regions } from './assortment.js';
import { dateOf, dayOf, timeOf } from './days.js';
import { pick, seeded, weighted } from './random.js';

export interface Customer {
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

const firstDay = dayOf('2015-01-01');
const newPerDay = 2;
const homeRegions = weighted(regions, ({ weight }) => weight);
const segments = weighted(['普通', '会员', '企业'], (_, index) => [13, 6, 1][index] ?? 0);

export function customersBefore(day: number): number {
  return (day - firstDay) * newPerDay;
}

/** Nobody real: names are numbers, and no mainland phone number starts with 100. */
export function customer(id: number): Customer {
  const random = seeded(-id);
  const region = pick(homeRegions, random);
  const number = String(id).padStart(5, '0');
  return {
    id,
    name: `客户${number}`,
    phone: `100${String((id * 7_654_321) % 1e8).padStart(8, '0')}`,
    email: `customer${number}@example.com`,
    city: pick(region.cities, random),
    segment: pick(segments, random),
    owner_email: `rep${pick([1, 2, 3, 4, 5, 6, 7, 8], random)}@example.com`,
    created_at: `${dateOf(firstDay + Math.floor((id - 1) / newPerDay))} ${timeOf(random() * 86_400)}`,
    region,
  };
}
