import { describe, expect, it, onTestFinished } from 'vitest';
import { startServiceInProcess } from '../../support/chat-harness.js';
import { createSampleProject, sampleProjectGrants } from '../../support/sample-project.js';
import { createMysqlStoreDatabase, findFreePort, isMysqlMissing, isRedisMissing } from '../../support/servers.js';
import { startTcpRelay } from '../../support/tcp-relay.js';
import { finalReply, officeFor } from './deployment.js';

it('refuses Redis with a SQLite store', async () => {
  const project = await createSampleProject({ config: { redis: 'redis://127.0.0.1:1' } });
  onTestFinished(project.remove);
  await expect(startServiceInProcess(project.file)).rejects.toThrow(
    /tabletalk.yaml:\d+: redis: It is for several machines/,
  );
});

describe.skipIf(isMysqlMissing() || isRedisMissing())('two processes on MySQL and Redis', () => {
  /** Events go to the first, which is told to take no turns, so all work falls to the second. */
  async function pair(held = false) {
    const [store, relay] = await Promise.all([
      createMysqlStoreDatabase(),
      startTcpRelay(process.env.TEST_REDIS_URL ?? ''),
    ]);
    onTestFinished(async () => void (await Promise.all([store.remove(), relay.close()])));
    const config = { store: store.url, redis: relay.url };
    const harness = await officeFor('feishu', { mode: 'http', agent: { access: sampleProjectGrants }, config }, held);
    const second = await startServiceInProcess(harness.file);
    onTestFinished(second.close);
    await harness.service().runtime.worker.drain();
    return { ...harness, second, relay };
  }

  it('start, answer and stop with Redis down all along', async () => {
    const store = await createMysqlStoreDatabase();
    onTestFinished(store.remove);
    const harness = await officeFor('slack', {
      config: { store: store.url, redis: `redis://127.0.0.1:${await findFreePort()}` },
    });
    expect((await harness.ask({ user: harness.east, text: 'revenue' })).text).toContain('6,601');
    expect(harness.logs.filter((line) => line.includes('Redis is down'))).toHaveLength(1);
  });

  it('stop a turn that runs in the other', async () => {
    const harness = await pair(true);
    const said = await harness.fake.say({ user: harness.east, text: 'echo slow' });
    await expect.poll(() => harness.model.calls).toHaveLength(1);
    await harness.fake.say({ user: harness.east, text: 'stop' });
    expect((await finalReply(harness, said)).text).toMatch(/stopped/i);
    await expect.poll(() => harness.model.calls[0].aborted).toBe(true);
  });

  it('answer without Redis, say that it is down, and still hear who has joined a chat', async () => {
    const harness = await pair();
    const { fake, finance, intern, second } = harness;
    const chat = fake.addChat({ members: [finance] });
    expect((await harness.ask({ user: finance, chat, text: 'revenue' })).text).toContain('6,601');

    harness.relay.cut();
    const ready = () => fetch(`${second.url}/readyz`).then((response) => response.json());
    await expect.poll(ready).toEqual({ ok: true, working: true, store: true, queue: false, bots: { bot: true } });
    await fake.userJoins(chat, intern);
    expect((await harness.ask({ user: finance, chat, text: 'revenue' })).text).not.toContain('6,601');
    expect(harness.inbox(finance).at(-1)?.text).toContain('6,601');
  });
});
