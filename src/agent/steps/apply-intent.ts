import { Problem } from '../../base/problem.js';
import { buildAlertQuery } from '../../matcher/schedules/alert-query.js';
import { dropPrivateWords } from '../provenance/compiled-card.js';
import { buildQueryRun } from '../query/prepare-query.js';
import { redactFindings } from '../query/value-visibility.js';
import type { AgentState } from '../state.js';
import { applyStateChange } from '../state-change.js';
import type { StepContext, StepResult } from '../step-context.js';

/** Adapts the query to the intent: returns only its SQL, or turns it into the query that an alert watches. */
export async function applyIntent(state: AgentState, context: StepContext): Promise<StepResult<'run' | 'done'>> {
  const change = await dropPrivateWords(state, context);
  const result = adaptToIntent(applyStateChange(state, change), context);
  return { ...result, interpretation: { ...change.interpretation, ...result.interpretation } };
}

function adaptToIntent(state: AgentState, context: StepContext): StepResult<'run' | 'done'> {
  const { intent } = state.request;
  const { query } = state.interpretation;
  if (intent.kind === 'sql')
    return {
      edge: 'done',
      outcome: {
        kind: 'sql',
        queryRun: buildQueryRun(state, context),
        route: state.interpretation.route,
        findings: redactFindings(state.interpretation.findings, context),
      },
    };
  if (intent.kind !== 'schedule') return { edge: 'run' };
  if (context.agent.files) throw new Problem('schedule_on_file');
  if (!intent.request.threshold) return { edge: 'run' };
  if (query?.kind !== 'metric') throw new Problem('alert_needs_metric');
  const { recurrence, ...watched } = buildAlertQuery(query.query, context.calendar);
  return {
    edge: 'run',
    interpretation: { query: { kind: 'metric', query: watched.query }, periodPhrase: watched.phrase },
    request: { intent: { ...intent, request: { ...intent.request, recurrence } } },
  };
}
