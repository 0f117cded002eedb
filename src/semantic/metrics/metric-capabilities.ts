import { findJoinPath, type JoinPath, type JoinStep, toOneSteps } from '../join-path.js';
import type { Dimension, Metric, MetricPart, SemanticModel } from '../model.js';
import { rowSpanOf } from '../row-spans.js';

/** Whether each row that the metric counts has one value of the dimension, and no value is left out by definition. */
export function canGroupBy(model: SemanticModel, metric: Metric, dimension: Dimension): boolean {
  return metric.parts.every((part) => canGroupPartBy(model, choosePart(model, part, [dimension]), dimension));
}

function canGroupPartBy(model: SemanticModel, part: MetricPart, dimension: Dimension): boolean {
  const steps = toOneSteps(findPathToDimension(model, part, dimension));
  return steps !== undefined && !isDefinedBy(part, dimension) && !picksAveragedDays(part, dimension, steps);
}

/** Whether the metric picks its rows by this dimension, as "orders" leaves out cancelled ones by their status. */
export function isDefinedBy({ definedBy = [] }: MetricPart, { reads, relative }: Dimension): boolean {
  return (
    !relative &&
    reads.some((read) => definedBy.some(({ table, column }) => table === read.table && column === read.column))
  );
}

/** Whether a period, a grain or a comparison can apply to the metric. */
export function hasTimeColumn(metric: Metric): boolean {
  return metric.parts.every(isDated);
}

export function isDated({ time }: MetricPart): boolean {
  return time !== undefined && time.storage !== 'unknown';
}

export function findPathToDimension(model: SemanticModel, metric: MetricPart, dimension: Dimension): JoinPath {
  if (dimension.timePart) return { kind: 'found', steps: [] };
  if (metric.outOfReach?.includes(dimension.name)) return { kind: 'unrelated' };
  return findJoinPath(model, metric.table, dimension.table, dimension.via);
}

/** The part, or the first of its `alsoFrom` in which each row has one value of more of the dimensions. */
export function choosePart(model: SemanticModel, part: MetricPart, dimensions: readonly Dimension[]): MetricPart {
  const missed = (each: MetricPart): number =>
    dimensions.reduce((sum, dimension) => {
      const path = findPathToDimension(model, each, dimension);
      // A filter across a to-many join is worse than a direct one, and better than none.
      return sum + (toOneSteps(path) ? 0 : path.kind === 'found' ? 1 : dimensions.length + 1);
    }, 0);
  const finer = (part.alsoFrom ?? []).flatMap((name) => model.metrics.find((each) => each.name === name)?.parts ?? []);
  const best = finer.reduce((chosen, each) => (missed(each) < missed(chosen) ? each : chosen), part);
  return best === part ? part : { ...best, name: part.name, names: part.names, takenFrom: best.name };
}

/** Whether `perDay` changes the metric. A rate and a daily average stay as they are. */
export function canAverageByDay({ additivity, parts }: Metric): boolean {
  if (parts.every(({ isLevel }) => isLevel)) return additivity === 'sum' && parts.every(({ time }) => !rowSpanOf(time));
  return additivity !== 'other' && parts.every(({ timeRule }) => timeRule.kind === 'within');
}

export function isReadEachDay({ timeRule }: Pick<MetricPart, 'timeRule'>): boolean {
  return 'eachDay' in timeRule;
}

/** Whether its value is an average over days, of a flow or of a level. */
export function isAveragedByDay(part: Pick<MetricPart, 'timeRule'>): boolean {
  return part.timeRule.kind === 'average' || isReadEachDay(part);
}

/** Whether the values of a period's days, taken one by one, show how its own value varies. */
export function isCountedByRow({ parts }: Metric): boolean {
  return parts.every(({ timeRule, per }) => timeRule.kind === 'within' && !per);
}

/** If a dimension comes from the date, as a holiday does, it is not known how many days each of its values has. */
export function picksAveragedDays(
  { time, timeRule }: MetricPart,
  { reads, relative }: Dimension,
  steps: readonly JoinStep[],
): boolean {
  if (!isAveragedByDay({ timeRule }) || relative) return false;
  const keys = steps.flatMap(({ from, columns }) => columns.map((column) => ({ table: from, column })));
  return [...reads, ...keys].some(({ table, column }) => table === time?.table && column === time.column);
}
