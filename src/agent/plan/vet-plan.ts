import { Problem } from '../../problem.js';
import { checkFilters } from '../../results/checks/check-filters.js';
import { checkSql } from '../../results/checks/check-sql.js';
import type { Finding } from '../../results/checks/finding.js';
import type { Context } from '../context.js';
import { mayListValues } from '../listed-values.js';
import { prepare } from '../statement.js';
import { mostSteps, needsOf, type Plan, type PlanStep } from './plan.js';
import { queriesIn } from './queries.js';

/** Throws a `Problem` unless every step can run for this person. Returns the plan with slips in values mended, and what the checks found. */
export async function vetPlan(plan: Plan, context: Context): Promise<{ plan: Plan; findings: Finding[] }> {
  if (plan.length > mostSteps) throw new Problem('metric_invalid', `A plan has at most ${mostSteps} steps.`);
  const vetted: PlanStep[] = [];
  const findings: Finding[] = [];
  for (const step of plan) {
    const earlier = vetted.map(({ id }) => id);
    const missing = needsOf(step).find((id) => !earlier.includes(id));
    if (earlier.includes(step.id)) throw new Problem('metric_invalid', `Two steps have the id "${step.id}".`);
    if (missing)
      throw new Problem('metric_invalid', `Step ${step.id} uses "${missing}", which is not an earlier step.`);
    if (step.do.kind === 'python' && !(await context.python.available()))
      throw new Problem('metric_invalid', 'Python is not available here; plan without it.');
    const checked = await vetStep(step, context);
    vetted.push(checked.step);
    findings.push(
      ...checked.findings.filter((finding) => !(finding.kind === 'unknown_value' && finding.value.startsWith('{{'))),
    );
  }
  return { plan: vetted, findings };
}

async function vetStep(step: PlanStep, context: Context): Promise<{ step: PlanStep; findings: Finding[] }> {
  const valuesToModel = mayListValues(context);
  const [first] = queriesIn(step, context).map((query) => prepare({ query }, context));
  const task = step.do;
  if (task.kind === 'python' || !first) return { step, findings: [] };
  // An analysis rightly looks beyond the period that was asked about.
  if (task.kind === 'sql')
    return {
      step,
      findings: await checkSql(first.sql, { ...context, valuesToModel, periods: [], unresolvedPeriod: true }),
    };
  const { query, findings } = await checkFilters(
    { metrics: [], filters: task.filters },
    { model: context.reader.model, values: context.values, valuesToModel },
  );
  return { step: { ...step, do: { ...task, filters: query.filters } }, findings };
}
