import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { expect, onTestFinished } from 'vitest';
import { findFreePort } from './servers.js';

export const password = 'p@ss-SECRET';
const login = `:${encodeURIComponent(password)}@`;

/** A server with a password, which ends with the test. */
export async function startNode(settings: string[] = [], flags: string[] = []) {
  const [port, folder] = [await findFreePort(), mkdtempSync(join(tmpdir(), 'tabletalk-redis-'))];
  const lines = [`port ${port}`, 'bind 127.0.0.1', `requirepass ${password}`, ...settings];
  writeFileSync(join(folder, 'redis.conf'), lines.join('\n'));
  const child: ChildProcess = spawn('redis-server', ['./redis.conf', ...flags], { cwd: folder, stdio: 'ignore' });
  const admin = new Redis({ host: '127.0.0.1', port, password, retryStrategy: () => 20, maxRetriesPerRequest: null });
  admin.on('error', () => {});
  async function kill() {
    admin.disconnect();
    if (child.kill('SIGKILL')) await once(child, 'exit');
  }
  onTestFinished(async () => {
    await kill();
    rmSync(folder, { recursive: true, maxRetries: 3 });
  });
  await admin.ping();
  return { port, address: `127.0.0.1:${port}`, url: `redis://${login}127.0.0.1:${port}`, admin, kill };
}

const replicating = ['save ""', `masterauth ${password}`, 'repl-diskless-sync-delay 0'];
const synced = (replica: Redis) => expect.poll(() => replica.info('replication')).toContain('master_link_status:up');

/** Three masters. `failOver` kills the one that holds the queue, and waits until its replica has been elected. */
export async function startCluster() {
  const nodes = [];
  for (let count = 0; count < 4; count++) {
    const bus = await findFreePort();
    const settings = ['cluster-enabled yes', `cluster-port ${bus}`, 'cluster-node-timeout 1000', ...replicating];
    nodes.push({ ...(await startNode([...settings, 'cluster-replica-validity-factor 0'])), bus });
  }
  const [master, second, third, replica] = nodes;
  const slot = Number(await master.admin.cluster('KEYSLOT', 'queue'));
  const ranges = [
    [slot, slot + 1],
    [0, slot - 1],
    [slot + 2, 16383],
  ];
  for (const [index, { admin }] of nodes.entries()) await admin.call('cluster', 'set-config-epoch', index + 1);
  for (const [index, range] of ranges.entries()) await nodes[index].admin.call('cluster', 'addslotsrange', ...range);
  for (const [index, { admin }] of nodes.entries())
    for (const { port, bus } of nodes.slice(0, index)) await admin.call('cluster', 'meet', '127.0.0.1', port, bus);
  const healthy = (some: { admin: Redis }[]) =>
    Promise.all(some.map(({ admin }) => expect.poll(() => admin.cluster('INFO')).toContain('cluster_state:ok')));
  await healthy(nodes);
  await replica.admin.call('cluster', 'replicate', await master.admin.cluster('MYID'));
  await synced(replica.admin);
  for (const { admin } of [second, third]) await expect.poll(() => admin.cluster('NODES')).toContain('slave');
  return {
    url: `redis+cluster://${login}${master.address}?addr=${second.address}`,
    nodeUrl: second.url,
    async failOver() {
      await master.kill();
      await expect.poll(() => replica.admin.info('replication')).toContain('role:master');
      await healthy([second, third, replica]);
    },
  };
}

/** A master, a replica and a Sentinel. The URL first names a Sentinel that is down. */
export async function startSentinel() {
  const master = await startNode(replicating);
  const replica = await startNode([...replicating, `replicaof 127.0.0.1 ${master.port}`]);
  await synced(replica.admin);
  const watch = [`monitor main 127.0.0.1 ${master.port} 1`, `auth-pass main ${password}`];
  const sentinel = await startNode(
    [...watch, 'down-after-milliseconds main 1000', 'failover-timeout main 2000'].map((line) => `sentinel ${line}`),
    ['--sentinel'],
  );
  await expect
    .poll(async () => JSON.stringify(await sentinel.admin.call('sentinel', 'replicas', 'main')))
    .toMatch(/"ok"/);
  const query = new URLSearchParams({ master: 'main', addr: sentinel.address, sentinelPassword: password });
  return {
    url: `redis+sentinel://${login}127.0.0.1:${await findFreePort()}/2?${query}`,
    nodeUrl: sentinel.url,
    async failOver() {
      await master.kill();
      await expect.poll(() => replica.admin.info('replication')).toContain('role:master');
    },
  };
}
