import { z } from 'zod';

/**
 * A metric query's `target`. Each of its metrics that has a target is followed by the target, the attainment
 * (actual / target) and the gap (target - actual). With no period, the query is about the target's current week,
 * month, quarter or year, so do not ask for one.
 *
 * - "revenue vs target", 本月完成率: `{ metrics: ['revenue'], target: {} }`
 * - 还差多少: `target: { focus: 'gap' }`
 * - "are we on track": `target: { focus: 'pace' }`
 * - "which stores missed target": `by: ['store'], target: { only: 'missed' }`
 * - "who is below 80%": `by: ['rep'], target: {}, filters: [{ field: 'revenue.attainment', op: '<', values: [0.8] }]`
 * - 完成率最低的3家: `by: ['store'], target: {}, order: { by: 'revenue.attainment', direction: 'asc' }, limit: 3`
 * - "who is furthest from target": `target: { focus: 'gap' }, order: { by: 'revenue.gap', direction: 'desc' }`
 */
export const targetRequestSchema = z.strictObject({
  /** What the headline gives. Left out, it is the attainment. */
  focus: z.enum(['attainment', 'gap', 'pace']).optional(),
  /**
   * Keeps only these groups, by the first metric that has a target. `missed` and `met` judge by the whole target, and
   * `behind` and `on_track` by its share for the days gone. All four follow `better: lower`: "over budget" is `missed`.
   */
  only: z.enum(['missed', 'met', 'behind', 'on_track']).optional(),
});

export type TargetRequest = Readonly<z.infer<typeof targetRequestSchema>>;

export const targetMeasures = ['target', 'attainment', 'gap'] as const;
export type TargetMeasure = (typeof targetMeasures)[number];

/** The name by which a filter's `field` or an order's `by` means a measure of a metric. Attainment is a fraction. */
export function targetField(metric: string, measure: 'attainment' | 'gap'): string {
  return `${metric}.${measure}`;
}

export function parseTargetField(field: string): { metric: string; measure: TargetMeasure } | undefined {
  // `goals.target` is more likely a column, and the target itself can be named by its own metric.
  const measure = (['attainment', 'gap'] as const).find((each) => field.endsWith(`.${each}`));
  return measure && { metric: field.slice(0, -measure.length - 1), measure };
}

/** A filter or an order on a measure of a target asks for the target too. */
export function asksForTarget(query: {
  readonly target?: TargetRequest;
  readonly filters?: readonly { readonly field: string }[];
  readonly order?: { readonly by: string };
}): boolean {
  const fields = [...(query.filters ?? []).map(({ field }) => field), query.order?.by ?? ''];
  return query.target !== undefined || fields.some(parseTargetField);
}

/** Whether the actual value is judged by the share of the time gone. */
export function asksForPace({ focus, only }: TargetRequest = {}): boolean {
  return focus === 'pace' || only === 'behind' || only === 'on_track';
}
