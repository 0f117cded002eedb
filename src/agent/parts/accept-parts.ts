import { Problem } from '../../base/problem.js';
import { findOverviewName } from '../../matcher/parts/match-overview.js';
import { isAlert } from '../../matcher/schedules/schedule-request.js';
import { fromFlatQuery } from '../../semantic/queries/semantic-query.js';
import type { ModelReply } from '../prompt/model-reply.js';
import type { AgentQuery } from '../query/agent-query.js';
import { findQuestionPeriods, withoutPeriodPhrases } from '../query/question-periods.js';
import type { AgentState } from '../state.js';
import type { StepContext, StepResult } from '../step-context.js';
import type { PartQuestion } from './parts-request.js';

type PartsReply = Extract<ModelReply, { kind: 'overview' | 'parts' }>;

/** An alert needs one value, and a request for SQL one statement. */
export function allowsParts({ request: { intent } }: AgentState): boolean {
  return intent.kind === 'answer' || (intent.kind === 'schedule' && !isAlert(intent.request));
}

export function acceptPartsReply(reply: PartsReply, state: AgentState, context: StepContext): StepResult<'parts'> {
  if (!allowsParts(state)) throw new Problem('plan_not_allowed');
  const accepted = { edge: 'parts', generation: { modelWritten: true } } as const;
  if (reply.kind === 'parts') {
    const questions = toPartQuestions(reply.parts, state, context);
    const route = questions.some(({ query }) => query.kind === 'sql') ? 'sql' : 'metric';
    return { ...accepted, interpretation: { route, parts: { kind: 'questions', questions } } };
  }
  const { kind, title, assumption, chart, ...query } = reply;
  // The prompt does not list the overviews, so the message says which one is meant.
  const name = findOverviewName(state.request.question, context.reader.model.overviews ?? [])?.overview.name;
  return { ...accepted, interpretation: { route: 'metric', parts: { kind, query: { ...query, name } } } };
}

/** Each part is checked against the message without the periods that only other parts use. */
function toPartQuestions(
  replies: Extract<PartsReply, { kind: 'parts' }>['parts'],
  state: AgentState,
  context: StepContext,
): PartQuestion[] {
  const { periods } = findQuestionPeriods(state, context);
  const texts = replies.map((reply) => JSON.stringify(reply));
  const uses = (text: string, { period }: (typeof periods)[number]): boolean =>
    [period.start, period.end].every((day) => !day || text.includes(day));
  const said = [state.request.question, ...state.request.clarifications.map(({ reply }) => reply)].join(' ');
  return replies.map(({ title, assumption, chart, ...reply }, index) => {
    const others = periods.filter(
      (found) => !uses(texts[index] ?? '', found) && texts.some((text) => uses(text, found)),
    );
    const query: AgentQuery =
      reply.kind === 'sql' ? { ...reply, sql: reply.sql.trim(), author: 'model' } : fromFlatQuery(reply);
    return {
      question: withoutPeriodPhrases(said, others),
      query,
      title: title?.slice(0, 200),
      assumption: assumption?.slice(0, 300),
      chart,
    };
  });
}
