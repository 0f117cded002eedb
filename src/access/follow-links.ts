import type { Dialect } from '../datasources/dialect.js';
import type { Table } from '../datasources/schema.js';
import { fullName } from '../guard/names.js';
import { Problem } from '../problem.js';
import type { Link, Links } from './links.js';

/** Conditions on some tables, to be carried down to the tables that point at them. */
interface Rules {
  readonly dialect: Dialect;
  readonly links: Links;
  /** The tables with a condition of their own, and their children. */
  readonly reach: Pick<ReadonlySet<Table>, 'has'>;
  own(table: Table): string | undefined;
}

/** The number of ways up from a table can double with each level of a densely linked schema. */
const MAX_STEPS = 500;

/**
 * The rows that a row rule leaves visible. Each limited parent that a row points at must be visible. A row whose keys
 * are all NULL belongs to nobody, so it shows only where its own table's rule says so.
 */
export function visibleRows(table: Table, rules: Rules): string | undefined {
  return follow(table, rules, (own, parents) => {
    const { dialect } = rules;
    const matches = parents.map(([link, condition]) => ({ link, match: hasParent(link, condition, dialect) }));
    if (!own && matches.length === 1) return matches[0]?.match;
    const empty = matches.map(({ link }) => isNull(link, dialect));
    const each = matches.map(({ match }, at) => (empty[at] ? `(${empty[at]} OR ${match})` : match));
    const some = own || empty.includes('') ? [] : [`NOT (${empty.map((test) => `(${test})`).join(' AND ')})`];
    return [...(own ? [own] : []), ...each, ...some].join(' AND ');
  });
}

/** The rows that count: a row fails by its own table's filter, or by pointing at a row that fails. */
export function countedRows(table: Table, rules: Rules): string | undefined {
  const { dialect } = rules;
  return follow(table, rules, (own, parents) => {
    const kept = parents.map(([link, condition]) => {
      const failed = hasParent(link, `(${condition}) IS NOT TRUE`, dialect);
      return dialect.grammar.semiJoin === 'exists' ? `NOT ${failed}` : `(${failed}) IS NOT TRUE`;
    });
    return [...(own ? [own] : []), ...kept].join(' AND ');
  });
}

type Combine = (own: string | undefined, parents: readonly (readonly [Link, string])[]) => string | undefined;

/** A link back to a table already on the way is not followed, which ends cycles. */
function follow(start: Table, { links, reach, own }: Rules, combine: Combine): string | undefined {
  let steps = 0;
  const visit = (table: Table, way: readonly Table[]): string | undefined => {
    if (++steps > MAX_STEPS) {
      throw new Problem('sql_too_large', `Row rules reach "${start.name}" along too many joins to be applied.`);
    }
    const parents = links.up(table).flatMap((link) => {
      const condition = reach.has(link.parent) && !way.includes(link.parent) && visit(link.parent, [...way, table]);
      return condition ? [[link, condition] as const] : [];
    });
    return parents.length > 0 ? combine(own(table), parents) : own(table);
  };
  return visit(start, []);
}

function hasParent({ child, columns, parent, references }: Link, condition: string, dialect: Dialect): string {
  const keys = columns.map((column) => qualified(child, column, dialect));
  const targets = references.map((column) => qualified(parent, column, dialect));
  const from = `FROM ${fullName(parent, dialect)} WHERE ${condition}`;
  if (dialect.grammar.semiJoin === 'in') return `(${keys.join(', ')}) IN (SELECT ${targets.join(', ')} ${from})`;
  return `EXISTS (SELECT 1 ${from} AND ${keys.map((key, at) => `${key} = ${targets[at]}`).join(' AND ')})`;
}

/** Empty when the key cannot be NULL. */
function isNull({ child, columns }: Link, dialect: Dialect): string {
  const nullable = columns.filter((name) => child.columns.some((column) => column.name === name && column.nullable));
  return nullable.map((name) => `${qualified(child, name, dialect)} IS NULL`).join(' OR ');
}

function qualified(table: Table, column: string, dialect: Dialect): string {
  return `${fullName(table, dialect)}.${dialect.quoteName(column)}`;
}
