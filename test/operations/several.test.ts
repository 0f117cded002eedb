import { describe, expect, it, onTestFinished } from 'vitest';
import { createFirm, firmAccess } from '../support/firm.js';
import { serveInProcess } from '../support/office.js';
import { startRelay } from '../support/relay.js';
import { freePort, lacksMysql, lacksRedis, mysqlStore } from '../support/servers.js';
import { finalReply, officeFor } from './setting.js';

it('refuses Redis with a SQLite store', async () => {
  const firm = await createFirm({ config: { redis: 'redis://127.0.0.1:1' } });
  onTestFinished(firm.remove);
  await expect(serveInProcess(firm.file)).rejects.toThrow(/tabletalk.yaml:\d+: redis: It is for several machines/);
});

describe.skipIf(lacksMysql() || lacksRedis())('two processes on MySQL and Redis', () => {
  /** Events go to the first, which is told to take no turns, so all work falls to the second. */
  async function pair(held = false) {
    const [store, relay] = await Promise.all([mysqlStore(), startRelay(process.env.TEST_REDIS_URL ?? '')]);
    onTestFinished(async () => void (await Promise.all([store.remove(), relay.close()])));
    const config = { store: store.url, redis: relay.url };
    const office = await officeFor('feishu', { mode: 'http', agent: { access: firmAccess }, config }, held);
    const second = await serveInProcess(office.file);
    onTestFinished(second.close);
    await office.service().runtime.worker.drain();
    return { ...office, second, relay };
  }

  it('start, answer and stop with Redis down all along', async () => {
    const store = await mysqlStore();
    onTestFinished(store.remove);
    const office = await officeFor('slack', {
      config: { store: store.url, redis: `redis://127.0.0.1:${await freePort()}` },
    });
    expect((await office.ask({ user: office.east, text: 'revenue' })).text).toContain('6,601');
    expect(office.logs.filter((line) => line.includes('Redis is down'))).toHaveLength(1);
  });

  it('stop a turn that runs in the other', async () => {
    const office = await pair(true);
    const said = await office.fake.say({ user: office.east, text: 'echo slow' });
    await expect.poll(() => office.model.calls).toHaveLength(1);
    await office.fake.say({ user: office.east, text: 'stop' });
    expect((await finalReply(office, said)).text).toMatch(/stopped/i);
    await expect.poll(() => office.model.calls[0].aborted).toBe(true);
  });

  it('answer without Redis, say that it is down, and still hear who has joined a chat', async () => {
    const office = await pair();
    const { fake, finance, intern, second } = office;
    const chat = fake.addChat({ members: [finance] });
    expect((await office.ask({ user: finance, chat, text: 'revenue' })).text).toContain('6,601');

    office.relay.cut();
    const ready = () => fetch(`${second.url}/readyz`).then((response) => response.json());
    await expect.poll(ready).toEqual({ ok: true, working: true, store: true, queue: false, bots: { bot: true } });
    await fake.userJoins(chat, intern);
    expect((await office.ask({ user: finance, chat, text: 'revenue' })).text).not.toContain('6,601');
    expect(office.inbox(finance).at(-1)?.text).toContain('6,601');
  });
});
