import { once } from 'node:events';
import { expect, it, onTestFinished } from 'vitest';
import { spawnCommand } from '../support/command.js';
import { freePort } from '../support/servers.js';
import { finalReply, officeFor } from './setting.js';

it('runs a worker that answers but takes no events, leaves the playground alone, and drains on SIGTERM', async () => {
  const office = await officeFor('slack', {}, true);
  const { fake, model } = office;
  const { runtime } = office.service();
  await runtime.worker.drain();
  const [played, port] = [{ key: 'k', chatId: 'c', senderId: 's', at: 0, kind: 'join' } as const, await freePort()];
  const playground = await runtime.store.turns.add({ bot: 'web', thread: 't', event: played });

  const child = spawnCommand(['worker', '--port', `${port}`], { cwd: office.folder });
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  const statusOf = async (path: string) => (await fetch(`http://127.0.0.1:${port}${path}`)).status;
  expect([await statusOf('/readyz'), await statusOf('/'), fake.connections()]).toEqual([200, 404, 1]);

  const said = await fake.say({ user: office.east, text: 'echo drained' });
  await expect.poll(() => model.calls).toHaveLength(1);
  const exited = once(child, 'exit');
  child.kill('SIGTERM');
  await expect.poll(() => statusOf('/readyz')).toBe(503);
  office.release();
  expect((await finalReply(office, said)).text).toContain('drained');
  expect(await exited).toEqual([0, null]);
  expect(await runtime.store.turns.get(playground?.id ?? '')).toMatchObject({ attempts: 0 });
});
