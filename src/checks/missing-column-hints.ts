import type { DataReader } from '../access/access.js';
import { joinConditionsBetween } from '../semantic/join-conditions.js';
import type { SqlGrammar } from '../sql/grammar.js';
import { parseSqlQuery } from '../sql/parser/parse.js';
import type { Table } from '../sql/schema.js';
import { type IdentifierNode, selectItemExpr } from '../sql/tree.js';
import { visitReferences } from '../sql/visit-references.js';
import { walkOutsideSubqueries } from './sql-analysis/expressions.js';
import {
  buildSelectScopes,
  type FromSource,
  resolveColumnUse,
  type SelectScope,
  sourceColumnNames,
} from './sql-analysis/select-scopes.js';

const maxHints = 4;
const maxTablesListed = 5;
const maxColumnsListed = 25;

/**
 * For each column that a failed query reads from the wrong table: which table has it, and how to join that table. The
 * engine reports only the first such column, and only as unknown.
 */
export function missingColumnHints(sql: string, reader: DataReader): string[] {
  const { grammar } = reader.dialect;
  const scopes = buildSelectScopes(parseSqlQuery(sql, grammar).query, reader.schema);
  const hints = scopes.flatMap((scope) =>
    findMissingColumns(scope, grammar).map((path) => buildHint(path, scope, reader)),
  );
  return [...new Set(hints)].slice(0, maxHints);
}

function findMissingColumns(scope: SelectScope, grammar: SqlGrammar): string[][] {
  if (!allColumnsKnown(scope)) return [];
  const missing: string[][] = [];
  const aliases = [
    'rowid',
    ...(scope.select.projection ?? []).map(({ ExprWithAlias }) => ExprWithAlias?.alias.name.toLowerCase()),
    ...scope.sources.map(({ alias }) => alias),
  ];
  const column = (names: readonly IdentifierNode[]): void => {
    const path = names.map(({ name }) => name);
    const use = resolveColumnUse({ CompoundIdentifier: names }, scope);
    const isAlias = aliases.includes(path.join().toLowerCase());
    if (!isAlias && !(use && sourceColumnNames(use.source).includes(use.name))) missing.push(path);
  };
  walkOutsideSubqueries(scope.select, (key, value) => {
    if (!['Identifier', 'CompoundIdentifier', 'Function'].includes(key))
      return !['name', 'Using', 'collation', 'data_type', 'QualifiedWildcard'].includes(key);
    visitReferences({ [key]: value }, grammar, { column });
    return false;
  });
  return missing;
}

/** Whether every column that the scope could name is known by that name. */
function allColumnsKnown({ sources, outer }: SelectScope): boolean {
  return sources.every(hasKnownColumns) && (!outer || allColumnsKnown(outer));
}

function hasKnownColumns(source: FromSource): boolean {
  if (!source.inner) return source.table !== undefined;
  const starred = source.inner.select.projection?.some((item) => !selectItemExpr(item));
  return !sourceColumnNames(source).includes('') && (!starred || source.inner.sources.every(hasKnownColumns));
}

function buildHint(path: readonly string[], scope: SelectScope, reader: DataReader): string {
  const [column = '', owner] = path.toReversed();
  const same = (a: string, b: string | undefined): boolean => a.toLowerCase() === b?.toLowerCase();
  const source = scope.sources.find(({ alias }) => same(alias, owner));
  const tablesWithColumn = reader.schema.tables.filter(({ columns }) => columns.some(({ name }) => same(name, column)));
  const used = scope.sources.flatMap(({ table }) => table ?? []);
  const named = source ? undefined : tablesWithColumn.find(({ name }) => same(name, owner));
  const joinPathTo = (to: Table): string[] =>
    (source?.table ? [source.table] : used)
      .map((from) => joinConditionsBetween(from.name, to.name, reader))
      .filter(({ length }) => length > 0)
      .sort((a, b) => a.length - b.length)[0] ?? [];

  const alias = scope.sources.find(({ table }) => named && table === named)?.alias;
  if (alias) return `Write ${alias}.${column}, since ${owner} is called ${alias} here.`;
  const dimension = reader.model.dimensions.find(({ name }) => same(name, column));
  if (dimension && tablesWithColumn.length === 0)
    return `${column} is a dimension, not a column: in SQL it is ${dimension.sql} of the table ${dimension.table}.`;
  const [only, another] = named ? [named] : tablesWithColumn;
  const joinPath = only && !another ? joinPathTo(only) : [];
  const own = source ? sourceColumnNames(source) : [];
  const others = own.length > 0 && own.length <= maxColumnsListed ? `, only ${own.join(', ')}` : '';
  const list = tablesWithColumn.slice(0, maxTablesListed).map(({ name }) => name);
  return [
    owner && (source ? `${source.table?.name ?? owner} has no column ${column}${others}.` : `${owner} is not in FROM.`),
    !named && (list.length > 0 ? `The column ${column} is in ${list.join(', ')}.` : `No table has a column ${column}.`),
    joinPath.length > 0 && `Join ${only?.name} with ${joinPath.join(' and ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
