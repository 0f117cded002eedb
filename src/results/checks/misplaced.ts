import type { Reader } from '../../access/access.js';
import type { Table } from '../../datasources/schema.js';
import type { Grammar } from '../../guard/grammar.js';
import { parseQuery } from '../../guard/parse.js';
import { visitReferences } from '../../guard/references.js';
import { itemExpr, type Name } from '../../guard/tree.js';
import { joinsBetween } from '../../semantic/join-text.js';
import { walkOwn } from './expressions.js';
import { columnsOf, type Scope, type Source, scopesOf, useOf } from './scopes.js';

const mostColumns = 4;
const mostHolders = 5;
const mostListed = 25;

/**
 * For each column that a failed query looks for in the wrong place: where it is, and how to get there. An engine names
 * only the first, and says only that it is unknown.
 */
export function misplacedIn(sql: string, reader: Reader): string[] {
  const { grammar } = reader.dialect;
  const scopes = scopesOf(parseQuery(sql, grammar).query, reader.schema);
  const hints = scopes.flatMap((scope) => missingFrom(scope, grammar).map((path) => hintFor(path, scope, reader)));
  return [...new Set(hints)].slice(0, mostColumns);
}

function missingFrom(scope: Scope, grammar: Grammar): string[][] {
  if (!allKnown(scope)) return [];
  const missing: string[][] = [];
  const aliases = [
    'rowid',
    ...(scope.select.projection ?? []).map(({ ExprWithAlias }) => ExprWithAlias?.alias.name.toLowerCase()),
    ...scope.sources.map(({ alias }) => alias),
  ];
  const column = (names: readonly Name[]): void => {
    const path = names.map(({ name }) => name);
    const use = useOf({ CompoundIdentifier: names }, scope);
    const isAlias = aliases.includes(path.join().toLowerCase());
    if (!isAlias && !(use && columnsOf(use.source).includes(use.name))) missing.push(path);
  };
  walkOwn(scope.select, (key, value) => {
    if (!['Identifier', 'CompoundIdentifier', 'Function'].includes(key))
      return !['name', 'Using', 'collation', 'data_type', 'QualifiedWildcard'].includes(key);
    visitReferences({ [key]: value }, grammar, { column });
    return false;
  });
  return missing;
}

/** Whether every column that the scope could name is known by that name. */
function allKnown({ sources, outer }: Scope): boolean {
  return sources.every(isKnown) && (!outer || allKnown(outer));
}

function isKnown(source: Source): boolean {
  if (!source.inner) return source.table !== undefined;
  const starred = source.inner.select.projection?.some((item) => !itemExpr(item));
  return !columnsOf(source).includes('') && (!starred || source.inner.sources.every(isKnown));
}

function hintFor(path: readonly string[], scope: Scope, reader: Reader): string {
  const [column = '', owner] = path.toReversed();
  const same = (a: string, b: string | undefined): boolean => a.toLowerCase() === b?.toLowerCase();
  const source = scope.sources.find(({ alias }) => same(alias, owner));
  const holders = reader.schema.tables.filter(({ columns }) => columns.some(({ name }) => same(name, column)));
  const used = scope.sources.flatMap(({ table }) => table ?? []);
  const named = source ? undefined : holders.find(({ name }) => same(name, owner));
  const wayTo = (to: Table): string[] =>
    (source?.table ? [source.table] : used)
      .map((from) => joinsBetween(from.name, to.name, reader))
      .filter(({ length }) => length > 0)
      .sort((a, b) => a.length - b.length)[0] ?? [];

  const alias = scope.sources.find(({ table }) => named && table === named)?.alias;
  if (alias) return `Write ${alias}.${column}, since ${owner} is called ${alias} here.`;
  const dimension = reader.model.dimensions.find(({ name }) => same(name, column));
  if (dimension && holders.length === 0)
    return `${column} is a dimension, not a column: in SQL it is ${dimension.sql} of the table ${dimension.table}.`;
  const [only, another] = named ? [named] : holders;
  const way = only && !another ? wayTo(only) : [];
  const own = source ? columnsOf(source) : [];
  const others = own.length > 0 && own.length <= mostListed ? `, only ${own.join(', ')}` : '';
  const list = holders.slice(0, mostHolders).map(({ name }) => name);
  return [
    owner && (source ? `${source.table?.name ?? owner} has no column ${column}${others}.` : `${owner} is not in FROM.`),
    !named && (list.length > 0 ? `The column ${column} is in ${list.join(', ')}.` : `No table has a column ${column}.`),
    way.length > 0 && `Join ${only?.name} with ${way.join(' and ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
