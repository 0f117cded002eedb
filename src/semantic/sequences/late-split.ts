import type { CompileContext } from '../compiler/sql/join-builder.js';
import { derivedTable, type SelectClauses } from '../compiler/sql/syntax/select.js';
import { applyTopN } from '../compiler/top-n.js';
import { type CountedGroup, countGroups, type GroupCounts, type GroupCountsRequest, rateCell } from './group-counts.js';
import { groupAliases } from './step-rows.js';

interface LateSplitRequest extends Omit<GroupCountsRequest, 'from'> {
  readonly tries: SelectClauses;
  readonly stepCount: number;
  /** The index of the step that is the first to have the late groups. */
  readonly splitAt: number;
  /** How many of `counts` are of steps before it. */
  readonly sharedCounts: number;
}

/**
 * Counts a funnel by a dimension that only a later step has, such as the store of the order. The steps before that one
 * count everyone, so each group's conversion is its part of the whole conversion. Each try is counted once with its late
 * groups and once without, so that no table is read twice.
 */
export function countWithLateSplit(request: LateSplitRequest, context: CompileContext): GroupCounts {
  const { plan, scope, tries, stepCount, splitAt, sharedCounts, rate } = request;
  const [aliases, late] = [groupAliases(plan), groupAliases(plan, splitAt)];
  const copies: SelectClauses = {
    columns: [
      ...['who', ...Array.from({ length: stepCount }, (_, at) => `time_${at + 1}`)].map(
        (name) => `tries.${name} AS ${name}`,
      ),
      ...aliases.map((name) =>
        late.includes(name)
          ? `CASE WHEN copies.is_split = 1 THEN tries.${name} END AS ${name}`
          : `tries.${name} AS ${name}`,
      ),
      'copies.is_split AS is_split',
    ],
    from: [derivedTable(tries, 'tries'), 'CROSS JOIN (SELECT 0 AS is_split UNION ALL SELECT 1 AS is_split) AS copies'],
    where: [`(copies.is_split = 0 OR tries.time_${splitAt + 1} IS NOT NULL)`],
  };
  const counted = countGroups(
    { ...request, scope: {}, from: derivedTable(copies, 'people'), marker: 'is_split' },
    context,
  );
  const earlyKeys = ({ keys }: CountedGroup): string =>
    JSON.stringify(keys.filter((_, at) => !late.includes(aliases[at] ?? '')));
  const rateOf = ({ counts }: CountedGroup): number => (counts[rate.part] ?? 0) / (counts[rate.whole] ?? 1);
  return {
    ...counted,
    limited: scope.limit !== undefined,
    read(fetched) {
      const { groups: all, result } = counted.read(fetched);
      const isSplit = ({ counts }: CountedGroup): boolean => counts.at(-1) === 1;
      const everyone = new Map(all.filter((group) => !isSplit(group)).map((group) => [earlyKeys(group), group.counts]));
      const groups = all.filter(isSplit).flatMap((group) => {
        const shared = everyone.get(earlyKeys(group))?.slice(0, sharedCounts);
        return shared ? [{ keys: group.keys, counts: [...shared, ...group.counts.slice(sharedCounts, -1)] }] : [];
      });
      if (!scope.order && !scope.limit) return { groups, result };
      groups.sort((a, b) => (rateOf(a) - rateOf(b)) * (scope.order === 'asc' ? 1 : -1));
      const rows = groups.map(({ counts }) => [rateCell(counts[rate.part], counts[rate.whole])]);
      const { tied } = applyTopN({ ...result, columns: [], rows }, scope.limit ?? rows.length, 0, 1);
      return { groups: groups.slice(0, scope.limit), result: { ...result, ...(tied && { tied }) } };
    },
  };
}
