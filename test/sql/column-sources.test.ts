import { describe, expect, it } from 'vitest';
import { duckdbDialect } from '../../src/datasources/duckdb/dialect.js';
import { mysqlDialect } from '../../src/datasources/mysql/dialect.js';
import { postgresDialect } from '../../src/datasources/postgres/dialect.js';
import { sqliteDialect } from '../../src/datasources/sqlite/dialect.js';
import { parseSqlQuery } from '../../src/sql/parser/parse.js';
import { traceColumnSources } from '../../src/sql/resolver/column-sources.js';
import { resolveInSchema } from '../../src/sql/resolver/resolve-names.js';

const table = (name, columns) => ({
  name,
  path: ['main', name],
  kind: 'table',
  columns: columns.split(' ').map((each) => ({ name: each, type: 'text', nativeType: 'text', nullable: true })),
  primaryKey: [],
  uniqueKeys: [],
  foreignKeys: [],
});
const schema = {
  defaultSchema: 'main',
  tables: [table('users', 'id name phone'), table('orders', 'id user_id amount'), table('Staff', 'FullName pay')],
};

/** `f(…)` for a computed column, and a question mark if its sources are not all known. Write quoted names with `"`. */
function sourcesOf(sql, dialect) {
  const quoted = sql.replace(/"([^"]*)"/g, (_, name) => dialect.quoteName(name));
  const resolved = resolveInSchema(parseSqlQuery(quoted, dialect.grammar), schema, dialect.grammar);
  return resolved.result.fields.map((field) => {
    const { origins, unchanged, complete } = traceColumnSources(field, resolved);
    const names = origins.map(({ use, column }) => `${use.table.name}.${column.name}`).sort();
    return (unchanged ? names.join(' ') : `f(${names.join(' ')})`) + (complete ? '' : '?');
  });
}

describe.each([sqliteDialect, mysqlDialect, postgresDialect, duckdbDialect])('column sources on $name', (dialect) => {
  it.each([
    ['SELECT u.name AS n, (phone), 1 FROM users u WHERE id > 0', ['users.name', 'users.phone', 'f()']],
    ['SELECT * FROM (SELECT u.* FROM users u) t', ['users.id', 'users.name', 'users.phone']],
    ['SELECT x FROM (SELECT concat(name, phone) AS x FROM users) t', ['f(users.name users.phone)']],
    ['SELECT count(*), count(amount), sum(amount) FROM orders', ['f()', 'f(orders.amount)', 'f(orders.amount)']],
    ['WITH t (a, b) AS (SELECT phone, lower(name) FROM users) SELECT b, a FROM t', ['f(users.name)', 'users.phone']],
    ['WITH t AS (SELECT phone AS id FROM users) SELECT id FROM t', ['users.phone']],
    ["SELECT id, name FROM users UNION SELECT user_id, 'x' FROM orders", ['orders.user_id users.id', 'f(users.name)']],
    ['SELECT (SELECT phone FROM users WHERE id = o.user_id) FROM orders o', ['users.phone']],
    ["SELECT EXISTS (SELECT 1 FROM users WHERE phone = '1')", ['f(users.phone)']],
    ['SELECT 1 + (SELECT * FROM (SELECT amount FROM orders) t)', ['f(orders.amount)']],
    ['SELECT rank() OVER w FROM orders WINDOW w AS (ORDER BY amount)', ['f(orders.amount)']],
    [
      'WITH RECURSIVE r (a, b, c) AS (SELECT * FROM users UNION ALL SELECT b, c, a FROM r) SELECT a FROM r',
      ['users.id users.name users.phone'],
    ],
    ['SELECT nothing, id + nothing FROM users', ['f()?', 'f(users.id)?']],
    ['SELECT x FROM nowhere', ['f()?']],
    ['SELECT S."FullName", PAY FROM "Staff" s', ['Staff.FullName', 'Staff.pay']],
    ['WITH "My Rows" AS (SELECT phone AS "A b" FROM USERS) SELECT "My Rows"."A b" FROM "My Rows"', ['users.phone']],
  ])('%s', (sql, expected) => expect(sourcesOf(sql, dialect)).toEqual(expected));

  it.each([
    ['SELECT FullName FROM "Staff"', 'f()?', 'Staff.FullName'],
    ['SELECT "PAY" FROM "Staff"', 'f()?', 'Staff.pay'],
    ['WITH "Users" AS (SELECT amount AS id FROM orders) SELECT id FROM Users', 'users.id', 'orders.amount'],
    ['SELECT (SELECT Name FROM (SELECT amount AS "Name" FROM orders) t) FROM users', 'users.name', 'orders.amount'],
  ])('keeps the case of a quoted name only on PostgreSQL: %s', (sql, onPostgres, elsewhere) =>
    expect(sourcesOf(sql, dialect)).toEqual([dialect === postgresDialect ? onPostgres : elsewhere]),
  );
});

it.each([
  ['SELECT * EXCLUDE (id) REPLACE (upper(phone) AS name) FROM users', ['f(users.phone)', 'users.phone']],
  ['SELECT u, phone.area FROM users u', ['f(users.id users.name users.phone)', 'f(users.phone)']],
  ["SELECT part FROM users, unnest(string_split(phone, '-')) t (part)", ['f(users.phone)']],
  ['SELECT v FROM (VALUES (1), ((SELECT max(amount) FROM orders))) t (v)', ['f(orders.amount)']],
  [
    'SELECT id, name FROM users UNION ALL BY NAME SELECT amount AS name, id FROM orders',
    ['orders.id users.id', 'orders.amount users.name'],
  ],
])('follows DuckDB’s own forms: %s', (sql, expected) => expect(sourcesOf(sql, duckdbDialect)).toEqual(expected));
