import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { formatSchemaPrompt } from '../../src/agent/prompt/schema-prompt.js';
import { planPrefix } from '../../src/catalog/recall/prefix-plan.js';
import { createTestReader } from '../support/data-reader.js';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { catalogOf, memoryStore, modelFrom, warehouse } from './setup.js';

const digits = Array.from({ length: 10 }, (_, digit) => `(${digit})`).join(', ');
const setup = `
  CREATE TABLE digits (d integer);
  INSERT INTO digits VALUES ${digits};
  CREATE TABLE shops (id integer, code varchar(9), opened varchar(20), rent varchar(20), closed_on date, phone varchar(20));
  INSERT INTO shops VALUES (1, 'a', '03/04/2024', '$1,200.50', '9999-12-31', 'MARK-1'),
    (2, 'b', '25/04/2024', 'N/A', '2025-01-02', 'MARK-2'), (3, 'b', '', '$900', NULL, 'MARK-3');
  CREATE TABLE brands (id integer);
  INSERT INTO brands VALUES (77);
  CREATE TABLE sales (serial_no integer, shop_id integer, brand_id integer, shop_code varchar(9), method varchar(9),
    state integer, paid_fen integer, paid_at bigint);
  INSERT INTO sales SELECT a.d + 10 * b.d + 100 * c.d + 1000 * e.d, 1 + e.d, 5, 'b', 'cash', 1, 105 + a.d * 1000 + b.d, 1735776000000
    FROM digits a, digits b, digits c, digits e WHERE e.d < 2;
  INSERT INTO sales VALUES (2000, 3, 5, 'b', 'LATE-card', 9, 12345, 1741000000000);`;

for (const engine of testEngines) {
  describe.skipIf(engine.missing)(`a table's profile on ${engine.name}`, () => {
    let database: TestDatabase;
    let parts: Parameters<typeof catalogOf>[0];
    beforeAll(async () => {
      database = await engine.create(setup);
      const schema = await database.driver.introspect();
      parts = { schema, model: modelFrom(undefined, schema, engine.dialect) };
    });
    afterAll(() => database.drop());

    async function person(grants?: object[]) {
      const reader = await createTestReader(database, { model: parts.model, grants });
      const reads: string[] = [];
      return { ...reader, reads, read: (sql, options) => reads.push(sql) && reader.read(sql, options) };
    }
    async function promptOf(catalog, reader) {
      await catalog.profileAhead(reader, 64_000);
      return formatSchemaPrompt((await catalog.recall('anything', reader)).stable, reader);
    }

    it('gives values, spellings, markers, ranges, unique columns and the joins that the rows confirm', async () => {
      const prompt = await promptOf(await catalogOf(parts), await person());
      for (const fact of [
        /method \w+ \/\* "LATE-card","cash" \*/,
        /state \w+ \/\* 1,9 \*/,
        /paid_fen \w+ \/\* 100 to 13000 \*/,
        /paid_at \w+ \/\* Unix time in milliseconds; 2025-01 to 2025-03 \*/,
        /serial_no \w+ \/\* 0 to 2000; unique \*/,
        /opened \w+ \/\* times as text; like "25\/04\/2024"; "" may mean none \*/,
        /rent \w+ \/\* numbers as text; .*"\$1,200.50".*; "N\/A" may mean none \*/,
        /closed_on date\w* \/\* .*9999-12-31 may mean none; has NULLs \*/,
        /\(shop_id\) REFERENCES shops\(id\) \/\* inferred \*/,
        /about 2000 rows/,
      ])
        expect(prompt).toMatch(fact);
      expect(prompt).not.toMatch(/REFERENCES brands|MARK/);
    });

    it('says that a declared join repeats rows', async () => {
      const join = { from: 'sales', columns: ['shop_code'], to: 'shops', references: ['code'] };
      const reader = await person();
      const declaring = { ...reader, model: { ...reader.model, joins: [join] } };
      expect(await promptOf(await catalogOf(parts), declaring)).toMatch(/shops\(code\) \/\* [^*]*repeats rows/);
    });

    it('is read once for all who see the same rows, and again in the background after a day', async () => {
      let time = 0;
      const shared = { ...parts, store: memoryStore(), now: () => time };
      const [first, second] = [await person(), await person()];
      const prompt = await promptOf(await catalogOf(shared), first);
      const restarted = await catalogOf(shared);
      expect([await promptOf(restarted, second), second.reads]).toEqual([prompt, []]);
      time += 25 * 3_600_000;
      expect(formatSchemaPrompt((await restarted.recall('more', second)).stable, second)).toBe(prompt);
      expect(second.reads).toEqual([]);
      await restarted.finishProfiles();
      expect(second.reads.toSorted()).toEqual(first.reads.toSorted());
    });

    it('holds only what the grants give', async () => {
      const catalog = await catalogOf(parts);
      await promptOf(catalog, await person());
      const limited = [{ who: 'everyone', tables: ['sales'], rows: { sales: 'state = 1' }, hide: ['sales.paid_at'] }];
      const prompt = await promptOf(catalog, await person(limited));
      expect(prompt).toContain('"cash"');
      expect(prompt).not.toMatch(/LATE|13000|paid_at|shops/);
      const throughMetrics = await promptOf(catalog, await person([{ who: 'everyone', tables: '*', modelSql: false }]));
      expect(throughMetrics).toContain('"cash"');
      expect(throughMetrics).not.toMatch(/13000|1,200|rows/);
    });
  });
}

it('puts a schema in the prefix if it fits three eighths of the context', () => {
  const schema = warehouse(60);
  const view = { schema, model: modelFrom(undefined, schema) };
  expect([undefined, 16_384].map((tokens) => planPrefix(view, tokens).tables.length)).toEqual([60, 0]);
});
