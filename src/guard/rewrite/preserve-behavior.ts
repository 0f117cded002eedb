import { findClause, findTokenAtSameDepth } from '../../sql/clauses.js';
import type { Dialect } from '../../sql/dialect.js';
import { insertBefore, type SqlEdit, tokensToSql } from '../../sql/edits.js';
import { isAggregateCall } from '../../sql/functions.js';
import { isToken } from '../../sql/parser/tokens.js';
import { postGroupingClauses, type ResolvedSql, type TableUse } from '../../sql/resolver/resolved-query.js';
import { findNodes } from '../../sql/tree.js';
import { visitReferences } from '../../sql/visit-references.js';

/** MySQL's limit on the name of a subquery's column. */
const maxNameLength = 64;

/**
 * Adds aliases to rewritten result columns. Some engines name a column after its SQL text, which would show the row
 * rule in the heading.
 */
export function preserveColumnNames(
  { blocks, tokens }: ResolvedSql,
  edits: readonly Pick<SqlEdit, 'from'>[],
  dialect: Dialect,
): SqlEdit[] {
  if (!dialect.grammar.namesColumnsBySql) return [];
  return blocks.flatMap(({ select }) => {
    if (select.token === undefined) return [];
    const end = findClause(tokens, select.token, select, 'from', 'where', 'group', 'having');
    let next = select.token + (isToken(tokens[select.token + 1], 'distinct', 'all') ? 2 : 1);
    return (select.projection ?? []).flatMap(({ UnnamedExpr: expr }) => {
      const from = next;
      const to = findTokenAtSameDepth(tokens, from, (at) => at >= end || isToken(tokens[at], ','));
      next = to + 1;
      if (!expr || expr.CompoundIdentifier || !edits.some((edit) => edit.from >= from && edit.from < to)) return [];
      const name = [...tokensToSql(tokens, from, to)].slice(0, maxNameLength).join('').trim();
      return insertBefore(to, `AS ${dialect.quoteName(name)}`);
    });
  });
}

/**
 * `GROUP BY c.id` lets a query select the other columns of `c`, but a subquery has no primary key. So those columns are
 * added to GROUP BY.
 */
export function preservePrimaryKeyGrouping(
  resolved: ResolvedSql,
  wrapped: readonly TableUse[],
  dialect: Dialect,
): SqlEdit[] {
  if (!dialect.grammar.groupsByPrimaryKey) return [];
  const { tokens } = resolved;
  return wrapped.flatMap((use) => {
    const { select, groups = [] } = use.block;
    const grouped = groups.flatMap(({ origins }) => origins.filter((origin) => origin.use === use));
    const key = use.table.primaryKey;
    const byKey = key.length > 0 && key.every((name) => grouped.some(({ column }) => column.name === name));
    const dependentColumns = byKey ? unaggregatedColumns(use, resolved, dialect) : [];
    if (dependentColumns.length === 0 || select.token === undefined) return [];
    return insertBefore(findClause(tokens, select.token, select, 'group') + 2, `${dependentColumns.join(', ')},`);
  });
}

/** The table's columns that its block reads outside any aggregate, as SQL. */
function unaggregatedColumns(
  use: TableUse,
  { references, tokens }: ResolvedSql,
  { grammar, quoteName }: Dialect,
): string[] {
  const { block, node } = use;
  const own = block.sources.find((source) => source.use === use)?.fields ?? [];
  // A star puts the table's own fields among the outputs.
  const read = new Set(block.outputs);
  const add = (token: number = -1): void => references.get(token)?.fields.forEach(read.add, read);
  visitReferences(postGroupingClauses(block), grammar, {
    column: ([first]) => add(first?.token),
    subquery: (query) => findNodes<number>(query, 'token').forEach(add),
    call: (call) => !isAggregateCall(call, grammar),
  });
  const alias = tokens[(node.alias?.name ?? node.name.at(-1)?.Identifier)?.token ?? -1]?.text;
  return own.flatMap((field) => (field.name && read.has(field) ? `${alias}.${quoteName(field.name)}` : []));
}
