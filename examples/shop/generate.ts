import { channels, products, regions } from './assortment.js';
import { type Customer, customer, customersBefore } from './customers.js';
import { dateOf, dayOf, monthStart, timeOf } from './days.js';
import { demandIn, isSaleDay } from './demand.js';
import { type PlantedDrop, plantedDrop } from './planted-drop.js';
import { pick, type Random, seeded, weighted } from './random.js';
import type { Row, Shop } from './tables.js';

interface Sale {
  readonly order: Row<'orders'>;
  readonly lines: readonly Row<'order_lines'>[];
  readonly refund: Row<'refunds'> | undefined;
}

const hourWeights = [3, 1, 1, 1, 1, 1, 2, 3, 5, 7, 9, 9, 10, 9, 8, 8, 8, 8, 8, 10, 13, 14, 11, 6];
const hours = weighted([...hourWeights.keys()], (hour) => hourWeights[hour] ?? 0);
const eastChannels = weighted(channels, ({ eastWeight }) => eastWeight);
const otherChannels = weighted(channels, ({ weight }) => weight);
const shelf = weighted(products, ({ weight }) => weight);
const statuses = weighted(['paid', 'cancelled', 'unpaid'], (_, index) => [92, 5, 3][index] ?? 0);
const reasons = weighted(['不想要了', '质量问题', '与描述不符', '物流太慢', '发错货'], (_, index) => 5 - index);

/**
 * The shop from the start of the month three years ago to the end of `today` (`YYYY-MM-DD`). Each day has its own seed
 * and ids, so its rows are the same whatever today is, except in the month of the planted drop.
 */
export function generateShop(today: string): Shop {
  if (!/^20[2-9]\d-\d\d-\d\d$/.test(today) || Number.isNaN(dayOf(today)) || dateOf(dayOf(today)) !== today) {
    throw new RangeError(`The demo needs a date from 2020 to 2099 as YYYY-MM-DD, not "${today}".`);
  }
  const last = dayOf(today);
  const drop = plantedDrop(today);
  const customers = Array.from({ length: customersBefore(last + 1) }, (_, index) => customer(index + 1));
  const sales = Array.from({ length: 37 }, (_, index) => monthStart(last, index - 36)).flatMap((first) =>
    demandIn(first)
      .slice(0, last - first + 1)
      .flatMap((expected, offset) => salesOn(first + offset, expected, customers, drop)),
  );
  return {
    regions,
    channels,
    customers,
    products,
    orders: sales.map(({ order }) => order),
    order_lines: sales.flatMap(({ lines }) => lines),
    refunds: sales.flatMap(({ refund }) => (refund && refund.refunded_at.slice(0, 10) <= today ? refund : [])),
  };
}

function salesOn(day: number, expected: number, customers: readonly Customer[], drop: PlantedDrop): Sale[] {
  const random = seeded(day);
  const date = dateOf(day);
  const firstId = Number(date.slice(2).replaceAll('-', '')) * 10_000 + 1;
  const percentOfPrice = isSaleDay(date) ? 90 : 100;
  const seconds = Array.from(
    { length: Math.round(expected * (0.92 + 0.16 * random())) },
    () => 3600 * (pick(hours, random) + random()),
  );
  return seconds
    .sort((a, b) => a - b)
    .flatMap((second, index) => {
      const id = firstId + index;
      // Squared, so that the longest-standing customers buy most often.
      const { id: customer_id, region } = customers[Math.floor(random() ** 2 * customersBefore(day))] as Customer;
      const channel = pick(region.id === 1 ? eastChannels : otherChannels, random);
      const lines = linesOf(id, percentOfPrice, random);
      const order = {
        id,
        customer_id,
        region_id: region.id,
        channel_id: channel.id,
        status: pick(statuses, random),
        ordered_at: `${date} ${timeOf(second)}`,
        amount: lines.reduce((sum, line) => sum + line.amount, 0),
      };
      const refund =
        order.status === 'paid' && random() < 0.05 ? refundOf(pick(lines, random), day, random) : undefined;
      // Drawn for every order, so that the drop changes no other order of the day.
      const lost = random() < drop.lost && region.name === drop.region && channel.name === drop.channel;
      return lost && drop.start <= date && date < drop.end ? [] : { order, lines, refund };
    });
}

function linesOf(order_id: number, percentOfPrice: number, random: Random): Row<'order_lines'>[] {
  const lines: Row<'order_lines'>[] = [];
  do {
    const product = pick(shelf, random);
    const quantity = pick([1, 1, 1, 1, 1, 1, 1, 2, 2, 3], random);
    const unit_price = Math.round((product.price * percentOfPrice) / 100);
    if (lines.some((line) => line.product_id === product.id)) break;
    const id = order_id * 10 + lines.length + 1;
    lines.push({ id, order_id, product_id: product.id, quantity, unit_price, amount: quantity * unit_price });
  } while (lines.length < 4 && random() < 0.42);
  return lines;
}

function refundOf({ id, order_id, amount }: Row<'order_lines'>, day: number, random: Random): Row<'refunds'> {
  const date = dateOf(day + 1 + Math.floor(random() * 14));
  return {
    id,
    order_id,
    reason: pick(reasons, random),
    amount,
    refunded_at: `${date} ${timeOf(3600 * (9 + 9 * random()))}`,
  };
}
