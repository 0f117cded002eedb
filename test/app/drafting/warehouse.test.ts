import { expect, it } from 'vitest';
import { unrestrictedAccess } from '../../../src/access/people/roster.js';
import { formatModelDraft } from '../../../src/app/drafting/model-draft.js';
import { withKeysChecked } from '../../../src/app/workspace/checked-keys.js';
import { modelFrom } from '../../semantic/modelled.js';
import { testEngines } from '../../support/databases.js';
import { databaseOn, datasourceFor, drafted } from './drafted.js';

const [sqlite] = testEngines;

it('finds joins, balances and targets behind prefixes, abbreviations and roles', async () => {
  const { draft, names, rows } = await drafted(
    await databaseOn(
      sqlite,
      `CREATE TABLE hr_employee (id integer, name text, region text);
      CREATE TABLE crm_account (id integer, name text, owner_id integer, is_deleted integer);
      CREATE TABLE t_order (id integer, account_id integer, emp_id integer, type_id integer, paid_fen bigint, is_test integer, dt integer);
      CREATE TABLE dws_account_balance (dt integer, acct_id integer, balance real);
      CREATE TABLE t_emp_target (month text, emp_id integer, target_wan real);
      INSERT INTO hr_employee VALUES (1, 'Ana', 'East'), (2, 'Bo', 'West');
      INSERT INTO crm_account VALUES (1, 'Acme', 2, 0), (2, 'Zed', 1, 1);
      INSERT INTO t_order VALUES (1, 1, 1, 1, 150, 0, 20250105), (2, 2, 2, 2, 250, 0, 20250106), (3, 2, 2, 2, 900, 1, 20250106);
      INSERT INTO dws_account_balance VALUES (20250105, 1, 5), (20250105, 2, 6), (20250106, 1, 7), (20250106, 2, 8);
      INSERT INTO t_emp_target VALUES ('2025-01', 1, 2), ('2025-01', 2, 3)`,
    ),
  );
  expect(Object.fromEntries(Object.entries(draft.tables).map(([name, { joins }]) => [name, joins]))).toEqual({
    hr_employee: {},
    crm_account: { owner_id: 'hr_employee.id' },
    t_order: { account_id: 'crm_account.id', emp_id: 'hr_employee.id' },
    dws_account_balance: { acct_id: 'crm_account.id' },
    t_emp_target: { emp_id: 'hr_employee.id' },
  });
  const metrics = ['revenue', draft.metrics.revenue.target, 'account_balance'];
  expect(await rows({ metrics, period: { start: '2025-01-01', end: '2025-02-01' } })).toEqual([[4, 50_000, 15]]);
  expect(names).toContain('大区');
  expect(names.join()).not.toMatch(/deleted|test/);
});

const coded = `CREATE TABLE kh (bh integer PRIMARY KEY, name text);
  CREATE TABLE orders (id integer PRIMARY KEY, gmf integer, status integer, amount real, created_at date, booked_on date);
  INSERT INTO kh VALUES (1, 'Acme'), (2, 'Zed');
  INSERT INTO orders VALUES (1, 1, 2, 10, '2025-01-30', '2025-02-01'), (2, 2, 3, 20, '2025-02-02', '2025-02-03'), (3, 2, 9, 40, '2025-02-02', '2025-02-03');`;
const report = `SELECT k.name, ROUND(SUM(o.amount), 2) AS net_sales FROM orders o JOIN kh k ON k.bh = o.gmf
  WHERE o.status IN (2, 3) AND o.created_at >= '2025-01-01' GROUP BY k.name`;

it.each([
  [
    'report',
    coded,
    `${report}; nonsense; SELECT sum(amount) AS secret FROM orders, kh WHERE gmf = bh AND name = 'Acme' AND created_at > :day`,
  ],
  ['view', `${coded} CREATE VIEW v AS ${report}`, ''],
])('learns the join, the time and the statuses from a %s', async (_, sql, reportSql) => {
  const warnings: string[] = [];
  const { draft, rows } = await drafted(await databaseOn(sqlite, sql), {
    reportSql,
    onWarning: ({ text }) => warnings.push(text),
  });
  const period = { start: '2025-02-01', end: '2025-03-01' };
  expect(await rows({ metrics: ['net_sales', 'order_count'], by: ['kh'], period })).toEqual([['Zed', 20, 1]]);
  expect(formatModelDraft(draft, '')).not.toMatch(/secret|Acme/);
  expect(warnings).toEqual(reportSql ? [expect.stringMatching(/: 2\.$/)] : []);
});

