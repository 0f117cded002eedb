import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Vitest's global set-up. Many suites skip for the same reason, each in its own process, so the reasons meet in a file. */
export default function reportSkips() {
  const folder = mkdtempSync(join(tmpdir(), 'tabletalk-skips-'));
  const file = join(folder, 'reasons');
  writeFileSync(file, '');
  process.env.TEST_SKIPS_FILE = file;
  return () => {
    for (const why of new Set(readFileSync(file, 'utf8').match(/.+/g))) process.stderr.write(`Skipped: ${why}\n`);
    rmSync(folder, { recursive: true });
  };
}
