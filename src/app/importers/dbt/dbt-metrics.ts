import { formulaMetricNames, parseFormula } from '../../../semantic/metrics/formula.js';
import { tokenizeSql } from '../../../sql/parser/tokens.js';
import type { MetricCandidate } from '../../drafting/naming.js';
import { cannotImport } from '../conversion.js';
import {
  asTimeColumnName,
  isFractional,
  joinWithAnd,
  normalizeImportedSql,
  requireTrueDivision,
} from '../imported-sql.js';
import { type DbtGraph, type DbtModelWithTable, dbtFilterToSql, dbtMemberSql } from './dbt-graph.js';
import type { DbtAggregation, DbtMetric, DbtMetricInput } from './dbt-manifest.js';

interface DbtMetricContext {
  readonly graph: DbtGraph;
  readonly metrics: ReadonlyMap<string, DbtMetric>;
  /** The metrics being converted, outermost first. */
  readonly conversionStack: readonly string[];
}

interface ConvertedDbtMetric {
  readonly entry: MetricCandidate['entry'];
  /** Filtered forms of other metrics, which its formula needs. */
  readonly parts: readonly MetricCandidate[];
  readonly isFractional: boolean;
  /** In Tabletalk, a sum or count of no rows is 0. */
  readonly isNeverNull: boolean;
}

/** `key` names the result, and `filters` are those of the metrics that use this one. */
export function convertDbtMetric(
  metric: DbtMetric,
  key: string,
  filters: readonly string[],
  context: DbtMetricContext,
): ConvertedDbtMetric {
  if (context.conversionStack.includes(metric.name)) cannotImport('It depends on itself.');
  const all = [...filters, ...metric.filter];
  if (metric.type === 'simple') return convertSimpleMetric(metric, all, context.graph);
  if (metric.type === 'cumulative') return convertCumulativeMetric(metric, all, context);
  const { numerator, denominator, metrics, expr } = metric.type_params;
  const inner = { ...context, conversionStack: [...context.conversionStack, metric.name] };
  if (metric.type === 'ratio' && numerator && denominator) {
    const inputs = [
      { ...numerator, alias: 'numerator' },
      { ...denominator, alias: 'denominator' },
    ];
    return convertFormulaMetric('CAST(numerator AS double) / denominator', inputs, key, all, inner);
  }
  if (metric.type === 'derived' && expr) return convertFormulaMetric(expr, metrics, key, all, inner);
  if (metric.type === 'conversion')
    cannotImport('It uses a conversion metric, which becomes a funnel and cannot be part of a formula.');
  return cannotImport(`Its type is ${metric.type}.`);
}

/** The column behind a time dimension. */
export function dbtTimeColumn(
  model: DbtModelWithTable,
  name: string | undefined,
  { target }: DbtGraph,
): string | undefined {
  const dimension = model.dimensions.find((each) => each.name === name);
  return dimension && asTimeColumnName(dbtMemberSql(dimension, target), target);
}

/** With no window, it counts every row up to a date. */
function convertCumulativeMetric(
  metric: DbtMetric,
  filters: readonly string[],
  { graph, metrics }: DbtMetricContext,
): ConvertedDbtMetric {
  const {
    window,
    grain_to_date,
    period_agg,
    metric: input,
  } = { ...metric.type_params, ...metric.type_params.cumulative_type_params };
  if (window || grain_to_date)
    cannotImport('It adds up a moving window. Ask for the plain metric over that period, or for its running total.');
  if (period_agg !== 'last')
    cannotImport(
      'It is not read at the end of each week or month, as a total to date is here. Set `period_agg: last` to carry it over.',
    );
  const base = input ? metrics.get(input.name) : metric;
  if (!base || (input && base.type !== 'simple')) cannotImport('It adds up a metric that is not a simple one.');
  return convertSimpleMetric(base, input ? [...filters, ...input.filter, ...base.filter] : filters, graph, true);
}

