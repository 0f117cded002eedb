import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { DataReader } from '../../src/access/access.js';
import type { Grant } from '../../src/access/grants/grant.js';
import type { CatalogDependencies } from '../../src/catalog/catalog.js';
import type { SemanticModel } from '../../src/semantic/model.js';
import type { Schema } from '../../src/sql/schema.js';
import { createTestReader, type TestReaderOptions } from '../support/data-reader.js';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { catalogOf, memoryStore, modelFrom } from './setup.js';

const digits = Array.from({ length: 10 }, (_, digit) => `(${digit})`).join(', ');
const setup = `
  CREATE TABLE customers (id integer PRIMARY KEY, name varchar(40), region varchar(10), phone varchar(20),
    password varchar(20), grade varchar(20), remark text);
  CREATE TABLE orders (id integer PRIMARY KEY, customer_id integer, status varchar(20), margin_band varchar(20),
    FOREIGN KEY (customer_id) REFERENCES customers (id));
  CREATE TABLE products (id integer PRIMARY KEY, title varchar(40));
  CREATE TABLE digits (d integer);
  CREATE TABLE events (kind varchar(10));
  INSERT INTO customers VALUES (1, 'Acme', '华东', 'MARK-phone', 'MARK-password', 'MARK-grade', 'ask MARK@example.com'),
    (2, 'Bolt', '华东', NULL, NULL, NULL, NULL), (3, 'SOUTH-only', '华南', NULL, NULL, NULL, NULL);
  INSERT INTO orders VALUES (1, 1, 'paid', 'BAND-high'), (2, 2, 'paid', 'BAND-low'), (3, 3, 'SOUTH-held', NULL), (4, 1, NULL, NULL);
  INSERT INTO digits VALUES ${digits};
  INSERT INTO products SELECT a.d + 10 * b.d + 100 * c.d + 1000 * e.d, CONCAT('Item ', a.d, b.d, c.d, e.d)
    FROM digits a, digits b, digits c, digits e WHERE e.d < 3;
  INSERT INTO events SELECT 'click' FROM digits a, digits b, digits c, digits e, digits f;
  INSERT INTO events VALUES ('click'), ('click');`;
const yaml = `
tables: { customers: { columns: { grade: { sensitive: true } } } }
dimensions:
  region: { names: [region], table: customers, sql: region, values: { 华东: [East], 华南: [South] } }
  product: { names: [product], table: products, sql: title }
  outcome: { names: [outcome], table: orders, sql: "CASE WHEN status = 'paid' THEN customers.region ELSE 'open' END" }
  grade: { names: [grade], table: customers, sql: upper(grade) }
  number: { names: [number], table: orders, sql: id }`;
const east: Grant[] = [
  {
    who: 'everyone',
    tables: ['customers', 'orders', 'products'],
    rows: { customers: "region = '华东'" },
    allRows: ['products'],
    hide: ['orders.margin_band'],
  },
];
const revealing: Grant[] = [{ who: 'everyone', tables: '*', reveal: '*' }];
const status = { table: 'orders', column: 'status' };

