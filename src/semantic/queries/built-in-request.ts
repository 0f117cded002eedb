import { z } from 'zod';
import { decomposeMetric } from '../metrics/decompose-metric.js';
import { hasTimeColumn } from '../metrics/metric-capabilities.js';
import type { SemanticModel } from '../model.js';
import { describeQuery, type QueryDescription } from './describe-query.js';
import {
  changesMetrics,
  comparisonSchema,
  comparisonsOf,
  type MetricQuery,
  metricQuerySchema,
} from './metric-query.js';

const { period, grain, filters, by, timeColumn } = metricQuerySchema.shape;
const subject = { metric: z.string(), filters };
const group = z.union([z.string(), z.number(), z.boolean()]);

/** An analysis that needs no model. `by` limits it to some dimensions; by default it tries all of them. */
export const builtInRequestSchema = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('why'),
    ...subject,
    period: period.unwrap(),
    timeColumn,
    /** Defaults to `previous`. */
    against: comparisonSchema.optional(),
    /** The direction of the change that the question assumes. */
    assumed: z.enum(['up', 'down']).optional(),
    by,
  }),
  z.strictObject({
    kind: z.literal('forecast'),
    ...subject,
    grain,
    /** How many buckets after the current one. `period` wins over it. */
    horizon: z.int().min(1).max(366).optional(),
    period,
  }),
  z.strictObject({ kind: z.literal('anomalies'), ...subject, grain, period }),
  z.strictObject({
    kind: z.literal('compare'),
    ...subject,
    dimension: z.string(),
    groups: z.tuple([group, group]),
    period,
    by,
  }),
]);

export type BuiltInRequest = z.infer<typeof builtInRequestSchema>;
export type BuiltInRequestOf<Kind extends BuiltInRequest['kind']> = Extract<BuiltInRequest, { kind: Kind }>;

export function requestTimeColumn(request: BuiltInRequest): string | undefined {
  return request.kind === 'why' ? request.timeColumn : undefined;
}

/**
 * The request behind the Why? button of a comparison. Undefined if the query does not show exactly one change that can
 * be broken down.
 */
export function buildWhyRequest(query: MetricQuery, model: SemanticModel): BuiltInRequest | undefined {
  const { period, grain, filters = [], timeColumn } = query;
  // With a grain, `previous` compares each bucket with the one before it, so there are many changes.
  const compare = comparisonsOf(query).find((each) => !grain || each !== 'previous');
  const metric = model.metrics.find(({ name }) => name === query.metrics[0]);
  if (changesMetrics(query)) return undefined;
  if (!metric || !compare || !period?.start || !hasTimeColumn(metric) || !decomposeMetric(metric, model))
    return undefined;
  const kept = filters.filter(({ field }) => !model.metrics.some(({ name }) => name === field));
  return {
    kind: 'why',
    metric: metric.name,
    period,
    against: compare,
    ...(timeColumn && { timeColumn }),
    ...(kept.length > 0 && { filters: kept }),
  };
}

/**
 * The display names of the fields and values in a request. Plain data, stored with the request so that its text can be
 * rendered later.
 */
export function describeRequestNames(request: BuiltInRequest, model: SemanticModel): QueryDescription {
  const groups = request.kind === 'compare' ? [{ field: request.dimension, values: request.groups }] : [];
  const filters = [...(request.filters ?? []), ...groups.map((each) => ({ ...each, op: 'in' as const }))];
  return describeQuery(
    {
      metrics: [request.metric],
      by: 'by' in request ? request.by : [],
      filters,
      timeColumn: requestTimeColumn(request),
    },
    model,
  );
}
