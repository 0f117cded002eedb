import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { openInbox } from '../../../src/conversation/inbox/inbox.js';
import { question } from '../../store/samples.js';
import { finalReply, officeFor } from '../worker/deployment.js';

it('lets a repeated event wait on its first delivery, unless that failed', async () => {
  const { runtime } = (await officeFor('slack')).service();
  const { turns } = runtime.store;
  let tries = 0;
  const add: typeof turns.add = (turn) => (++tries === 1 ? Promise.reject(new Error('Down.')) : turns.add(turn));
  const receive = openInbox(
    { ...runtime, store: { ...runtime.store, turns: { ...turns, add } } },
    runtime.worker,
    'idle',
  );
  const { event } = question('a');
  await expect(receive(event)).rejects.toThrow('Down.');
  await Promise.all([receive(event), receive(event)]);
  await receive(event);
  expect([tries, await turns.backlog()]).toEqual([2, 1]);
});

it('starts no turn while many events wait to be stored, and finds it afterwards', async () => {
  const harness = await officeFor('slack');
  const { runtime } = harness.service();
  let release = () => {};
  const storing = new Promise<void>((resolve) => {
    release = resolve;
  });
  for (let count = 0; count < 20; count++) void runtime.worker.giveWayTo(storing);
  const said = await harness.fake.say({ user: harness.east, text: 'echo later' });
  await sleep(1500);
  expect([await runtime.store.turns.backlog(), harness.model.calls.length]).toEqual([1, 0]);
  release();
  expect((await finalReply(harness, said)).text).toContain('later');
});
