import { dayNumberToDate, monthStartDayNumber } from './days.js';
import { expectedDailyOrders } from './demand.js';
import { createSeededRandom } from './random.js';
import { regions } from './reference-data.js';
import type { ShopRow } from './tables.js';

/** About what an order brings in, in fen, counting those that are never paid. */
const plannedOrderValue = 45_500;
/** ¥1,000. */
const roundTo = 100_000;

/** A revenue target for each region and month, from the month that starts on `first` to the end of the year of `today`. */
export function generateTargets(first: number, today: string): ShopRow<'targets'>[] {
  const totalWeight = regions.reduce((sum, { weight }) => sum + weight, 0);
  const targets: ShopRow<'targets'>[] = [];
  for (
    let start = first;
    dayNumberToDate(start).slice(0, 4) <= today.slice(0, 4);
    start = monthStartDayNumber(start, 1)
  ) {
    const random = createSeededRandom(start * 7);
    const month = dayNumberToDate(start).slice(0, 7);
    const revenue = expectedDailyOrders(start).reduce((a, b) => a + b) * plannedOrderValue;
    for (const { id, weight } of regions) {
      const amount = ((revenue * weight) / totalWeight) * (0.9 + 0.15 * random());
      targets.push({
        id: Number(month.replace('-', '')) * 100 + id,
        month,
        region_id: id,
        amount: Math.round(amount / roundTo) * roundTo,
      });
    }
  }
  return targets;
}
