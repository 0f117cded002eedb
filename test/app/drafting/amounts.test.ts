import { describe, expect, it } from 'vitest';
import { testEngines } from '../../support/databases.js';
import { databaseOn, drafted } from './drafted.js';

const [sqlite] = testEngines;
const january = { start: '2025-01-01', end: '2025-02-01' };

/** SQLite keeps no comments, so they are added as a server would give them, by `table` or `table.column`. */
async function draftOf(sql: string, comments: Record<string, string> = {}) {
  const database = await databaseOn(sqlite, sql);
  const introspect = async () => {
    const schema = await database.driver.introspect();
    const tables = schema.tables.map((table) => ({
      ...table,
      comment: comments[table.name],
      columns: table.columns.map((column) => ({ ...column, comment: comments[`${table.name}.${column.name}`] })),
    }));
    return { ...schema, tables };
  };
  const found = await drafted({ ...database, driver: { ...database.driver, introspect } });
  const keyOf = (name: string) =>
    Object.entries(found.draft.metrics).find(([, { names }]) => names.includes(name))?.[0];
  const total = async (name: string) => (await found.rows({ metrics: [keyOf(name)], period: january }))[0][0];
  return { ...found, keyOf, total };
}

describe('statuses', () => {
  const table = (name: string, ...statuses: string[]) =>
    `CREATE TABLE ${name} (id integer PRIMARY KEY, created_at date, amount real, status text);
    INSERT INTO ${name} VALUES ${statuses.map((status, at) => `(${at}, '2025-01-05', ${10 ** at}, '${status}')`)}`;

  it.each([
    ['invoices', ['paid', 'unpaid', 'partially_paid', 'overdue', 'void', 'draft'], 1111],
    ['invoices', ['已付清', '未付款', '部分收款', '已作废'], 111],
  ])('adds up %s that are %s, and does not call what is owed revenue', async (name, statuses, amount) => {
    const { total, names } = await draftOf(table(name, ...statuses));
    expect(await total('invoice amount')).toBe(amount);
    expect(names).not.toContain('revenue');
  });

  it.each([
    ['orders', ['paid', 'unpaid', 'void']],
    ['invoices', ['paid', 'void']],
  ])('takes revenue from the paid ones of %s that are %s', async (name, statuses) => {
    expect(await (await draftOf(table(name, ...statuses))).total('revenue')).toBe(1);
  });

  it.each(['refunded', 'pending', '已红冲'])('calls nothing revenue if an invoice is %s', async (status) => {
    expect((await draftOf(table('invoices', 'paid', status))).names).not.toContain('revenue');
  });
});

describe('revenue', () => {
  const invoices = (child: string, last: number) =>
    `CREATE TABLE invoices (id integer PRIMARY KEY, invoice_date date, amount real);
    CREATE TABLE ${child} (id integer PRIMARY KEY, invoice_id integer REFERENCES invoices (id), category text, amount real);
    INSERT INTO invoices VALUES (1, '2025-01-05', 30), (2, '2025-01-06', 5);
    INSERT INTO ${child} VALUES (1, 1, 'Parts', 10), (2, 1, 'Labour', 20), (3, 2, 'Parts', ${last})`;

  it('is on the lines of the sales, whatever they are lines of', async () => {
    const { rows } = await draftOf(invoices('repair_lines', 5));
    expect(await rows({ metrics: ['revenue'], by: ['category'] })).toEqual([
      ['Labour', 20],
      ['Parts', 15],
    ]);
  });

  it.each([
    ['repair_lines', 4],
    ['tenders', 5],
  ])('stays on the headers beside %s that end in %d', async (child, last) => {
    const { draft, total } = await draftOf(invoices(child, last));
    expect([draft.metrics.revenue.table, await total('收入')]).toEqual(['invoices', 35]);
  });
});

it('links the targets that it understands beside one that it does not', async () => {
  const { draft, rows, keyOf } = await draftOf(
    `CREATE TABLE orders (id integer PRIMARY KEY, order_date date, amount real);
    CREATE TABLE promo_daily (day date, cost real);
    CREATE TABLE targets (month text, revenue real, walk_in_goal integer);
    CREATE TABLE plan_promo_budget (month text, budget real);
    INSERT INTO orders VALUES (1, '2025-01-05', 30);
    INSERT INTO promo_daily VALUES ('2025-01-05', 4), ('2025-01-06', 3);
    INSERT INTO targets VALUES ('2025-01', 50, 9), ('2025-02', 60, 9);
    INSERT INTO plan_promo_budget VALUES ('2025-01', 8), ('2025-02', 9)`,
  );
  const linked = Object.entries(draft.metrics).flatMap(([key, { target }]) => (target ? [key, target] : []));
  expect(await rows({ metrics: linked, period: january })).toEqual([[30, 50, 7, 8]]);
  expect(draft.metrics.promo_cost).toMatchObject({ target: keyOf('promo budget'), better: 'lower' });
});

