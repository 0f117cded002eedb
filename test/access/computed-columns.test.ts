import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { resolveAccess } from '../../src/access/resolve-access.js';
import { loadSemanticModel } from '../../src/semantic/load/load-model.js';
import { createTestReader, testIdentity } from '../support/data-reader.js';
import { type TestDatabase, testEngines } from '../support/databases.js';

const shown = ({ schema }, table: string) =>
  schema.tables
    .find(({ name }) => name === table)
    .columns.map(({ name, masked }) => (masked ? `${name}*` : name))
    .join(' ');

for (const engine of testEngines) {
  describe.skipIf(engine.missing)(`computed columns on ${engine.name}`, () => {
    let db: TestDatabase;
    const tables = ['products', 'staff', 'report', 'nested', 'joined', 'counts'];
    const readerWith = (grant = {}) => createTestReader(db, { grants: [{ who: 'everyone', tables, ...grant }] });
    // Where no column can be generated, `margin` is hidden by name, and the views still follow it.
    const canGenerate = !engine.isWarehouse && engine.variant !== 'postgres11';
    const hide = canGenerate ? ['products.cost'] : ['products.cost', 'products.margin'];
    beforeAll(async () => {
      const stored = engine.name === 'duckdb' ? '' : 'STORED';
      const generated = (sql: string) => (canGenerate ? `GENERATED ALWAYS AS (${sql}) ${stored}` : '');
      // A warehouse's copy of a view has no list of columns.
      const nested = engine.isWarehouse
        ? 'AS SELECT tripled AS a, gain AS b, yearly AS c'
        : '(a, b, c) AS SELECT tripled, gain, yearly';
      db = await engine.create(`
        CREATE TABLE products (id integer, price integer, cost integer,
          margin integer ${generated('price - cost')}, doubled integer ${generated('price * 2')});
        CREATE TABLE staff (id integer, team varchar(9), salary integer);
        INSERT INTO products (id, price, cost) VALUES (1, 10, 7);
        ${canGenerate ? '' : 'UPDATE products SET margin = 3, doubled = 20;'}
        CREATE VIEW report AS SELECT p.id, p.price * 3 AS tripled, p.margin + 1 AS gain, s.salary * 12 AS yearly
          FROM products p LEFT JOIN staff s ON s.id = p.id WHERE s.team = 'a';
        CREATE ${engine.name === 'postgres' ? 'MATERIALIZED' : ''} VIEW nested ${nested} FROM report;
        CREATE VIEW joined AS SELECT * FROM staff JOIN report USING (id);
        CREATE VIEW counts AS SELECT team, count(*) AS people, count(salary) AS paid FROM staff GROUP BY team;`);
    });
    afterAll(() => db.drop());

    it('hides and masks what is computed from hidden and masked columns', async () => {
      const reader = await readerWith({ hide });
      expect(tables.map((table) => shown(reader, table))).toEqual([
        'id price doubled',
        'id team salary*',
        'id tripled yearly*',
        'a c*',
        'id team salary* tripled yearly*',
        'team people paid*',
      ]);
      expect((await reader.read('SELECT * FROM products')).rows).toEqual([['1', '10', '20']]);
      expect(JSON.stringify(reader.schema)).not.toContain('cost');
    });

    it('follows each grant, and opens a column that is named', async () => {
      expect(shown(await readerWith({ reveal: ['staff.salary'] }), 'nested')).toBe('a b c');
      expect(shown(await readerWith({ hide, reveal: '*' }), 'nested')).toBe('a c');
      const opened = await readerWith({ hide: ['products.cost'], reveal: ['counts.paid', 'products.margin'] });
      expect([shown(opened, 'counts'), shown(opened, 'nested')]).toEqual(['team people paid', 'a b c*']);
    });

    it.each([
      [undefined, 'team people* paid*'],
      ['SELECT team, ?? salary FROM staff', 'team* people* paid*'],
      ['SELECT team, ?? id FROM staff', 'team people paid'],
    ])('fails closed on the definition %s', async (definition, expected) => {
      const found = await db.driver.introspect();
      const schema = { ...found, tables: found.tables.map((table) => ({ ...table, definition })) };
      const { dialect } = engine;
      const model = loadSemanticModel(undefined, schema, dialect);
      expect(shown(resolveAccess({ identity: testIdentity(), schema, model, dialect }), 'counts')).toBe(expected);
    });
  });
}
