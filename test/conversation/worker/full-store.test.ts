import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { createConnection } from 'mysql2/promise';
import { expect, it, onTestFinished, vi } from 'vitest';
import { spawnCommand } from '../../support/command.js';
import { isPrerequisiteMissing } from '../../support/prerequisites.js';
import { createSampleProject } from '../../support/sample-project.js';
import { findFreePort } from '../../support/servers.js';

const lacksProgram = (name: string) =>
  isPrerequisiteMissing(spawnSync(name, ['--version']).status === 0, `no ${name} on PATH`);

async function serve(config: object = {}) {
  const [project, port] = await Promise.all([createSampleProject({ config }), findFreePort()]);
  const child = spawnCommand(['serve', '--config', project.file, '--port', `${port}`], { cwd: dirname(project.file) });
  const logs: string[] = [];
  child.stderr.on('data', (text) => logs.push(String(text)));
  onTestFinished(async () => {
    if (child.kill('SIGKILL')) await once(child, 'exit');
    await project.remove();
  });
  async function ready() {
    const response = await fetch(`http://127.0.0.1:${port}/readyz`);
    return [response.status, (await response.json()).store];
  }
  await expect.poll(ready).toEqual([200, true]);
  return { pid: child.pid, ready, logs };
}

it.skipIf(lacksProgram('prlimit'))('is not ready while SQLite’s files cannot grow', async () => {
  const { pid, ready, logs } = await serve();
  execFileSync('prlimit', [`--pid=${pid}`, '--fsize=32768:']);
  await expect.poll(ready).toEqual([503, false]);
  await ready();
  execFileSync('prlimit', [`--pid=${pid}`, '--fsize=unlimited:']);
  await expect.poll(ready).toEqual([200, true]);
  expect(logs.join('').match(/The store cannot be written/g)).toHaveLength(1);
});

it.skipIf(lacksProgram('mariadbd'))('is not ready while MariaDB’s tablespace is full', async () => {
  const [folder, port] = [mkdtempSync(join(tmpdir(), 'tabletalk-full-')), await findFreePort()];
  onTestFinished(() => rmSync(folder, { recursive: true }));
  async function start(tablespace: string) {
    const options = `--no-defaults --datadir=${folder} --socket=${folder}/socket --port=${port} --bind-address=127.0.0.1
      --user=${userInfo().username} --skip-grant-tables --innodb-file-per-table=0 --innodb-log-file-size=8M
      --innodb-data-file-path=ibdata1:${tablespace}`;
    const server = spawn('mariadbd', options.split(/\s+/), { stdio: 'ignore' });
    const stop = async () => void (server.kill('SIGKILL') && (await once(server, 'exit')));
    onTestFinished(stop);
    const admin = await vi.waitFor(() => createConnection({ host: '127.0.0.1', port }), { timeout: 60_000 });
    admin.on('error', () => {});
    return { admin, stop };
  }
  const { admin, stop } = await start('24M');
  await admin.query('create database store');
  const { ready, logs } = await serve({ store: `mysql://root@127.0.0.1:${port}/store` });

  await admin.query('create table store.ballast (bytes longblob)');
  const grow = (size: number) => admin.query("insert into store.ballast values (repeat('x', ?))", [size]);
  for (const size of [500_000, 20_000]) while (await grow(size).catch(() => false));
  await expect.poll(ready).toEqual([503, false]);
  await stop();
  const grown = await start('24M:autoextend');
  await expect.poll(ready).toEqual([200, true]);
  expect(logs.join('')).toMatch(/is full.*The store cannot be written/);
  expect((await grown.admin.query('select id from store.turns'))[0]).toEqual([]);
});
