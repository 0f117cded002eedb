const stores = "(1, 'North', 0), (2, 'South', 0), (3, 'Trial', 1)";
const statuses = ['paid', 'paid', 'shipped', 'cancelled', 'paid', "won't pay", 'shipped'];

/** January and February 2025. Amounts are in cents and differ in every row, so no two definitions agree by luck. */
export const orders = Array.from({ length: 120 }, (_, at) => {
  const day = (days: number) => new Date(Date.UTC(2025, 0, 1 + Math.floor(at / 2) + days, (at * 7) % 24)).toISOString();
  return {
    id: at + 1,
    store: at % 11 === 0 ? 3 : (at % 2) + 1,
    status: statuses[at % statuses.length],
    createdAt: day(0).slice(0, 19).replace('T', ' '),
    paidAt: day(3).slice(0, 19).replace('T', ' '),
    amount: 100_000 + ((at * at * 7919) % 899_981),
    fee: 500 + ((at * 613) % 4001),
    isDeleted: at % 13 === 5,
  };
});

export type Order = (typeof orders)[number];

export const refunds = orders
  .filter(({ id }) => id % 9 === 0)
  .map((order) => ({ order, amount: ((order.id * 3571) % 40_009) / 100, on: order.paidAt.slice(0, 10) }));

const orderRows = orders.map(
  ({ id, store, status, createdAt, paidAt, amount, fee, isDeleted }) =>
    `(${id}, ${store}, '${status.replace("'", "''")}', '${createdAt}', '${paidAt}', ${amount}, ${fee}, ${Number(isDeleted)})`,
);

export const shopSql = `
CREATE TABLE stores (id integer PRIMARY KEY, name varchar(20), is_test integer);
INSERT INTO stores VALUES ${stores};
CREATE TABLE orders (id integer PRIMARY KEY, store_id integer, status varchar(20), created_at timestamp, paid_at timestamp,
  amount_cents integer, fee_cents integer, is_deleted integer);
INSERT INTO orders VALUES ${orderRows};
CREATE TABLE refunds (id integer PRIMARY KEY, order_id integer, amount decimal(10,2), refunded_on date);
INSERT INTO refunds VALUES ${refunds.map(({ order, amount, on }, at) => `(${at}, ${order.id}, ${amount}, '${on}')`)};
`;

export const shopModel = `# Reviewed by finance.
tables:
  stores: { names: [store] }
  orders: { time: created_at, joins: { store_id: stores.id } }
  refunds: { time: refunded_on, joins: { order_id: orders.id } }
metrics:
  revenue:
    names: [revenue, 营收]
    table: orders
    sql: sum(amount_cents) / 100.0
    format: currency
  order_count: { table: orders, sql: count(*) }
  order_value: { formula: revenue / order_count }
`;

export const isSale = ({ status }: Order) => status === 'paid' || status === 'shipped';
export const isReal = ({ store, isDeleted }: Order) => store !== 3 && !isDeleted;

/** A month's total as finance would write it, from each order's cents. */
export function figureOf(
  month: string,
  cents: (order: Order) => number | false,
  date: 'createdAt' | 'paidAt' = 'createdAt',
) {
  return orders.reduce((sum, order) => sum + (order[date].startsWith(month) ? Number(cents(order)) : 0), 0) / 100;
}
