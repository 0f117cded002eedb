import { expect, it } from 'vitest';
import { createKeyedLock } from '../../src/base/lock.js';

it('runs the work of one key in order, also after a failure, and lets other keys pass', async () => {
  const runExclusive = createKeyedLock();
  const ran: string[] = [];
  let fail = (_error: Error) => {};
  const held = new Promise((_resolve, reject) => {
    fail = reject;
  });
  const first = runExclusive('a', () => held);
  const later = ['second', 'third'].map((name) => runExclusive('a', async () => ran.push(name)));
  await runExclusive('b', async () => ran.push('other'));
  expect(ran).toEqual(['other']);

  fail(new Error('first failed'));
  await expect(first).rejects.toThrow('first failed');
  await Promise.all(later);
  expect(ran).toEqual(['other', 'second', 'third']);
});
