import { z } from 'zod';
import { describeQuery, type QueryDescription } from '../../semantic/direct/describe-query.js';
import { type MetricQuery, metricQuerySchema } from '../../semantic/metric-query.js';
import type { SemanticModel } from '../../semantic/model.js';
import { hasTime } from '../../semantic/reach.js';
import { measureOf } from './attribution/measure.js';

const { period, grain, filters, by } = metricQuerySchema.shape;
const subject = { metric: z.string(), filters };
const group = z.union([z.string(), z.number(), z.boolean()]);

/** An analysis that code does by itself. `by` keeps it to some dimensions; left out, it tries them all. */
export const builtInSchema = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('why'),
    ...subject,
    period: period.unwrap(),
    /** Left out, it is `previous`. */
    against: z.enum(['previous', 'last_year']).optional(),
    /** The way that the asker believes it went. */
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

export type BuiltIn = z.infer<typeof builtInSchema>;
export type BuiltInOf<Kind extends BuiltIn['kind']> = Extract<BuiltIn, { kind: Kind }>;

/** What the Why? button asks of a comparison. Nothing, if the query shows no single change that can be split. */
export function whyOf(query: MetricQuery, model: SemanticModel): BuiltIn | undefined {
  const { compare, period, grain, filters = [] } = query;
  const metric = model.metrics.find(({ name }) => name === query.metrics[0]);
  if (!metric || !compare || !period?.start || !hasTime(model, metric) || !measureOf(metric, model)) return undefined;
  // With a grain, each bucket is set against the one before it, so there are many changes.
  if (grain && compare === 'previous') return undefined;
  const kept = filters.filter(({ field }) => !model.metrics.some(({ name }) => name === field));
  return { kind: 'why', metric: metric.name, period, against: compare, ...(kept.length > 0 && { filters: kept }) };
}

/** The words for what a request names: plain data, to be stored beside it for `builtInText`. */
export function namesIn(request: BuiltIn, model: SemanticModel): QueryDescription {
  const groups = request.kind === 'compare' ? [{ field: request.dimension, values: request.groups }] : [];
  const filters = [...(request.filters ?? []), ...groups.map((each) => ({ ...each, op: 'in' as const }))];
  return describeQuery({ metrics: [request.metric], by: 'by' in request ? request.by : [], filters }, model);
}
