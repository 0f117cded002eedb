import { describe, expect, it } from 'vitest';
import { isMysqlMissing, isRedisBinaryMissing } from '../support/servers.js';
import { crowd, marathon } from './faults/crowd.js';
import { oversize } from './faults/oversize.js';
import { storm } from './faults/storm.js';

const whole = { lost: 0, crashes: [] };

// Most of their time goes on waiting for leases to run out, so they run side by side.
describe
  .skipIf(isMysqlMissing() || isRedisBinaryMissing())
  .concurrent('the fault benchmark, in short', { timeout: 400_000 }, () => {
    it.each([1, 0])('answers each question once and in order while things break, with %i workers', async (workers) => {
      expect(await storm({ questions: 51, workers, kills: 1, seed: 1 })).toMatchObject({
        ...whole,
        answeredTwice: 0,
        outOfOrder: 0,
        approvalsRunTwice: 0,
        sigkills: 1,
      });
    });

    it('answers a crowd, and a long run of questions on a heap that does not grow', async () => {
      expect(await crowd({ threads: 80, overMs: 0, workers: 0 })).toMatchObject(whole);
      const { memoryMb, ...run } = await marathon({ questions: 200 });
      expect(run).toMatchObject(whole);
      expect(memoryMb[4].heap).toBeLessThan(memoryMb[1].heap * 1.15);
    });

    it('refuses or cuts what is too large, on a small heap, while others are answered', async () => {
      expect(await oversize()).toMatchObject({ ...whole, unstated: 0 });
    });
  });
