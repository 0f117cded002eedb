import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path/posix';
import { expect, it } from 'vitest';
import { packagePath } from '../src/base/package-path.js';

/** Each imports only from itself and from those before it. */
const layers = [
  ...`base text sql guard queue datasources store llm semantic access catalog knowledge checks matcher
    results charts analysis agent conversation app`
    .split(/\s+/)
    .map((name) => `src/${name}/`),
  'cards/',
  'adapters/shared/',
  'adapters/feishu/',
  'adapters/slack/',
  'adapters/mcp/',
  'adapters/web/',
  'adapters/cli/',
  'examples/',
  'src/main.ts',
];
const layerOf = (file: string) => layers.findIndex((layer) => file.startsWith(layer));

const sources = new Map(
  ['src', 'cards', 'adapters', 'examples'].flatMap((top) =>
    readdirSync(packagePath(top), { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith('.ts'))
      .map((file) => `${top}/${file.replaceAll('\\', '/')}`)
      .map((file) => [file, readFileSync(packagePath(file), 'utf8')] as const),
  ),
);
/** Type imports and dynamic imports included. */
const edges = [...sources].flatMap(([from, text]) =>
  [...text.matchAll(/(?:from |import\()'([^']+)'/g)].map(([, to]) => ({
    from,
    to: to.startsWith('.') ? join(dirname(from), to).replace(/\.js$/, '.ts') : to,
  })),
);
const offending = (from: RegExp, to: RegExp) =>
  edges.filter((edge) => edge.from !== 'src/main.ts' && from.test(edge.from) && to.test(edge.to));

it('has every file in a layer, which docs/architecture.md lists in the same order', () => {
  expect([...sources.keys()].filter((file) => layerOf(file) < 0)).toEqual([]);
  const rows = readFileSync(packagePath('docs/architecture.md'), 'utf8').matchAll(
    /^\| `((?:src|cards|adapters|examples)\/\S*)` \|/gm,
  );
  expect([...rows].map(([, layer]) => layer)).toEqual(layers);
});

it('imports nothing from a later layer, or from the tests', () => {
  const upward = edges.filter(({ from, to }) => to.startsWith('test/') || layerOf(to) > layerOf(from));
  expect(upward.map(({ from, to }) => `${from} → ${to}`)).toEqual([]);
});

it('has no cycle of imports between files', () => {
  const finished = new Set<string>();
  const cycles: string[] = [];
  function visit(file: string, path: string[]) {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(' → '));
    if (path.includes(file) || finished.has(file)) return;
    for (const { from, to } of edges) if (from === file && sources.has(to)) visit(to, [...path, file]);
    finished.add(file);
  }
  for (const file of sources.keys()) visit(file, []);
  expect(cycles).toEqual([]);
});

it('gives each type a name of its own', () => {
  const declared = [...sources].flatMap(([file, text]) =>
    [...text.matchAll(/^(?:export )?(?:interface|type|class) (\w+)/gm)].map(([, name]) => ({ name, file })),
  );
  const repeated = declared.filter(({ name, file }) =>
    declared.some((other) => other.name === name && other.file !== file),
  );
  expect(repeated.map(({ name, file }) => `${name} in ${file}`).sort()).toEqual([]);
});

it('only the entry point names a concrete platform or engine', () => {
  expect(offending(/^(?!src\/datasources\/)/, /^src\/datasources\/\w+\/driver\.ts$/)).toEqual([]);
  // The store has a MySQL engine of its own, which connects as a datasource does. The demo writes its own data.
  const others = /^(?!src\/(datasources\/|store\/(\w+\/)?mysql)|examples\/)/;
  expect(offending(others, /^src\/datasources\/(mysql|postgres|sqlite|duckdb)\//)).toEqual([]);
  for (const platform of ['feishu', 'slack']) {
    const outside = new RegExp(`^(?!adapters/${platform}/|cards/render/${platform})`);
    expect(offending(outside, new RegExp(`^(adapters|cards/render)/${platform}`))).toEqual([]);
  }
  expect(offending(/^(?!adapters\/(feishu|slack)\/|cards\/render\/slack)/, /^@(slack|larksuiteoapi)\//)).toEqual([]);
});

it('one module knows the SQL parser, and the agent runs no SQL itself', () => {
  expect(offending(/^(?!src\/sql\/)/, /sqlparser/)).toEqual([]);
  expect(offending(/^src\/agent\//, /^(mysql2|pg|libsql|kysely|@duckdb)/)).toEqual([]);
});
