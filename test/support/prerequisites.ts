import { appendFileSync, existsSync } from 'node:fs';
import { packagePath } from '../../src/base/package-path.js';

/** Returns true, for `skipIf`. The reason is printed once, at the end of the run, by `report-skips.ts`. */
export function skipBecause(why: string) {
  const file = process.env.TEST_SKIPS_FILE;
  if (file) appendFileSync(file, `${why}\n`);
  return true;
}

/** For `describe.skipIf(isPrerequisiteMissing(…))`. A missing service skips the suite, and in CI fails it. */
export function isPrerequisiteMissing(present: unknown, why: string) {
  if (present) return false;
  if (process.env.CI === 'true') throw new Error(`Missing in CI: ${why}`);
  return skipBecause(why);
}

/** The public test sets are read in place, from a folder beside the checkout. */
export const sharedPath = (...parts: string[]) => packagePath('..', 'shared', ...parts);

export function isSharedDataMissing() {
  return !existsSync(sharedPath('data')) && skipBecause('the public test sets are not in ../shared');
}
