import { existsSync } from 'node:fs';
import { packagePath } from '../../src/package-path.js';

/** For `describe.skipIf(lacks(…))`: a missing service skips its suite with the reason, and fails it in CI. */
export function lacks(present: unknown, why: string) {
  if (present) return false;
  if (process.env.CI === 'true') throw new Error(`Missing in CI: ${why}`);
  process.stderr.write(`Skipped: ${why}\n`);
  return true;
}

/** The public test sets are read in place, from a folder beside the checkout. */
export const sharedPath = (...parts: string[]) => packagePath('..', 'shared', ...parts);

export function lacksShared() {
  if (existsSync(sharedPath('data'))) return false;
  process.stderr.write('Skipped: the public test sets are not in ../shared\n');
  return true;
}
