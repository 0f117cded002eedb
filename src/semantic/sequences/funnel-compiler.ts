import { throwProblem } from '../../base/problem.js';
import type { Result } from '../../sql/result.js';
import { addDays } from '../../text/periods/days.js';
import type { Calendar } from '../../text/periods/period.js';
import { derivedTable } from '../compiler/sql/syntax/select.js';
import type { Sequence, SequenceStep } from '../model.js';
import type { QueryCompiler } from '../queries/query-compiler.js';
import { findByName } from '../queries/query-fields.js';
import { pluckNames } from '../schema-lookup.js';
import { selectFunnelTries } from './funnel-sql.js';
import { type CountedGroup, countColumn, countGroups, rateCell, rateColumn } from './group-counts.js';
import { countWithLateSplit } from './late-split.js';
import { describeSequence, planSequence, requireSequence, type SequencePlan, sequenceParts } from './sequence-plan.js';
import type { FunnelQuery, SequenceNote } from './sequence-query.js';
import { minutesPerDay } from './step-clock.js';
import { stepDefinition } from './step-definition.js';

export const funnelCompiler: QueryCompiler<FunnelQuery> = {
  compile(query, context) {
    const funnel = requireSequence('funnel', query.funnel, context.model);
    const plan = planSequence(funnel, query, context.model);
    const [from, to] = stepRange(query, plan);
    const shown = funnel.steps.slice(from, to + 1).filter((_, at) => !query.rate || at === 0 || at === to - from);
    const tries = selectFunnelTries(plan, to + 1, { ...context, tables: new Set() });
    const counting = {
      plan,
      scope: query,
      counts: shown.map((step) => {
        const number = funnel.steps.indexOf(step) + 1;
        return [`reached_${number}`, `COUNT(DISTINCT CASE WHEN time_${number} IS NOT NULL THEN who END)`] as const;
      }),
      rate: { part: shown.length - 1, whole: 0 },
    };
    const splitAt = plan.groups.find(({ at }) => at > from)?.at;
    const sharedCounts = shown.filter((step) => funnel.steps.indexOf(step) < (splitAt ?? 0)).length;
    const { read, ...statement } = splitAt
      ? countWithLateSplit({ ...counting, tries, stepCount: to + 1, splitAt, sharedCounts }, context)
      : countGroups({ ...counting, from: derivedTable(tries, 'people') }, context);
    return {
      ...statement,
      hasSubtotalsByEntity: true,
      definitions: [
        { names: funnel.names, description: funnel.description, sql: `within: ${funnel.within ?? 'period'}` },
        ...funnel.steps.slice(0, to + 1).map(stepDefinition),
      ],
      notes: [...lateDimensionNotes(plan, from), ...openWindowNotes(query, funnel, context.calendar)],
      finish(fetched) {
        const { groups, result } = read(fetched);
        return result.columns.length > 0 || query.rate
          ? rowPerGroup(groups, shown, result, query)
          : rowPerStep(groups[0], shown, result);
      },
    };
  },
  describe(query, model) {
    const funnel = requireSequence('funnel', query.funnel, model);
    const [from, to] = stepRange(query, planSequence(funnel, query, model)).map((index) => funnel.steps[index]);
    return describeSequence(query, { subject: funnel, from, to }, model);
  },
  timeSources(query, model) {
    const funnel = requireSequence('funnel', query.funnel, model);
    return funnel.steps
      .slice(0, stepRange(query, planSequence(funnel, query, model))[1] + 1)
      .map(({ time }) => ({ time }));
  },
  needsDataEnds: () => false,
  parts: (query) => sequenceParts(['funnel', query.funnel], query),
};

/** Those who have not reached a step have none of its values, so a funnel that is split by one starts there, unless it would have no other step. */
function stepRange(
  { from, to }: FunnelQuery,
  { sequence: { steps }, groups, filters }: SequencePlan,
): [from: number, to: number] {
  const names = pluckNames(steps).join(', ');
  const indexOf = (name: string): number =>
    steps.indexOf(findByName(name, steps) ?? throwProblem('funnel_step_unknown', { name, steps: names }));
  const end = to ? indexOf(to) : steps.length - 1;
  const start = from ? indexOf(from) : Math.max(0, ...groups.flatMap(({ at }) => (at < end ? at : [])));
  const splitAt = Math.min(...groups.flatMap(({ at }) => (at > start ? at : [])));
  const late = groups.find(({ at }) => at > Math.min(splitAt, end)) ?? filters.find(({ at }) => at > end);
  if (late) throwProblem('funnel_dimension_late', { dimension: late.dimension.name, step: steps[late.at]?.name ?? '' });
  return start < end ? [start, end] : throwProblem('funnel_steps_reversed', { steps: names });
}

function lateDimensionNotes({ sequence, groups, filters }: SequencePlan, from: number): SequenceNote[] {
  const late = [...groups.filter(({ at }) => at > 0), ...filters.filter(({ at }) => at > from)];
  return late.map(({ dimension, at }) => ({
    kind: 'known_from_step',
    names: dimension.names,
    step: sequence.steps[at]?.names ?? [],
    isFilter: at > from,
  }));
}

function openWindowNotes({ period }: FunnelQuery, { withinMinutes }: Sequence, { today }: Calendar): SequenceNote[] {
  if (!withinMinutes || withinMinutes < minutesPerDay) return [];
  const from = addDays(today, -Math.ceil(withinMinutes / minutesPerDay));
  if (period?.end && period.end <= from) return [];
  return [{ kind: 'funnel_open', from: period?.start && period.start > from ? period.start : from }];
}

function rowPerStep(group: CountedGroup | undefined, steps: readonly SequenceStep[], result: Result): Result {
  const counts = group?.counts ?? [];
  const values = Object.fromEntries(steps.map(({ name, names }) => [name, names]));
  return {
    ...result,
    sequence: { kind: 'funnel' },
    columns: [
      { name: 'step', names: ['step', '步骤'], values, type: 'text', role: 'dimension' },
      countColumn('reached', ['reached', '到达数']),
      rateColumn('of_previous', ['of previous step', '较上一步']),
      rateColumn('of_first', ['of first step', '较第一步']),
    ],
    rows: counts.map((count, at) => [
      steps[at]?.name ?? null,
      String(count),
      rateCell(count, counts[at - 1]),
      rateCell(count, counts[0]),
    ]),
  };
}

function rowPerGroup(
  groups: readonly CountedGroup[],
  steps: readonly SequenceStep[],
  result: Result,
  { rate, grain, order, limit }: FunnelQuery,
): Result {
  return {
    ...result,
    sequence:
      rate || grain || order || limit ? { kind: 'rates', counts: steps.length + (rate ? 1 : 0) } : { kind: 'funnels' },
    columns: [
      ...result.columns,
      rateColumn('conversion', ['conversion', '转化率']),
      ...steps.map(({ name, names }) => countColumn(name, names)),
      ...(rate ? [countColumn('lost', ['did not convert', '未转化'])] : []),
    ],
    rows: groups.map(({ keys, counts }) => {
      const [first = 0, last = 0] = [counts[0], counts[steps.length - 1]];
      return [
        ...keys,
        rateCell(last, first),
        ...[...counts.slice(0, steps.length), ...(rate ? [first - last] : [])].map(String),
      ];
    }),
  };
}
