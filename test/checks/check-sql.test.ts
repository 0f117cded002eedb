import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { checkFindingText } from '../../cards/wording/check-findings.js';
import { packagePath } from '../../src/base/package-path.js';
import { checkSql } from '../../src/checks/check-sql.js';
import { missingColumnHints } from '../../src/checks/missing-column-hints.js';
import { loadTestAgentData, type TestAgentData, testCalendar } from '../support/agent-data.js';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { storeSql } from './store.js';

const march = { start: '2025-03-01', end: '2025-04-01', unit: 'month' };
const april = { start: '2025-04-01', end: '2025-05-01', unit: 'month' };
const june = { start: '2025-06-01', end: '2025-07-01', unit: 'month' };
const marchFifth = { start: '2025-03-05', end: '2025-03-06', unit: 'day' };
const withItems = 'FROM orders o JOIN items i ON i.order_id = o.id';
/** Tables with keys of their own, and links between them that nobody declared. */
const looselyLinked = `
  CREATE TABLE users (id INTEGER PRIMARY KEY);
  CREATE TABLE sellers (user_id INTEGER PRIMARY KEY);
  CREATE TABLE shops (owner_id INTEGER, opener_id INTEGER,
    FOREIGN KEY (owner_id) REFERENCES sellers (user_id), FOREIGN KEY (opener_id) REFERENCES users (id));
  CREATE TABLE days (dt DATE PRIMARY KEY);
  CREATE TABLE rates (set_on DATE PRIMARY KEY);
  CREATE TABLE bills (sent_on DATE, paid_on DATE,
    FOREIGN KEY (sent_on) REFERENCES days (dt), FOREIGN KEY (paid_on) REFERENCES rates (set_on))`;

