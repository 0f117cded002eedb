import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createConnection } from 'mysql2/promise';
import { isPrerequisiteMissing } from './prerequisites.js';

const { TEST_MYSQL_URL, TEST_ORACLE_MYSQL_URL, TEST_REDIS_URL } = process.env;

export const isMysqlMissing = () =>
  isPrerequisiteMissing(TEST_MYSQL_URL, 'TEST_MYSQL_URL names no MySQL or MariaDB server');
export const isRedisMissing = () => isPrerequisiteMissing(TEST_REDIS_URL, 'TEST_REDIS_URL names no Redis server');
export const isRedisBinaryMissing = () =>
  isPrerequisiteMissing(spawnSync('redis-server', ['-v']).status === 0, 'no redis-server on PATH');

/** The databases that can hold a store. Oracle MySQL is tested only when `TEST_ORACLE_MYSQL_URL` is set. */
export const storeBackends = () => [
  { name: 'SQLite', missing: false, create: sqliteStore },
  { name: 'MariaDB', missing: isMysqlMissing(), create: () => createMysqlStoreDatabase() },
  { name: 'MySQL', missing: !TEST_ORACLE_MYSQL_URL, create: () => createMysqlStoreDatabase(TEST_ORACLE_MYSQL_URL) },
];

async function sqliteStore() {
  const folder = mkdtempSync(join(tmpdir(), 'tabletalk-store-'));
  return { url: `sqlite:${join(folder, 'state.db')}`, remove: async () => rmSync(folder, { recursive: true }) };
}

/** An empty database with a random name. */
export async function createMysqlStoreDatabase(server = TEST_MYSQL_URL ?? '') {
  const name = `tt_store_${randomBytes(6).toString('hex')}`;
  async function run(statement: string) {
    const connection = await createConnection({
      uri: server,
      ...(new URL(server).password && { ssl: { rejectUnauthorized: false } }),
    });
    await connection.query(statement).finally(() => connection.end());
  }
  await run(`create database ${name}`);
  return { url: new URL(`/${name}`, server).href, remove: () => run(`drop database ${name}`) };
}

/** Starts a private Redis without persistence, so that a test can kill it and restart it empty. */
export async function startRedis() {
  const port = await findFreePort();
  let child: ChildProcess | undefined;
  async function start() {
    const started = spawn('redis-server', ['--port', `${port}`, '--bind', '127.0.0.1', '--save', ''], {
      cwd: tmpdir(),
    });
    child = started;
    await new Promise((resolve, reject) => {
      started.on('error', reject).on('exit', () => reject(new Error('redis-server did not start')));
      started.stdout.on('data', (text) => /Ready to accept/.test(text) && resolve(undefined));
    });
  }
  async function stop() {
    const running = child;
    child = undefined;
    if (running?.kill('SIGKILL')) await once(running, 'exit');
  }
  await start();
  return { url: `redis://127.0.0.1:${port}`, start, stop };
}

export async function findFreePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
