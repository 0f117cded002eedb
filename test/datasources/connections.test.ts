import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { databaseEngines, type TestDatabase, unguardedSql } from '../support/databases.js';

/** Stands between a driver and its server, to count what passes and to drop it. */
async function relay(target: string) {
  const url = new URL(target);
  const { hostname, port } = url;
  const sockets = new Set<Socket>();
  const seen = { connections: 0, sends: 0, dropNextSend: false };
  const drop = () => {
    for (const socket of sockets) socket.destroy();
  };
  const server = createServer((client) => {
    const upstream = connect(Number(port), hostname);
    seen.connections++;
    for (const socket of [client, upstream]) sockets.add(socket.on('error', () => {}));
    client.on('data', () => {
      seen.sends++;
      if (seen.dropNextSend) drop();
      seen.dropNextSend = false;
    });
    client.pipe(upstream).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url.host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const stop = () => {
    drop();
    server.close();
  };
  onTestFinished(stop);
  return { url, seen, drop, stop };
}

for (const engine of databaseEngines.filter(({ name }) => name === 'mysql' || name === 'postgres')) {
  describe.skipIf(engine.missing)(`connections to ${engine.name}`, () => {
    let db: TestDatabase;
    const open = async (url: URL) => {
      const driver = await engine.open(url.href);
      onTestFinished(() => driver.close());
      return async (sql = 'SELECT 1') => (await driver.query(unguardedSql(sql))).rows;
    };

    beforeAll(async () => {
      db = await engine.create();
    });
    afterAll(() => db.drop());

    it('spends one round trip on a query, and keeps its connection after a mistake', async () => {
      const { url, seen } = await relay(db.url);
      const query = await open(url);
      await query();
      const before = { ...seen };
      await query();
      expect(seen.sends - before.sends).toBe(1);
      await query('SELECT nope').catch(() => {});
      await query();
      expect(seen.connections).toBe(before.connections);
    });

    it('reconnects after a drop, noticed or not', async () => {
      const { url, seen, drop } = await relay(db.url);
      const query = await open(url);
      await query();
      const before = seen.connections;
      drop();
      expect(await query()).toEqual([['1']]);
      seen.dropNextSend = true;
      expect(await query()).toEqual([['1']]);
      expect(seen.connections - before).toBe(2);
    });

    it('says that the server is down', async () => {
      const { url, stop } = await relay(db.url);
      const query = await open(url);
      await query();
      stop();
      await expect(query()).rejects.toMatchObject({
        code: 'database_unreachable',
        message: 'The database server refused the connection.',
      });
    });

    it('says that the login failed, without the password', async () => {
      const url = Object.assign(new URL(db.url), { username: 'tt_nobody', password: 'hunter2' });
      const error = await (await open(url))().catch((thrown) => thrown);
      expect(error.code).toBe('database_login');
      expect(error.stack).not.toContain('hunter2');
    });

    it('does not fall back to the clear when TLS cannot be verified', async () => {
      const query = await open(new URL(`${db.url}?sslmode=verify-full`));
      await expect(query()).rejects.toMatchObject({
        code: 'database_unreachable',
        message: expect.stringContaining('TLS'),
      });
    });
  });
}
