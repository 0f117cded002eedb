import { insert } from './modelled.js';

export const customers = [
  { id: 1, name: '星辰科技有限公司', region: 'east', phone: '13800000001', password: 'SECRET' },
  { id: 2, name: 'Acme', region: 'west', phone: '13800000002', password: 'SECRET' },
  { id: 3, name: 'Bolt', region: null, phone: null, password: 'SECRET' },
];

/** One every 17 hours from 1 June 2025 in Shanghai. Amounts are in fen, and some are equal or missing. */
export const sales = Array.from({ length: 40 }, (_, at) => ({
  id: at + 1,
  order_no: `A${1001 + at}`,
  customer_id: at % 7 === 6 ? null : (at % 3) + 1,
  status: at % 5 === 0 ? 2 : 1,
  amount: at % 11 === 10 ? null : ((at * 7) % 16) * 50_005,
  paid_at: Date.parse('2025-06-01T00:00+08:00') / 1000 + at * 17 * 3600,
  is_deleted: at % 13 === 12 ? 1 : 0,
}));

export const tags = sales.flatMap(({ id }) =>
  ['gift', 'rush'].filter((_, at) => id % (at + 2) === 0).map((tag) => ({ sale_id: id, tag })),
);

export const listShopSql = `
  CREATE TABLE clients (id INTEGER PRIMARY KEY, name VARCHAR(40), region VARCHAR(20), phone VARCHAR(20), password VARCHAR(20));
  CREATE TABLE sales (id INTEGER PRIMARY KEY, order_no VARCHAR(20), customer_id INTEGER, status INTEGER, amount INTEGER,
    paid_at BIGINT, is_deleted INTEGER, FOREIGN KEY (customer_id) REFERENCES clients (id));
  CREATE TABLE tags (sale_id INTEGER, tag VARCHAR(10), FOREIGN KEY (sale_id) REFERENCES sales (id));
  ${insert('clients', customers)} ${insert('sales', sales)} ${insert('tags', tags)}`;

export const listShopModel = `
tables:
  sales:
    names: [order, 订单]
    time: paid_at
    storage: epoch
    filter: is_deleted = 0
    title: order_no
    details: [order_no, paid_at, customer, status, amount]
    columns:
      amount: { names: [amount, 金额], format: currency, unit: CNY, scale: 0.01 }
      status: { values: { "1": [paid, 已支付], "2": [cancelled, 已取消] } }
  clients: { names: [customer, 客户], title: name, details: [name, region, phone, password] }
metrics:
  revenue: { names: [revenue, 销售额], table: sales, sql: sum(amount) / 100.0, filter: status = 1, format: currency, unit: CNY }
  cancellations: { names: [cancellations, 取消单数], table: sales, sql: count(*), filter: status = 2 }
dimensions:
  customer: { names: [customer, 客户], table: clients, sql: name }
  region: { names: [region, 地区], table: clients, sql: region, values: { east: [华东], west: [华西] } }
  tag: { table: tags, sql: tag }
  size: { names: [amount, 金额], table: sales, sql: amount }
`;
