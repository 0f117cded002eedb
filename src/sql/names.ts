import { memoize } from '../base/memoize.js';
import type { Dialect } from './dialect.js';
import type { SqlGrammar } from './grammar.js';
import type { Column, Schema, Table } from './schema.js';
import type { IdentifierNode } from './tree.js';

/** The form in which the engine compares a name. Engines fold only ASCII letters. */
export function foldIdentifier({ name, quoted }: Pick<IdentifierNode, 'name' | 'quoted'>, grammar: SqlGrammar): string {
  return quoted && grammar.quotesKeepCase ? name : name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/**
 * Equal for any two names that some engine might take for the same: MySQL ignores accents in places, and PostgreSQL
 * cuts names at 63 bytes.
 */
export function looseIdentifierKey(name: string): string {
  const cut = name.length > 15 ? Buffer.from(name).toString('utf8', 0, 63) : name;
  return cut
    .normalize('NFKD')
    .replace(/\p{M}|\ufffd/gu, '')
    .replaceAll('ß', 's')
    .toUpperCase()
    .trim();
}

/** Finds the table named `orders` or `sales.orders`: the exact match, or else the only case-insensitive match. */
export function findTable(schema: Schema, written: string): Table | undefined {
  const { exact, anyCase } = tableIndex(schema);
  const candidates = anyCase.get(written.toLowerCase());
  return exact.get(written) ?? (candidates?.length === 1 ? candidates[0] : undefined);
}

/** Finds the table that a FROM clause names. */
export function findTableByPath(
  schema: Schema,
  path: readonly IdentifierNode[],
  grammar: SqlGrammar,
): Table | undefined {
  return findTable(
    schema,
    path.map((part) => (grammar.quotesKeepCase ? foldIdentifier(part, grammar) : part.name)).join('.'),
  );
}

export function findColumn({ columns }: Table, written: string): Column | undefined {
  return (
    columns.find(({ name }) => name === written) ??
    columns.find(({ name }) => name.toLowerCase() === written.toLowerCase())
  );
}

/** Includes the schema, so that neither a CTE nor the search path can replace the table. */
export function qualifiedTableName({ path }: Table, dialect: Dialect): string {
  return path.map((part) => dialect.quoteName(part)).join('.');
}

const tableIndex = memoize((schema: Schema) => {
  const exact = new Map<string, Table>();
  const anyCase = new Map<string, Table[]>();
  for (const table of schema.tables) {
    for (const name of new Set([table.name, table.path.join('.')])) {
      if (name === table.name || !exact.has(name)) exact.set(name, table);
      anyCase.set(name.toLowerCase(), [...(anyCase.get(name.toLowerCase()) ?? []), table]);
    }
  }
  return { exact, anyCase };
});
