import { appendFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { settingsIn } from '../../src/admin/settings.js';
import { loadConfig } from '../../src/config/load-config.js';
import { createLog } from '../../src/log.js';
import { openStore, type Store } from '../../src/store/store.js';
import { followEdits } from '../../src/workspace/watch.js';
import { openWorkspace } from '../../src/workspace/workspace.js';
import { createFirm } from '../support/firm.js';

/** A workspace whose store can be made to fail the next time that it lists records. */
async function start() {
  const firm = await createFirm({ model: false });
  const real = await openStore('sqlite::memory:', Date.now);
  const outage = { next: false };
  const failing = () => {
    outage.next = false;
    return Promise.reject(new Error('The store is down'));
  };
  const records = (kind: string) => ({ ...real.records(kind), ...(outage.next && { all: failing }) });
  const store = { ...real, records } as Store;
  const log = createLog('silent');
  const load = async () => loadConfig(firm.file, {});
  const { openDriver } = await import('../../src/datasources/sqlite/driver.js');
  const parts = { openDriver: async (settings) => openDriver(settings), store, shared: {}, now: Date.now, log };
  const workspace = await openWorkspace(await load(), parts);
  onTestFinished(() => workspace.close().then(real.close).then(firm.remove));
  return { firm, store, outage, workspace, checkFile: followEdits(await load(), load, workspace.adopt, log) };
}

it('takes up an edit of the file that met an outage of the store', async () => {
  const { firm, outage, workspace, checkFile } = await start();
  appendFileSync(firm.file, '\nfiscalYearStart: 4\n');
  outage.next = true;
  await expect(checkFile()).rejects.toThrow('down');
  await checkFile();
  expect(workspace.config().fiscalYearStart).toBe(4);
});

it('takes up an admin’s change that met an outage of the store', async () => {
  const { store, outage, workspace } = await start();
  const setting = { section: 'agents', name: 'twin', fields: { datasource: 'firm' }, sealed: {} } as const;
  await settingsIn(store).put('agents:twin', setting);
  outage.next = true;
  await expect(workspace.follow()).rejects.toThrow('down');
  await workspace.follow();
  expect(Object.keys(workspace.config().agents)).toEqual(['sales', 'twin']);
});
