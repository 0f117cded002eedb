import { z } from 'zod';
import type { Overview, SemanticModel } from '../model.js';
import { metricQuerySchema } from './metric-query.js';

const { metrics, period, filters } = metricQuerySchema.shape;

/** A question for an overview. With no period, it is about the month of the last complete day. */
export const overviewQuerySchema = z.strictObject({
  /** The key of one of the model's overviews. Left out, it is the first. */
  name: z.string().optional(),
  /** Shown in place of the overview's own. */
  metrics: metrics.optional(),
  period,
  filters,
  /** Defaults to `previous`. */
  compare: z.enum(['previous', 'last_year']).optional(),
});

export type OverviewQuery = z.infer<typeof overviewQuerySchema>;

/** What the query shows to a person with this view of the model. Undefined if that is nothing. */
export function findOverview(
  { name, metrics }: OverviewQuery,
  { overviews = [] }: SemanticModel,
): Omit<Overview, 'name'> | undefined {
  const defined = overviews.find((each) => !name || each.name === name);
  return metrics ? { names: [], metrics, by: defined?.by ?? [] } : defined;
}

/** The overviews without the metrics and dimensions that are not in the model. One with no metric left is dropped. */
export function visibleOverviews({ overviews = [], metrics, dimensions }: SemanticModel): Overview[] {
  return overviews
    .map((overview) => ({
      ...overview,
      metrics: overview.metrics.filter((key) => metrics.some(({ name }) => name === key)),
      by: overview.by.filter((key) => dimensions.some(({ name }) => name === key)),
    }))
    .filter((overview) => overview.metrics.length > 0);
}
