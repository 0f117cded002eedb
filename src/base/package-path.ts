import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const root = dirname(createRequire(import.meta.url).resolve('tabletalk/package.json'));

/** A file shipped in the package: a prompt, the font, a page, or a compiled worker under `dist/`. */
export function packagePath(...parts: string[]): string {
  return join(root, ...parts);
}
