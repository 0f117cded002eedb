import { Problem } from '../../base/problem.js';
import type { CheckFinding } from '../../checks/check-finding.js';
import { checkSql } from '../../checks/check-sql.js';
import { checkFigureSources } from '../../checks/figure-sources.js';
import { checkMetricFilters } from '../../checks/values/check-filters.js';
import { prepareQuery } from '../query/prepare-query.js';
import { mayShowValuesToModel } from '../query/value-visibility.js';
import { sourceOfStep } from '../sources/step-source.js';
import type { StepContext } from '../step-context.js';
import { type AnalysisPlan, maxPlanSteps, type PlanStep, stepDependencies } from './plan.js';
import { stepQueries } from './step-queries.js';

/**
 * Throws a `Problem` unless every step can run for this person. Returns the plan with misspelled filter values
 * repaired, and the check findings.
 */
export async function validatePlanSteps(
  plan: AnalysisPlan,
  givenTexts: readonly string[],
  context: StepContext,
): Promise<{ plan: AnalysisPlan; findings: CheckFinding[] }> {
  if (plan.length > maxPlanSteps) throw new Problem('plan_too_long', { max: maxPlanSteps });
  const validated: PlanStep[] = [];
  const findings: CheckFinding[] = [];
  for (const step of plan) {
    const earlier = validated.map(({ id }) => id);
    const missing = stepDependencies(step).find((id) => !earlier.includes(id));
    if (earlier.includes(step.id)) throw new Problem('step_id_repeated', { id: step.id });
    if (missing) throw new Problem('step_input_unknown', { id: step.id, input: missing });
    if (step.do.kind === 'python' && !(await context.python.available())) throw new Problem('plan_needs_python');
    const checked = await validatePlanStep(step, givenTexts, sourceOfStep(step, context));
    validated.push(checked.step);
    findings.push(
      ...checked.findings.filter((finding) => !(finding.kind === 'unknown_value' && finding.value.startsWith('{{'))),
    );
  }
  return { plan: validated, findings };
}

async function validatePlanStep(
  step: PlanStep,
  givenTexts: readonly string[],
  context: StepContext,
): Promise<{ step: PlanStep; findings: CheckFinding[] }> {
  const valuesToModel = mayShowValuesToModel(context);
  const [first] = stepQueries(step, context).map((query) => prepareQuery({ query }, context));
  const task = step.do;
  if ('uses' in task || !first) return { step, findings: [] };
  if (task.kind === 'sql') checkFigureSources(first.sql, givenTexts, context.reader);
  // Skip the period check: an analysis may need data outside the period in the question.
  if (task.kind === 'sql')
    return {
      step,
      findings: await checkSql(first.sql, { ...context, valuesToModel, periods: [], unresolvedPeriod: true }),
    };
  const { query, findings } = await checkMetricFilters(
    { filters: task.filters },
    { model: context.reader.model, values: context.values, valuesToModel },
  );
  return { step: { ...step, do: { ...task, filters: query.filters } }, findings };
}
