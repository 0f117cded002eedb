import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { packagePath } from '../../src/base/package-path.js';
import { NewerStoreError, storeFormat } from '../../src/store/migrate.js';
import { storeBackends } from '../support/servers.js';
import { engineOn, placeFor } from './samples.js';

/** Loads the code, says nothing until a moment that all share, and then opens the store. */
const opener = `
  const [module, url, at] = process.argv.slice(1);
  const { openStore } = await import(module);
  await import(module.replace('store.js', url.startsWith('sqlite') ? 'sqlite.js' : 'mysql.js'));
  await new Promise((resolve) => setTimeout(resolve, at - Date.now()));
  const store = await openStore(url, Date.now);
  await store.records('process').put(String(process.pid), true);
  await store.close();`;

const kinds = storeBackends();

for (const kind of kinds) {
  describe.skipIf(kind.missing)(`opening a store in ${kind.name}`, () => {
    it('makes it once when several processes start at once', async () => {
      const { url, open } = await placeFor(kind);
      const args = [
        '--input-type=module',
        '-e',
        opener,
        packagePath('dist/src/store/store.js'),
        url,
        `${Date.now() + 1200}`,
      ];
      await Promise.all([1, 2, 3].map(() => promisify(execFile)(process.execPath, args)));
      expect((await (await open()).records('process').all()).size).toBe(3);
    });

    it('refuses one from a newer release', async () => {
      const { url, open } = await placeFor(kind);
      await open();
      const { db } = await engineOn(url);
      await db
        .insertInto('store_format')
        .values({ version: storeFormat + 1 })
        .execute();
      await expect(open()).rejects.toThrow(NewerStoreError);
    });
  });
}

it('names a SQLite store that cannot be opened', async () => {
  const { url, open } = await placeFor(kinds[0]);
  writeFileSync(url.slice('sqlite:'.length), 'Not a database, but long enough to be read as one.'.repeat(20));
  await expect(open()).rejects.toThrow(`The store ${url} cannot be opened. file is not a database`);
  await expect(open(`${url}/below/state.db`)).rejects.toThrow(/cannot be opened. ENOTDIR/);
});
