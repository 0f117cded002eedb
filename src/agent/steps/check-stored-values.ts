import { digest } from '../../base/digest.js';
import type { CheckFinding } from '../../checks/check-finding.js';
import { checkSql } from '../../checks/check-sql.js';
import { checkMetricFilters } from '../../checks/values/check-filters.js';
import { withScope } from '../../semantic/queries/semantic-query.js';
import type { Interpretation } from '../interpretation.js';
import { planSources } from '../plan/step-queries.js';
import { validatePlanSteps } from '../plan/validate-steps.js';
import { rowSources } from '../provenance/list-sources.js';
import type { AgentQuery } from '../query/agent-query.js';
import { listGivenTexts } from '../query/given-texts.js';
import { prepareQuery } from '../query/prepare-query.js';
import { mayShowValuesToModel } from '../query/value-visibility.js';
import { requestRepair } from '../recover.js';
import type { AgentState } from '../state.js';
import type { StepContext, StepResult } from '../step-context.js';

/** Runs the checks that had to wait for approval because they read stored values. A change is approved again. */
export async function checkStoredValues(
  state: AgentState,
  context: StepContext,
): Promise<StepResult<'query' | 'plan' | 'changed' | 'invalid'>> {
  const { query, plan } = state.interpretation;
  const { repairRequested, repairCount, extensionCount } = state.generation;
  const withValues = { ...context, values: context.valuesAfterApproval };
  const { findings: all, ...checked } = plan
    ? await validatePlanSteps(plan, listGivenTexts(state, context), withValues)
    : await checkQueryValues(query as AgentQuery, withValues);
  const key = digest(plan ?? query);
  if (digest('query' in checked ? checked.query : checked.plan) !== key)
    return { edge: 'changed', interpretation: checked };

  const isAboutValue = ({ kind }: CheckFinding): boolean => kind === 'unknown_value';
  const findings = all.filter(isAboutValue);
  // A plan that has already run is not started again.
  const repair =
    findings.length > 0 &&
    repairCount + extensionCount === 0 &&
    !repairRequested.includes(key) &&
    requestRepair(
      state,
      findings.map((finding) => finding.repair).join(' '),
      plan ? planSources(plan, context) : rowSources(prepareQuery({ query }, context), context.reader),
      { repairRequested: [...repairRequested, key] },
    );
  if (repair) return { edge: 'invalid', ...repair };
  const others = state.interpretation.findings.filter((finding) => !isAboutValue(finding));
  return { edge: plan ? 'plan' : 'query', interpretation: { findings: [...others, ...findings] } };
}

async function checkQueryValues(
  query: AgentQuery,
  context: StepContext,
): Promise<Pick<Interpretation, 'findings'> & { query: AgentQuery }> {
  const options = { ...context, valuesToModel: mayShowValuesToModel(context) };
  if (query.kind === 'sql')
    return { query, findings: await checkSql(query.sql, { ...options, periods: [], unresolvedPeriod: true }) };
  const checked = await checkMetricFilters(query.query, { ...options, model: context.reader.model });
  return { query: withScope(query, checked.query), findings: checked.findings };
}
