import type { Dialect } from '../datasources/dialect.js';
import { needsBarrier, safeConditions } from './barrier.js';
import type { Edit } from './edits.js';
import type { Exposure } from './exposure.js';
import { fullName } from './names.js';
import type { ColumnPolicy } from './policy.js';
import type { Reading, TableUse } from './reading.js';
import { isToken } from './tokens.js';
import { findAll, type Joined, type Name, namesIn } from './tree.js';
import type { Shift } from './zone-columns.js';

const MASK = '***';

/** Whether the table has to be read through a subquery. */
export function isWrapped({ use, limits, conceals, shifts }: Exposure): boolean {
  return conceals || limits.length > 0 || use.policy.filter !== true || shifts.size > 0;
}

/** Puts each table's full name in its place, or a subquery that holds only what the person may see. */
export function tableEdits(reading: Reading, exposed: readonly Exposure[], dialect: Dialect): Edit[] {
  const barrier = exposed.some(({ limits }) => limits.length > 0) && needsBarrier(reading, dialect.grammar);
  return exposed.flatMap((exposure) => {
    const { node, policy } = exposure.use;
    const path = namesIn(node.name);
    const [first, last] = [path[0], path.at(-1)] as [Name, Name];
    const only = node.inheritance !== undefined && isToken(reading.tokens[first.token - 1], 'only');
    const table = `${only ? 'ONLY ' : ''}${fullName(policy.table, dialect)}`;
    const wrapped = isWrapped(exposure);
    const text = wrapped ? `(${subquery(exposure, table, barrier, reading, dialect)})` : table;
    const named =
      node.alias !== undefined || (!wrapped && last.name === policy.table.path[1] && !needsAlias(last, dialect));
    const alias = named ? '' : ` AS ${reading.tokens[last.token]?.text}`;
    const edit = { from: first.token - Number(only), to: last.token + 1, text: text + alias };
    return named ? [edit] : [edit, ...withoutSchema(exposure.use, reading)];
  });
}

/**
 * Engines differ on where a CTE is in scope. Under a name of the guard's own, one that the guard took for a CTE can
 * never turn out to be a table.
 */
export function cteEdits({ ctes, tokens }: Reading): Edit[] {
  return ctes.flatMap(({ declared, mentions }, index) => {
    const own = `tabletalk_cte_${index + 1}`;
    const renamed = ({ token }: Name, text: string): Edit => ({ from: token, to: token + 1, text });
    return [
      renamed(declared, own),
      ...mentions.map(({ name, alias }) => {
        const [written] = namesIn(name) as [Name];
        return renamed(written, alias ? own : `${own} AS ${tokens[written.token]?.text}`);
      }),
    ];
  });
}

function needsAlias({ name, quoted }: Name, { grammar }: Dialect): boolean {
  return grammar.quotesKeepCase && !quoted && /[A-Z]/.test(name);
}

function subquery(exposure: Exposure, table: string, barrier: boolean, reading: Reading, dialect: Dialect): string {
  const { use, columns, limits, shifts } = exposure;
  const fenced = barrier && limits.length > 0;
  const conditions = [...limits, use.policy.filter].flatMap((condition) => (condition === true ? [] : condition.sql()));
  const end = fenced ? dialect.grammar.barrier : !mergesSafely(exposure, reading) && dialect.grammar.unmerged;
  if (end) conditions.push(...safeConditions(exposure, reading, dialect));
  for (const [{ name }, { bounds }] of shifts)
    conditions.push(...bounds.map((test) => `${dialect.quoteName(name)} ${test}`));
  const list =
    columns.map((column) => cell(column, shifts.get(column.column), dialect)).join(', ') || '1 AS tabletalk_row';
  const where = conditions.length > 0 ? ` WHERE ${conditions.join(' AND ')}` : '';
  return `SELECT ${list} FROM ${table}${where}${end ? ` ${end}` : ''}`;
}

/**
 * Merging goes wrong where engines rewrite most: in nested queries, roll-ups and windows, in joins on computed cells,
 * and on the side of an outer join that is filled with NULL.
 */
function mergesSafely({ columns, shifts, use }: Exposure, { blocks, query }: Reading): boolean {
  const { select, sources } = use.block;
  const joinsComputed = sources.length > 1 && (shifts.size > 0 || columns.some(({ clear }) => clear !== true));
  const rollsUp = (select.group_by.Expressions?.[1]?.length ?? 0) > 0;
  return blocks.length === 1 && !rollsUp && findAll(query, 'over').length === 0 && !joinsComputed && !isOptional(use);
}

/** Any table beside a RIGHT JOIN counts. */
function isOptional({ node, block }: TableUse): boolean {
  return findAll<NonNullable<Joined['joins']>>(block.select.from, 'joins')
    .flat()
    .some(({ relation, join_operator: operator }) => {
      const [kind = ''] = Object.keys(operator as object);
      return kind.startsWith('Right') || (kind.startsWith('Left') && findAll(relation, 'Table').includes(node));
    });
}

function cell({ column, present, clear }: ColumnPolicy, shift: Shift | undefined, dialect: Dialect): string {
  const name = dialect.quoteName(column.name);
  const stored = shift?.read(name) ?? name;
  if (clear === true) return shift ? `${stored} AS ${name}` : name;
  const masks = present === true || (present && (!clear || clear.key !== present.key));
  const value = masks && column.type !== 'text' ? `CAST(${stored} AS ${dialect.grammar.textType})` : stored;
  const shown = clear ? `WHEN ${clear.sql()} THEN ${value} ` : '';
  const where = typeof present === 'object' ? ` AND ${present.sql()}` : '';
  return `CASE ${shown}${masks ? `WHEN ${name} IS NOT NULL${where} THEN '${MASK}' ` : ''}END AS ${name}`;
}

/** `shop.orders.id` no longer names anything once the table has an alias. */
function withoutSchema(use: TableUse, { references }: Reading): Edit[] {
  const schema = use.policy.table.path[0].toLowerCase();
  return [...references.values()].flatMap(({ path: [first, second, third], source, wholeRow }) =>
    source?.use === use && first?.name.toLowerCase() === schema && second && (third || wholeRow)
      ? { from: first.token, to: second.token, text: '' }
      : [],
  );
}