function convertSimpleMetric(
  { name, type_params: params }: DbtMetric,
  filters: readonly string[],
  graph: DbtGraph,
  toDate: boolean = false,
): ConvertedDbtMetric {
  const { measure: input, metric_aggregation_params: inline } = params;
  const model =
    graph.models.find((each) =>
      input ? each.measures.some((measure) => measure.name === input.name) : each.name === inline?.semantic_model,
    ) ?? cannotImport('Its semantic model was not carried over.');
  const measure = model.measures.find((each) => each.name === input?.name) ?? {
    name,
    ...(inline as DbtAggregation),
    expr: params.expr ?? inline?.expr,
  };
  const sql = aggregationSql(measure, dbtMemberSql(measure, graph.target));
  requireTrueDivision(sql, model.table, graph.target);
  const isNeverNull = /^(sum|count)\(/.test(sql);
  const filler = input?.fill_nulls_with ?? params.fill_nulls_with;
  if (filler !== undefined && !(filler === 0 && isNeverNull))
    cannotImport(`It shows ${filler} where there are no rows.`);

  const timeName = measure.agg_time_dimension ?? model.defaults?.agg_time_dimension;
  const time = dbtTimeColumn(model, timeName, graph);
  if (timeName && !time) cannotImport(`Its time, ${timeName}, is an expression, and a time here is a column.`);
  const conditions = [...filters, ...(input?.filter ?? [])].map((template) =>
    dbtFilterToSql(template, model, timeName, graph),
  );
  const snapshot = measure.non_additive_dimension;
  if (
    snapshot &&
    (toDate || snapshot.window_choice !== 'max' || snapshot.window_groupings.length > 0 || snapshot.name !== timeName)
  )
    cannotImport(
      'It is semi-additive in another way than `overTime: last`, which takes the last day of the whole table.',
    );
  const ownTime = time === dbtTimeColumn(model, model.defaults?.agg_time_dimension, graph) ? undefined : time;
  return {
    entry: {
      table: model.table,
      sql,
      filter: joinWithAnd(conditions),
      ...(toDate
        ? { between: [time ?? cannotImport('It has no time.')] }
        : { time: ownTime, overTime: snapshot && 'last' }),
    },
    parts: [],
    isFractional: isFractional(tokenizeSql(sql, graph.target.dialect.grammar), model.table, graph.target),
    isNeverNull: isNeverNull && !snapshot,
  };
}

function aggregationSql({ agg, agg_params: params }: DbtAggregation, sql: string): string {
  // The manifest stores counts as sums. Convert them back, so that they answer "how many".
  const counted =
    agg === 'sum' && (sql === '1' ? sql : /^CASE WHEN (\w+) IS NOT NULL THEN 1 ELSE 0 END$/i.exec(sql)?.[1]);
  if (counted || agg === 'count') return `count(${(counted || sql).replace(/^1$/, '*')})`;
  if (agg === 'sum' || agg === 'min' || agg === 'max') return `${agg}(${sql})`;
  if (agg === 'average') return `avg(${sql})`;
  if (agg === 'count_distinct') return `count(DISTINCT ${sql})`;
  if (agg === 'sum_boolean') return `sum(CASE WHEN ${sql} THEN 1 ELSE 0 END)`;
  const fraction = agg === 'median' ? 0.5 : agg === 'percentile' ? params?.percentile : undefined;
  if (fraction === undefined || params?.use_approximate_percentile)
    cannotImport(`Its aggregation, ${agg}, has no exact equal.`);
  if (params?.use_discrete_percentile) return `percentile_disc(${fraction}) WITHIN GROUP (ORDER BY ${sql})`;
  return fraction === 0.5 ? `median(${sql})` : `percentile(${sql}, ${fraction})`;
}

function convertFormulaMetric(
  expr: string,
  inputs: readonly DbtMetricInput[],
  key: string,
  filters: readonly string[],
  context: DbtMetricContext,
): ConvertedDbtMetric {
  const { target } = context.graph;
  const used = inputs.map((input) => {
    if (input.offset_window || input.offset_to_grain)
      cannotImport('It looks at an earlier period. Ask for a comparison of the plain metric.');
    const metric = context.metrics.get(input.name) ?? cannotImport(`There is no metric ${input.name}.`);
    const alias = input.alias ?? input.name;
    const own = [...filters, ...input.filter];
    const name = own.length > 0 ? `${key}_${alias}` : input.name;
    return {
      alias: alias.toLowerCase(),
      name,
      isFiltered: own.length > 0,
      ...convertDbtMetric(metric, name, own, context),
    };
  });
  const written = normalizeImportedSql(expr, target);
  const replaceAliases = (text: string, replacement: (part: (typeof used)[number]) => string): string =>
    text.replace(/[\p{L}_][\p{L}\p{N}_]*/gu, (word) => {
      const part = used.find(({ alias }) => alias === word.toLowerCase());
      return part ? replacement(part) : word;
    });
  const typed = replaceAliases(written, (part) => (part.isFractional ? '1.0' : '1'));
  requireTrueDivision(typed, undefined, target);

  const arithmetic = written
    .replace(/::\s*(float\d?|double( precision)?|real|numeric|decimal)\b(?!\s*\()/gi, '')
    .replace(/\b(?:coalesce|ifnull)\(\s*(\w+)\s*,\s*0\s*\)/gi, (whole, name: string) =>
      used.find(({ alias }) => alias === name.toLowerCase())?.isNeverNull ? name : whole,
    )
    .replace(/\bcast\(\s*(\w+) as (?:float\d?|double(?: precision)?|real|numeric|decimal)\s*\)/gi, '$1')
    .replace(
      /\/\s*nullif\(\s*([^(),]+?)\s*,\s*0\s*\)/gi,
      (_whole, divisor: string) => `/ ${/^\w+$/.test(divisor) ? divisor : `(${divisor})`}`,
    );
  const names = formulaMetricNames(parseFormula(arithmetic));
  if (names.length === 0 || names.some((name) => !used.some(({ alias }) => alias === name.toLowerCase())))
    cannotImport(`${written} is more than + - * / over its metrics.`);
  return {
    entry: { formula: replaceAliases(arithmetic, ({ name }) => name) },
    parts: used.flatMap(({ name, isFiltered, entry, parts }) =>
      isFiltered
        ? [
            ...parts,
            { key: name, names: [name.replaceAll('_', ' ')], entry: { description: `A part of ${key}.`, ...entry } },
          ]
        : [],
    ),
    isFractional: isFractional(tokenizeSql(typed, target.dialect.grammar), undefined, target),
    isNeverNull: !arithmetic.includes('/') && used.every((part) => part.isNeverNull),
  };
}
