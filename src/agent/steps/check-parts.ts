import { Problem } from '../../base/problem.js';
import { scopeOf } from '../../semantic/queries/semantic-query.js';
import type { PartQuestion, PartsRequest } from '../parts/parts-request.js';
import { overviewMetrics } from '../parts/plan-overview.js';
import { partState } from '../parts/planned-parts.js';
import type { AgentState } from '../state.js';
import { applyStateChange } from '../state-change.js';
import type { StepContext, StepResult } from '../step-context.js';
import { checkGeneratedQuery } from './check-generated-query.js';

/** Puts each part that a model wrote through the checks of a single query. A doubt becomes a note on its part. */
export async function checkParts(state: AgentState, context: StepContext): Promise<StepResult<'valid' | 'invalid'>> {
  const parts = state.interpretation.parts as PartsRequest;
  if (state.request.intent.kind === 'schedule' && context.agent.files) throw new Problem('schedule_on_file');
  if (!state.generation.modelWritten || parts.kind === 'watch') return { edge: 'valid' };

  if (parts.kind === 'overview') {
    const { period, filters } = parts.query;
    const metrics = overviewMetrics(parts.query, context).map(({ name }) => name);
    const query = { kind: 'metric', query: { metrics: metrics.slice(0, 1), period, filters } } as const;
    const checked = await checkGeneratedQuery(applyStateChange(state, { interpretation: { query } }), context);
    const { query: lead, findings } = checked.interpretation ?? {};
    if (!lead || lead.kind === 'sql') return { ...checked, edge: 'invalid' };
    const scope = scopeOf(lead);
    const overview = { ...parts.query, period: scope.period, filters: scope.filters };
    return { edge: 'valid', interpretation: { parts: { kind: 'overview', query: overview }, findings } };
  }

  const questions: PartQuestion[] = [];
  for (const part of parts.questions) {
    const checked = await checkGeneratedQuery(partState(state, part), context);
    const { query, findings } = checked.interpretation ?? {};
    if (!query) return { ...checked, edge: 'invalid' };
    questions.push({ ...part, query, findings });
  }
  return { edge: 'valid', interpretation: { parts: { kind: 'questions', questions } } };
}
