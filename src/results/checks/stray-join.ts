import type { Reader } from '../../access/access.js';
import { keyNames, plain } from '../../catalog/graph.js';
import type { ColumnRef } from '../../datasources/schema.js';
import { memoize } from '../../memoize.js';
import { joinsBetween } from '../../semantic/join-text.js';
import { tableNamed } from '../../semantic/lookup.js';
import type { Join, SemanticModel } from '../../semantic/model.js';
import { routeBetween } from '../../semantic/route.js';
import { equalities } from './repeats.js';
import { originOf, type Scope, type Use } from './scopes.js';

/** A column that identifies rows. Keys that joins link, however indirectly, hold the same kind of value. */
interface Key extends ColumnRef {
  /** The column that those joins lead to. */
  readonly kind: ColumnRef | undefined;
  readonly isPrimary: boolean;
  readonly isNumber: boolean;
}

/** Says so if two tables are joined by keys of different things, which pairs rows that merely share a number. */
export function strayJoinIn(scope: Scope, reader: Reader): string | undefined {
  const pairs = equalities(scope).map((uses) => ({ uses, keys: uses.map((use) => keyOf(use, reader.model)) }));
  for (const { uses, keys } of pairs) {
    const [left, right] = keys;
    // Beside a sound link between the same two tables, it is a filter that someone meant.
    const beside = pairs.filter((other) => other.uses.every(({ source }, at) => source === uses[at]?.source));
    if (!left || !right || !beside.every((other) => isStray(other.keys, reader))) continue;
    const way = joinsBetween(left.table, right.table, reader).join(' and ');
    const advice = way ? ` Join them with ${way}.` : '';
    return `${left.table}.${left.column} and ${right.table}.${right.column} are keys of different things.${advice}`;
  }
  return undefined;
}

function isStray([left, right]: readonly (Key | undefined)[], reader: Reader): boolean {
  if (!left || !right || left.table === right.table || (left.kind && left.kind === right.kind)) return false;
  // Dates and codes that are equal are the same thing, whichever tables list them.
  if (!left.isNumber && !right.isNumber) return false;
  if (left.column.toLowerCase() === right.column.toLowerCase() && left.column.toLowerCase() !== 'id') return false;
  const isNamedAfter = (key: Key, other: Key): boolean => {
    const names = keyNames(tableNamed(reader.schema, (other.kind ?? other).table));
    return [key, key.kind ?? key].some(({ column }) => names.has(plain(column)));
  };
  if (isNamedAfter(left, right) || isNamedAfter(right, left)) return false;
  // A key that nothing points at may be another table's own, shared without being declared.
  if (!left.kind || !right.kind) return joinsBetween(left.table, right.table, reader).length === 1;
  // So may the keys of two tables that nothing else relates.
  return (
    !left.isPrimary || !right.isPrimary || routeBetween(reader.model, left.table, right.table).kind !== 'unrelated'
  );
}

function keyOf(use: Use, model: SemanticModel): Key | undefined {
  const origin = originOf(use);
  if (!origin) return undefined;
  const [table, column] = [origin.table.name, origin.column.name];
  const kind = kindsIn(model.joins)({ table, column });
  const isPrimary = origin.table.primaryKey.join() === column;
  return kind || isPrimary ? { table, column, kind, isPrimary, isNumber: origin.column.type === 'number' } : undefined;
}

/** Union-find over the joined columns. */
const kindsIn = memoize((joins: readonly Join[]) => {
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
