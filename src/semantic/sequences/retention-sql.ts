import { addUnits, periodContaining, unitsToShift } from '../../text/periods/arithmetic.js';
import { addDays } from '../../text/periods/days.js';
import { allTime, type Grain, type Period } from '../../text/periods/period.js';
import type { SqlWriteContext } from '../compiler/sql/join-builder.js';
import { derivedTable, type SelectClauses } from '../compiler/sql/syntax/select.js';
import { type ScopedTimeColumn, writeShiftedDay, writeTimeBucket } from '../compiler/sql/time.js';
import type { SequenceStep } from '../model.js';
import type { SequencePlan } from './sequence-plan.js';
import { createStepClock } from './step-clock.js';
import { groupAliases, selectDistinct, selectStepRows } from './step-rows.js';

export interface RetentionPlan extends SequencePlan {
  readonly unit: Grain;
  readonly offsets: readonly number[];
  readonly firstStartOnly: boolean;
}

/** A row for each member of a cohort, with its bucket as `started`, and `back_N` as 1 or 0 for each offset. */
export function selectCohortMembers(plan: RetentionPlan, context: SqlWriteContext): SelectClauses {
  const { sequence, unit, offsets, period = allTime } = plan;
  const { calendar } = context;
  const bucketOf = (day: string): string => periodContaining(day, unit, calendar).start;
  const backPeriod = {
    start: period.start && addUnits(bucketOf(period.start), unit, Math.min(...offsets)),
    end: period.end && addUnits(bucketOf(addDays(period.end, -1)), unit, Math.max(...offsets) + 1),
  };
  const returns = selectStepRows(
    {
      sequence,
      step: sequence.steps[1] as SequenceStep,
      period: backPeriod,
      times: (time) => [`${writeTimeBucket(time, unit, context)} AS returned`],
    },
    context,
  );
  const kept = ['who', 'started', ...groupAliases(plan)];
  return {
    columns: [
      ...kept.map((name) => `starts.${name} AS ${name}`),
      ...offsets.map((offset) => {
        const due = writeShiftedDay('starts.started', unitsToShift(unit, offset), context);
        return `MAX(CASE WHEN backs.returned = ${due} THEN 1 ELSE 0 END) AS back_${offset}`;
      }),
    ],
    from: [
      derivedTable(selectStarts(plan, context), 'starts'),
      `LEFT JOIN ${derivedTable(selectDistinct(returns), 'backs')} ON backs.who = starts.who`,
    ],
    groupBy: kept.map((name) => `starts.${name}`),
  };
}

/** A first start is the first ever, whatever the period and the filters. They then pick among the first starts. */
function selectStarts(plan: RetentionPlan, context: SqlWriteContext): SelectClauses {
  const { sequence, unit, period = allTime } = plan;
  const [step] = sequence.steps;
  const started = (time: ScopedTimeColumn): string => `${writeTimeBucket(time, unit, context)} AS started`;
  if (!plan.firstStartOnly || step.isOnePerWho)
    return selectDistinct(selectStepRows({ sequence, step, period, plan, times: (time) => [started(time)] }, context));

  const untilEnd: Period = { start: null, end: period.end };
  const clock = createStepClock([step], context);
  const moment = (time: ScopedTimeColumn): string => `${clock.read({ ...time, period: untilEnd })} AS start_time`;
  const rows = selectStepRows(
    { sequence, step, period, plan, times: (time) => [started(time), moment(time)] },
    context,
  );
  const all = selectStepRows({ sequence, step, period: untilEnd, times: (time) => [moment(time)] }, context);
  const firsts = {
    columns: ['who', 'MIN(start_time) AS first_time'],
    from: [derivedTable(all, 'ever')],
    groupBy: ['who'],
  };
  return selectDistinct({
    columns: ['who', 'started', ...groupAliases(plan)].map((name) => `picked.${name} AS ${name}`),
    from: [
      derivedTable(selectDistinct(rows), 'picked'),
      `JOIN ${derivedTable(firsts, 'firsts')} ON firsts.who = picked.who AND firsts.first_time = picked.start_time`,
    ],
  });
}