for (const engine of testEngines) {
  describe.skipIf(engine.missing)(`checks on ${engine.name} SQL`, () => {
    let database: TestDatabase;
    let setting: TestAgentData;
    beforeAll(async () => {
      database = await engine.create(`${storeSql(engine.name)}; ${looselyLinked}`);
      setting = await loadTestAgentData(database, packagePath('test/checks/store.yaml'));
    });
    afterAll(() => database?.drop());
    const check = (sql, more = {}) =>
      checkSql(sql, {
        ...setting,
        periods: [],
        unresolvedPeriod: false,
        calendar: testCalendar('2025-06-10'),
        ...more,
      });
    /** A doubt ends in a question mark. */
    const kinds = async (sql, more = {}) =>
      (await check(sql, more)).map(({ kind, certain }) => kind + (certain ? '' : '?')).join();

    it.each([
      [`SELECT sum(o.total) ${withItems}`, 'inflated'],
      [`SELECT avg(total) ${withItems}`, 'inflated'],
      [`SELECT count(o.id) ${withItems}`, 'inflated'],
      [`SELECT p.category, sum(o.total) ${withItems} JOIN products p ON p.id = i.product_id GROUP BY 1`, 'inflated'],
      ['SELECT sum(o.total) FROM orders o, items i WHERE i.order_id = o.id', 'inflated'],
      [`SELECT sum(y.amount) ${withItems} JOIN payments y ON y.order_id = o.id`, 'inflated'],
      ['SELECT sum(amount) FROM payments JOIN items USING (order_id)', 'inflated'],
      [`WITH t AS (SELECT sum(o.total) AS v ${withItems}) SELECT v FROM t`, 'inflated'],
      [`WITH t AS (SELECT o.*, i.quantity ${withItems}) SELECT status, sum(total) FROM t GROUP BY status`, 'inflated'],
      [
        `WITH paid AS (SELECT order_id, sum(amount) AS v FROM payments GROUP BY order_id)
         SELECT sum(v) FROM paid JOIN items i ON i.order_id = paid.order_id`,
        'inflated',
      ],
      [`SELECT count(*) AS order_count ${withItems}`, 'inflated?'],
      [`SELECT sum(o.total) ${withItems} WHERE i.quantity > 1`, 'inflated?'],
      ['SELECT sum(p.price) FROM items i JOIN products p ON p.id = i.product_id', 'inflated?'],
      [`SELECT sum(i.quantity), count(i.id), count(*), count(DISTINCT o.id), max(o.total) ${withItems}`, ''],
      ['SELECT sum(i.quantity * p.price) FROM items i JOIN products p ON p.id = i.product_id', ''],
      ['SELECT c.country, sum(o.total) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY 1', ''],
      [`SELECT o.id, count(o.id) ${withItems} GROUP BY o.id`, ''],
      ['SELECT sum(total) FROM orders o WHERE EXISTS (SELECT 1 FROM items i WHERE i.order_id = o.id)', ''],
      ['SELECT sum(o.total) FROM orders o JOIN (SELECT DISTINCT order_id FROM items) i ON i.order_id = o.id', ''],
      [
        `WITH q AS (SELECT order_id, sum(quantity) AS n FROM items GROUP BY 1)
         SELECT sum(o.total), sum(q.n) FROM orders o JOIN q ON q.order_id = o.id`,
        '',
      ],
      [`WITH t AS (SELECT DISTINCT o.id, o.total ${withItems}) SELECT sum(total) FROM t`, ''],
    ])('joins: %s', async (sql, expected) => expect(await kinds(sql)).toBe(expected));

    it.each([
      ['orders o JOIN items i ON i.id = o.id', 'Join them with items.order_id = orders.id.'],
      ['orders o, customers c WHERE c.id = o.id', 'Join them with orders.customer_id = customers.id.'],
      [
        'orders o JOIN products p ON p.id = o.customer_id',
        'Join them with items.product_id = products.id and items.order_id = orders.id.',
      ],
      ['(SELECT id AS k FROM orders) o JOIN items i ON i.product_id = o.k', 'items.product_id and orders.id are keys'],
    ])('refuses keys of different things: %s', (joined, said) =>
      expect(check(`SELECT count(*) FROM ${joined}`)).rejects.toThrow(said),
    );

    it.each([
      'payments y JOIN items i ON i.order_id = y.order_id',
      'orders a JOIN orders b ON a.customer_id = b.id',
      'orders o JOIN items i ON i.order_id = o.id AND i.product_id = o.customer_id',
      'customers c JOIN items i ON i.quantity = c.age',
      'users u JOIN sellers s ON s.user_id = u.id',
      'users u JOIN shops s ON s.owner_id = u.id',
      'users u JOIN customers c ON c.id = u.id',
      'days d JOIN bills b ON b.paid_on = d.dt',
    ])('allows a join that may be meant: %s', (joined) => expect(kinds(`SELECT 1 FROM ${joined}`)).resolves.toBe(''));

    it('refuses a date as the bound of a number', async () => {
      for (const test of ["age >= '2025-01-01'", "'2025-01-01' > age", "age BETWEEN '2025-01-01' AND '2025-12-31'"])
        await expect(check(`SELECT id FROM customers WHERE ${test}`)).rejects.toThrow('customers.age holds numbers');
    });

    it('refuses a plain column beside a total, unless it can have only one value', async () => {
      await expect(check('SELECT status, sum(total) FROM orders')).rejects.toThrow('status is neither aggregated');
      await expect(check('SELECT total / sum(total) FROM orders')).rejects.toThrow('total is neither aggregated');
      expect(await kinds("SELECT status, sum(total) FROM orders WHERE status = 'paid'")).toBe('');
      expect(await kinds('SELECT status, sum(total) OVER () FROM orders')).toBe('');
      const extreme = kinds('SELECT id, max(total) FROM orders').catch(({ code }) => code);
      expect(await extreme).toBe(engine.name === 'sqlite' ? '' : 'sql_invalid');
    });

    const oldest = 'SELECT id FROM customers ORDER BY age DESC LIMIT';
    const ofCustomer = 'JOIN orders o ON o.customer_id = p.id JOIN customers c ON c.id = p.id';
    it.each([
      'WITH p AS (SELECT 100 AS goal) SELECT sum(total) - goal FROM orders, p',
      'WITH a AS (SELECT count(*) AS n FROM items), p AS (SELECT n * 2 AS m FROM a) SELECT m, sum(total) FROM orders, p',
      `WITH p AS (${oldest} 1) SELECT c.country, sum(total) FROM p ${ofCustomer}`,
      `WITH p AS (SELECT id FROM customers WHERE id = 1) SELECT c.country, sum(total) FROM p ${ofCustomer}`,
      "SELECT status, sum(total) FROM orders WHERE status IN ('paid')",
      "SELECT status, sum(total) FROM orders WHERE lower(status) = 'paid'",
      "SELECT status, sum(total) FROM orders WHERE (status = 'paid' AND id > 0)",
      ...(engine.name === 'sqlite' ? ['SELECT id, max(total, 0), min(total, 30) FROM orders'] : []),
    ])('allows a column that has one value: %s', async (sql) => expect(await kinds(sql)).toBe(''));

    it.each([
      `WITH p AS (${oldest} 2) SELECT c.country, sum(total) FROM p ${ofCustomer}`,
      "SELECT status, sum(total) FROM orders WHERE status IN ('paid', 'open')",
      "SELECT status, sum(total) FROM orders WHERE status NOT IN ('paid')",
      'SELECT status, median(total) FROM orders',
    ])('refuses a column that has several: %s', (sql) => expect(check(sql)).rejects.toThrow('neither aggregated'));

    const both = '(SELECT total AS v FROM orders UNION SELECT amount FROM payments) u';
    it.each([
      `SELECT v FROM (SELECT * FROM ${both}) t`,
      `SELECT (SELECT count(*) FROM orders WHERE total = v) FROM ${both}`,
      ...({
        sqlite: ['SELECT rowid FROM orders ORDER BY status COLLATE NOCASE'],
        mysql: ['SELECT avg(TIMESTAMPDIFF(DAY, ordered_at, due)) FROM orders'],
        postgres: [
          'SELECT count FROM (SELECT count(*) FROM orders) t',
          'SELECT to_jsonb(o), total::money FROM orders o',
        ],
        duckdb: ['SELECT rowid FROM orders'],
      }[engine.name] ?? []),
    ])('misses no column in what the engine runs: %s', async (sql) => {
      await database.raw(sql);
      expect(missingColumnHints(sql, setting.reader)).toEqual([]);
    });

    it.each([
      [
        'SELECT o.country FROM orders o',
        'orders has no column country, only id, customer_id, status, total, ordered_at, due. The column country is in customers. Join customers with orders.customer_id = customers.id.',
      ],
      [
        'SELECT customers.age FROM items',
        'customers is not in FROM. Join customers with items.order_id = orders.id and orders.customer_id = customers.id.',
      ],
      ['SELECT orders.total FROM orders o', 'Write o.total, since orders is called o here.'],
      ['SELECT id FROM orders WHERE EXISTS (SELECT tax FROM items)', 'No table has a column tax.'],
      ['SELECT status AS s, count(*) AS n FROM orders o GROUP BY s HAVING n > 1', ''],
      ['SELECT v FROM (SELECT total AS v FROM orders) t, payments JOIN items USING (order_id)', ''],
    ])('says where a column is: %s', (sql, said) => expect(missingColumnHints(sql, setting.reader).join()).toBe(said));

    it('reads a quoted name as the engine does', async () => {
      const name = setting.reader.dialect.quoteName('Total');
      const rows = `WITH t AS (SELECT o.total AS ${name} ${withItems})`;
      expect(await kinds(`${rows} SELECT sum(${name}) FROM t`)).toBe('inflated');
      expect(missingColumnHints(`${rows} SELECT sum(Total) FROM t`, setting.reader)).toEqual(
        engine.name === 'postgres' ? ['Write "Total", with the quotes and in that case, for Total.'] : [],
      );
    });

    const sum = 'SELECT sum(total) FROM orders';
    it.each([
      [`${sum} WHERE ordered_at >= '2025-03-01' AND ordered_at < '2025-04-01'`, [march], ''],
      [`${sum} WHERE CAST(ordered_at AS DATE) BETWEEN '2025-03-01' AND '2025-03-31'`, [march], ''],
      [`${sum} WHERE due BETWEEN '2025-03-01' AND '2025-03-31'`, [march], ''],
      [`${sum} WHERE ordered_at BETWEEN '2025-03-01' AND '2025-03-31 23:59:59'`, [march], ''],
      [`${sum} WHERE ordered_at >= '2025-03-01' AND ordered_at < '2025-05-01'`, [march, april], ''],
      [`${sum} WHERE ordered_at >= '2025-06-01'`, [june], ''],
      [`${sum} WHERE ordered_at BETWEEN '2025-03-01' AND '2025-03-31'`, [march], 'last_day_lost'],
      [`${sum} WHERE due BETWEEN '2025-03-01' AND '2025-04-01'`, [march], 'period_differs'],
      [`${sum} WHERE ordered_at >= '2024-03-01' AND ordered_at < '2024-04-01'`, [march], 'period_differs'],
      [`${sum} WHERE ordered_at >= '2025-03-01'`, [march], 'period_differs?'],
      [sum, [march], 'period_missing'],
      [
        `SELECT sum(total) AS "march_2025" FROM orders`.replaceAll('"', engine.dialect.quoteName('')[0]),
        [march],
        'period_missing',
      ],
      [`${sum} WHERE ordered_at >= '2025-01-01'`, [], ''],
      [`${sum} WHERE due < ordered_at`, [], ''],
      [`${sum} WHERE ordered_at < '2025-04-01'`, [march], ''],
      [`${sum} WHERE due = '2025-03-31'`, [march], ''],
      [
        `SELECT (${sum} WHERE due >= '2025-06-01' AND due < '2025-06-09'), (${sum} WHERE due >= '2024-06-01' AND due < '2024-06-09')`,
        [june],
        '',
      ],
      [`${sum} WHERE due >= '2025-03-01' AND due < '2025-04-01'`, [march, june], 'period_differs?'],
      [`${sum} WHERE due = '2025-03-06'`, [marchFifth], 'period_differs'],
      [`${sum} WHERE due >= '2025-03-05' AND due < '2025-03-21'`, [marchFifth], ''],
      [`${sum} WHERE due > '2025-03-05'`, [marchFifth], ''],
      [sum, [], ''],
    ])('periods: %s', async (sql, periods, expected) => expect(await kinds(sql, { periods })).toBe(expected));

    it('reads a month as the engine spells it', async () => {
      const month = {
        sqlite: "strftime('%Y-%m', ordered_at)",
        mysql: "date_format(ordered_at, '%Y-%m')",
        postgres: "to_char(ordered_at, 'YYYY-MM')",
        duckdb: "strftime(ordered_at, '%Y-%m')",
        hive: "date_format(ordered_at, 'yyyy-MM')",
        trino: "date_format(ordered_at, '%Y-%m')",
        clickhouse: "formatDateTime(ordered_at, '%Y-%m')",
      }[engine.name];
      expect(await kinds(`${sum} WHERE ${month} = '2025-03'`, { periods: [march] })).toBe('');
      expect(await kinds(`${sum} WHERE ${month} = '2025-04'`, { periods: [march] })).toBe('period_differs');
    });

    it('allows any period when the question has one that code did not understand', async () => {
      expect(await kinds(`${sum} WHERE ordered_at >= '2025-04-18'`, { unresolvedPeriod: true })).toBe('');
      expect(await kinds(sum, { periods: [march], inherited: true })).toBe('period_missing?');
    });

    const truncates = ['sqlite', 'postgres', 'trino'].includes(engine.name);
    it.each([
      ["SELECT sum(CASE WHEN status = 'paid' THEN 1 ELSE 0 END) / count(*) FROM orders", 'integer_division'],
      ['SELECT 100 * sum(quantity) / nullif(count(*), 0) FROM items', 'integer_division'],
      [
        'WITH t AS (SELECT count(*) AS a, count(DISTINCT order_id) AS b FROM items) SELECT a / b FROM t',
        'integer_division',
      ],
      ['SELECT (SELECT count(*) FROM items) / (SELECT count(*) FROM orders)', 'integer_division'],
      ['SELECT age / 10 FROM customers', 'integer_division?'],
      ['SELECT age / 10 * 10 FROM customers', ''],
      ['SELECT age / 10, count(*) FROM customers GROUP BY 1', ''],
      ['WITH t AS (SELECT sum(quantity) / 100 AS v FROM items) SELECT round(v, 2) FROM t', 'integer_division'],
      ['SELECT sum(quantity) * 1.0 / count(*) FROM items', ''],
      ['SELECT avg(quantity) / count(*) FROM items', ''],
    ])('division: %s', async (sql, expected) => expect(await kinds(sql)).toBe(truncates ? expected : ''));

    const from = (condition) => `SELECT count(*) FROM customers WHERE ${condition}`;
    it('offers the stored value for a synonym or a slip', async () => {
      expect(await check(from("country = '美国'"))).toMatchObject([
        { kind: 'unknown_value', near: 'USA', certain: true },
      ]);
      const [slip] = await check(from("country IN ('USA', 'Austria')"));
      expect(slip).toMatchObject({ value: 'Austria', near: 'Australia', certain: false });
      expect(checkFindingText(slip, 'en')).toBe('customers.country has no value “Austria”. Did you mean “Australia”?');
      expect(await kinds(from("country <> 'Narnia'"))).toBe('');
    });

    it('doubts a pattern that no value holds', async () => {
      expect(await kinds(from("country LIKE '%Narnia%'"))).toBe('unknown_value?');
      expect(await kinds(from("country LIKE 'Germ%' OR country LIKE '%s_ral%'"))).toBe('');
    });

    it('needs no repair for another spelling, which is covered when the query runs', async () => {
      expect(await kinds(from("country = 'germany'"))).toBe('');
    });

    it('keeps stored values from a model that may not see them', async () => {
      const [finding] = await check(from("country = 'Germny'"), { valuesToModel: false });
      expect(finding.near).toBe('Germany');
      expect(finding.repair).not.toMatch(/Germany|USA/);
    });

    it('offers no value from rows that the person may not see', async () => {
      const grants = [{ who: 'everyone', tables: '*', rows: { customers: "country = 'USA'" } }];
      const findings = await check(
        from("country = 'Germny'"),
        await loadTestAgentData(database, undefined, { grants }),
      );
      expect(JSON.stringify(findings)).not.toContain('Germany');
    });

    it('quotes the aggregate as it was written', async () => {
      const [finding] = await check(`SELECT round(SUM(coalesce(o.total, 0)), 2) ${withItems}`);
      expect(finding).toMatchObject({ aggregate: 'SUM(coalesce(o.total, 0))', table: 'orders', by: 'items' });
      expect(checkFindingText(finding, 'zh-CN')).toContain('重复计算');
    });
  });
}
