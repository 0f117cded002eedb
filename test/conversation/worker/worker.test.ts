import { once } from 'node:events';
import { getPriority } from 'node:os';
import { expect, it, onTestFinished } from 'vitest';
import { spawnCommand } from '../../support/command.js';
import { findFreePort } from '../../support/servers.js';
import { finalReply, officeFor } from './deployment.js';

it('runs a worker that answers but takes no events, also for the web chat, and drains on SIGTERM', async () => {
  const harness = await officeFor('slack', {}, true);
  const { fake, model } = harness;
  const { runtime } = harness.service();
  await runtime.worker.drain();
  const [played, port] = [{ key: 'k', chatId: 'c', senderId: 's', at: 0, kind: 'join' } as const, await findFreePort()];
  const playground = await runtime.store.turns.add({ bot: 'web', thread: 't', event: played });

  const child = spawnCommand(['worker', '--port', `${port}`], { cwd: harness.folder });
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  const statusOf = async (path: string) => (await fetch(`http://127.0.0.1:${port}${path}`)).status;
  expect([await statusOf('/readyz'), await statusOf('/'), fake.connections()]).toEqual([200, 404, 1]);
  expect(getPriority(child.pid)).toBe(Math.min(getPriority() + 5, 19));

  const said = await fake.say({ user: harness.east, text: 'echo drained' });
  await expect.poll(() => model.calls).toHaveLength(1);
  const exited = once(child, 'exit');
  child.kill('SIGTERM');
  await expect.poll(() => statusOf('/readyz')).toBe(503);
  harness.release();
  expect((await finalReply(harness, said)).text).toContain('drained');
  expect(await exited).toEqual([0, null]);
  expect(await runtime.store.turns.get(playground?.id ?? '')).toMatchObject({ attempts: 1 });
});
