import { customerCountBefore } from './customers.js';
import { dayNumberToDate, formatTimeOfDay } from './days.js';
import { createSeededRandom } from './random.js';
import type { ShopRow } from './tables.js';

type ShopVisit = Omit<ShopRow<'events'>, 'id'>;

/** Visitors who buy nothing, for each order of the day. */
const browsersPerOrder = 1.2;
const cartShare = 0.3;
/** New customers come back less and less often over this many days. */
const newForDays = 60;

/** One day's visits: before each order, by people who only look, and by new customers who come back. */
export function generateDayEvents(day: number, orders: readonly ShopRow<'orders'>[]): ShopRow<'events'>[] {
  const random = createSeededRandom(day * 3);
  const date = dayNumberToDate(day);
  const visit = (customer_id: number, second: number, addsToCart: boolean): ShopVisit[] =>
    (addsToCart ? ['view', 'cart'] : ['view']).map((name, step) => ({
      customer_id,
      name,
      occurred_at: `${date} ${formatTimeOfDay(Math.max(0, second - 600 + 300 * step))}`,
    }));
  const browse = (customer: number): ShopVisit[] => visit(customer, 86_400 * random(), random() < cartShare);
  const known = customerCountBefore(day);
  const visits = [
    ...orders.flatMap(({ customer_id, ordered_at }) =>
      visit(customer_id, Date.parse(`1970-01-01T${ordered_at.slice(11)}Z`) / 1000, true),
    ),
    ...Array.from(
      { length: Math.round(orders.length * browsersPerOrder) },
      () => 1 + Math.floor(random() * known),
    ).flatMap(browse),
  ];
  for (let age = 1; age <= newForDays; age++)
    for (let id = customerCountBefore(day - age) + 1; id <= customerCountBefore(day - age + 1); id++)
      if (random() < 0.45 / age ** 0.7) visits.push(...browse(id));
  const firstId = Number(date.slice(2).replaceAll('-', '')) * 10_000 + 1;
  return visits
    .sort((a, b) => a.occurred_at.localeCompare(b.occurred_at))
    .map((each, index) => ({ id: firstId + index, ...each }));
}
