import type { ResultColumn } from '../../../../sql/result.js';
import type { SchemaWithDialect } from '../../../expression.js';
import type { Metric } from '../../../model.js';
import { asksForPace } from '../../../queries/target-query.js';
import type { MetricQueryPlan } from '../../plan.js';
import type { PlannedTarget, TargetMetric } from '../../target-measures.js';
import { roundFloatError, stripOuterParentheses, writeSafeDivision } from '../metric-sql.js';
import type { StatementAliases } from '../syntax/aliases.js';

/** A sum over no rows is 0, so a target of 0 stands for none. Such a group has no attainment and no gap. */
export function writeTargetMetric(
  { actual, goal, measure }: TargetMetric,
  writeValue: (metric: Metric) => string,
  source: SchemaWithDialect,
): string {
  if (measure === 'attainment') return writeSafeDivision(writeValue(actual), writeValue(goal), source);
  const target = goal.isZeroWhenEmpty ? `NULLIF(${stripOuterParentheses(writeValue(goal))}, 0)` : writeValue(goal);
  return measure === 'target' ? target : roundFloatError(`(${target} - ${writeValue(actual)})`, actual);
}

/** The columns that follow `measure`, the column of the actual values. */
export function targetOutputs(
  planned: PlannedTarget,
  measure: ResultColumn,
  writeValue: (metric: Metric) => string,
  {
    plan,
    aliases,
    writeContext,
  }: { plan: MetricQueryPlan; aliases: StatementAliases; writeContext: SchemaWithDialect },
): { column: ResultColumn; alias: string; sql: string }[] {
  const { actual, goal } = planned;
  const { targetDays: days, query, groups } = plan;
  const { focus, only } = query.target ?? {};
  const isPaced = days !== undefined && actual.addsOverTime;
  const additive = measure.additive && goal.additivity === 'sum';
  const lowerIsBetter = actual.better === 'lower';
  const details: Record<TargetMetric['measure'], Partial<ResultColumn>> = {
    target: { names: goal.names, additive, goal: { focus, only, lowerIsBetter, days, isPaced } },
    attainment: { format: 'percent', unit: undefined, additive: false },
    gap: { additive },
  };
  const outputs = [planned.target, planned.attainment, planned.gap].map((each) => ({
    sql: stripOuterParentheses(writeValue(each)),
    alias: aliases.sqlName(each),
    column: {
      ...measure,
      name: aliases.name(each),
      derived: { kind: each.measure, of: measure.name },
      ...details[each.measure],
    },
  }));
  const asksPace = groups.length === 0 || asksForPace(query.target);
  if (!isPaced || !asksPace) return outputs;
  const gap = writeValue(planned.gap);
  const perDay = writeSafeDivision(gap, String(days.total - days.gone), writeContext);
  const name = aliases.name(actual, 'pace');
  return [
    ...outputs,
    {
      sql: `CASE WHEN ${gap} > 0 THEN ${stripOuterParentheses(perDay)} WHEN ${gap} <= 0 THEN 0 END`,
      alias: aliases.sqlName(actual, 'pace'),
      column: { ...measure, name, additive: false, derived: { kind: 'pace', of: measure.name } },
    },
  ];
}
