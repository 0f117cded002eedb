import { scopeOf } from '../../semantic/queries/semantic-query.js';
import type { Period } from '../../text/periods/period.js';
import type { AgentState } from '../state.js';
import type { StepContext } from '../step-context.js';
import { askedPeriods } from './period-notes.js';
import { buildQueryRun } from './prepare-query.js';
import { loadQueryEnds, queryEnds, type TimeSourceEnd } from './query-ends.js';

/** The periods that an answer was asked for, and where its data ends. SQL that a person typed has neither. */
export async function loadAnswerEnds(
  state: AgentState,
  context: StepContext,
): Promise<{ periods: readonly Period[]; sources: readonly TimeSourceEnd[] }> {
  const { query, periods: named } = buildQueryRun(state, context);
  const periods = query.kind === 'sql' ? named : askedPeriods(scopeOf(query), queryEnds(query, context));
  if (periods.length === 0) return { periods, sources: [] };
  await loadQueryEnds(query, context, state.result.fresh);
  return { periods, sources: queryEnds(query, context) };
}
