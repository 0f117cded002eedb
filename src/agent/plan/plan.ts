import { z } from 'zod';
import { columnHintSchema } from '../../results/free-sql/column-hint.js';
import { type BuiltInRequest, builtInRequestSchema } from '../../semantic/queries/built-in-request.js';
import type { MetricQuery } from '../../semantic/queries/metric-query.js';
import { flatQuerySchemas, hasSemanticKind } from '../../semantic/queries/semantic-query.js';

const taskSchema = z.union([
  ...Object.values(flatQuerySchemas({})),
  z.object({ kind: z.literal('sql'), sql: z.string().min(1) }),
  z.object({ kind: z.literal('python'), uses: z.array(z.string()).min(1), code: z.string().min(1).max(20_000) }),
  /** DuckDB SQL over the results of earlier steps, each a table that is named by its id. */
  z.object({
    kind: z.literal('join'),
    uses: z.array(z.string()).min(1),
    sql: z.string().min(1),
    columns: z.array(columnHintSchema).optional().catch(undefined),
  }),
  builtInRequestSchema,
]);

export const maxPlanSteps = 12;

export const planSchema = z
  .array(
    z.object({
      id: z.string().regex(/^\w{1,20}$/),
      title: z.string().default(''),
      /** The agent that it reads, if that is not the turn's own. */
      source: z.string().optional(),
      do: taskSchema,
    }),
  )
  .min(1)
  .max(maxPlanSteps);

/** Steps in an order in which each needs only earlier ones. The report comes last and is not listed. */
export type AnalysisPlan = z.infer<typeof planSchema>;
export type PlanStep = AnalysisPlan[number];
export type PlanTask = PlanStep['do'];

/** `{{a.region}}` stands for the values of that column in the result of step `a`. */
export const stepPlaceholderPattern = /'?\{\{(\w+)\.([^{}]+)\}\}'?/g;

export function stepDependencies({ do: task }: PlanStep): string[] {
  return 'uses' in task
    ? task.uses
    : [...new Set([...JSON.stringify(task).matchAll(stepPlaceholderPattern)].map(([, id]) => id as string))];
}

export function isBuiltIn(task: PlanTask): task is BuiltInRequest {
  return !hasSemanticKind(task) && task.kind !== 'sql' && !('uses' in task);
}

/** A plan with only one built-in analysis needs no confirmation and no written report. */
export function isSingleBuiltIn([first, second]: AnalysisPlan): boolean {
  return first !== undefined && !second && !first.source && isBuiltIn(first.do);
}

export function builtInPlan(request: BuiltInRequest): AnalysisPlan {
  return [{ id: 'a', title: '', do: request }];
}

/** The comparison behind a plan that only asks why a metric changed. */
export function whyPlanComparison(plan: AnalysisPlan = []): MetricQuery | undefined {
  const task = isSingleBuiltIn(plan) ? plan[0]?.do : undefined;
  if (task?.kind !== 'why') return undefined;
  return {
    metrics: [task.metric],
    period: task.period,
    filters: task.filters,
    ...(task.timeColumn && { timeColumn: task.timeColumn }),
    compare: task.against ?? 'previous',
  };
}

/** Steps with a known id replace the old ones; the rest are added. */
export function mergePlanSteps(plan: AnalysisPlan, changes: AnalysisPlan): AnalysisPlan {
  const replaced = plan.map((step) => changes.find(({ id }) => id === step.id) ?? step);
  return [...replaced, ...changes.filter(({ id }) => !plan.some((step) => step.id === id))];
}