it.each([
  ['budgets', 'budget'],
  ['travel_budgets', undefined],
])('links %s to the only spending as %s', async (table, target) => {
  const { draft } = await draftOf(
    `CREATE TABLE promo_daily (day date, cost real); INSERT INTO promo_daily VALUES ('2025-01-05', 4);
    CREATE TABLE ${table} (month text, budget real); INSERT INTO ${table} VALUES ('2025-01', 8), ('2025-02', 9)`,
  );
  expect(draft.metrics.promo_cost.target).toBe(target);
});

describe('the types of one table', () => {
  const wallet = (column: string) =>
    `CREATE TABLE wallet_txn (id integer PRIMARY KEY, created_at date, amount real, is_void integer, ${column} integer);
    INSERT INTO wallet_txn VALUES (1, '2025-01-05', 100, 0, 1), (2, '2025-01-06', 30, 0, 2), (3, '2025-01-06', 7, 1, 2)`;

  it.each([
    ['txn_type', '1 充值，2 消费', ['充值金额', '消费金额']],
    ['lx', '类型：1 充值，2 消费', ['充值金额', '消费金额']],
    ['type', '1 = deposit, 2 = withdrawal', ['deposit amount', 'withdrawal amount']],
  ])('each get an amount from %s', async (column, comment, names) => {
    const { total } = await draftOf(wallet(column), { [`wallet_txn.${column}`]: comment });
    expect(await Promise.all(names.map(total))).toEqual([100, 30]);
  });

  it('are not the types of something else', async () => {
    const { names } = await draftOf(wallet('device_type'), { 'wallet_txn.device_type': '1 手机，2 电脑' });
    expect(names).not.toContain('手机金额');
  });
});

it.each([
  ['分', 'bigint', undefined, 5],
  ['分', 'real', undefined, 500],
  ['分', 'bigint', 'in dollars', 500],
  ['万元', 'bigint', undefined, 500],
])('beside an amount in %s, reads a %s with the comment %s', async (unit, type, comment, fee) => {
  const { total } = await draftOf(
    `CREATE TABLE orders (id integer PRIMARY KEY, order_date date, amount bigint, fee ${type});
    INSERT INTO orders VALUES (1, '2025-01-05', 9000, 500)`,
    { 'orders.amount': unit, 'orders.fee': comment },
  );
  expect(await total('order fee')).toBe(fee);
});

describe('short names', () => {
  const tables = (...names: string[]) =>
    names.map((name) => `CREATE TABLE ${name} (id integer PRIMARY KEY, name text)`).join(';');

  it('drop the prefix of a system with one table, only where most tables have a prefix', async () => {
    expect((await draftOf(tables('crm_lead', 'hr_employee', 'edu_course'))).names).toContain('courses');
    expect((await draftOf(tables('crm_lead', 'employee', 'gym_course'))).names).not.toContain('courses');
  });

  it('leave out how a table is kept', async () => {
    const { total, names } = await draftOf(
      `CREATE TABLE tg (day date, cost real); INSERT INTO tg VALUES ('2025-01-05', 4), ('2025-01-06', 3);
      CREATE TABLE inventory_snap (day date, sku text, inventory_value real);
      INSERT INTO inventory_snap VALUES ('2025-01-05', 'a', 20), ('2025-01-06', 'a', 15);
      CREATE TABLE yl (id integer PRIMARY KEY, created_at date, amount real); INSERT INTO yl VALUES (1, '2025-01-05', 2)`,
      { tg: '推广日报', yl: '原料流水' },
    );
    expect([await total('推广成本'), await total('库存金额')]).toEqual([7, 15]);
    expect(names).not.toContain('原料金额');
  });

  it('give a bare word to no amount if it fits two tables, unless a table is called by it', async () => {
    const bookings = `CREATE TABLE gym_bookings (id integer PRIMARY KEY, created_at date, fee real, refund_amount real);
      INSERT INTO gym_bookings VALUES (1, '2025-01-05', 5, 1);`;
    const others = `CREATE TABLE fy (month text, amount real); INSERT INTO fy VALUES ('2025-01', 70), ('2025-02', 80);
      CREATE TABLE refunds (id integer PRIMARY KEY, refund_date date, amount real); INSERT INTO refunds VALUES (1, '2025-01-05', 3)`;
    expect(await (await draftOf(bookings)).total('费用')).toBe(5);
    const { names, total } = await draftOf(bookings + others, { fy: '场馆费用' });
    expect(names).not.toContain('费用');
    expect(await total('退款')).toBe(3);
  });
});
