import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path/posix';
import { expect, it } from 'vitest';
import { packagePath } from '../src/package-path.js';

const edges = ['src', 'cards', 'adapters'].flatMap((top) =>
  readdirSync(packagePath(top), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => `${top}/${file.replaceAll('\\', '/')}`)
    .flatMap((from) =>
      [...readFileSync(packagePath(from), 'utf8').matchAll(/(?:from |import\()'([^']+)'/g)].map(([, to]) => ({
        from,
        to: to.startsWith('.') ? join(dirname(from), to) : to,
      })),
    ),
);
const offending = (from: RegExp, to: RegExp) =>
  edges.filter((edge) => edge.from !== 'src/main.ts' && from.test(edge.from) && to.test(edge.to));

it('imports point inward: adapters, then cards, then src', () => {
  expect(offending(/^adapters\//, /^src\//).length).toBeGreaterThan(0);
  expect(offending(/^src\//, /^(cards|adapters|examples|test)\//)).toEqual([]);
  expect(offending(/^cards\//, /^(adapters|examples|test)\//)).toEqual([]);
  expect(offending(/^adapters\//, /^(examples|test)\//)).toEqual([]);
});

it('only the entry point names a concrete platform or engine', () => {
  expect(offending(/^(?!src\/datasources\/)/, /^src\/datasources\/\w+\/driver\.js$/)).toEqual([]);
  // The store has a MySQL engine of its own, which connects as a datasource does.
  const others = /^(?!src\/(datasources\/|store\/mysql))/;
  expect(offending(others, /^src\/datasources\/(mysql|postgres|sqlite|duckdb)\//)).toEqual([]);
  for (const platform of ['feishu', 'slack']) {
    const outside = new RegExp(`^(?!adapters/${platform}/|cards/render/${platform})`);
    expect(offending(outside, new RegExp(`^(adapters|cards/render)/${platform}`))).toEqual([]);
  }
  expect(offending(/^(?!adapters\/(feishu|slack)\/|cards\/render\/slack)/, /^@(slack|larksuiteoapi)\//)).toEqual([]);
});

it('one module knows the SQL parser, and the agent runs no SQL itself', () => {
  expect(offending(/^(?!src\/guard\/)/, /sqlparser/)).toEqual([]);
  expect(offending(/^src\/agent\//, /^(mysql2|pg|libsql|kysely|@duckdb)/)).toEqual([]);
});
