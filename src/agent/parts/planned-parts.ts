import { ignoreProblem } from '../../base/problem.js';
import type { BuiltInRequestOf } from '../../semantic/queries/built-in-request.js';
import type { MetricQuery } from '../../semantic/queries/metric-query.js';
import { addDays } from '../../text/periods/days.js';
import type { CardPartRole } from '../outcome.js';
import { builtInPlan } from '../plan/plan.js';
import { stepQueries } from '../plan/step-queries.js';
import type { AgentQuery } from '../query/agent-query.js';
import { dependsOnEnds } from '../query/query-ends.js';
import type { AgentState } from '../state.js';
import { applyStateChange } from '../state-change.js';
import type { StepContext } from '../step-context.js';
import type { PartQuestion, PartsRequest } from './parts-request.js';
import { overviewMetrics, planOverview } from './plan-overview.js';

export interface PlannedPart extends PartQuestion {
  readonly role: CardPartRole;
}

/** A watched day is judged together with the days before it, which its chart shows. */
const watchedDays = 28;

/** The parts that are one query each. */
export function planParts(request: PartsRequest, context: StepContext): PlannedPart[] {
  if (request.kind === 'questions') return request.questions.map((each) => ({ ...each, role: 'question' }));
  const queries =
    request.kind === 'watch'
      ? [{ role: 'summary' as const, query: request.query }]
      : planOverview(request.query, context).queries;
  return queries.map(({ role, query }) => ({ role, question: '', query: { kind: 'metric', query } }));
}

/** The search that tells whether a watched day was unusual. */
export function watchSearch({ metrics, filters, period }: MetricQuery): BuiltInRequestOf<'anomalies'> {
  const end = period?.end as string;
  const days = { start: addDays(end, -watchedDays), end };
  return { kind: 'anomalies', metric: metrics[0] as string, filters, grain: 'day', period: days };
}

/** All that must be approved before the card runs. */
export function partsToApprove(request: PartsRequest, context: StepContext): PartQuestion[] {
  const searches = request.kind === 'watch' ? builtInPlan(watchSearch(request.query)) : [];
  return [
    ...planParts(request, context),
    ...searches.flatMap((step) => stepQueries(step, context)).map((query) => ({ question: '', query })),
  ];
}

/** Queries over the time columns whose ends must be known before the parts are planned. */
export function partsNeedingEnds(request: PartsRequest, context: StepContext): AgentQuery[] {
  if (request.kind === 'questions')
    return request.questions.map(({ query }) => query).filter((query) => dependsOnEnds(query, context));
  if (request.kind === 'watch') return [{ kind: 'metric', query: request.query }];
  return (ignoreProblem(() => overviewMetrics(request.query, context)) ?? []).map(({ name, target }) => ({
    kind: 'metric',
    query: { metrics: target ? [name, target] : [name] },
  }));
}

/** The state in which the steps of a single query see one part. What applies to the whole card is noted once, on that. */
export function partState(state: AgentState, part: PartQuestion): AgentState {
  const { question, query, title, assumption, chart, findings = [], relativePeriod } = part;
  return applyStateChange(state, {
    request: { question, intent: { kind: 'answer' }, clarifications: [], revisions: [] },
    interpretation: {
      parts: undefined,
      query,
      title,
      assumption,
      chart,
      findings,
      periodPhrase: relativePeriod?.phrase,
      appliedPreferences: [],
      reading: undefined,
      ...(query.kind === 'sql' && { route: 'sql' }),
    },
    result: { reuseTurnId: undefined },
  });
}
