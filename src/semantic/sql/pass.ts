import { takesCondition } from '../aggregate.js';
import { readExpression, writeCondition, writeExpression } from '../expression.js';
import { decline } from '../lookup.js';
import type { TableMetric } from '../model.js';
import { type Group, stepsTo } from '../plan.js';
import type { Side } from '../sides.js';
import { dimensionConditions } from './conditions.js';
import { writeAggregate } from './measure.js';
import { type Scope, selectFrom, type Writing } from './scope.js';
import type { Select } from './select.js';
import { lastSnapshot } from './snapshot.js';
import { bucketOf, type Timed, withinPeriod } from './time.js';

/** Metrics that are aggregated in one pass over one table, which only many-to-one joins are added to. */
export interface Pass {
  readonly side: Side;
  readonly metrics: readonly [TableMetric, ...TableMetric[]];
}

export function passesOf(
  metrics: readonly TableMetric[],
  side: Side,
  groups: readonly Group[],
  writing: Writing,
): Pass[] {
  const passes = new Map<string, Pass>();
  const isTimed = side.period !== null || groups.some((group) => typeof group === 'string');
  for (const metric of metrics) {
    const { table, time, overTime, filter, sql } = metric;
    const ownFilter = takesCondition(readExpression(sql, table, writing)) && !overTime ? '' : [filter];
    const key = JSON.stringify([table, (isTimed || overTime) && time, overTime, ownFilter]);
    const others = passes.get(key)?.metrics;
    passes.set(key, { side, metrics: others ? [...others, metric] : [metric] });
  }
  return [...passes.values()];
}

/** The pass as a SELECT whose columns, not yet named, are the groups and then the metrics. */
export function writePass({ side, metrics }: Pass, groups: readonly Group[], writing: Writing): Select {
  const [lead] = metrics;
  const { table } = lead;
  const { shift } = side;
  const { model, dialect } = writing;
  const grain = groups.find((group) => typeof group === 'string');
  const timeIn = (scope: Scope): Timed => {
    const time = lead.time ?? decline(`${lead.name} has no time column, so no period or trend applies to it.`);
    return {
      time,
      sql: scope.at([])(time),
      period: side.period ?? { start: null, end: null },
      firstMonth: side.firstMonth,
    };
  };
  const moved = (day: string, times: number = 1): string =>
    shift ? dialect.time.add(day, (shift.months || shift.days) * times, shift.months ? 'month' : 'day') : day;

  return selectFrom(table, writing, (scope) => {
    const keys = groups.map((group) =>
      typeof group === 'string'
        ? moved(bucketOf(timeIn(scope), group, writing))
        : writeExpression(
            readExpression(group.sql, group.table, writing),
            scope.at(stepsTo(model, lead, group, 'grouped')),
          ),
    );
    const own = metrics.map(
      ({ filter }) => filter && writeCondition(readExpression(filter, table, writing), scope.at([])),
    );
    const distinct = [...new Set(own)];
    const filters = side.filters.map(({ on, filter }) => ({
      dimension: on,
      filter,
      steps: stepsTo(model, lead, on, 'filtered'),
    }));
    const where = side.period ? withinPeriod(timeIn(scope), writing) : [];
    if (side.skipsLeapDay) {
      const day = bucketOf(timeIn(scope), 'day', writing);
      where.push(`${moved(moved(day), -1)} = ${day}`);
    }
    if (distinct.every(Boolean)) where.push(distinct.length === 1 ? distinct.join('') : `(${distinct.join(' OR ')})`);
    where.push(...dimensionConditions(filters, scope, writing));
    if (lead.overTime) where.push(...lastSnapshot({ ...lead, timeIn, grain }, scope, writing));
    const values = metrics.map((metric, index) =>
      writeAggregate(metric, scope.at([]), distinct.length > 1 ? own[index] : undefined, writing),
    );
    return {
      columns: [...keys, ...values],
      where,
      groupBy: keys.map((key, index) => (isName(key) ? key : String(index + 1))),
    };
  });
}

/** Whether the SQL is one column and nothing more. */
export function isName(sql: string): boolean {
  return /^(?:(?:[a-z]\w*|"[^"]+"|`[^`]+`)(?:\.|$))+$/i.test(sql);
}
