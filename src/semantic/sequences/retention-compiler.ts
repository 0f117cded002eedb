import { throwProblem } from '../../base/problem.js';
import type { Result } from '../../sql/result.js';
import { addUnits, periodContaining } from '../../text/periods/arithmetic.js';
import type { Grain } from '../../text/periods/period.js';
import { writeComparison } from '../compiler/sql/conditions.js';
import { derivedTable } from '../compiler/sql/syntax/select.js';
import type { QueryCompiler } from '../queries/query-compiler.js';
import { rowsFitGrain } from '../row-spans.js';
import { type CountedGroup, countColumn, countGroups, rateCell, rateColumn } from './group-counts.js';
import { retentionNames } from './retention-names.js';
import { selectCohortMembers } from './retention-sql.js';
import { describeSequence, planSequence, requireSequence, sequenceParts } from './sequence-plan.js';
import type { RetentionQuery } from './sequence-query.js';
import { stepDefinition } from './step-definition.js';

/** As many columns as a heat map can show on a phone. */
const cohortTableOffsets = Array.from({ length: 12 }, (_, index) => index + 1);
const sizeColumn = countColumn('cohort_size', ['cohort size', '起始人数']);

export const retentionCompiler: QueryCompiler<RetentionQuery> = {
  compile(query, context) {
    const { model, calendar } = context;
    const { unit, after } = query;
    const retention = requireSequence('retention', query.retention, model);
    if (!retention.steps.every(({ time }) => rowsFitGrain(time, unit)))
      throwProblem('sequence_rows_too_coarse', { name: retention.name, grain: unit });
    const grain = query.grain ?? (after || query.by?.length ? undefined : unit);
    const plan = planSequence(retention, { ...query, grain }, model);
    const firstStartOnly = (query.cohort ?? retention.cohort) !== 'active';

    // A return is known only when the whole of its bucket is loaded.
    const openBucket = periodContaining(calendar.completeUntil ?? calendar.today, unit, calendar).start;
    const tooNewFrom = (offset: number): string => addUnits(openBucket, unit, -offset);
    const firstBucket = query.period?.start ? periodContaining(query.period.start, unit, calendar).start : '';
    const offsets = after
      ? [...new Set(after)].sort((a, b) => a - b)
      : cohortTableOffsets.filter((offset) => offset === 1 || firstBucket < tooNewFrom(offset));
    const sumIfKnown = (offset: number, value: string): string => {
      const isKnown = writeComparison(
        'started',
        'date',
        { field: unit, op: '<', values: [tooNewFrom(offset)] },
        context,
      );
      return `SUM(CASE WHEN ${isKnown} THEN ${value} ELSE 0 END)`;
    };
    const members = selectCohortMembers({ ...plan, unit, offsets, firstStartOnly }, { ...context, tables: new Set() });
    const { read, ...statement } = countGroups(
      {
        plan,
        scope: query,
        from: derivedTable(members, 'people'),
        counts: offsets.flatMap((offset) => [
          [`cohort_${offset}`, sumIfKnown(offset, '1')],
          [`retained_${offset}`, sumIfKnown(offset, `back_${offset}`)],
        ]),
        rate: { whole: 0, part: 1 },
      },
      context,
    );
    const leftOutFrom = tooNewFrom(after ? Math.max(...offsets) : 1);
    const leavesOut = !query.period?.end || query.period.end > leftOutFrom;
    return {
      ...statement,
      hasSubtotalsByEntity: true,
      definitions: [
        {
          names: retention.names,
          description: retention.description,
          sql: `cohort: ${firstStartOnly ? 'first' : 'active'}`,
        },
        ...retention.steps.map(stepDefinition),
      ],
      notes: leavesOut
        ? [{ kind: 'cohorts_too_new', from: after && offsets.length > 1 ? undefined : leftOutFrom }]
        : [],
      finish(fetched) {
        const { groups, result } = read(fetched);
        return (after ? ratesResult : cohortTable)(groups, offsets, unit, result);
      },
    };
  },
  describe: (query, model) =>
    describeSequence(query, { subject: requireSequence('retention', query.retention, model) }, model),
  // Starts that are loaded late only make a cohort smaller. Returns that are would make it look lost.
  timeSources: (query, model) =>
    requireSequence('retention', query.retention, model)
      .steps.slice(1)
      .map(({ time }) => ({ time })),
  needsDataEnds: () => true,
  parts: (query) => ({
    ...sequenceParts(['retention', query.retention], query),
    readsOutside: [query.unit, query.after, query.cohort],
  }),
};

function rateAt({ counts }: Pick<CountedGroup, 'counts'>, index: number): string | null {
  return rateCell(counts[index * 2 + 1], counts[index * 2]);
}

function ratesResult(groups: readonly CountedGroup[], offsets: readonly number[], unit: Grain, result: Result): Result {
  // Each offset has its own cohort size, so the counts are shown only for one.
  const counted = offsets.length === 1 ? [sizeColumn, countColumn('retained', ['came back', '留存人数'])] : [];
  return {
    ...result,
    sequence: { kind: 'rates', counts: counted.length },
    columns: [
      ...result.columns,
      ...offsets.map((offset) => rateColumn(`${unit}_${offset}`, retentionNames(unit, offset))),
      ...counted,
    ],
    rows: groups.map((group) => [
      ...group.keys,
      ...offsets.map((_, index) => rateAt(group, index)),
      ...group.counts.slice(0, counted.length).map(String),
    ]),
  };
}

function cohortTable(groups: readonly CountedGroup[], offsets: readonly number[], unit: Grain, result: Result): Result {
  const sumAt = (index: number): number => groups.reduce((sum, { counts }) => sum + (counts[index] ?? 0), 0);
  const all = { counts: offsets.flatMap((_, index) => [sumAt(index * 2), sumAt(index * 2 + 1)]) };
  const known = offsets.filter((_, index) => rateAt(all, index) !== null);
  return {
    ...result,
    sequence: { kind: 'cohorts', unit, overall: known.map((_, index) => rateAt(all, index)) },
    columns: [
      ...result.columns,
      sizeColumn,
      ...known.map((offset) => rateColumn(`${unit}_${offset}`, retentionNames(unit, offset))),
    ],
    rows: groups.map((group) => [
      ...group.keys,
      String(group.counts[0]),
      ...known.map((_, index) => rateAt(group, index)),
    ]),
  };
}
