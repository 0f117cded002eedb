import { appendFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { settingRecords } from '../../../src/app/admin/settings.js';
import { loadConfig } from '../../../src/app/config/load-config.js';
import { createConfigPoller } from '../../../src/app/workspace/config-poller.js';
import { openWorkspace } from '../../../src/app/workspace/workspace.js';
import { createLog } from '../../../src/base/log.js';
import { openStore, type Store } from '../../../src/store/store.js';
import { createSampleProject } from '../../support/sample-project.js';

/** A workspace whose store can be made to fail the next time that it lists records. */
async function start() {
  const project = await createSampleProject({ model: false });
  const real = await openStore('sqlite::memory:', Date.now);
  const outage = { next: false };
  const failing = () => {
    outage.next = false;
    return Promise.reject(new Error('The store is down'));
  };
  const records = (kind: string) => ({ ...real.records(kind), ...(outage.next && { all: failing }) });
  const store = { ...real, records } as Store;
  const log = createLog('silent');
  const load = async () => loadConfig(project.file, {});
  const { openDriver } = await import('../../../src/datasources/sqlite/driver.js');
  const parts = { openDriver: async (settings) => openDriver(settings), store, shared: {}, now: Date.now, log };
  const workspace = await openWorkspace(await load(), parts);
  onTestFinished(() => workspace.close().then(real.close).then(project.remove));
  return {
    project,
    store,
    outage,
    workspace,
    checkFile: createConfigPoller(await load(), load, workspace.applyConfig, log),
  };
}

it('takes up an edit of the file that met an outage of the store', async () => {
  const { project, outage, workspace, checkFile } = await start();
  appendFileSync(project.file, '\nfiscalYearStart: 4\n');
  outage.next = true;
  await expect(checkFile()).rejects.toThrow('down');
  await checkFile();
  expect(workspace.config().fiscalYearStart).toBe(4);
});

it('takes up an admin’s change that met an outage of the store', async () => {
  const { store, outage, workspace } = await start();
  const setting = { section: 'agents', name: 'twin', fields: { datasource: 'firm' }, sealed: {} } as const;
  await settingRecords(store).put('agents:twin', setting);
  outage.next = true;
  await expect(workspace.reloadSettings()).rejects.toThrow('down');
  await workspace.reloadSettings();
  expect(Object.keys(workspace.config().agents)).toEqual(['sales', 'twin']);
});
