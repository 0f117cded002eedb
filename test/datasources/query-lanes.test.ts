import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { createQueryLanes, type QueryLane } from '../../src/datasources/query-lanes.js';

it.each([
  [2, { bulk: 1, question: 1 }],
  [4, { bulk: 2, background: 1, question: 1 }],
  [8, { bulk: 4, background: 2, question: 2 }],
])('keeps one of %i connections for questions, however much else waits', async (size, expected) => {
  const limit = createQueryLanes('test', size, {});
  const running = {};
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  const all: Promise<void>[] = [];
  for (const lane of ['bulk', 'background', 'question'] satisfies QueryLane[]) {
    for (let count = 0; count < 10; count++)
      all.push(
        limit(lane, undefined, () => {
          running[lane] = (running[lane] ?? 0) + 1;
          return held;
        }),
      );
    await setImmediate();
  }
  expect(running).toEqual(expected);
  release();
  await Promise.all(all);
  expect(running).toEqual({ bulk: 10, background: 10, question: 10 });
});
