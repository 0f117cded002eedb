import type { JoinBuilder, SqlWriteContext } from './join-builder.js';
import { isColumnReference } from './syntax/select.js';

/** For each set, whether it groups by each key. */
export type GroupingSets = readonly (readonly boolean[])[];

interface GroupedColumns {
  readonly columns: readonly string[];
  readonly groupBy: readonly string[];
}

/** What SQL's GROUPING gives for a set: a bit for each key, which is 1 if the set leaves the key out. */
export function groupingSetNumber(set: readonly boolean[]): number {
  return set.reduce((number, isGrouped) => 2 * number + Number(!isGrouped), 0);
}

/** For keys that are the first columns of their SELECT. */
export function writePlainGrouping(keys: readonly string[]): GroupedColumns {
  return { columns: keys, groupBy: keys.map((key, index) => (isColumnReference(key) ? key : String(index + 1))) };
}

/** Whether any set groups by the key. One that none does is written as NULL, since the table may not have it. */
export function isKeyUsed(sets: GroupingSets, at: number): boolean {
  return sets.some((set) => set[at]);
}

/** Groups one scan in several ways. The columns are the set's number and then the keys. */
export function writeGroupingSets(
  keys: readonly string[],
  sets: GroupingSets,
  scope: JoinBuilder,
  { dialect }: SqlWriteContext,
): GroupedColumns {
  const onlyUsed = <T>(items: readonly T[]): T[] => items.filter((_, at) => isKeyUsed(sets, at));
  if (sets.length === 1) {
    const { columns, groupBy } = writePlainGrouping([String(groupingSetNumber(sets[0] ?? [])), ...keys]);
    return { columns, groupBy: onlyUsed(groupBy.slice(1)) };
  }
  const used = onlyUsed(keys);
  // GROUPING cannot tell apart two dimensions that have the same SQL.
  if (dialect.hasGroupingSets && new Set(used).size === used.length) {
    const lists = sets.map((set) => `(${keys.filter((_, at) => set[at]).join(', ')})`);
    const grouping = `GROUPING(${used.join(', ')})`;
    const renumbered = sets.map((set) => `WHEN ${groupingSetNumber(onlyUsed(set))} THEN ${groupingSetNumber(set)}`);
    const number = used.length < keys.length ? `CASE ${grouping} ${renumbered.join(' ')} END` : grouping;
    return { columns: [number, ...keys], groupBy: [`GROUPING SETS (${lists.join(', ')})`] };
  }
  // Each row is repeated for each set. An outer join keeps the planner from reading the table once for each instead.
  const numbers = sets.map((set) => `SELECT ${groupingSetNumber(set)} AS set_number, 1 AS every_row`);
  const alias = scope.joinSubquery(`(${numbers.join(' UNION ALL ')})`, 'grouping_sets', [['1', 'every_row']]);
  const number = `${alias}.set_number`;
  const numbersWith = (at: number): string => sets.flatMap((set) => (set[at] ? groupingSetNumber(set) : [])).join(', ');
  const { columns, groupBy } = writePlainGrouping([
    number,
    ...keys.map((key, at) =>
      isKeyUsed(sets, at) ? `CASE WHEN ${number} IN (${numbersWith(at)}) THEN ${key} END` : key,
    ),
  ]);
  return { columns, groupBy: [...groupBy.slice(0, 1), ...onlyUsed(groupBy.slice(1))] };
}
