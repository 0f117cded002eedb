import { describe, expect, it } from 'vitest';
import { resolveAccess } from '../../src/access/resolve-access.js';
import { loadSemanticModel } from '../../src/semantic/load/load-model.js';
import { createTestReader } from '../support/data-reader.js';
import { testEngines } from '../support/databases.js';
import { MARKER, peopleSql } from './fixture.js';

for (const engine of testEngines) {
  describe.skipIf(engine.missing)(`what the schema and the model do not list, on ${engine.name}`, () => {
    it('lets no column through that was added since the schema was read', async ({ onTestFinished }) => {
      const table = (more: string, value: string) => `CREATE TABLE t (id INT${more}); INSERT INTO t VALUES (1${value})`;
      const database = await engine.create(table(', phone VARCHAR(9)', `, '${MARKER}'`));
      onTestFinished(() => database.drop());
      const { tables, ...rest } = await database.driver.introspect();
      const schema = { ...rest, tables: tables.map((each) => ({ ...each, columns: each.columns.slice(0, 1) })) };
      const { dialect } = engine;
      const identity = { id: 'ana', memberOf: [], outsider: false, groups: {} };
      const access = resolveAccess({ identity, schema, model: loadSemanticModel(undefined, schema, dialect), dialect });
      const rows = async (sql: string) => (await database.driver.query(access.guard(sql, 'free'))).rows;

      expect(await rows('SELECT * FROM t')).toEqual([['1']]);
      for (const sql of [
        'SELECT t.* FROM t',
        'SELECT t FROM t',
        'SELECT phone FROM t',
        'SELECT x.phone FROM t x',
        'SELECT 1 AS phone, phone FROM t',
        'SELECT (SELECT phone FROM t) FROM (SELECT 1 AS phone) x',
      ])
        expect.soft(await rows(sql).then(JSON.stringify, String), sql).not.toContain(MARKER);
    });

    it('drops a metric or dimension whose subquery reads what the person may not', async ({ onTestFinished }) => {
      const database = await engine.create(peopleSql());
      onTestFinished(() => database.drop());
      const named = (name: string) => ({ name, names: [name], table: 'orders', reads: [] });
      const metric = (name: string, filter: string) => ({
        ...named(name),
        parts: [{ ...named(name), sql: 'count(*)', filter, timeRule: { kind: 'within' } }],
      });
      const model = {
        ...loadSemanticModel(undefined, await database.driver.introspect(), engine.dialect),
        metrics: [
          metric('open', 'user_id IN (SELECT id FROM users)'),
          metric('hidden', 'user_id IN (SELECT mgr FROM users)'),
          metric('masked', "user_id IN (SELECT id FROM users WHERE phone LIKE '1%')"),
        ],
        dimensions: [{ ...named('forbidden'), values: {}, sql: '(SELECT max(地区) FROM 订单)' }],
      };
      const grants = [{ who: 'everyone', tables: ['orders', 'users'], hide: ['users.mgr'] }];
      const reader = await createTestReader(database, { model, grants });
      expect([...reader.model.metrics, ...reader.model.dimensions].map(({ name }) => name)).toEqual(['open']);
    });
  });
}
