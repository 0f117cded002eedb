import fc from 'fast-check';
import type { TestEngineName } from '../support/databases.js';
import { insert } from './modelled.js';

/** A seeded shop with NULL keys, NULL values, negative amounts, rows with no children and a many-to-many join. */

const rolls = fc.sample(fc.noBias(fc.nat(999_999)), { seed: 7, numRuns: 12_000 });
const roll = (below: number) => (rolls.pop() as number) % below;
const pick = <T>(...choices: T[]) => choices[roll(choices.length)] as T;
const key = (count: number) => (roll(10) === 0 ? null : 1 + roll(count));
const rowsOf = <T>(count: number, make: () => T) =>
  Array.from({ length: count }, (_, index) => ({ id: index + 1, ...make() }));
const moment = () =>
  new Date(Date.UTC(2023, 11) + roll(480 * 24) * 3_600_000).toISOString().slice(0, 19).replace('T', ' ');

export const customers = rowsOf(12, () => ({ region: pick('east', 'north', 'west', null) }));
export const products = rowsOf(9, () => ({ category: pick('books', 'games', 'tools', null) }));
export const tags = products.flatMap(({ id }) =>
  ['gift', 'new', 'sale'].filter(() => roll(2)).map((tag) => ({ product_id: id, tag })),
);
export const orders = rowsOf(220, () => ({
  customer_id: key(12),
  channel: pick('app', 'web', null),
  status: pick('paid', 'paid', 'open'),
  placed_at: roll(25) === 0 ? null : moment(),
}));
export const lines = rowsOf(450, () => ({
  order_id: key(220),
  product_id: key(9),
  quantity: pick(1, 2, 3, -1),
  price: roll(20) === 0 ? null : roll(9000) / 100,
}));
export const stock = [...new Set(Array.from({ length: 45 }, () => moment().slice(0, 10)))].flatMap((taken_on) =>
  products.filter(() => roll(3)).map(({ id }) => ({ product_id: id, taken_on, units: roll(50) })),
);

export const storeSql = (engine: TestEngineName) => `
  CREATE TABLE customers (id INT PRIMARY KEY, region VARCHAR(9));
  CREATE TABLE products (id INT PRIMARY KEY, category VARCHAR(9));
  CREATE TABLE tags (product_id INT, tag VARCHAR(9), FOREIGN KEY (product_id) REFERENCES products (id));
  CREATE TABLE orders (id INT PRIMARY KEY, customer_id INT, channel VARCHAR(9), status VARCHAR(9),
    placed_at ${engine === 'postgres' ? 'TIMESTAMP' : 'DATETIME'}, FOREIGN KEY (customer_id) REFERENCES customers (id));
  CREATE TABLE order_lines (id INT PRIMARY KEY, order_id INT, product_id INT, quantity INT, price DECIMAL(8, 2),
    FOREIGN KEY (product_id) REFERENCES products (id));
  CREATE TABLE stock (product_id INT, taken_on DATE, units INT, FOREIGN KEY (product_id) REFERENCES products (id));
  ${Object.entries({ customers, products, tags, orders, order_lines: lines, stock })
    .map(([table, rows]) => insert(table, rows))
    .join('\n')}`;

export const storeModel = `
tables:
  orders: { time: placed_at }
  order_lines: { time: orders.placed_at, joins: { order_id: orders.id } }
  stock: { time: taken_on }
metrics:
  revenue: { table: order_lines, sql: sum(price * quantity), format: currency, unit: USD, names: [revenue, 收入] }
  paid_revenue: { table: order_lines, sql: sum(price * quantity), filter: "orders.status = 'paid'", format: currency }
  basket: { table: order_lines, sql: sum(quantity) / count(distinct order_id) }
  top_price: { table: order_lines, sql: max(price), filter: quantity = 1 or quantity = 2 }
  orders: { table: orders, sql: count(*) }
  buyers: { table: orders, sql: count(distinct customer_id), filter: "status = 'paid'" }
  on_hand: { table: stock, sql: sum(units), overTime: last }
  unpaid: { formula: revenue - paid_revenue, format: currency }
  per_order: { formula: revenue / orders }
  frequency: { formula: orders / buyers }
  per_buyer: { formula: per_order * frequency }
dimensions:
  region: { table: customers, sql: region }
  channel: { table: orders, sql: channel }
  status: { table: orders, sql: "case when status = 'paid' then 'done' end" }
  category: { table: products, sql: category }
  tag: { table: tags, sql: tag }
`;
