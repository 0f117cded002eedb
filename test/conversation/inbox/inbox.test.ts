import { expect, it } from 'vitest';
import { openInbox } from '../../../src/conversation/inbox/inbox.js';
import { question } from '../../store/samples.js';
import { officeFor } from '../worker/deployment.js';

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
