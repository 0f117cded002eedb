import type { Reader } from '../../access/access.js';
import type { ColumnRef } from '../../datasources/schema.js';
import { memoize } from '../../memoize.js';
import { joinsBetween } from '../../semantic/join-text.js';
import type { Join, SemanticModel } from '../../semantic/model.js';
import { equalities } from './repeats.js';
import { originOf, type Scope, type Use } from './scopes.js';

/** A column that identifies rows. Keys that joins link, however indirectly, hold the same kind of value. */
interface Key extends ColumnRef {
  readonly kind: string | undefined;
}

/** Says so if two tables are joined by keys of different things, which pairs rows that merely share a number. */
export function strayJoinIn(scope: Scope, reader: Reader): string | undefined {
  const pairs = equalities(scope).map((uses) => ({ uses, keys: uses.map((use) => keyOf(use, reader.model)) }));
  const isStray = ([left, right]: readonly (Key | undefined)[]): boolean => {
    if (!left || !right || left.table === right.table || (left.kind && left.kind === right.kind)) return false;
    if (left.column.toLowerCase() === right.column.toLowerCase() && left.column.toLowerCase() !== 'id') return false;
    // A key that nothing points at may be another table's own, shared without being declared.
    return Boolean(left.kind && right.kind) || joinsBetween(left.table, right.table, reader).length === 1;
  };
  for (const { uses, keys } of pairs) {
    const [left, right] = keys;
    // Beside a sound link between the same two tables, it is a filter that someone meant.
    const beside = pairs.filter((other) => other.uses.every(({ source }, at) => source === uses[at]?.source));
    if (!left || !right || !beside.every((other) => isStray(other.keys))) continue;
    const way = joinsBetween(left.table, right.table, reader).join(' and ');
    const advice = way ? ` Join them with ${way}.` : '';
    return `${left.table}.${left.column} and ${right.table}.${right.column} are keys of different things.${advice}`;
  }
  return undefined;
}

function keyOf(use: Use, model: SemanticModel): Key | undefined {
  const origin = originOf(use);
  if (!origin) return undefined;
  const [table, column] = [origin.table.name, origin.column.name];
  const kind = kindsIn(model.joins)(`${table}.${column}`);
  return kind || origin.table.primaryKey.join() === column ? { table, column, kind } : undefined;
}

/** Union-find over the joined columns. */
const kindsIn = memoize((joins: readonly Join[]) => {
  const parents = new Map<string, string>();
  const rootOf = (column: string): string => {
    let root = column;
    while ((parents.get(root) ?? root) !== root) root = parents.get(root) as string;
    parents.set(column, root);
    return root;
  };
  for (const { from, columns, to, references } of joins)
    for (const [at, column] of columns.entries())
      parents.set(rootOf(`${from}.${column}`), rootOf(`${to}.${references[at]}`));
  return (column: string): string | undefined => (parents.has(column) ? rootOf(column) : undefined);
});
