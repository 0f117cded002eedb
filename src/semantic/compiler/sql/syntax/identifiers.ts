import type { Dialect } from '../../../../sql/dialect.js';
import type { Table } from '../../../../sql/schema.js';
import type { SchemaWithDialect } from '../../../expression.js';
import { reservedWords } from './reserved-words.js';

/** PostgreSQL cuts longer names short, and two of them could then be the same. */
const maxNameBytes = 60;

/** Quoted only where it must be. */
export function writeIdentifier(name: string, dialect: Dialect): string {
  const isPlain = (dialect.lowercasesUnquotedNames ? /^[a-z][a-z\d_]*$/ : /^[a-z]\w*$/i).test(name);
  return isPlain && !reservedWords.has(name.toLowerCase()) ? name : dialect.quoteName(name);
}

export function writeTableName({ path }: Table, { schema, dialect }: SchemaWithDialect): string {
  return (path[0] === schema.defaultSchema ? [path[1]] : path).map((name) => writeIdentifier(name, dialect)).join('.');
}

/** Hands out names that differ from each other and from those `taken`, whatever their case. */
export function createNameAllocator(
  taken: (lowerCase: string) => boolean = () => false,
): (preferredName: string) => string {
  const allocated = new Set<string>();
  return (preferredName) => {
    const stem =
      Buffer.byteLength(preferredName) > maxNameBytes ? [...preferredName].slice(0, 15).join('') : preferredName;
    let name = stem;
    for (let count = 2; allocated.has(name.toLowerCase()) || taken(name.toLowerCase()); count++)
      name = `${stem}_${count}`;
    allocated.add(name.toLowerCase());
    return name;
  };
}
