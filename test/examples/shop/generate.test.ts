import { expect, it } from 'vitest';
import { generateShop } from '../../../examples/shop/generate.js';
import { plantedDrop } from '../../../examples/shop/planted-drop.js';

const shop = generateShop('2027-01-15');
type Order = (typeof shop.orders)[number];

const within = (orders: readonly Order[], prefix: string) =>
  orders.filter((order) => order.ordered_at.startsWith(prefix));
const revenue = (orders: readonly Order[]) =>
  orders.reduce((sum, { status, amount }) => sum + (status === 'paid' ? amount : 0), 0);

it('has about 100,000 orders, up to and including today', () => {
  expect(Math.round(shop.orders.length / 10_000)).toBe(10);
  expect([shop.orders[0], shop.orders.at(-1)].map((order) => order?.ordered_at.slice(0, 10))).toEqual([
    '2024-01-01',
    '2027-01-15',
  ]);
  expect(shop.refunds.filter(({ refunded_at }) => refunded_at >= '2027-01-16')).toEqual([]);
});

it('has no order from before its customer signed up', () => {
  const early = (order: Order) => !((shop.customers[order.customer_id - 1]?.created_at ?? '9') < order.ordered_at);
  expect(shop.orders.filter(early)).toEqual([]);
});

it('grows, peaks on sale days and weekends, and rests at the Spring Festival', () => {
  const count = (prefix: string) => within(shop.orders, prefix).length;
  expect(count('2026')).toBeGreaterThan(1.08 * count('2025'));
  expect(count('2026-11-11')).toBeGreaterThan(3 * count('2026-11-18'));
  expect(count('2026-06-18')).toBeGreaterThan(2 * count('2026-06-25'));
  expect(count('2026-02-17')).toBeLessThan(0.6 * count('2026-02-24'));
  expect(count('2026-04-11')).toBeGreaterThan(count('2026-04-14'));
});

it('differs from a later shop only by the planted drop', () => {
  const later = generateShop('2027-06-03');
  expect(within(later.orders, '2026-11')).toEqual(within(shop.orders, '2026-11'));
  expect(plantedDrop('2027-01-15')).toMatchObject({
    start: '2026-12-01',
    end: '2027-01-01',
    region: '华东',
    channel: 'App',
  });
  const elsewhere = (orders: readonly Order[]) =>
    within(orders, '2026-12').filter((order) => order.region_id !== 1 || order.channel_id !== 1);
  expect(elsewhere(later.orders)).toEqual(elsewhere(shop.orders));
});

// The months that would otherwise rise the most.
it.each([
  ['2027-04-09', '2027-03', '2027-02'],
  ['2027-07-31', '2027-06', '2027-05'],
  ['2026-12-01', '2026-11', '2026-10'],
])('shows the drop in total revenue on %s', (today, month, before) => {
  const { orders } = generateShop(today);
  expect(revenue(within(orders, month))).toBeLessThan(0.95 * revenue(within(orders, before)));
});

it.each(['2027-02-30', '2027-13-01', 'today', '1999-01-01'])('refuses the date %s', (today) => {
  expect(() => generateShop(today)).toThrow('YYYY-MM-DD');
});
