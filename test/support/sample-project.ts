import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { startFakeModel } from '../fakes/model.js';
import { testEngines } from './databases.js';

/** A sales database small enough to verify by hand. Restricted values contain the word SECRET. */
const sampleProjectSql = `
  CREATE TABLE products (id INTEGER PRIMARY KEY, name VARCHAR(80), price DECIMAL(10,2), cost DECIMAL(10,2));
  CREATE TABLE customers (id INTEGER PRIMARY KEY, name VARCHAR(40), phone VARCHAR(20), password VARCHAR(40));
  CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER, region VARCHAR(20), note VARCHAR(80),
    amount DECIMAL(12,2), ordered_on DATE, FOREIGN KEY (customer_id) REFERENCES customers (id));
  CREATE TABLE order_lines (id INTEGER PRIMARY KEY, order_id INTEGER, product_id INTEGER, quantity INTEGER, tag VARCHAR(40),
    FOREIGN KEY (order_id) REFERENCES orders (id), FOREIGN KEY (product_id) REFERENCES products (id));
  CREATE TABLE bonuses (id INTEGER PRIMARY KEY, reason VARCHAR(40));
  CREATE VIEW all_orders AS SELECT * FROM orders;
  INSERT INTO products VALUES (1, 'Kettle', 40, 7777.77), (2, 'Teapot', 25, 7777.77), (3, '<!channel> <at id=all></at> [x](http://x.test)', 1, 0);
  INSERT INTO customers VALUES (1, 'Acme', '10055550001', 'SECRET-password'), (2, 'Bolt', '10055550002', 'SECRET-password');
  INSERT INTO orders VALUES
    (1, 1, '华东', 'rush', 100.10, '2025-04-10'), (2, 2, '华东', 'gift', 200.20, '2025-05-10'), (3, 1, '华东', 'rush', 300.30, '2025-05-31'),
    (4, 2, '华南', 'SECRET-south-note', 1000, '2025-04-20'), (5, 1, '华南', 'SECRET-south-note', 5000.55, '2025-05-20');
  INSERT INTO order_lines VALUES (1, 1, 1, 1, 'a'), (2, 1, 2, 2, 'a'), (3, 2, 1, 3, 'b'), (4, 3, 2, 4, 'b'),
    (5, 4, 1, 50, 'SECRET-south-line'), (6, 5, 2, 60, 'SECRET-south-line');
  INSERT INTO bonuses VALUES (1, 'SECRET-bonus');
`;

export const sampleProjectModel = {
  tables: { orders: { time: 'ordered_on' }, order_lines: { time: 'orders.ordered_on' } },
  metrics: {
    revenue: {
      names: ['revenue', '销售额'],
      description: 'What was paid',
      table: 'orders',
      sql: 'sum(amount)',
      format: 'currency',
      unit: 'CNY',
    },
    orders: { names: ['orders', '订单数'], table: 'orders', sql: 'count(*)' },
    units: { names: ['units', '销量'], table: 'order_lines', sql: 'sum(quantity)' },
    list_price: { names: ['list price'], table: 'products', sql: 'max(price)' },
  },
  dimensions: {
    region: { names: ['region', '地区'], table: 'orders', sql: 'region', values: { 华东: ['East'], 华南: ['South'] } },
    product: { names: ['product', '商品'], table: 'products', sql: 'name' },
    customer: { names: ['customer', '客户'], table: 'customers', sql: 'name' },
  },
  examples: [{ question: 'Who are our customers?', sql: 'SELECT name, phone FROM customers ORDER BY id' }],
};

export const sampleProjectGrants = [
  { who: 'everyone', tables: ['products'], hide: ['products.cost'] },
  {
    who: 'regional',
    tables: '*',
    rows: { orders: 'region = :region' },
    allRows: ['products'],
    hide: ['products.cost'],
  },
  {
    who: 'southern',
    tables: '*',
    rows: { orders: 'region = :region' },
    allRows: ['products'],
    hide: ['products.cost'],
  },
  { who: ['finance', 'managers'], tables: '*', reveal: ['customers.phone'] },
];

export const sampleProjectGroups = {
  regional: { members: ['east@example.com'], attributes: { region: '华东' } },
  southern: { members: ['south@example.com'], attributes: { region: '华南' } },
  finance: { members: ['finance@example.com'] },
  managers: { members: ['boss@example.com', 'deputy@example.com'] },
};

export interface SampleProjectOptions {
  readonly engine?: string;
  /** False leaves the model out of the config. */
  readonly model?: boolean;
  /** Keys of the agent `sales`, of its datasource, and of the config itself. */
  readonly agent?: object;
  readonly datasource?: object;
  readonly config?: object;
  readonly moreSql?: string;
  readonly semantic?: object;
}

export type SampleProject = Awaited<ReturnType<typeof createSampleProject>>;

/** A database, a fake model and a folder with a config that names them. */
export async function createSampleProject(options: SampleProjectOptions = {}) {
  const engine = testEngines.find(({ name }) => name === (options.engine ?? 'sqlite'));
  if (!engine) throw new Error(`No engine ${options.engine}`);
  const [database, model] = await Promise.all([
    engine.create(sampleProjectSql + (options.moreSql ?? '')),
    startFakeModel(),
  ]);
  const folder = mkdtempSync(join(tmpdir(), 'tabletalk-firm-'));
  const file = join(folder, 'tabletalk.yaml');
  const write = (name: string, content: object | string) =>
    writeFileSync(join(folder, name), typeof content === 'string' ? content : stringify(content));

  /** Rewrites the config, applying these changes to the project's original options. */
  function configure(changes: SampleProjectOptions = {}) {
    write('tabletalk.yaml', {
      timezone: 'Asia/Shanghai',
      models: (changes.model ?? options.model ?? true) ? { default: model.config } : {},
      datasources: { firm: { url: database.url, ...options.datasource, ...changes.datasource } },
      // Tests ask one wording again and again, each time with another reply of the model.
      agents: {
        sales: { datasource: 'firm', semantic: 'model.yaml', reuseReadings: false, ...options.agent, ...changes.agent },
      },
      sandbox: { kind: 'none' },
      groups: sampleProjectGroups,
      admins: ['boss@example.com'],
      limits: { questionsPerMinute: 10_000 },
      ...options.config,
      ...changes.config,
    });
  }
  write('model.yaml', options.semantic ?? sampleProjectModel);
  configure();

  async function remove() {
    await Promise.all([model.close(), database.drop()]);
    rmSync(folder, { recursive: true, force: true });
  }
  return { database, model, folder, file, write, configure, remove };
}

export const sqlModelReply = (statement: string, more = {}) => ({ kind: 'sql', sql: statement, ...more });
