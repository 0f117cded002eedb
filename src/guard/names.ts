import type { Dialect } from '../datasources/dialect.js';
import type { Column, Schema, Table } from '../datasources/schema.js';
import { memoize } from '../memoize.js';
import type { Grammar } from './grammar.js';
import type { Name } from './tree.js';

/** The form in which the engine compares a name. Engines fold only ASCII letters. */
export function fold({ name, quoted }: Pick<Name, 'name' | 'quoted'>, grammar: Grammar): string {
  return quoted && grammar.quotesKeepCase ? name : name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/**
 * Equal for any two names that some engine might take for the same: MySQL ignores accents in places, and PostgreSQL
 * cuts names at 63 bytes.
 */
export function blur(name: string): string {
  const cut = name.length > 15 ? Buffer.from(name).toString('utf8', 0, 63) : name;
  return cut
    .normalize('NFKD')
    .replace(/\p{M}|\ufffd/gu, '')
    .replaceAll('ß', 's')
    .toUpperCase()
    .trim();
}

/** The table written `orders` or `sales.orders`: the one spelled just so, or else the only one in any case. */
export function findTable(schema: Schema, written: string): Table | undefined {
  const { exact, anyCase } = tableIndex(schema);
  const candidates = anyCase.get(written.toLowerCase());
  return exact.get(written) ?? (candidates?.length === 1 ? candidates[0] : undefined);
}

export function findColumn({ columns }: Table, written: string): Column | undefined {
  return (
    columns.find(({ name }) => name === written) ??
    columns.find(({ name }) => name.toLowerCase() === written.toLowerCase())
  );
}

/** With its schema, so that neither a CTE nor a search path can stand in for it. */
export function fullName({ path }: Table, dialect: Dialect): string {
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
