import type { Access } from '../access/access.js';
import { joinConditionsBetween } from '../semantic/join-conditions.js';
import { dimensionDefinitionText } from '../semantic/metrics/metric-definition.js';
import { parseSqlQuery } from '../sql/parser/parse.js';
import type { FromItem, ResolvedReference, SelectBlock } from '../sql/resolver/resolved-query.js';
import type { Table } from '../sql/schema.js';
import { selectItemExpr } from '../sql/tree.js';
import { sourceColumnNames } from './sql-analysis/column-uses.js';
import { findOutsideSubqueries } from './sql-analysis/expressions.js';
import { resolveSelectBlocks } from './sql-analysis/select-blocks.js';

const maxHints = 4;
const maxTablesListed = 5;
const maxColumnsListed = 25;

/**
 * For each column that a failed query reads from the wrong table: which table has it, and how to join that table. The
 * engine reports only the first such column, and only as unknown.
 */
export function missingColumnHints(sql: string, access: Pick<Access, 'schema' | 'dialect' | 'model'>): string[] {
  const blocks = resolveSelectBlocks(parseSqlQuery(sql, access.dialect.grammar), access);
  const hints = blocks.flatMap((block) =>
    findMissingColumns(block).map((reference) => buildHint(reference, block, access)),
  );
  return [...new Set(hints)].slice(0, maxHints);
}

function findMissingColumns(block: SelectBlock): ResolvedReference[] {
  if (!allColumnsKnown(block)) return [];
  const { select, statement } = block;
  // Some engines let a select item use the alias of a later one.
  const otherNames = [
    'rowid',
    ...(select.projection ?? []).map(({ ExprWithAlias }) => ExprWithAlias?.alias.name.toLowerCase()),
  ];
  return findOutsideSubqueries<number>(select, 'token')
    .flatMap((token) => statement.references.get(token) ?? [])
    .filter(
      ({ path, fields }) =>
        fields.length === 0 && !otherNames.includes(path.map(({ name }) => name.toLowerCase()).join()),
    );
}

/** Whether every column that the block could name is known by that name. */
function allColumnsKnown({ sources, outer }: SelectBlock): boolean {
  return sources.every(hasKnownColumns) && (!outer || allColumnsKnown(outer));
}

function hasKnownColumns(source: FromItem): boolean {
  if (!source.inner) return source.use !== undefined;
  const starred = source.inner.select.projection?.some((item) => !selectItemExpr(item));
  return !sourceColumnNames(source).includes('') && (!starred || source.inner.sources.every(hasKnownColumns));
}

function buildHint(
  { path, owner: source }: ResolvedReference,
  block: SelectBlock,
  access: Pick<Access, 'schema' | 'dialect' | 'model'>,
): string {
  const [column = '', owner] = path.map(({ name }) => name).reverse();
  const same = (a: string, b: string | undefined): boolean => a.toLowerCase() === b?.toLowerCase();
  const otherCase = (source ? [source] : owner ? [] : block.sources)
    .flatMap(sourceColumnNames)
    .find((name) => same(name, column));
  if (otherCase)
    return `Write ${access.dialect.quoteName(otherCase)}, with the quotes and in that case, for ${column}.`;
  const tablesWithColumn = access.schema.tables.filter(({ columns }) => columns.some(({ name }) => same(name, column)));
  const used = block.sources.flatMap(({ use }) => use?.table ?? []);
  const named = source ? undefined : tablesWithColumn.find(({ name }) => same(name, owner));
  const joinPathTo = (to: Table): string[] =>
    (source?.use ? [source.use.table] : used)
      .map((from) => joinConditionsBetween(from.name, to.name, access))
      .filter(({ length }) => length > 0)
      .sort((a, b) => a.length - b.length)[0] ?? [];

  const alias = block.sources.find(({ use }) => named && use?.table === named)?.name;
  if (alias) return `Write ${alias}.${column}, since ${owner} is called ${alias} here.`;
  const dimension = access.model.dimensions.find(({ name }) => same(name, column));
  if (dimension && tablesWithColumn.length === 0)
    return `${column} is a dimension, not a column: in SQL it is ${dimensionDefinitionText(dimension)} of the table ${dimension.table}.`;
  const [only, another] = named ? [named] : tablesWithColumn;
  const joinPath = only && !another ? joinPathTo(only) : [];
  const own = source ? sourceColumnNames(source) : [];
  const others = own.length > 0 && own.length <= maxColumnsListed ? `, only ${own.join(', ')}` : '';
  const list = tablesWithColumn.slice(0, maxTablesListed).map(({ name }) => name);
  return [
    owner &&
      (source ? `${source.use?.table.name ?? owner} has no column ${column}${others}.` : `${owner} is not in FROM.`),
    !named && (list.length > 0 ? `The column ${column} is in ${list.join(', ')}.` : `No table has a column ${column}.`),
    joinPath.length > 0 && `Join ${only?.name} with ${joinPath.join(' and ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
