import type { Table } from '../datasources/schema.js';
import type { Condition, Rows, TablePolicy } from '../guard/policy.js';
import { memoize } from '../memoize.js';
import { visibleRows } from './follow-links.js';
import type { Binding } from './match-grant.js';
import type { ResolvedGrant } from './resolve-grant.js';
import { NO_ROWS } from './row-rule.js';
import type { Rulebook } from './rulebook.js';

/** A grant with one person's attributes in its rules. */
export interface HeldGrant {
  readonly grant: ResolvedGrant;
  rows(table: Table): Rows;
}

export function holdGrant(grant: ResolvedGrant, binding: Binding, { dialect, links }: Rulebook): HeldGrant {
  const own = memoize((table: Table) => grant.rules.get(table)?.bind((attribute) => binding[attribute] ?? []));
  const reach = grant.limitedBy;
  const sql = memoize((table: Table) => visibleRows(table, { dialect, links, reach, own }) as string);
  return {
    grant,
    rows(table) {
      const ruled = grant.limitedBy.get(table);
      if (!ruled) return true;
      if (own(table) === NO_ROWS) return false;
      return { key: JSON.stringify(ruled.map((each) => [each.name, own(each)])), sql: () => sql(table) };
    },
  };
}

/** The union of the grants on one table, cell by cell. It does not depend on their order, or on who holds them. */
export function tablePolicy(table: Table, held: readonly HeldGrant[], rulebook: Rulebook): TablePolicy | undefined {
  const granting = held
    .filter(({ grant }) => grant.tables.has(table))
    .map((each) => ({ ...each, rows: each.rows(table) }));
  if (granting.length === 0) return undefined;
  const rows = union(granting.map((each) => each.rows));
  const within = (some: typeof granting): Rows => {
    if (some.length === granting.length) return true;
    const part = union(some.map((each) => each.rows));
    return keyOf(part) === keyOf(rows) && some.length > 0 ? true : part;
  };
  const sensitivities = rulebook.sensitivities(table);
  const columns = table.columns.map((column, at) => {
    const sensitivity = sensitivities[at];
    const unhidden = granting.filter(({ grant }) => !grant.hides(table, column));
    const clear = sensitivity ? unhidden.filter(({ grant }) => grant.reveals(column)) : unhidden;
    const present = sensitivity === 'secret' ? clear : unhidden;
    return { column, sensitive: sensitivity !== undefined, present: within(present), clear: within(clear) };
  });
  return { table, rows: rows || { key: NO_ROWS, sql: () => NO_ROWS }, filter: rulebook.filter(table), columns };
}

export function keyOf(rows: Rows): string | boolean {
  return typeof rows === 'object' ? rows.key : rows;
}

function union(parts: readonly Rows[]): Rows {
  if (parts.includes(true)) return true;
  const byKey = new Map(parts.flatMap((part) => (typeof part === 'object' ? [[part.key, part] as const] : [])));
  const conditions = [...byKey.keys()].sort().map((key) => byKey.get(key) as Condition);
  if (conditions.length <= 1) return conditions[0] ?? false;
  return {
    key: conditions.map(({ key }) => key).join(),
    sql: () => `(${conditions.map((condition) => condition.sql()).join(' OR ')})`,
  };
}
