import { Problem } from '../../base/problem.js';
import { buildAlertQuery } from '../../matcher/schedules/alert-query.js';
import { dropPrivateWords } from '../provenance/compiled-card.js';
import type { AgentQuery } from '../query/agent-query.js';
import { buildQueryRun, prepareQuery } from '../query/prepare-query.js';
import { coverQuerySpellings } from '../query/query-spellings.js';
import { approvalHoldsBack, redactFindings } from '../query/value-visibility.js';
import type { AgentState } from '../state.js';
import { applyStateChange } from '../state-change.js';
import type { StepContext, StepResult } from '../step-context.js';

/** Adapts the query to the intent: returns only its SQL, or turns it into the query that an alert watches. */
export async function applyIntent(state: AgentState, context: StepContext): Promise<StepResult<'run' | 'done'>> {
  const change = await dropPrivateWords(state, context);
  const result = await adaptToIntent(applyStateChange(state, change), context);
  return { ...result, interpretation: { ...change.interpretation, ...result.interpretation } };
}

/** The SQL that would run, unless the search for spellings would have to wait for approval. */
async function buildSqlToShow(state: AgentState, context: StepContext): Promise<string> {
  const asked = prepareQuery(state.interpretation, context);
  const shown = approvalHoldsBack(context.agent, [asked.guarded])
    ? asked
    : prepareQuery(await coverQuerySpellings(state.interpretation.query as AgentQuery, context), context);
  return shown.compiled?.sql ?? shown.sql;
}

async function adaptToIntent(state: AgentState, context: StepContext): Promise<StepResult<'run' | 'done'>> {
  const { intent } = state.request;
  const { query } = state.interpretation;
  if (intent.kind === 'sql')
    return {
      edge: 'done',
      outcome: {
        kind: 'sql',
        queryRun: { ...buildQueryRun(state, context), sql: await buildSqlToShow(state, context) },
        route: state.interpretation.route,
        findings: redactFindings(state.interpretation.findings, context),
      },
    };
  if (intent.kind !== 'schedule') return { edge: 'run' };
  if (context.agent.files) throw new Problem('schedule_on_file');
  if (!intent.request.threshold) return { edge: 'run' };
  if (query?.kind !== 'metric') throw new Problem('alert_needs_metric');
  const { recurrence, ...watched } = buildAlertQuery(query.query, {
    question: state.request.question,
    model: context.reader.model,
    calendar: context.calendar,
  });
  return {
    edge: 'run',
    interpretation: {
      query: { kind: 'metric', query: watched.query },
      periodPhrase: watched.phrase ?? state.interpretation.periodPhrase,
    },
    request: { intent: { ...intent, request: { ...intent.request, recurrence } } },
  };
}
