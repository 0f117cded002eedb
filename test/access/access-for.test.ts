import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { DataReader } from '../../src/access/access.js';
import type { Grant } from '../../src/access/grants/grant.js';
import type { Identity } from '../../src/access/people/person.js';
import { loadSemanticModel } from '../../src/semantic/load/load-model.js';
import type { SemanticModel } from '../../src/semantic/model.js';
import { companySql } from '../guard/company.js';
import { codeOf, problemOf } from '../guard/fixture.js';
import { createTestReader } from '../support/data-reader.js';
import { type TestDatabase, testEngines } from '../support/databases.js';

const regional: Grant = {
  who: 'regional',
  tables: '*',
  rows: { orders: 'region_id in (select id from regions where name = :region)' },
  allRows: ['products'],
  hide: ['products.cost'],
};
const inRegion = (...region: string[]) => ({ groups: { regional: { region } } });

for (const engine of testEngines) {
  describe.skipIf(engine.missing)(`grants on ${engine.name}`, () => {
    let database: TestDatabase;
    let bare: SemanticModel;
    beforeAll(async () => {
      database = await engine.create(companySql);
      bare = loadSemanticModel(undefined, await database.driver.introspect(), engine.dialect);
    });
    afterAll(() => database.drop());

    const as = (grants: Grant[], identity?: Partial<Identity>, model?: Partial<SemanticModel>) =>
      createTestReader(database, { grants, identity, model: { ...bare, ...model } });
    const ids = async (reader: DataReader, table: string) =>
      (await reader.read(`SELECT id FROM ${table} ORDER BY id`)).rows.map(([id]) => Number(id));
    const tables = (reader: DataReader) => reader.schema.tables.map(({ name }) => name).sort();

    it('limits a table by its rule, and the tables that point at it', async () => {
      const east = await as([regional], inRegion('华东'));
      expect([await ids(east, 'orders'), await ids(east, 'items')]).toEqual([
        [1, 2, 5],
        [1, 2],
      ]);
      expect(east.guard('SELECT 1 FROM items, products', 'free')).toMatchObject({
        tables: ['items', 'products'],
        limitedTables: ['items'],
      });
    });

    it.each([
      ['name = :region', ['South', "O'Hare"], [2, 3]],
      ["name in ('华东', :region)", ['South', "O'Hare"], [1, 2, 3]],
      ['name <> :region', ['South', "O'Hare"], [1]],
      ['name like :region', ['S%', 'O%'], [2, 3]],
      ['id + 0 < :region', ['2'], [1]],
      ['id + 0 = :region', ['2'], [2]],
      ['name = :region', ["x' OR '1' = '1", '\\', ') OR (1 = 1'], []],
      ['name = :region or id = 1', [], []],
      ["name = ':region' -- :other", [], []],
    ])('binds %s to %j as values', async (rule, values, expected) => {
      const reader = await as([{ who: 'regional', tables: '*', rows: { regions: rule } }], inRegion(...values));
      expect(await ids(reader, 'regions')).toEqual(expected);
    });

    it('binds the person, and gives no rows to one with no email', async () => {
      const grants: Grant[] = [{ who: 'everyone', tables: ['orders'], rows: { orders: 'owner = :user.email' } }];
      expect(await ids(await as(grants, { email: 'Ana@Example.com' }), 'orders')).toEqual([1, 4]);
      expect(await ids(await as(grants, { id: 'feishu:user:ou_1', email: undefined }), 'orders')).toEqual([]);
    });

    it("applies the model's filter to its table and to the rows that belong to what it drops", async () => {
      const model = { tables: [{ name: 'orders', names: [], key: [], columns: [], filter: "status <> 'test'" }] };
      const all = await as([{ who: 'everyone', tables: '*' }], {}, model);
      expect([await ids(all, 'orders'), await ids(all, 'items')]).toEqual([
        [1, 3, 4, 5],
        [1, 3, 4, 5],
      ]);
      expect(all.guard('SELECT id FROM items', 'free').limitedTables).toEqual([]);
      expect(await ids(await as([regional], inRegion('华东'), model), 'items')).toEqual([1]);
    });

    it('follows declared joins', async () => {
      const joins = [{ from: 'totals', columns: ['region'], to: 'regions', references: ['name'] }];
      const reader = await as([{ who: 'everyone', tables: '*', rows: { regions: 'id = 1' } }], {}, { joins });
      expect(reader.guard('SELECT * FROM totals', 'free').limitedTables).toEqual(['totals']);
    });

    if (engine.name !== 'sqlite') return;

    it('reads "*" beside rows or hide as the limited tables and their parents, and never a view', async () => {
      const east = await as([regional], inRegion('华东'));
      expect(tables(east)).toEqual(['items', 'orders', 'products', 'regions']);
      expect(problemOf(() => east.guard('SELECT * FROM TOTALS', 'free'))).toMatchObject({
        code: 'forbidden',
        message: 'You have no access to the table "TOTALS".',
      });
      expect(problemOf(() => east.guard('SELECT * FROM total', 'free'))?.message).toBe('Unknown table "total".');
      expect(
        tables(await as([{ ...regional, tables: ['catalogue', 'totals'], allRows: [] }], inRegion('华东'))),
      ).toEqual([]);
      const named = await as([{ ...regional, allRows: ['catalogue'] }], inRegion('华东'));
      expect((await named.read('SELECT * FROM catalogue')).columns.map(({ name }) => name)).toEqual(['name']);
    });

    it('names nothing unseen in the schema, examples or terms', async () => {
      const reader = await as(
        [{ who: 'everyone', tables: ['items', 'products'], hide: ['products.cost'] }],
        {},
        {
          examples: ['name FROM products', 'cost FROM products', 'id FROM orders'].map((sql) => ({
            question: '',
            sql: `SELECT ${sql}`,
          })),
          terms: ['products by name', 'price less cost', '没有orders的商品'].map((means) => ({ names: ['x'], means })),
        },
      );
      expect(JSON.stringify([reader.schema, reader.model])).not.toMatch(/cost|orders/);
      expect([reader.model.examples.length, reader.model.terms.length]).toEqual([1, 1]);
    });

    it.each([
      ['ANA@example.com', {}, true],
      ['slack:user:U1', { id: 'slack:user:U1' }, true],
      ['feishu:department:od-1', { memberOf: ['feishu:department:od-1'] }, true],
      ['finance', { groups: { finance: {} } }, true],
      ['finance', { groups: { sales: {} } }, false],
      ['constructor', {}, false],
    ])('matches who: %s against %j', async (who, identity, matches) => {
      expect(codeOf(await as([{ who, tables: '*' }], identity), 'SELECT 1')).toBe(matches ? 'accepted' : 'no_grant');
    });

    it('gives an outsider nothing, even by name', async () => {
      const guest = await as([{ who: ['everyone', 'ana@example.com'], tables: '*' }], { outsider: true });
      expect([codeOf(guest, 'SELECT 1'), tables(guest), guest.grants]).toEqual(['outsider', [], []]);
    });

    it("does not lend one group's attributes to another's grant", async () => {
      expect(
        await ids(await as([regional], { groups: { regional: {}, other: { region: ['South'] } } }), 'orders'),
      ).toEqual([]);
    });

    it('counts modelSql: false grants only for defined statements', async () => {
      const grants: Grant[] = [{ who: 'everyone', tables: ['orders', 'totals'], modelSql: false }, regional];
      const [plain, east] = [await as(grants), await as(grants, inRegion('华东'))];
      expect([plain.allowsFreeSql, codeOf(plain, 'SELECT 1'), codeOf(east, 'SELECT 1 FROM totals')]).toEqual([
        false,
        'metrics_only',
        'metrics_only',
      ]);
      expect(east.guard('SELECT id FROM orders', 'defined').limitedTables).toEqual([]);
      expect(east.guard('SELECT id FROM orders', 'free').limitedTables).toEqual(['orders']);
    });

    it.each([
      { rows: { order: 'id = 1' } },
      { rows: { orders: 'regoin = 1' } },
      { rows: { orders: '1) OR (1' } },
      { hide: ['products.cots'] },
    ])('gives nothing through a grant with the mistake %j', async (mistake) => {
      expect(tables(await as([{ who: 'everyone', tables: ['orders', 'products'], ...mistake }]))).toEqual([]);
    });

    it('writes the same text and fingerprint for the same view, however it was granted', async () => {
      const own: Grant = { who: 'everyone', tables: ['orders'], rows: { orders: 'owner IS NULL' } };
      const all: Grant = { who: 'everyone', tables: '*' };
      const view = async (grants: Grant[], identity?: Partial<Identity>) => {
        const { guard, fingerprint } = await as(grants, identity);
        return { text: guard('SELECT * FROM orders', 'free').text, fingerprint };
      };
      const both = await view([regional, own], inRegion('South', '华东'));
      expect(await view([own, own, regional], inRegion('华东', 'South'))).toEqual(both);
      expect(await view([regional, all], inRegion('South'))).toEqual(await view([all]));
      const other = await view([regional, own], inRegion('South'));
      expect([other.text === both.text, other.fingerprint === both.fingerprint]).toEqual([false, false]);
    });
  });
}
