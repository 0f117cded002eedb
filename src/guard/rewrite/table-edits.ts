import type { Dialect } from '../../sql/dialect.js';
import type { SqlEdit } from '../../sql/edits.js';
import { qualifiedTableName } from '../../sql/names.js';
import { isToken } from '../../sql/parser/tokens.js';
import type { ResolvedSql, TableUse } from '../../sql/resolver/resolved-query.js';
import { findNodes, type IdentifierNode, pathIdentifiers, type TableWithJoinsNode } from '../../sql/tree.js';
import type { ColumnPolicy } from '../policy.js';
import type { TableExposure } from '../table-exposure.js';
import type { ColumnConversion } from '../timezone/timestamp-columns.js';
import { needsBarrier, pushDownConditions } from './barrier.js';
import { firstRowsLimit } from './first-rows.js';

const maskText = '***';

/** Whether the table has to be read through a subquery. */
export function needsSubquery({ policy, rowConditions, needsColumnFiltering, conversions }: TableExposure): boolean {
  return (
    needsColumnFiltering ||
    rowConditions.length > 0 ||
    policy.filter !== true ||
    conversions.size > 0 ||
    policy.firstRows !== undefined
  );
}

/** Puts each table's full name in its place, or a subquery that holds only what the person may see. */
export function tableEdits(resolved: ResolvedSql, exposed: readonly TableExposure[], dialect: Dialect): SqlEdit[] {
  const barrier =
    exposed.some(({ rowConditions }) => rowConditions.length > 0) && needsBarrier(resolved, dialect.grammar);
  return exposed.flatMap((exposure) => {
    const { policy } = exposure;
    const { node } = exposure.use;
    const path = pathIdentifiers(node.name);
    const [first, last] = [path[0], path.at(-1)] as [IdentifierNode, IdentifierNode];
    const only = node.inheritance !== undefined && isToken(resolved.tokens[first.token - 1], 'only');
    const table = `${only ? 'ONLY ' : ''}${qualifiedTableName(policy.table, dialect)}`;
    const wrapped = needsSubquery(exposure);
    const text = wrapped ? `(${buildSubquery(exposure, table, barrier, resolved, dialect)})` : table;
    const named =
      node.alias !== undefined || (!wrapped && last.name === policy.table.path[1] && !needsAlias(last, dialect));
    const alias = named ? '' : ` AS ${resolved.tokens[last.token]?.text}`;
    const edit = { from: first.token - Number(only), to: last.token + 1, text: text + alias };
    return named ? [edit] : [edit, ...removeSchemaQualifiers(exposure.use, resolved)];
  });
}

/**
 * Engines differ on where a CTE is in scope. Each CTE gets a generated name, so a reference that the guard resolved to
 * a CTE can never read a real table.
 */
export function cteRenameEdits({ ctes, tokens }: ResolvedSql): SqlEdit[] {
  return ctes.flatMap(({ declared, mentions }, index) => {
    const own = `tabletalk_cte_${index + 1}`;
    const renamed = ({ token }: IdentifierNode, text: string): SqlEdit => ({ from: token, to: token + 1, text });
    return [
      renamed(declared, own),
      ...mentions.map(({ name, alias }) => {
        const [written] = pathIdentifiers(name) as [IdentifierNode];
        return renamed(written, alias ? own : `${own} AS ${tokens[written.token]?.text}`);
      }),
    ];
  });
}

function needsAlias({ name, quoted }: IdentifierNode, { grammar }: Dialect): boolean {
  return grammar.quotesKeepCase && !quoted && /[A-Z]/.test(name);
}

