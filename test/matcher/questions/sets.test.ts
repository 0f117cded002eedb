import { describe, expect, it } from 'vitest';
import { isSharedDataMissing } from '../../support/prerequisites.js';
import { runSet } from './sets/run-set.js';

for (const name of ['shop', 'chinook', 'sakila'] as const) {
  describe.skipIf(name !== 'shop' && isSharedDataMissing())(`questions about ${name}`, () => {
    it('answers none wrongly, and at least 85% of the plain ones', { timeout: 120_000 }, async () => {
      const verdicts = await runSet(name);
      expect(verdicts.filter(({ verdict }) => verdict === 'wrong')).toEqual([]);
      const plain = verdicts.filter((each) => each.plain);
      expect(plain.filter(({ verdict }) => verdict === 'right').length / plain.length).toBeGreaterThanOrEqual(0.85);
    });
  });
}
