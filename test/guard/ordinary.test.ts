import { describe, expect, it, onTestFinished } from 'vitest';
import { createTestReader } from '../support/data-reader.js';
import { testEngines } from '../support/databases.js';
import { peopleSql, rowRules } from './fixture.js';

for (const engine of testEngines) {
  describe.skipIf(engine.missing)(`ordinary SQL on ${engine.name}`, () => {
    async function open() {
      const database = await engine.create(peopleSql());
      onTestFinished(database.drop);
      return createTestReader(database, { grants: [{ who: 'everyone', tables: '*', rows: rowRules }] });
    }

    it.skipIf(engine.isWarehouse)('may use names that are keywords only in other databases', async () => {
      const { read } = await open();
      for (const name of ['top', 'start', 'global', 'sample', 'sort', 'view', 'open', 'output']) {
        const { rows } = await read(`SELECT ${name} FROM (SELECT max(id) AS ${name} FROM users) ${name}`);
        expect(rows, name).toEqual([['4']]);
      }
    });

    it.runIf(engine.name !== 'mysql' && !engine.isWarehouse && !engine.variant)(
      'may say whether a CTE is materialized',
      async () => {
        const { read } = await open();
        const withHint = async (hint) =>
          (await read(`WITH t AS ${hint}(SELECT id FROM orders) SELECT sum(id) FROM t`)).rows;
        for (const hint of ['MATERIALIZED', 'not materialized '])
          expect(await withHint(hint)).toEqual(await withHint(''));
      },
    );

    it.runIf(engine.name === 'duckdb')('may ignore NULLs in a window, and hide no name that way', async () => {
      const { read, guard } = await open();
      const filled = (how) => `SELECT last_value(nullif(id, 2) ${how} NULLS) OVER (ORDER BY id) FROM users ORDER BY id`;
      expect((await read(filled('IGNORE'))).rows.flat()).toEqual(['1', '1', '4']);
      expect((await read(filled('RESPECT'))).rows.flat()).toEqual(['1', null, '4']);
      expect(() => guard('SELECT * FROM (SELECT * FROM users, ignore nulls) over', 'free')).toThrow('Syntax error');
    });

    it('may leave Chinese names unquoted', async () => {
      expect((await (await open()).read('SELECT sum(金额) AS 合计 FROM 订单 ORDER BY 合计')).rows[0][0]).toMatch(
        /^40\.50?$/,
      );
    });

    it.runIf(engine.name === 'postgres')('counts the rows of a table that has a masked column', async () => {
      const { read } = await open();
      expect((await read('SELECT count(u.*) FROM orders o LEFT JOIN users u ON u.id = o.id')).rows).toEqual([['3']]);
    });
  });
}
