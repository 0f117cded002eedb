import type { Dialect } from '../datasources/dialect.js';
import { findAtDepth, findClause } from './clauses.js';
import { type Edit, insertion, textOf } from './edits.js';
import { isAggregate } from './functions.js';
import { afterGrouping, type Reading, type TableUse } from './reading.js';
import { visitReferences } from './references.js';
import { isToken } from './tokens.js';
import { findAll } from './tree.js';

/** MySQL's limit on the name of a subquery's column. */
const MAX_NAME_LENGTH = 64;

/** A result column that is named after its text would otherwise be headed by the row rule written into it. */
export function keepColumnNames(
  { blocks, tokens }: Reading,
  edits: readonly Pick<Edit, 'from'>[],
  dialect: Dialect,
): Edit[] {
  if (!dialect.grammar.namesByText) return [];
  return blocks.flatMap(({ select }) => {
    if (select.token === undefined) return [];
    const end = findClause(tokens, select.token, select, 'from', 'where', 'group', 'having');
    let next = select.token + (isToken(tokens[select.token + 1], 'distinct', 'all') ? 2 : 1);
    return (select.projection ?? []).flatMap(({ UnnamedExpr: expr }) => {
      const from = next;
      const to = findAtDepth(tokens, from, (at) => at >= end || isToken(tokens[at], ','));
      next = to + 1;
      if (!expr || expr.CompoundIdentifier || !edits.some((edit) => edit.from >= from && edit.from < to)) return [];
      const name = [...textOf(tokens, from, to)].slice(0, MAX_NAME_LENGTH).join('').trim();
      return insertion(to, `AS ${dialect.quoteName(name)}`);
    });
  });
}

/** A subquery has no primary key, so the columns that `GROUP BY c.id` would have freed are added to the grouping. */
export function keepKeyGroups(reading: Reading, wrapped: readonly TableUse[], dialect: Dialect): Edit[] {
  if (!dialect.grammar.groupsByKey) return [];
  const { tokens } = reading;
  return wrapped.flatMap((use) => {
    const { select, groups = [] } = use.block;
    const grouped = groups.flatMap(({ origins }) => origins.filter((origin) => origin.use === use));
    const key = use.policy.table.primaryKey;
    const byKey = key.length > 0 && key.every((name) => grouped.some(({ column }) => column.column.name === name));
    const freed = byKey ? looseColumns(use, reading, dialect) : [];
    if (freed.length === 0 || select.token === undefined) return [];
    return insertion(findClause(tokens, select.token, select, 'group') + 2, `${freed.join(', ')},`);
  });
}

/** The table's columns that its block reads outside any aggregate, as SQL. */
function looseColumns(use: TableUse, { references, tokens }: Reading, { grammar, quoteName }: Dialect): string[] {
  const { block, node } = use;
  const own = block.sources.find((source) => source.use === use)?.fields ?? [];
  // A star puts the table's own fields among the outputs.
  const read = new Set(block.outputs);
  const add = (token: number = -1): void => references.get(token)?.fields.forEach(read.add, read);
  visitReferences(afterGrouping(block), grammar, {
    column: ([first]) => add(first?.token),
    subquery: (query) => findAll<number>(query, 'token').forEach(add),
    call: (call) => !isAggregate(call, grammar),
  });
  const alias = tokens[(node.alias?.name ?? node.name.at(-1)?.Identifier)?.token ?? -1]?.text;
  return own.flatMap((field) => (field.name && read.has(field) ? `${alias}.${quoteName(field.name)}` : []));
}
