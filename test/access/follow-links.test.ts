import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { loadSemanticModel } from '../../src/semantic/load/load-model.js';
import { createTestReader } from '../support/data-reader.js';
import { type TestDatabase, testEngines } from '../support/databases.js';

const setup = `
  CREATE TABLE stores (id INT, manager INT);
  CREATE TABLE staff (id INT, store INT, boss INT);
  CREATE TABLE shifts (id INT, staff INT, slot INT);
  CREATE TABLE breaks (id INT, staff INT, slot INT);
  CREATE TABLE moves (id INT, origin INT, target INT);
  INSERT INTO stores VALUES (1, 3), (2, 3), (3, NULL);
  INSERT INTO staff VALUES (1, 1, 3), (2, 1, 1), (3, 2, NULL), (4, NULL, 1), (5, 9, 1);
  INSERT INTO shifts VALUES (1, 1, 1), (2, 3, 1), (3, 2, 2);
  INSERT INTO breaks VALUES (1, 1, 1), (2, 3, 1), (3, 1, 2), (4, 2, NULL);
  INSERT INTO moves VALUES (1, 1, 3), (2, 1, 2), (3, 1, NULL), (4, NULL, NULL), (5, NULL, 2);`;

const joins = [
  ['stores', 'manager', 'staff', 'id'],
  ['staff', 'store', 'stores', 'id'],
  ['staff', 'boss', 'staff', 'id'],
  ['shifts', 'staff', 'staff', 'id'],
  ['breaks', 'staff slot', 'shifts', 'staff slot'],
  ['moves', 'origin', 'stores', 'id'],
  ['moves', 'target', 'stores', 'id'],
].map(([from, columns, to, references]) => ({
  from,
  columns: columns.split(' '),
  to,
  references: references.split(' '),
}));

for (const engine of testEngines) {
  describe.skipIf(engine.missing)(`rules through cycles, composite keys and NULL keys on ${engine.name}`, () => {
    let database: TestDatabase;
    beforeAll(async () => {
      database = await engine.create(setup);
    });
    afterAll(() => database.drop());

    async function visible(rows?: Record<string, string>, filter?: string) {
      const tables = [{ name: 'stores', names: [], key: [], columns: [], filter }];
      const model = {
        ...loadSemanticModel(undefined, await database.driver.introspect(), engine.dialect),
        joins,
        tables,
      };
      const reader = await createTestReader(database, { model, grants: [{ who: 'everyone', tables: '*', rows }] });
      const ids = async (table: string) => [
        table,
        (await reader.read(`SELECT id FROM ${table} ORDER BY id`)).rows.join(''),
      ];
      return Object.fromEntries(await Promise.all(['stores', 'staff', 'shifts', 'breaks', 'moves'].map(ids)));
    }

    it('shows a row only when it has a limited parent and all that it has are visible', async () => {
      expect(await visible({ stores: 'id <> 2' })).toEqual({
        stores: '13',
        staff: '12',
        shifts: '13',
        breaks: '1',
        moves: '13',
      });
    });

    it("lets a table's own rule keep a row with no parent, but not one with a forbidden parent", async () => {
      expect(await visible({ stores: 'id <> 2', moves: 'id > 1' })).toMatchObject({ moves: '34' });
    });

    it('drops for a filter only the rows that point at a dropped row', async () => {
      expect(await visible(undefined, 'id <> 2')).toEqual({
        stores: '13',
        staff: '1245',
        shifts: '13',
        breaks: '134',
        moves: '134',
      });
    });
  });
}

for (const engine of testEngines.filter(({ name, variant }) => /sql|postgres|duckdb/.test(name) && !variant))
  it.skipIf(engine.missing)(`follows rules and filters along a chain of 12 tables on ${engine.name}`, async () => {
    const names = Array.from({ length: 12 }, (_, at) => `t${at}`);
    const create = (name: string) =>
      `CREATE TABLE ${name} (id INT PRIMARY KEY, up INT); INSERT INTO ${name} VALUES (1, 1), (2, 2), (3, 3);`;
    const database = await engine.create(names.map(create).join(''));
    onTestFinished(() => database.drop());
    const model = {
      ...loadSemanticModel(undefined, await database.driver.introspect(), engine.dialect),
      joins: names.slice(1).map((from, at) => ({ from, columns: ['up'], to: names[at], references: ['id'] })),
      tables: [{ name: 't0', names: [], key: [], columns: [], filter: 'id <> 3' }],
    };
    async function ends(rows?: Record<string, string>) {
      const reader = await createTestReader(database, { model, grants: [{ who: 'everyone', tables: '*', rows }] });
      const sql = (table: string) =>
        `WITH a AS (SELECT id FROM (SELECT id FROM ${table}) b) SELECT id FROM a ORDER BY id`;
      return Promise.all(['t0', 't11'].map(async (table) => (await reader.read(sql(table))).rows.join('')));
    }
    expect(await ends()).toEqual(['12', '12']);
    for (const table of ['t0', 't6', 't11']) expect(await ends({ [table]: 'id > 1' }), table).toEqual(['2', '2']);
  });
