import { Problem, throwProblem } from '../../../base/problem.js';
import { hasSqlFeature } from '../../../sql/grammar.js';
import type { ResultColumn } from '../../../sql/result.js';
import { findDimensionColumn } from '../../column-meaning.js';
import type { Metric } from '../../model.js';
import { rowSpanOf } from '../../row-spans.js';
import { splitsByWeekday } from '../kept-weekdays.js';
import { type Grouping, isMetric, type MetricQueryPlan } from '../plan.js';
import { type MetricRowSet, type MetricRowSets, numberedName } from '../row-sets.js';
import { isTargetMetric } from '../target-measures.js';
import { dimensionType } from './dimension-sql.js';
import type { SqlWriteContext } from './join-builder.js';
import { targetOutputs, writeTargetMetric } from './metric-kinds/target-sql.js';
import { roundFloatError, stripOuterParentheses, writeMetric, writeSafeDivision } from './metric-sql.js';
import type { StatementAliases } from './syntax/aliases.js';
import { isOrdered, type MetricSortKey, rankingSortKeys, writeOrderBy } from './syntax/order-by.js';
import { writeDay } from './time.js';
import type { GroupTotals } from './totals.js';
import { writeSumSubquery } from './without-windows.js';

export interface OutputColumn {
  readonly column: ResultColumn;
  readonly alias: string;
  readonly sql: string;
}

export interface StatementContext {
  readonly plan: MetricQueryPlan;
  readonly rowSets: MetricRowSets;
  readonly totals: GroupTotals;
  readonly aliases: StatementAliases;
  readonly writeContext: SqlWriteContext;
}

type DerivedColumnKind = NonNullable<ResultColumn['derived']>['kind'];

/** The groups, then each metric with the columns that are derived from it. */
export function buildOutputColumns(statement: StatementContext): OutputColumn[] {
  const { groups, selectedMetrics, query } = statement.plan;
  const outputs = [
    ...groups.map((group) => groupOutput(group, statement)),
    ...selectedMetrics.flatMap((metric) => metricOutputs(metric, statement)),
  ];
  for (const [kind, code] of [
    ['share', 'share_not_additive'],
    ['running', 'running_total_not_additive'],
  ] as const) {
    if (query[kind] && !outputs.some(({ column }) => column.derived?.kind === kind))
      throw new Problem(code, { metric: selectedMetrics[0]?.name ?? '' });
  }
  return outputs;
}

/** A group, or a metric for the period asked. */
export function currentValueSql(item: Metric | Grouping, statement: StatementContext): string {
  const { totals, rowSets, writeContext } = statement;
  if (isMetric(item) && isTargetMetric(item))
    return writeTargetMetric(item, (metric) => currentValueSql(metric, statement), writeContext);
  return isMetric(item)
    ? writeMetric(item, (part) => totals.value(part, rowSets.current), writeContext)
    : totals.key(item);
}

function groupOutput(group: Grouping, { totals, aliases, writeContext }: StatementContext): OutputColumn {
  const aliasAndSql = { alias: aliases.sqlName(group), sql: totals.key(group) };
  const name = aliases.name(group);
  if (typeof group === 'string') return { ...aliasAndSql, column: { name, type: 'date', role: 'time', grain: group } };
  const type = group.bands ? 'text' : (dimensionType(group, writeContext) ?? 'text');
  const { names, values } = group;
  const valueLabels = Object.keys(values).length > 0 && { values };
  const { scale, format, unit } =
    (!group.bands && !valueLabels && findDimensionColumn(writeContext.model, group)) || {};
  return {
    ...aliasAndSql,
    column: {
      name,
      type,
      names,
      ...valueLabels,
      ...(format && { format, unit }),
      ...(scale && { scale }),
      ...(isOrdered(group) && { ordered: group.timePart === 'hour' ? 'scale' : 'labels' }),
      role: 'dimension',
    },
  };
}

