import type { Period } from '../../text/periods/period.js';
import { writeDimensionConditions } from '../compiler/sql/conditions.js';
import { writeGroupKey } from '../compiler/sql/dimension-sql.js';
import { type SqlWriteContext, selectFrom } from '../compiler/sql/join-builder.js';
import type { SelectClauses } from '../compiler/sql/syntax/select.js';
import { periodConditions, type ScopedTimeColumn, timeIsSetConditions, writeTimeBucket } from '../compiler/sql/time.js';
import { parseModelExpression, writeCondition } from '../expression.js';
import type { Sequence, SequenceStep } from '../model.js';
import { columnByRef } from '../schema-lookup.js';
import type { SequencePlan } from './sequence-plan.js';

export interface StepRowsRequest {
  readonly sequence: Sequence;
  readonly step: SequenceStep;
  readonly period: Period;
  /** The columns that are made from the row's time, each with its alias. */
  times(time: ScopedTimeColumn): string[];
  /** The groups that this step is the first to have become the columns `groupAliases`, and such filters apply. */
  readonly plan?: SequencePlan;
}

/** All of them, or those that one step is the first to have. */
export function groupAliases({ grain, groups }: SequencePlan, step?: number): string[] {
  return [...(grain ? [{ at: 0 }] : []), ...groups].flatMap(({ at }, index) =>
    at === (step ?? at) ? `group_${index + 1}` : [],
  );
}

/** The rows of a step, with the column `who` first. */
export function selectStepRows(request: StepRowsRequest, context: SqlWriteContext): SelectClauses {
  const { sequence, step, period, plan } = request;
  const { table, filter } = step;
  const position = sequence.steps.indexOf(step);
  const isOwn = ({ at }: { readonly at: number }): boolean => at === position;
  // An event log often holds as text the id that is a number elsewhere.
  const hasMixedIds = new Set(sequence.steps.map(({ who }) => columnByRef(context.schema, who).type)).size > 1;
  return selectFrom(table, context, (scope) => {
    const column = scope.columnWriter([]);
    const who = column(step.who);
    const time = { time: step.time, sql: column(step.time), period, firstMonth: 1 };
    const keys = [
      ...(plan?.grain && position === 0 ? [writeTimeBucket(time, plan.grain, context)] : []),
      ...(plan?.groups.filter(isOwn) ?? []).map(({ dimension, steps }) =>
        writeGroupKey(dimension, { writeColumn: scope.columnWriter(steps) }, context),
      ),
    ];
    const isDated =
      period.start || period.end
        ? periodConditions(time, context)
        : [`${time.sql} IS NOT NULL`, ...timeIsSetConditions(step.time, time.sql, context)];
    return {
      columns: [
        `${hasMixedIds ? context.dialect.text.exact(who) : who} AS who`,
        ...request.times(time),
        ...(plan ? groupAliases(plan, position) : []).map((alias, index) => `${keys[index]} AS ${alias}`),
      ],
      where: [
        ...isDated,
        `${who} IS NOT NULL`,
        ...(filter ? [writeCondition(parseModelExpression(filter, table, context), column)] : []),
        ...writeDimensionConditions(plan?.filters.filter(isOwn) ?? [], scope, context),
      ],
    };
  });
}

/** With DISTINCT, SQLite and MySQL also keep the rows and index them for the join, and do not scan the table for each. */
export function selectDistinct({ columns: [first, ...others], ...select }: SelectClauses): SelectClauses {
  return { ...select, columns: [`DISTINCT ${first}`, ...others] };
}
