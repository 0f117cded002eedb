// Joins the compiled command into a few files in dist/bin, since a cold `ask` would load 800 modules one by one.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

/** Plain JavaScript that every question loads. All other packages stay in node_modules. */
const joined = `chinese-conv commander croner decimal.js fastest-levenshtein jsonrepair kysely lru-cache ms p-limit pino
  pluralize stemmer string-width temporal-polyfill yaml zod`.split(/\s+/);
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

/** esbuild drops what is unused, such as zod's 60 locales, only from `import * as z`. */
const leanZod = {
  name: 'lean-zod',
  setup: ({ onLoad }) =>
    onLoad({ filter: /[\\/]dist[\\/](src|cards|adapters)[\\/]/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(
        /^import \{((?: \w+,)*) z \} from 'zod';/m,
        "import {$1} from 'zod'; import * as z from 'zod';",
      ),
    })),
};

rmSync('dist/bin', { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: { tabletalk: 'dist/src/main.js' },
  outdir: 'dist/bin',
  bundle: true,
  splitting: true,
  // Less to parse at each start. Names stay, so that a stack trace can still be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  external: Object.keys(dependencies).filter((name) => !joined.includes(name)),
  plugins: [leanZod],
  // The CommonJS packages among them require Node's own modules.
  banner: {
    js: "import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url);",
  },
  metafile: true,
  logLevel: 'warning',
});

const folders = Object.keys(metafile.inputs).flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
const licences = [...new Set(folders)].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /^licen[cs]e/i.test(name))
    .map((name) => `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(`${folder}/${name}`, 'utf8')}`),
);
writeFileSync('dist/bin/LICENSES.txt', licences.join('\n\n'));
