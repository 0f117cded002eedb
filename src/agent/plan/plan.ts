import { z } from 'zod';
import { type BuiltIn, builtInSchema } from '../../analysis/built-in/request.js';
import { type MetricQuery, metricQuerySchema } from '../../semantic/metric-query.js';

const taskSchema = z.union([
  z.strictObject({ kind: z.literal('metric'), ...metricQuerySchema.shape }),
  z.object({ kind: z.literal('sql'), sql: z.string().min(1) }),
  z.object({ kind: z.literal('python'), uses: z.array(z.string()).min(1), code: z.string().min(1).max(20_000) }),
  builtInSchema,
]);

export const mostSteps = 12;

export const planSchema = z
  .array(z.object({ id: z.string().regex(/^\w{1,20}$/), title: z.string().default(''), do: taskSchema }))
  .min(1)
  .max(mostSteps);

/** Steps in an order in which each needs only earlier ones. The report comes last and is not listed. */
export type Plan = z.infer<typeof planSchema>;
export type PlanStep = Plan[number];
export type Task = PlanStep['do'];

/** `{{a.region}}` stands for the values of that column in the result of step `a`. */
export const placeholder = /'?\{\{(\w+)\.([^{}]+)\}\}'?/g;

export function needsOf({ do: task }: PlanStep): string[] {
  return task.kind === 'python'
    ? task.uses
    : [...new Set([...JSON.stringify(task).matchAll(placeholder)].map(([, id]) => id as string))];
}

export function isBuiltIn(task: Task): task is BuiltIn {
  return task.kind !== 'metric' && task.kind !== 'sql' && task.kind !== 'python';
}

/** One built-in analysis speaks for itself: it needs no confirmation and no written report. */
export function isSingle([first, second]: Plan): boolean {
  return first !== undefined && !second && isBuiltIn(first.do);
}

export function planOf(request: BuiltIn): Plan {
  return [{ id: 'a', title: '', do: request }];
}

/** The comparison behind a plan that only asks why a metric changed. */
export function changeExplainedBy(plan: Plan = []): MetricQuery | undefined {
  const task = isSingle(plan) ? plan[0]?.do : undefined;
  if (task?.kind !== 'why') return undefined;
  return { metrics: [task.metric], period: task.period, filters: task.filters, compare: task.against ?? 'previous' };
}

/** Steps with a known id replace the old ones; the rest are added. */
export function merged(plan: Plan, changes: Plan): Plan {
  const replaced = plan.map((step) => changes.find(({ id }) => id === step.id) ?? step);
  return [...replaced, ...changes.filter(({ id }) => !plan.some((step) => step.id === id))];
}