for (const engine of testEngines) {
  describe.skipIf(engine.missing)(`stored values on ${engine.name}`, () => {
    let database: TestDatabase;
    let schema: Schema;
    let model: SemanticModel;
    beforeAll(async () => {
      database = await engine.create(setup);
      schema = await database.driver.introspect();
      model = modelFrom(yaml, schema, engine.dialect);
    });
    afterAll(() => database.drop());

    const open = (parts?: Partial<CatalogDependencies>) => catalogOf({ schema, model, ...parts });
    async function person(options?: TestReaderOptions) {
      const reader = await createTestReader(database, { model, ...options });
      const reads: string[] = [];
      const read: DataReader['read'] = (sql, query) => {
        reads.push(sql);
        return reader.read(sql, query);
      };
      return { ...reader, read, reads };
    }
    const dimension = (name: string) => model.dimensions.find((each) => each.name === name) ?? expect.fail(name);

    it('lists a column or a dimension, the commonest value first', async () => {
      const values = (await open()).valuesFor(await person());
      expect(await values.ofColumn(status)).toEqual({ values: ['paid', 'SOUTH-held'], complete: true });
      expect(await values.ofDimension(dimension('outcome'))).toEqual({ values: ['open', '华东'], complete: true });
      const products = await values.ofDimension(dimension('product'));
      expect([products.values.length, products.complete]).toEqual([3000, true]);
      expect(await values.ofDimension(dimension('number'))).toEqual({ values: [], complete: false });
    });

    it('stops reading a large table, and says that the list may be short', async () => {
      const values = (await open()).valuesFor(await person());
      expect(await values.ofColumn({ table: 'events', column: 'kind' })).toEqual({
        values: ['click'],
        complete: false,
      });
    });

    it('never reads a sensitive column, even for a person who may see it', async () => {
      const store = memoryStore();
      const [catalog, reader] = [await open({ store }), await person({ grants: revealing })];
      const values = catalog.valuesFor(reader);
      await catalog.warm(reader);
      const seen = [
        await catalog.recall('customers with MARK-phone, MARK-password or MARK-grade', reader),
        await values.ofDimension(dimension('grade')),
        await Promise.all(
          ['phone', 'password', 'grade'].map((column) => values.ofColumn({ table: 'customers', column })),
        ),
        [...store.entries].filter(([key]) => !key.endsWith('index')),
      ];
      expect(JSON.stringify(seen)).toContain('Acme');
      expect(JSON.stringify(seen)).not.toMatch(/MARK[-@]|mark(?:phone|pass|grade)/i);
    });

    it('shows a person nothing from rows, columns or tables that are closed to them', async () => {
      const catalog = await open();
      const [everything, limited] = [await person(), await person({ grants: east })];
      const question = 'margin band of events and SOUTH-held or paid orders by SOUTH-only in the South, BAND-high';
      await catalog.warm(everything);
      expect((await catalog.recall(question, everything)).mentioned.map(({ value }) => value)).toEqual(
        expect.arrayContaining(['SOUTH-held', 'SOUTH-only', '华南', 'BAND-high']),
      );
      const visible = await catalog.filterDefinitions(limited.model, limited, () => everything);
      const recall = () => catalog.recall(question, { ...limited, model: visible });
      // A question does not wait long for a sample.
      await expect
        .poll(async () => (await recall()).mentioned, { timeout: 60_000 })
        .toEqual([{ ...status, value: 'paid' }]);
      expect(JSON.stringify(await recall())).not.toMatch(/SOUTH|华南|BAND|margin|events/);
      const values = catalog.valuesFor(limited);
      expect(await values.ofColumn(status)).toEqual({ values: ['paid'], complete: true });
      expect((await values.ofColumn({ table: 'orders', column: 'margin_band' })).values).toEqual([]);
      expect((await values.ofColumn({ table: 'events', column: 'kind' })).values).toEqual([]);
    });

    it('reads an open table once for everyone, at once or after a restart', async () => {
      const store = memoryStore();
      const people = [await person(), await person({ grants: east }), await person()];
      const [catalog, restarted] = [await open({ store }), await open({ store })];
      const lists = await Promise.all(people.map((each) => catalog.valuesFor(each).ofDimension(dimension('product'))));
      for (const each of people) lists.push(await restarted.valuesFor(each).ofDimension(dimension('product')));
      expect(lists.map(({ values }) => values.length)).toEqual(Array(6).fill(3000));
      expect(people.flatMap(({ reads }) => reads)).toHaveLength(1);
    });

    it('does not claim to have all values when minGroupSize withholds the rare ones', async () => {
      const values = (await open()).valuesFor(await person({ minGroupSize: 2 }));
      expect(await values.ofDimension(dimension('region'))).toEqual({ values: ['华东'], complete: false });
    });

    it('serves old values while it reads new ones, and outlasts a failing read', async () => {
      let time = 0;
      const catalog = await open({ now: () => time });
      await database.exec("CREATE TABLE tags (tag varchar(9)); INSERT INTO tags VALUES ('a')");
      const withTags = await catalogOf({ schema: await database.driver.introspect(), model, now: () => time });
      const [reader, tag] = [await person(), { table: 'tags', column: 'tag' }];
      const tags = () => withTags.valuesFor(reader).ofColumn(tag);
      expect(await tags()).toEqual({ values: ['a'], complete: true });
      await database.exec("INSERT INTO tags VALUES ('b')");
      time += 3_600_000;
      expect(await tags()).toEqual({ values: ['a'], complete: false });
      await expect.poll(tags).toEqual({ values: ['a', 'b'], complete: true });

      await database.exec('DROP TABLE tags');
      time += 3_600_000;
      expect(await tags()).toEqual({ values: ['a', 'b'], complete: false });
      time += 30 * 86_400_000;
      await expect.poll(tags).toEqual({ values: [], complete: false });
      expect(await catalog.valuesFor(reader).ofColumn(tag)).toEqual({ values: [], complete: false });
    });

    it('gives a small schema whole, with a stable part that no question changes', async () => {
      const [catalog, reader] = [await open(), await person()];
      await catalog.profileAhead(reader);
      const [first, second] = [
        await catalog.recall('paid orders', reader),
        await catalog.recall('East customers', reader),
      ];
      expect([first.whole, first.tables.length, first.tables[0]?.name, second.tables[0]?.name]).toEqual([
        true,
        5,
        'orders',
        'customers',
      ]);
      expect(first.stable).toEqual(second.stable);
      expect(first.stable.profiles.flatMap(({ columns }) => columns)).toContainEqual(
        expect.objectContaining({ name: 'status', values: ['paid', 'SOUTH-held'], complete: true }),
      );
      expect(first.varying.tables).toEqual([]);
      expect(second.mentioned).toEqual([{ value: '华东', table: 'customers', column: 'region', dimension: 'region' }]);
      const withheld = await catalog.recall('paid orders', reader, { values: false });
      expect([withheld.profiles, withheld.mentioned]).toEqual([[], []]);
    });
  });
}
