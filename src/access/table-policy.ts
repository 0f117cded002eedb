import { memoize } from '../base/memoize.js';
import type { RowCondition, RowSet, TablePolicy } from '../guard/policy.js';
import type { Join, Table } from '../sql/schema.js';
import type { AgentAccessRules } from './agent-rules.js';
import type { AttributeValues } from './grants/match-grant.js';
import type { ResolvedGrant } from './grants/resolve-grant.js';
import { pointedAtCondition, visibleRowsCondition } from './row-rules/inherited-conditions.js';
import { noRowsSql } from './row-rules/row-rule.js';

/** A grant with one person's attribute values filled into its row rules. */
export interface BoundGrant {
  readonly grant: ResolvedGrant;
  rows(table: Table): RowSet;
  /** The rows that the rules reach, whether or not the grant gives the table. */
  reachedRows(table: Table): RowSet;
}

export function bindGrant(
  grant: ResolvedGrant,
  binding: AttributeValues,
  { dialect, links, ownFilter }: AgentAccessRules,
): BoundGrant {
  const { rules, reach, allRows } = grant;
  const own = memoize((table: Table) => rules.get(table)?.bind((attribute) => binding[attribute] ?? []));
  const downward = memoize(
    (table: Table) =>
      visibleRowsCondition(table, {
        dialect,
        links,
        affectedTables: reach.down,
        ownCondition: own,
        ownFilter,
      }) as string,
  );
  const upward = memoize((table: Table) => pointedAtCondition(table, reach, downward, { dialect, links }));
  const reachedRows = (table: Table): RowSet => {
    const ruleTables = reach.down.get(table) ?? reach.up.get(table);
    if (!ruleTables || own(table) === noRowsSql) return false;
    const key = links.version + JSON.stringify(ruleTables.map((each) => [each.name, own(each)]));
    if (reach.down.has(table)) return { key, sql: () => downward(table) };
    return { key: key + JSON.stringify([...reach.cutOff].map(({ name }) => name)), sql: () => upward(table) };
  };
  return { grant, reachedRows, rows: (table) => rules.size === 0 || allRows.has(table) || reachedRows(table) };
}

/** The union of the grants on one table, cell by cell. It does not depend on their order, or on who holds them. */
export function buildTablePolicy(
  table: Table,
  boundGrants: readonly BoundGrant[],
  agentRules: AgentAccessRules,
): TablePolicy | undefined {
  const granting = boundGrants
    .filter(({ grant }) => grant.tables.has(table))
    .map((each) => ({ ...each, rows: each.rows(table) }));
  if (granting.length === 0) return undefined;
  const rows = unionRowSets(granting.map((each) => each.rows));
  const rowsGrantedBy = (some: typeof granting): RowSet => {
    if (some.length === granting.length) return true;
    const part = unionRowSets(some.map((each) => each.rows));
    return rowSetKey(part) === rowSetKey(rows) && some.length > 0 ? true : part;
  };
  const columns = table.columns.map((column) => {
    const concealments = granting.map(({ grant }) => agentRules.columns.concealment(grant, table, column));
    const unmasked = granting.filter((_, at) => !concealments[at]);
    const present = granting.filter((_, at) => concealments[at]?.sensitivity !== 'secret');
    return {
      column,
      sensitive: agentRules.columns.sensitivity(table, column) !== undefined,
      present: rowsGrantedBy(present),
      unmasked: rowsGrantedBy(unmasked),
    };
  });
  return {
    table,
    rows: rows || { key: noRowsSql, sql: () => noRowsSql },
    filter: agentRules.modelFilter(table),
    columns,
    keysFromVisibleRows: () => findKeysFromVisibleRows(table, boundGrants, agentRules),
  };
}

/** Empty unless the table is limited by the rows that point at it. Other conditions are cheap, and help the planner. */
function findKeysFromVisibleRows(
  table: Table,
  boundGrants: readonly BoundGrant[],
  { links }: AgentAccessRules,
): Join[] {
  const granting = (some: Table): BoundGrant[] => boundGrants.filter(({ grant }) => grant.tables.has(some));
  if (!granting(table).some(({ grant }) => grant.reach.up.has(table))) return [];
  const visible = new Set(granting(table).map((each) => rowSetKey(each.rows(table))));
  const pointsAtVisibleRows = (child: Table, { rows, reachedRows }: BoundGrant): boolean =>
    rows(child) !== true && visible.has(rowSetKey(reachedRows(table)));
  // Conditions stop short of going round a cycle, so there a visible row can point at a forbidden one.
  const ancestors = links.withParents([table]);
  return links
    .fromChildren(table)
    .filter(({ child }) => !ancestors.has(child) && granting(child).every((each) => pointsAtVisibleRows(child, each)))
    .map(({ child, columns, references }) => ({ from: child.name, columns, to: table.name, references }));
}

export function rowSetKey(rows: RowSet): string | boolean {
  return typeof rows === 'object' ? rows.key : rows;
}

function unionRowSets(parts: readonly RowSet[]): RowSet {
  if (parts.includes(true)) return true;
  const byKey = new Map(parts.flatMap((part) => (typeof part === 'object' ? [[part.key, part] as const] : [])));
  const conditions = [...byKey.keys()].sort().map((key) => byKey.get(key) as RowCondition);
  if (conditions.length <= 1) return conditions[0] ?? false;
  return {
    key: conditions.map(({ key }) => key).join(),
    sql: () => `(${conditions.map((condition) => condition.sql()).join(' OR ')})`,
  };
}