it('learns a join from the query history, and keeps none of its values', async () => {
  const database = await databaseOn(sqlite, coded);
  const queryHistory = async () => [
    "SELECT SUM(amount) AS secret FROM orders JOIN kh ON bh = gmf WHERE name = 'Acme' AND id IN (...) AND status <> $1",
  ];
  const { draft } = await drafted({ ...database, driver: { ...database.driver, queryHistory } });
  expect(draft.tables.orders.joins).toEqual({ gmf: 'kh.bh' });
  expect(formatModelDraft(draft, '')).not.toMatch(/secret|Acme/);
});

it('declines a join on an unproven key that repeats beyond the rows that the draft read', async () => {
  const database = await databaseOn(
    sqlite,
    `CREATE TABLE customers AS WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 100005) SELECT CAST(id AS integer) AS id FROM n;
    INSERT INTO customers VALUES (1);
    CREATE TABLE orders (id integer PRIMARY KEY, customer_id integer, amount real); INSERT INTO orders VALUES (1, 1, 5)`,
  );
  const { draft } = await drafted(database);
  expect(draft.tables.customers.key).toEqual(['id']);
  const datasource = datasourceFor(database);
  const schema = await datasource.schema();
  const model = modelFrom(formatModelDraft(draft, ''), schema, datasource.dialect);
  const { guard } = unrestrictedAccess(schema, model, datasource.dialect);
  const run = (sql: string) => withKeysChecked(datasource, schema, model, Date.now).run(guard(sql, 'defined'));
  expect((await run('SELECT count(*) FROM orders')).result.rows).toEqual([['1']]);
  await expect(run('SELECT sum(amount) FROM orders JOIN customers c ON c.id = customer_id')).rejects.toThrow(
    'count rows twice',
  );
});

it('gives a word for money to the amount, and not to the count', async () => {
  const { draft } = await drafted(
    await databaseOn(
      sqlite,
      `CREATE TABLE loans (id integer PRIMARY KEY, principal real, loan_date date); INSERT INTO loans VALUES (1, 5, '2025-01-01')`,
    ),
  );
  expect(draft.metrics.loan_principal.names).toContain('放款');
  expect(draft.metrics.loan_count.names).toContain('放款笔数');
});

it('does not let a column of targets answer to the name of the actual figure', async () => {
  const { draft } = await drafted(
    await databaseOn(
      sqlite,
      `CREATE TABLE shop_targets (month text, revenue real); INSERT INTO shop_targets VALUES ('2025-01', 5), ('2025-02', 6)`,
    ),
  );
  const names = Object.values(draft.metrics).flatMap((each) => each.names);
  expect(names).toContain('revenue target');
  expect(names).not.toContain('revenue');
});

it.each([
  ['all rows', 30, { owner_id: 'employees.id' }],
  ['only the oldest rows', 100_000, {}],
])('joins by a role, where %s match', async (_, newestId, joins) => {
  const { draft } = await drafted(
    await databaseOn(
      sqlite,
      `CREATE TABLE employees (id integer PRIMARY KEY, name text);
      CREATE TABLE events (id integer PRIMARY KEY, owner_id integer);
      CREATE TEMP VIEW n AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60000) SELECT i FROM n;
      INSERT INTO employees SELECT i, 'e' || i FROM n WHERE i <= 30;
      INSERT INTO events SELECT i, 1 + i % CASE WHEN i <= 12000 THEN 30 ELSE ${newestId} END FROM n`,
    ),
  );
  expect(draft.tables.events?.joins).toEqual(joins);
});

it('dates customers by their only date if it rises with the rows, under the prefix of a system', async () => {
  const days = Array.from({ length: 25 }, (_, at) => `(${at}, '2025-01-${String(at + 1).padStart(2, '0')}')`);
  const { draft, names } = await drafted(
    await databaseOn(
      sqlite,
      `CREATE TABLE xyz_customer (id integer PRIMARY KEY, filed_on date); INSERT INTO xyz_customer VALUES ${days};
      CREATE TABLE xyz_room (id integer PRIMARY KEY); CREATE TABLE xyz_shelf (id integer PRIMARY KEY)`,
    ),
  );
  expect(draft.tables.xyz_customer.time).toBe('filed_on');
  expect(names).toContain('customers');
  expect(names).not.toContain('new customers');
});
