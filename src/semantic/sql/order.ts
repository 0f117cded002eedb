import type { Dialect } from '../../datasources/dialect.js';
import type { Metric } from '../model.js';
import type { Group, Plan } from '../plan.js';

interface Sort {
  readonly by: Metric | Group;
  readonly direction: 'asc' | 'desc';
}

/** How a statement spells what it sorts by. */
export interface Sortable {
  /** Where it stands alone. */
  readonly name: string;
  /** Inside an expression; left out if it is never NULL. */
  readonly nullable?: string;
}

/**
 * The order that decides which rows a limit keeps: the one asked for, or else the first metric from the largest down.
 * With no limit, time comes first. Groups settle every tie.
 */
export function rankingOf({ query, order, shown, groups, per }: Plan): Sort[] {
  const time: Sort[] = query.grain ? [{ by: query.grain, direction: 'asc' }] : [];
  const largest = shown.slice(0, 1).map((by) => ({ by, direction: 'desc' as const }));
  const asked = order ? [order] : [];
  const sorts = [...asked, ...(query.limit ? [...largest, ...time] : [...time, ...largest]), ...ascending(groups)];
  return decisive(
    sorts.filter(({ by }) => !per.some((group) => group === by)),
    groups.filter((group) => !per.includes(group)),
  );
}

/** The order of the groups within each of which a limit applies. */
export function sectionsOf({ order, per }: Plan): Sort[] {
  return decisive([...(order && per.some((group) => group === order.by) ? [order] : []), ...ascending(per)], per);
}

/** NULL comes last either way. */
export function writeOrder(
  sorts: readonly Sort[],
  spell: (by: Metric | Group) => Sortable,
  { nullsSort }: Dialect,
): string[] {
  return sorts.flatMap(({ by, direction }) => {
    const { name, nullable } = spell(by);
    const term = direction === 'desc' ? `${name} DESC` : name;
    if (nullable && nullsSort === 'lowest' && direction === 'asc') return [`${nullable} IS NULL`, term];
    return nullable && nullsSort === 'highest' && direction === 'desc' ? [`${term} NULLS LAST`] : [term];
  });
}

function ascending(groups: readonly Group[]): Sort[] {
  return groups.map((by) => ({ by, direction: 'asc' }));
}

/** Without repeats, or anything after the groups have all had their say. */
function decisive(sorts: readonly Sort[], groups: readonly Group[]): Sort[] {
  const kept: Sort[] = [];
  const isKept = (by: Metric | Group): boolean => kept.some((sort) => sort.by === by);
  for (const sort of sorts) if (!groups.every(isKept) && !isKept(sort.by)) kept.push(sort);
  return kept;
}
