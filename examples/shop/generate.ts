import { groupBy } from '../../src/base/group-by.js';
import { customerCountBefore, generateCustomer, type ShopCustomer } from './customers.js';
import { dateToDayNumber, dayNumberToDate, formatTimeOfDay, monthStartDayNumber } from './days.js';
import { expectedDailyOrders, isSaleDay } from './demand.js';
import { generateDayEvents } from './events.js';
import { type PlantedDrop, plantedDrop } from './planted-drop.js';
import { createSeededRandom, pickRandom, type RandomGenerator, repeatByWeight } from './random.js';
import { channels, products, regions } from './reference-data.js';
import type { ShopData, ShopRow } from './tables.js';
import { generateTargets } from './targets.js';

interface ShopSale {
  readonly order: ShopRow<'orders'>;
  readonly lines: readonly ShopRow<'order_lines'>[];
  readonly refund: ShopRow<'refunds'> | undefined;
}

/** Events far outnumber orders, so only this many months before the current one have them. */
const eventMonths = 4;
const hourWeights = [3, 1, 1, 1, 1, 1, 2, 3, 5, 7, 9, 9, 10, 9, 8, 8, 8, 8, 8, 10, 13, 14, 11, 6];
const hours = repeatByWeight([...hourWeights.keys()], (hour) => hourWeights[hour] ?? 0);
const eastChannels = repeatByWeight(channels, ({ eastWeight }) => eastWeight);
const otherChannels = repeatByWeight(channels, ({ weight }) => weight);
const weightedProducts = repeatByWeight(products, ({ weight }) => weight);
const statuses = repeatByWeight(['paid', 'cancelled', 'unpaid'], (_, index) => [92, 5, 3][index] ?? 0);
const reasons = repeatByWeight(['不想要了', '质量问题', '与描述不符', '物流太慢', '发错货'], (_, index) => 5 - index);

/**
 * The shop from the start of the month three years ago to the end of `today` (`YYYY-MM-DD`). Each day has its own seed
 * and ids, so its rows are the same whatever today is, except in the month of the planted drop.
 */
export function generateShop(today: string): ShopData {
  if (
    !/^20[2-9]\d-\d\d-\d\d$/.test(today) ||
    Number.isNaN(dateToDayNumber(today)) ||
    dayNumberToDate(dateToDayNumber(today)) !== today
  ) {
    throw new RangeError(`The demo needs a date from 2020 to 2099 as YYYY-MM-DD, not "${today}".`);
  }
  const last = dateToDayNumber(today);
  const drop = plantedDrop(today);
  const customers = Array.from({ length: customerCountBefore(last + 1) }, (_, index) => generateCustomer(index + 1));
  const sales = Array.from({ length: 37 }, (_, index) => monthStartDayNumber(last, index - 36)).flatMap((first) =>
    expectedDailyOrders(first)
      .slice(0, last - first + 1)
      .flatMap((expected, offset) => generateDaySales(first + offset, expected, customers, drop)),
  );
  const orders = sales.map(({ order }) => order);
  const eventsFrom = dayNumberToDate(monthStartDayNumber(last, -eventMonths));
  const recentDays = groupBy(
    orders.filter(({ ordered_at }) => ordered_at >= eventsFrom),
    ({ ordered_at }) => ordered_at.slice(0, 10),
  );
  return {
    regions,
    channels,
    customers,
    products,
    orders,
    order_lines: sales.flatMap(({ lines }) => lines),
    refunds: sales.flatMap(({ refund }) => (refund && refund.refunded_at.slice(0, 10) <= today ? refund : [])),
    targets: generateTargets(monthStartDayNumber(last, -36), today),
    events: [...recentDays].flatMap(([date, ofDay]) => generateDayEvents(dateToDayNumber(date), ofDay)),
  };
}

function generateDaySales(
  day: number,
  expected: number,
  customers: readonly ShopCustomer[],
  drop: PlantedDrop,
): ShopSale[] {
  const random = createSeededRandom(day);
  const date = dayNumberToDate(day);
  const firstId = Number(date.slice(2).replaceAll('-', '')) * 10_000 + 1;
  const percentOfPrice = isSaleDay(date) ? 90 : 100;
  const seconds = Array.from(
    { length: Math.round(expected * (0.92 + 0.16 * random())) },
    () => 3600 * (pickRandom(hours, random) + random()),
  );
  return seconds
    .sort((a, b) => a - b)
    .flatMap((second, index) => {
      const id = firstId + index;
      // Squared, so that the earliest customers buy most often.
      const { id: customer_id, region } = customers[
        Math.floor(random() ** 2 * customerCountBefore(day))
      ] as ShopCustomer;
      const channel = pickRandom(region.id === 1 ? eastChannels : otherChannels, random);
      const lines = generateOrderLines(id, percentOfPrice, random);
      const order = {
        id,
        customer_id,
        region_id: region.id,
        channel_id: channel.id,
        status: pickRandom(statuses, random),
        ordered_at: `${date} ${formatTimeOfDay(second)}`,
        amount: lines.reduce((sum, line) => sum + line.amount, 0),
      };
      const refund =
        order.status === 'paid' && random() < 0.05 ? generateRefund(pickRandom(lines, random), day, random) : undefined;
      // Draw a random number for every order, so that the planted drop does not change the day's other orders.
      const lost = random() < drop.lostShare && region.name === drop.region && channel.name === drop.channel;
      return lost && drop.start <= date && date < drop.end ? [] : { order, lines, refund };
    });
}

function generateOrderLines(
  order_id: number,
  percentOfPrice: number,
  random: RandomGenerator,
): ShopRow<'order_lines'>[] {
  const lines: ShopRow<'order_lines'>[] = [];
  do {
    const product = pickRandom(weightedProducts, random);
    const quantity = pickRandom([1, 1, 1, 1, 1, 1, 1, 2, 2, 3], random);
    const unit_price = Math.round((product.price * percentOfPrice) / 100);
    if (lines.some((line) => line.product_id === product.id)) break;
    const id = order_id * 10 + lines.length + 1;
    lines.push({ id, order_id, product_id: product.id, quantity, unit_price, amount: quantity * unit_price });
  } while (lines.length < 4 && random() < 0.42);
  return lines;
}

function generateRefund(
  { id, order_id, amount }: ShopRow<'order_lines'>,
  day: number,
  random: RandomGenerator,
): ShopRow<'refunds'> {
  const date = dayNumberToDate(day + 1 + Math.floor(random() * 14));
  return {
    id,
    order_id,
    reason: pickRandom(reasons, random),
    amount,
    refunded_at: `${date} ${formatTimeOfDay(3600 * (9 + 9 * random()))}`,
  };
}
