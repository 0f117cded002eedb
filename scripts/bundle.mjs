// Joins the compiled command into a few files in dist/bin. Loading its 800 modules one by one takes most of a cold `ask`.
import { readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

/** Plain JavaScript of many modules, which every command loads. All other packages load from node_modules. */
const joined = ['commander', 'kysely', 'pino', 'temporal-polyfill', 'yaml', 'zod'];
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

rmSync('dist/bin', { recursive: true, force: true });
await build({
  entryPoints: { tabletalk: 'dist/src/main.js' },
  outdir: 'dist/bin',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  external: Object.keys(dependencies).filter((name) => !joined.includes(name)),
  // The CommonJS packages among them require Node's own modules.
  banner: {
    js: "import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url);",
  },
  logLevel: 'warning',
});
