import { resultsAreEquivalent } from '../../checks/compare-results.js';
import type { Answer } from '../outcome.js';
import { queryDigest } from '../query/prepare-query.js';
import type { AgentState } from '../state.js';
import type { StepResult } from '../step-context.js';

/** Asks the model to write the query a second way, then compares the two results. */
export async function doubleCheck(state: AgentState): Promise<StepResult<'rewrite' | 'done'>> {
  const answer = state.result.answer as Answer;
  const { intent } = state.request;
  const first = intent.kind === 'double_check' ? intent.first : undefined;
  if (first)
    return {
      edge: 'done',
      outcome: {
        kind: 'double_check',
        agrees: resultsAreEquivalent(first.result, answer.result),
        first,
        second: answer,
      },
    };
  return {
    edge: 'rewrite',
    request: { intent: { kind: 'double_check', first: answer } },
    generation: { failed: [queryDigest({ kind: 'sql', sql: answer.sql, author: 'model' }), queryDigest(answer.query)] },
    interpretation: { query: undefined },
    result: { reuseTurnId: undefined, fetched: undefined, answer: undefined },
  };
}
