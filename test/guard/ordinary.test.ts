import { describe, expect, it, onTestFinished } from 'vitest';
import { engines } from '../support/databases.js';
import { readerFor } from '../support/reader.js';
import { peopleSql, rowRules } from './fixture.js';

for (const engine of engines) {
  describe.skipIf(engine.missing)(`ordinary SQL on ${engine.name}`, () => {
    async function open() {
      const database = await engine.create(peopleSql());
      onTestFinished(database.drop);
      return readerFor(database, { grants: [{ who: 'everyone', tables: '*', rows: rowRules }] });
    }

    it('may use names that are keywords only in other databases', async () => {
      const { read } = await open();
      for (const name of ['top', 'start', 'global', 'sample', 'sort', 'view', 'open', 'output']) {
        const { rows } = await read(`SELECT ${name} FROM (SELECT max(id) AS ${name} FROM users) ${name}`);
        expect(rows, name).toEqual([['4']]);
      }
    });

    it.runIf(engine.name === 'postgres')('counts the rows of a table that has a masked column', async () => {
      const { read } = await open();
      expect((await read('SELECT count(u.*) FROM orders o LEFT JOIN users u ON u.id = o.id')).rows).toEqual([['3']]);
    });
  });
}
