import { Problem } from '../../base/problem.js';
import { parseWatch } from '../../matcher/schedules/parse-watch.js';
import { findPeriods } from '../../text/periods/find-periods.js';
import { findFollowUpBase, historyReplySources } from '../history.js';
import type { AgentState } from '../state.js';
import { applyStateChange } from '../state-change.js';
import type { StepContext, StepResult } from '../step-context.js';

/**
 * Reads a message that looks like "watch revenue". It is an ordinary question if it can be read as one, since a shop may
 * sell watches, or if what follows the verb is not understood.
 */
export async function matchWatch<Edge extends string>(
  state: AgentState,
  { calendar }: Pick<StepContext, 'calendar'>,
  matchOne: (state: AgentState) => Promise<StepResult<Edge>>,
): Promise<StepResult<Edge | 'parts'>> {
  const request = { intent: { kind: 'answer' } } as const;
  const asQuestion = { ...(await matchOne(applyStateChange(state, { request }))), request };
  const question = parseWatch(state.request.question);
  if (asQuestion.edge === 'query' || !question) return asQuestion;

  const last = /^(this|that|it|这个|它)$/i.test(question) ? findFollowUpBase(state.thread.history) : undefined;
  const subject = last
    ? { query: last.query, provenance: historyReplySources(last) }
    : (await matchOne(applyStateChange(state, { request: { ...request, question } }))).interpretation;
  if (subject?.query?.kind !== 'metric') return asQuestion;
  const { metrics, filters, period, grain = 'day', ...rest } = subject.query.query;
  const namesPeriod = findPeriods(question, calendar).periods.length > 0;
  if (metrics.length > 1 || grain !== 'day' || namesPeriod || Object.values(rest).some((each) => each !== undefined))
    throw new Problem('watch_needs_one_metric');
  const periodPhrase = 'yesterday';
  const query = {
    metrics,
    ...(filters && { filters }),
    period: findPeriods(periodPhrase, calendar).periods[0]?.period,
  };
  return {
    edge: 'parts',
    interpretation: { parts: { kind: 'watch', query }, periodPhrase, provenance: subject.provenance },
  };
}
