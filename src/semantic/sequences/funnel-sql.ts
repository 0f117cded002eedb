import { addDays } from '../../text/periods/days.js';
import { allTime } from '../../text/periods/period.js';
import type { SqlWriteContext } from '../compiler/sql/join-builder.js';
import { derivedTable, type SelectClauses } from '../compiler/sql/syntax/select.js';
import type { SequenceStep } from '../model.js';
import type { SequencePlan } from './sequence-plan.js';
import { createStepClock, minutesPerDay } from './step-clock.js';
import { groupAliases, selectDistinct, selectStepRows } from './step-rows.js';

/**
 * A row for each try at the funnel, with `time_N`: the earliest time at which it reached step N, or NULL. Each step's
 * table is read once and joined on `who` alone. With no window only a person's first try matters, since it gets at least
 * as far as any later one.
 */
export function selectFunnelTries(plan: SequencePlan, stepCount: number, context: SqlWriteContext): SelectClauses {
  const { sequence, period = allTime } = plan;
  const { withinMinutes } = sequence;
  const [first, ...others] = sequence.steps;
  const later = others.slice(0, stepCount - 1);
  const clock = createStepClock([first, ...later], context);
  const laterPeriod = {
    start: period.start,
    end: period.end && addDays(period.end, Math.ceil((withinMinutes ?? 0) / minutesPerDay)),
  };
  const carried = ['who', ...groupAliases(plan, 0)];
  const starts = selectStepRows(
    { sequence, step: first, period, plan, times: (time) => [`${clock.read(time)} AS time_1`] },
    context,
  );
  const tries: SelectClauses = withinMinutes
    ? selectDistinct(starts)
    : { columns: [...carried, 'MIN(time_1) AS time_1'], from: [derivedTable(starts, 'step_1')], groupBy: carried };

  return later.reduce((soFar: SelectClauses, step, index): SelectClauses => {
    const alias = `step_${index + 2}`;
    const rows = selectStepRows(
      { sequence, step, period: laterPeriod, plan, times: (time) => [`${clock.read(time)} AS step_time`] },
      context,
    );
    const own = { step, sql: `${alias}.step_time` };
    const conditions = [
      clock.isNotBefore(own, { step: sequence.steps[index] as SequenceStep, sql: `tries.time_${index + 1}` }),
      ...(withinMinutes ? [clock.isWithin(own, { step: first, sql: 'tries.time_1' }, withinMinutes)] : []),
    ];
    const kept = [
      'who',
      ...Array.from({ length: index + 1 }, (_, at) => [...groupAliases(plan, at), `time_${at + 1}`]).flat(),
    ];
    const added = groupAliases(plan, index + 1);
    return {
      columns: [
        ...kept.map((name) => `tries.${name} AS ${name}`),
        ...added.map((name) => `${alias}.${name} AS ${name}`),
        `MIN(CASE WHEN ${conditions.join(' AND ')} THEN ${own.sql} END) AS time_${index + 2}`,
      ],
      from: [
        derivedTable(soFar, 'tries'),
        `LEFT JOIN ${derivedTable(selectDistinct(rows), alias)} ON ${alias}.who = tries.who`,
      ],
      groupBy: [...kept.map((name) => `tries.${name}`), ...added.map((name) => `${alias}.${name}`)],
    };
  }, tries);
}
