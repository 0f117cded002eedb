import type { Dialect } from '../../datasources/dialect.js';
import type { Table } from '../../datasources/schema.js';
import type { Source } from '../expression.js';
import { reservedWords } from './reserved-words.js';

/** PostgreSQL cuts longer names short, and two of them could then be the same. */
const MAX_NAME_BYTES = 60;

/** Quoted only where it must be. */
export function writeName(name: string, dialect: Dialect): string {
  const isPlain = (dialect.foldsNames ? /^[a-z][a-z\d_]*$/ : /^[a-z]\w*$/i).test(name);
  return isPlain && !reservedWords.has(name.toLowerCase()) ? name : dialect.quoteName(name);
}

export function writeTable({ path }: Table, { schema, dialect }: Source): string {
  return (path[0] === schema.defaultSchema ? [path[1]] : path).map((name) => writeName(name, dialect)).join('.');
}

/** Hands out names that differ from each other and from those `taken`, whatever their case. */
export function nameGiver(taken: (lowerCase: string) => boolean = () => false): (wanted: string) => string {
  const given = new Set<string>();
  return (wanted) => {
    const stem = Buffer.byteLength(wanted) > MAX_NAME_BYTES ? [...wanted].slice(0, 15).join('') : wanted;
    let name = stem;
    for (let count = 2; given.has(name.toLowerCase()) || taken(name.toLowerCase()); count++) name = `${stem}_${count}`;
    given.add(name.toLowerCase());
    return name;
  };
}