function buildSubquery(
  exposure: TableExposure,
  table: string,
  barrier: boolean,
  resolved: ResolvedSql,
  dialect: Dialect,
): string {
  const { policy, columns, rowConditions, conversions } = exposure;
  const usesBarrier = barrier && rowConditions.length > 0;
  const conditions = [...rowConditions, policy.filter].flatMap((condition) =>
    condition === true ? [] : condition.sql(),
  );
  const apart = usesBarrier
    ? dialect.grammar.barrierClause
    : !isSafeToMerge(exposure, resolved) && dialect.grammar.noMergeClause;
  // A LIMIT is a barrier too, in every engine.
  const limit = policy.firstRows ?? (apart ? firstRowsLimit(exposure.use, resolved) : undefined);
  const end = limit === undefined ? apart : dialect.limitClause(limit);
  if (apart && policy.firstRows === undefined) conditions.push(...pushDownConditions(exposure, resolved, dialect));
  for (const [{ name }, { indexBounds }] of conversions)
    conditions.push(...indexBounds.map((test) => `${dialect.quoteName(name)} ${test}`));
  const list =
    columns.map((column) => columnSql(column, conversions.get(column.column), dialect)).join(', ') ||
    '1 AS tabletalk_row';
  const where = conditions.length > 0 ? ` WHERE ${conditions.join(' AND ')}` : '';
  return `SELECT ${list} FROM ${table}${where}${end ? ` ${end}` : ''}`;
}

/**
 * Merging goes wrong where engines rewrite most: in nested queries, roll-ups and windows, in joins on computed cells,
 * and on the side of an outer join that is filled with NULL.
 */
function isSafeToMerge({ columns, conversions, use }: TableExposure, { blocks, query }: ResolvedSql): boolean {
  const { select, sources } = use.block;
  const joinsComputed =
    sources.length > 1 && (conversions.size > 0 || columns.some(({ unmasked }) => unmasked !== true));
  const rollsUp = (select.group_by.Expressions?.[1]?.length ?? 0) > 0;
  return (
    blocks.length === 1 &&
    !rollsUp &&
    findNodes(query, 'over').length === 0 &&
    !joinsComputed &&
    !isNullableJoinSide(use)
  );
}

/**
 * Whether an outer join can fill this table's columns with NULL. To be safe, true for every table in a FROM clause with
 * a RIGHT JOIN.
 */
function isNullableJoinSide({ node, block }: TableUse): boolean {
  return findNodes<NonNullable<TableWithJoinsNode['joins']>>(block.select.from, 'joins')
    .flat()
    .some(({ relation, join_operator: operator }) => {
      const [kind = ''] = Object.keys(operator as object);
      return kind.startsWith('Right') || (kind.startsWith('Left') && findNodes(relation, 'Table').includes(node));
    });
}

function columnSql(
  { column, present, unmasked }: ColumnPolicy,
  conversion: ColumnConversion | undefined,
  dialect: Dialect,
): string {
  const name = dialect.quoteName(column.name);
  const stored = conversion?.read(name) ?? name;
  if (unmasked === true) return conversion ? `${stored} AS ${name}` : name;
  const masks = present === true || (present && (!unmasked || unmasked.key !== present.key));
  const value = masks && column.type !== 'text' ? `CAST(${stored} AS ${dialect.grammar.textType})` : stored;
  const shown = unmasked ? `WHEN ${unmasked.sql()} THEN ${value} ` : '';
  const where = typeof present === 'object' ? ` AND ${present.sql()}` : '';
  return `CASE ${shown}${masks ? `WHEN ${name} IS NOT NULL${where} THEN '${maskText}' ` : ''}END AS ${name}`;
}

/** `shop.orders.id` no longer names anything once the table has an alias. */
function removeSchemaQualifiers(use: TableUse, { references }: ResolvedSql): SqlEdit[] {
  const schema = use.table.path[0].toLowerCase();
  return [...references.values()].flatMap(({ path: [first, second, third], source, wholeRow }) =>
    source?.use === use && first?.name.toLowerCase() === schema && second && (third || wholeRow)
      ? { from: first.token, to: second.token, text: '' }
      : [],
  );
}
