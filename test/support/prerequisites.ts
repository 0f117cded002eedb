import { existsSync } from 'node:fs';
import { packagePath } from '../../src/base/package-path.js';

/**
 * For `describe.skipIf(isPrerequisiteMissing(…))`. A missing service skips the suite and prints the reason; in CI it
 * fails the suite.
 */
export function isPrerequisiteMissing(present: unknown, why: string) {
  if (present) return false;
  if (process.env.CI === 'true') throw new Error(`Missing in CI: ${why}`);
  process.stderr.write(`Skipped: ${why}\n`);
  return true;
}

/** The public test sets are read in place, from a folder beside the checkout. */
export const sharedPath = (...parts: string[]) => packagePath('..', 'shared', ...parts);

export function isSharedDataMissing() {
  if (existsSync(sharedPath('data'))) return false;
  process.stderr.write('Skipped: the public test sets are not in ../shared\n');
  return true;
}
