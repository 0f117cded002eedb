import type { Access } from '../../access/access.js';
import { memoize } from '../../base/memoize.js';
import { problemDetail } from '../../base/problem.js';
import type { ProblemDetail } from '../../base/problems/definition.js';
import { likelyForeignKeyNames, normalizeKeyName } from '../../catalog/search/table-graph.js';
import { joinConditionsBetween } from '../../semantic/join-conditions.js';
import { findJoinPath } from '../../semantic/join-path.js';
import type { SemanticModel } from '../../semantic/model.js';
import { requireTable } from '../../semantic/schema-lookup.js';
import type { SelectBlock } from '../../sql/resolver/resolved-query.js';
import type { ColumnRef, Join } from '../../sql/schema.js';
import { type ColumnUse, traceToStoredColumn } from '../sql-analysis/column-uses.js';
import { columnEqualities } from './cardinality.js';

/** A column that identifies rows. Keys that joins link, however indirectly, hold the same kind of value. */
interface JoinKeyColumn extends ColumnRef {
  /** The column that those joins lead to. */
  readonly root: ColumnRef | undefined;
  readonly isPrimary: boolean;
  readonly isNumber: boolean;
}

/** Finds two tables joined on keys of different entities, which pairs rows that only happen to have the same number. */
export function checkJoinKeys(
  block: SelectBlock,
  access: Pick<Access, 'schema' | 'dialect' | 'model'>,
): ProblemDetail | undefined {
  const pairs = columnEqualities(block).map((uses) => ({
    uses,
    keys: uses.map((use) => toJoinKey(use, block, access.model)),
  }));
  for (const { uses, keys } of pairs) {
    const [left, right] = keys;
    // If the same two tables also have a valid join condition, this one is an intended filter.
    const sameTablePairs = pairs.filter((other) => other.uses.every(({ source }, at) => source === uses[at]?.source));
    if (!left || !right || !sameTablePairs.every((other) => areUnrelatedKeys(other.keys, access))) continue;
    const joinPath = joinConditionsBetween(left.table, right.table, access).join(' and ');
    return problemDetail('join_keys_unrelated', {
      left: `${left.table}.${left.column}`,
      right: `${right.table}.${right.column}`,
      join: joinPath,
    });
  }
  return undefined;
}

function areUnrelatedKeys(
  [left, right]: readonly (JoinKeyColumn | undefined)[],
  access: Pick<Access, 'schema' | 'dialect' | 'model'>,
): boolean {
  if (!left || !right || left.table === right.table || (left.root && left.root === right.root)) return false;
  // Dates and codes that are equal are the same thing, whichever tables list them.
  if (!left.isNumber && !right.isNumber) return false;
  if (left.column.toLowerCase() === right.column.toLowerCase() && left.column.toLowerCase() !== 'id') return false;
  const isNamedAfter = (key: JoinKeyColumn, other: JoinKeyColumn): boolean => {
    const names = likelyForeignKeyNames(requireTable(access.schema, (other.root ?? other).table));
    return [key, key.root ?? key].some(({ column }) => names.has(normalizeKeyName(column)));
  };
  if (isNamedAfter(left, right) || isNamedAfter(right, left)) return false;
  // A key that no join references may be the same key as another table's, without that being declared.
  if (!left.root || !right.root) return joinConditionsBetween(left.table, right.table, access).length === 1;
  // The same is true of the primary keys of two tables with no other relationship.
  return (
    !left.isPrimary || !right.isPrimary || findJoinPath(access.model, left.table, right.table).kind !== 'unrelated'
  );
}

function toJoinKey(use: ColumnUse, block: SelectBlock, model: SemanticModel): JoinKeyColumn | undefined {
  const origin = traceToStoredColumn(use, block);
  if (!origin) return undefined;
  const [table, column] = [origin.table.name, origin.column.name];
  const kind = keyRootFinder(model.joins)({ table, column });
  const isPrimary = origin.table.primaryKey.join() === column;
  return kind || isPrimary
    ? { table, column, root: kind, isPrimary, isNumber: origin.column.type === 'number' }
    : undefined;
}

/** Union-find over the joined columns. */
const keyRootFinder = memoize((joins: readonly Join[]) => {
  const parents = new Map<string, ColumnRef>();
  const idOf = ({ table, column }: ColumnRef): string => `${table}.${column}`;
  const rootOf = (ref: ColumnRef): ColumnRef => {
    let root = parents.get(idOf(ref)) ?? ref;
    while ((parents.get(idOf(root)) ?? root) !== root) root = parents.get(idOf(root)) as ColumnRef;
    parents.set(idOf(ref), root);
    return root;
  };
  for (const { from, columns, to, references } of joins)
    for (const [at, column] of columns.entries())
      parents.set(idOf(rootOf({ table: from, column })), rootOf({ table: to, column: references[at] ?? '' }));
  return (ref: ColumnRef): ColumnRef | undefined => (parents.has(idOf(ref)) ? rootOf(ref) : undefined);
});
