import { throwProblem } from '../../base/problem.js';
import { traitsUnder, withOtherParts } from '../metrics/build-metric.js';
import { canAverageByDay, choosePart, isAveragedByDay } from '../metrics/metric-capabilities.js';
import { metricParts, replaceParts } from '../metrics/metric-parts.js';
import type { AbsentRows, Metric, MetricPart, SemanticModel, TimeRule } from '../model.js';
import type { MetricQuery } from '../queries/metric-query.js';
import { findDimension } from '../queries/query-fields.js';
import { requireByName, withTimeColumn } from './fields.js';

/** The model's metrics as the query needs them: from a finer table, counted by another date, and per day. */
export function adaptMetrics(query: MetricQuery, model: SemanticModel): readonly Metric[] {
  const dimensions = [...(query.by ?? []), ...(query.filters ?? []).map(({ field }) => field)].flatMap((name) => {
    const found = findDimension(name, model);
    return found && !found.timePart ? [found] : [];
  });
  const finer = model.metrics.map((metric) => {
    const parts = metric.parts.map((part) => choosePart(model, part, dimensions));
    return parts.some(({ takenFrom }) => takenFrom) ? withOtherParts(metric, parts) : metric;
  });
  return withAbsentRows(withTimeColumn(finer, query, model), query).map((metric) =>
    query.perDay && canAverageByDay(metric)
      ? {
          ...withOtherParts(metric, metric.parts.map(averagedByDay)),
          names: [...perDayNames(metric.names), ...metric.names],
          exactDecimals: undefined,
          isLevel: false,
        }
      : metric,
  );
}

/** A level's closing value must not pass for its daily average. */
export function checkPerDay({ perDay }: MetricQuery, metrics: readonly Metric[]): void {
  if (!perDay) return;
  const isAveraged = ({ parts }: Metric): boolean => parts.some(isAveragedByDay);
  const unfit = metrics.find(({ isLevel }) => isLevel) ?? (metrics.some(isAveraged) ? undefined : metrics[0]);
  if (unfit) throwProblem('per_day_unavailable', { metric: unfit.name });
}

/** Under `without` the period is that of the absent rows, so a count by its own date loses that date. */
function withAbsentRows(
  metrics: readonly Metric[],
  { without = [], never = [], grain, perDay }: MetricQuery,
): readonly Metric[] {
  if (without.length + never.length === 0) return metrics;
  if (without.length > 0 && (grain || perDay)) throwProblem('absence_has_no_buckets');
  const find = (names: readonly string[], inPeriod: boolean): AbsentRows[] =>
    metricParts(names.map((name) => requireByName(name, metrics, 'metric'))).map((part) => ({
      part: part.timeRule.kind === 'average' ? { ...part, timeRule: { kind: 'within' } } : part,
      inPeriod,
    }));
  const absent = [...find(without, true), ...find(never, false)];
  const parts = metricParts(metrics).map((part) => ({
    ...part,
    absent,
    time: without.length > 0 && part.timeRule.kind === 'within' ? undefined : part.time,
  }));
  return replaceParts(metrics, parts);
}

export function perDayNames(names: readonly string[]): string[] {
  return names.map((name) => (/\p{Script=Han}/u.test(name) ? `日均${name}` : `${name} per day`));
}

/** It gets another name, because a ratio in the same query may use the part as it was. */
function averagedByDay(part: MetricPart): MetricPart {
  const { timeRule: own } = part;
  const timeRule: TimeRule =
    own.kind === 'last' || own.kind === 'open' ? { ...own, eachDay: true } : { kind: 'average' };
  return {
    ...part,
    ...traitsUnder(timeRule, part),
    isLevel: false,
    exactDecimals: undefined,
    alias: part.alias && `${part.alias}_per_day`,
    name: `${part.name}_per_day`,
    names: perDayNames(part.names),
    timeRule,
  };
}
