import { beforeAll, expect, it } from 'vitest';
import { checkGrants } from '../../src/access/grants/check-grants.js';
import { describeGrants } from '../../src/access/grants/describe-grants.js';
import type { Grant } from '../../src/access/grants/grant.js';
import { loadSemanticModel } from '../../src/semantic/load/load-model.js';
import type { SemanticModel } from '../../src/semantic/model.js';
import type { Dialect } from '../../src/sql/dialect.js';
import type { Schema } from '../../src/sql/schema.js';
import { companySql } from '../guard/company.js';
import { testEngines } from '../support/databases.js';

let agent: [Schema, SemanticModel, Dialect];
beforeAll(async () => {
  const [sqlite] = testEngines;
  const database = await sqlite.create(companySql);
  const schema = await database.driver.introspect().finally(() => database.drop());
  agent = [schema, loadSemanticModel(undefined, schema, sqlite.dialect), sqlite.dialect];
});

const check = (grant: Partial<Grant>) =>
  checkGrants([{ who: 'regional', tables: '*', ...grant }], { regional: ['region'], listed: undefined }, ...agent);

it.each([
  [{ who: 'regonal' }, ['who'], 'Unknown group "regonal". Did you mean "regional"?'],
  [{ tables: ['items', 'ordrs'] }, ['tables', 1], 'Unknown table "ordrs". Did you mean "orders"?'],
  [{ hide: ['products.cot'] }, ['hide', 0], 'Unknown column "cot" in "products". Did you mean "cost"?'],
  [{ allRows: ['prodcts'] }, ['allRows', 0], 'Unknown table "prodcts". Did you mean "products"?'],
  [{ rows: { orders: 'id = 1' }, allRows: ['orders'] }, ['allRows', 0], expect.stringContaining('has a row rule')],
  [{ reveal: ['email'] }, ['reveal', 0], 'Write "email" as table.column.'],
  [{ rows: { orders: 'ownr = 1' } }, ['rows', 'orders'], 'Unknown column "ownr". Did you mean "owner"?'],
  [{ rows: { orders: 'owner = = 1' } }, ['rows', 'orders'], expect.stringContaining('Syntax error near "= 1"')],
  [
    { rows: { orders: 'id in (select id from regons)' } },
    ['rows', 'orders'],
    'Unknown table "regons". Did you mean "regions"?',
  ],
  [
    { rows: { orders: 'owner = :regin' } },
    ['rows'],
    'The group "regional" has no attribute "regin". Did you mean "region"?',
  ],
  [
    { who: 'everyone', rows: { orders: 'owner = :user.mail' } },
    ['rows'],
    expect.stringContaining('Did you mean "user.email"?'),
  ],
])('names the mistake in %j', (grant, path, message) => {
  expect(check(grant)).toEqual([
    { path: [0, ...path], message, detail: expect.objectContaining({ code: expect.any(String) }) },
  ]);
});

it('finds nothing wrong with sound grants', () => {
  expect(
    check({
      who: ['regional', 'listed', 'a@example.com', 'slack:group:S1'],
      rows: { ORDERS: 'owner in (:region, :user.email)' },
    }),
  ).toEqual([]);
});

it('reports what a grant leaves unrestricted and what was guessed', () => {
  const { grants, guessed } = describeGrants(
    [{ who: 'regional', tables: '*', rows: { orders: 'id > 1' }, allRows: ['products'] }],
    ...agent,
  );
  expect(grants[0]).toMatchObject({
    unrestricted: ['products'],
    limited: [
      { table: 'items', by: ['orders'] },
      { table: 'orders', by: ['orders'] },
      { table: 'regions', by: ['orders'] },
    ],
    leftOut: [],
  });
  expect(guessed.map(({ table, column, sensitivity }) => `${table}.${column} ${sensitivity}`)).toEqual([
    'payroll.salary personal',
    'staff.email personal',
    'staff.salary personal',
    'staff.password secret',
  ]);
});
