import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createTestReader } from '../support/data-reader.js';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { isSharedDataMissing, sharedPath } from '../support/prerequisites.js';
import { codeOf, peopleSql, rowRules, run, sorted } from './fixture.js';

/** Forms that the guard turns down on purpose, or that its parser lacks. */
const declined = /\/\*M?!|5--1|0 \|\| 1|nested|TABLE users|PIVOT|ASOF|COLUMNS\(/;

for (const engine of testEngines) {
  describe.skipIf(engine.missing || isSharedDataMissing())(`awkward queries on ${engine.name}`, () => {
    let whole: TestDatabase;
    let copy: TestDatabase;
    beforeAll(async () => {
      [whole, copy] = await Promise.all([engine.create(peopleSql()), engine.create(peopleSql(true))]);
    });
    afterAll(() => Promise.all([whole.drop(), copy.drop()]));

    // The guard corrects some of a warehouse's own answers, so there the copy is read through it too.
    it.each(
      [
        ['keep their rows with no rule', undefined],
        ['equal, under a row rule, the same query on a copy holding only those rows', rowRules],
      ].slice(engine.isWarehouse ? 1 : 0),
    )('%s', async (_, rows) => {
      const access = await createTestReader(whole, { grants: [{ who: 'everyone', tables: '*', reveal: '*', rows }] });
      const queries = readFileSync(sharedPath('examples', 'awkward-sql.jsonl'), 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
        .filter(({ dialects }) => dialects.includes(engine.name) || (engine.isWarehouse && dialects.length > 2));
      const unlimited = await createTestReader(copy, { grants: [{ who: 'everyone', tables: '*', reveal: '*' }] });
      let compared = 0;
      for (const { sql } of queries) {
        const expected = await (engine.isWarehouse ? run(copy, unlimited, sql) : (rows ? copy : whole).raw(sql)).catch(
          () => undefined,
        );
        if (declined.test(sql)) expect.soft(codeOf(access, sql), sql).toMatch(/^sql_/);
        else if (expected) {
          expect.soft(await run(whole, access, sql).then(sorted, String), sql).toEqual(sorted(expected));
          compared++;
        }
      }
      expect(compared).toBeGreaterThan(engine.isWarehouse ? 25 : 35);
    });
  });
}
