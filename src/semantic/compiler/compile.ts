import type { Result, ResultColumn } from '../../sql/result.js';
import type { Period } from '../../text/periods/period.js';
import { metricParts, withFormulaDependencies } from '../metrics/metric-parts.js';
import type { Dimension, FieldBands, Metric } from '../model.js';
import type { MetricQuery } from '../queries/metric-query.js';
import { findByName } from '../queries/query-fields.js';
import { applyScales } from '../shown-values.js';
import { bandLabel } from './bands.js';
import { findMetricMethods, type MetricMethod } from './metric-methods.js';
import { planMetricQuery } from './plan.js';
import { planRowSets } from './row-sets.js';
import { type ScanRequest, toScanRequest } from './shared-scan.js';
import { findSpannedMetrics, type SpannedMetric } from './spanned-metrics.js';
import type { CompileContext } from './sql/join-builder.js';
import { buildMetricStatement } from './sql/statement.js';
import { withCompleteActuals, withTargetPeriod } from './target-period.js';
import { applyTopN, asksForSmallest, findTopN } from './top-n.js';
import { planWholePeriod, separateWholePeriod } from './whole-period.js';

export type { CompileContext };

export interface CompiledMetricQuery {
  readonly sql: string;
  /**
   * The SQL to run for `finishMetricResult`. It is `sql` with one extra row for a top N, to detect a tie at the limit,
   * or for the whole period of a series.
   */
  readonly fetchSql: string;
  readonly hasWholePeriod: boolean;
  /** The row limit of a top N, and the index of the column that it ranks by. */
  readonly topN?: { readonly limit: number; readonly at: number };
  /** The query asks for the smallest values, but groups with no rows are missing from the result. */
  readonly skipsEmpty: boolean;
  readonly columns: readonly ResultColumn[];
  /** For each column, the bands of a number that it holds, if any. */
  readonly bands: readonly (FieldBands | undefined)[];
  /**
   * The period that is counted. A comparison shortens an unfinished period, so that both periods cover the same span.
   */
  readonly period: Period | null;
  /** The period of the first comparison. */
  readonly previous?: Period;
  /** Metrics whose rows stand for a span, where that changes how to read the result. */
  readonly spanned: readonly SpannedMetric[];
  readonly methods: readonly MetricMethod[];
  /** The requested metrics, then those used only to filter or sort, then the metrics in their formulas. */
  readonly metrics: readonly Metric[];
  /** The model's dimensions that it groups by, then those that it filters by. */
  readonly dimensions: readonly Dimension[];
  readonly tables: readonly string[];
  /** Whether a top N or a filter on a metric's value may have left groups out, so that the rows are not the whole. */
  readonly limited: boolean;
  /** Undefined if it cannot share a scan with other queries. */
  asScanRequest(): ScanRequest | undefined;
}

/** Compiles a metric query to SQL, or throws a `Problem` that says why it cannot be answered correctly. */
export function compileMetricQuery(query: MetricQuery, context: CompileContext): CompiledMetricQuery {
  const plan = withTargetPeriod(planMetricQuery(query, context.model), context.calendar);
  const parts = metricParts(plan.requiredMetrics);
  const rowSets = withCompleteActuals(planRowSets(plan, parts, context.calendar), plan);
  const tables = new Set<string>();
  const writeContext = { ...context, tables };
  const { sql, columns, metricColumnIndexes } = buildMetricStatement(plan, rowSets, writeContext);
  const absentMetrics = [query.without ?? [], query.never ?? []]
    .flat()
    .flatMap((name) => findByName(name, context.model.metrics) ?? []);
  const topN = findTopN(plan);
  const wholePeriod = planWholePeriod(plan, rowSets, context.calendar);
  return {
    sql,
    fetchSql: topN
      ? buildMetricStatement({ ...plan, query: { ...plan.query, limit: topN.limit + 1 } }, rowSets, writeContext, true)
          .sql
      : wholePeriod.length > 0
        ? buildMetricStatement(plan, { ...rowSets, wholePeriod }, writeContext).sql
        : sql,
    hasWholePeriod: wholePeriod.length > 0,
    topN: topN && { limit: topN.limit, at: metricColumnIndexes.get(topN.by) as number },
    skipsEmpty: asksForSmallest(plan),
    columns,
    bands: plan.groups.map((group) => (typeof group === 'string' ? undefined : group.bands)),
    period: rowSets.current.period,
    previous: rowSets.compared[0]?.period ?? undefined,
    // The card of a target gives the share of the time gone instead.
    spanned: findSpannedMetrics(parts, rowSets, context).filter(
      ({ counted }) => counted === 'prorated' || plan.targets.length === 0,
    ),
    methods: findMetricMethods(parts, rowSets.current, plan, context),
    metrics: withFormulaDependencies(context.model, [...plan.requiredMetrics, ...absentMetrics]),
    dimensions: [
      ...new Set([...plan.groups.filter((group) => typeof group !== 'string'), ...plan.rowFilters.map(({ on }) => on)]),
    ].filter(({ sql }) => sql),
    tables: [...tables],
    limited: plan.groups.length > 0 && (query.limit !== undefined || plan.valueFilters.length > 0),
    asScanRequest: () => toScanRequest(plan, rowSets, columns, writeContext),
  };
}

/** Adds the column metadata to the driver's result and removes the extra row of a top N. */
export function finishMetricResult(
  { columns, topN, skipsEmpty, bands, hasWholePeriod }: CompiledMetricQuery,
  fetched: Result,
): Result {
  const result = hasWholePeriod ? separateWholePeriod(fetched, columns) : fetched;
  const kept = topN ? applyTopN(result, topN.limit, topN.at, columns.length) : result;
  return applyScales({
    ...kept,
    ...(bands.some(Boolean) && {
      rows: kept.rows.map((row) => row.map((cell, at) => (bands[at] ? bandLabel(cell, bands[at]) : cell))),
    }),
    ...(skipsEmpty && { skipsEmpty }),
    // Only the engine knows the type of a dimension that is an expression.
    columns: columns.map((column, index) =>
      column.role === 'dimension' && column.type === 'text' && !column.ordered
        ? { ...column, type: result.columns[index]?.type ?? 'text' }
        : column,
    ),
  });
}