function metricOutputs(metric: Metric, statement: StatementContext): OutputColumn[] {
  const { plan, rowSets, totals, aliases, writeContext } = statement;
  const { names, format, unit } = metric;
  const { grain, share, running } = plan.query;
  const type = metric.valueColumn?.type ?? 'number';
  // Weekdays split time as buckets do, so the averages of each do not add up.
  const splitsDays = [...plan.groups, ...(rowSets.whole ? plan.rowFilters.map(({ on }) => on) : [])].some(
    splitsByWeekday,
  );
  const addsWithinTime = splitsDays ? metric.addsOverTime : metric.additivity === 'sum';
  const additive = grain ? metric.addsOverTime : addsWithinTime;
  const output = (
    sql: string,
    kind?: DerivedColumnKind,
    notes?: Partial<ResultColumn>,
    suffix: string | undefined = kind,
  ): OutputColumn => ({
    sql: stripOuterParentheses(sql),
    alias: aliases.sqlName(metric, suffix),
    column: {
      ...{ name: aliases.name(metric, suffix), type, names, role: 'measure', format, unit, additive },
      ...(metric.better && { better: metric.better }),
      ...(kind && { derived: { kind, of: aliases.name(metric) } }),
      ...notes,
    },
  });
  const percent = { format: 'percent', unit: undefined } as const;

  const value = currentValueSql(metric, statement);
  const own = output(value);
  const target = plan.targets.find(({ actual }) => actual === metric);
  const outputs = [
    own,
    ...(target ? targetOutputs(target, own.column, (each) => currentValueSql(each, statement), statement) : []),
  ];
  const { compared, whole } = rowSets;
  for (const [index, rowSet] of compared.entries()) {
    const { against, period, unmatchedFrom, isApart } = rowSet;
    const counted = writeMetric(metric, (part) => totals.value(part, rowSet), writeContext);
    const before =
      grain && unmatchedFrom
        ? `(CASE WHEN ${totals.key(grain)} >= ${writeDay(unmatchedFrom, writeContext)} THEN NULL ELSE ${counted} END)`
        : counted;
    const change = roundFloatError(`(${value} - ${before})`, metric);
    // Divide by the absolute base, so that a shrinking loss shows as an increase.
    const rate = writeSafeDivision(change, `ABS(${stripOuterParentheses(before)})`, writeContext);
    const needsLabel = compared.length > 1 || (against !== 'previous' && against !== 'last_year');
    const add = (sql: string, kind: DerivedColumnKind, notes?: Partial<ResultColumn>): void => {
      const derived = {
        kind,
        of: aliases.name(metric),
        ...(kind === 'previous' && isApart && { apart: true as const }),
        ...(needsLabel && { against: countedBaseline(rowSet, metric), period: period ?? undefined }),
      };
      outputs.push(output(sql, kind, { ...notes, derived }, numberedName(kind, index)));
    };
    add(before, 'previous');
    if (type !== 'number') continue;
    add(change, 'change');
    add(rate, 'change_rate', { ...percent, additive: false });
  }
  const perBucket = grain && plan.groups.length > 1;
  if (share && (perBucket ? addsWithinTime : additive)) {
    const total = whole
      ? writeMetric(metric, (part) => totals.value(part, whole), writeContext)
      : roundFloatError(writeWindowSum(value, perBucket ? [grain] : [], undefined, statement), metric);
    outputs.push(output(writeSafeDivision(value, total, writeContext), 'share', { ...percent, additive: !perBucket }));
  }
  if (running && additive) {
    const sum = writeRunningSum(value, statement);
    outputs.push(output(roundFloatError(sum, metric), 'running', { additive: false }));
  }
  return outputs;
}

/** Two days of a quarter must not pass for all of it. A level is read at the end, and a series matches its buckets. */
function countedBaseline(
  { against, period, shift }: MetricRowSet,
  { isLevel, parts }: Metric,
): MetricRowSet['against'] {
  const isCut = typeof against === 'object' && period?.start && period.end && period.end < (against.end ?? '');
  const isByDay = !isLevel && !shift && !parts.some(({ time }) => rowSpanOf(time));
  return isCut && isByDay ? { start: period.start, end: period.end } : against;
}

/** Along time within each group; with no grain, down the rows as they are ranked. */
function writeRunningSum(value: string, statement: StatementContext): string {
  const { plan } = statement;
  const { grain } = plan.query;
  if (plan.groups.length === 0) throwProblem('running_total_needs_grain');
  const within = grain ? plan.groups.filter((group) => group !== grain) : plan.limitPartitions;
  return writeWindowSum(value, within, grain ? [{ by: grain, direction: 'asc' }] : rankingSortKeys(plan), statement);
}

/** The sum over the rows that share the groups `within`; with `sorts`, only up to each row. */
function writeWindowSum(
  operand: string,
  within: readonly Grouping[],
  sorts: readonly MetricSortKey[] | undefined,
  statement: StatementContext,
): string {
  const { totals, aliases, writeContext } = statement;
  const { dialect, model } = writeContext;
  const [value, partition] = [stripOuterParentheses(operand), within.map(totals.key)];
  const sqlOf = (by: Metric | Grouping): string => currentValueSql(by, statement);
  if (!hasSqlFeature(dialect.grammar, 'window functions')) {
    // The guard hides small groups from the result, but not from a subquery.
    const { minGroupSize: minRows = 1 } = model;
    if (minRows > 1) throwProblem('sum_needs_windows', { engine: dialect.name, minRows });
    const order = (sorts ?? []).map(({ by, direction }) => ({ sql: sqlOf(by), direction }));
    return writeSumSubquery(value, { from: totals.select.from, partition }, order, aliases);
  }
  const order = sorts && writeOrderBy(sorts, (by) => ({ name: sqlOf(by), nullable: sqlOf(by) }), dialect);
  const clauses = [
    ...(partition.length > 0 ? [`PARTITION BY ${partition.join(', ')}`] : []),
    ...(order ? [`ORDER BY ${order.join(', ')} ROWS UNBOUNDED PRECEDING`] : []),
  ];
  return `SUM(${value}) OVER (${clauses.join(' ')})`;
}
