import { agentNameOfKey } from '../../agent/agent.js';
import { builtInPlan } from '../../agent/plan/plan.js';
import type { AgentState } from '../../agent/state.js';
import { applyStateChange, reuseTurnState, type StateChange } from '../../agent/state-change.js';
import { Problem } from '../../base/problem.js';
import type { AnswerQuestion } from '../answer-request.js';
import type { ConversationStore } from '../conversation-store.js';
import type { PostedCard } from '../delivery/outbox-item.js';
import { askWhatWasWrong } from '../feedback/on-feedback.js';
import { threadContextFromTurn } from '../memory/thread-context.js';
import type { ReplyAction } from '../reply.js';
import type { Turn } from '../turn.js';
import { createAuditRecord, noReply, type TurnContext, type TurnResult } from '../turn-context.js';

interface AnswerActionServices {
  readonly store: ConversationStore;
  readonly answerQuestion: AnswerQuestion;
  readonly now: () => number;
}

/**
 * Runs an answer's query or plan again, with the change that the action asks for. There is no `card` when the action
 * was typed.
 */
export async function runAnswerAction(
  services: AnswerActionServices,
  context: TurnContext,
  answerTurn: Turn & { state: AgentState },
  action: ReplyAction,
  card?: PostedCard,
): Promise<TurnResult> {
  const { state, id, memory } = answerTurn;
  const ask = {
    threadContext: threadContextFromTurn(answerTurn, context.turn.event.senderId),
    action: action.kind,
    about: id,
  };
  const isAsker = ask.threadContext.own !== undefined;
  const stored =
    (await services.store.entries.get(
      `${(state.interpretation.plan ?? state.interpretation.parts) ? 'analysis' : 'result'}:${id}`,
    )) !== undefined;
  if (action.kind === 'share' && !(isAsker && stored)) throw new Problem('answer_gone');
  const { granted, grantedBySource } = state.approval;
  const reused = { ...reuseTurnState(id, state), approval: isAsker ? { granted, grantedBySource } : {} };
  const start = applyStateChange(reused, stateChangeForAction(action, context.turn.event.at, state));
  const inPlace = isAsker && ['chart', 'refresh', 'rate', 'share'].includes(action.kind) ? card : undefined;
  const request = { ...ask, start, inPlace, upload: memory?.upload, madeFor: memory?.agent };
  if (action.kind !== 'rate')
    return services.answerQuestion(context, {
      ...request,
      shareTo: action.kind === 'share' ? action.place : undefined,
    });

  const audit = createAuditRecord(context, {
    action: 'rate',
    outcome: action.good ? 'good' : 'bad',
    about: id,
    agent: memory && agentNameOfKey(memory.agent),
  });
  const turnResult = inPlace && stored ? await services.answerQuestion(context, { ...request, rated: true }) : noReply;
  return {
    ...turnResult,
    audit,
    outboxItems: action.good
      ? turnResult.outboxItems
      : [...turnResult.outboxItems, await askWhatWasWrong(services, context, answerTurn)],
  };
}

function stateChangeForAction(
  action: ReplyAction,
  asOf: number,
  { request, approval, result: before }: AgentState,
): StateChange {
  const result = { reuseTurnId: undefined };
  const newQuery = { title: undefined, route: 'direct', followUp: true, chart: undefined, parts: undefined } as const;
  switch (action.kind) {
    case 'chart':
      return { interpretation: { chart: action.chart } };
    case 'export':
    case 'report':
      return { request: { intent: action } };
    case 'explain':
    case 'double_check':
      return { request: { intent: { kind: action.kind } } };
    case 'schedule':
      return {
        request: { intent: { kind: 'schedule', request: { recurrence: action.recurrence } } },
        // Approving one run is not approving every run.
        approval: { granted: undefined },
      };
    case 'refresh':
      return { request: { asOf }, result: { ...result, fresh: true } };
    case 'retry':
    case 'run_in_background': {
      const { clarifications, revisions, intent } = request;
      return {
        request: { asOf, clarifications, revisions, intent },
        approval: { requiredReasons: approval.requiredReasons },
        result: { ...result, inBackground: action.kind === 'run_in_background' || before.inBackground },
      };
    }
    case 'follow_up':
      return {
        request: { asOf, question: action.label },
        interpretation: { ...newQuery, query: action.query },
        result,
      };
    case 'why':
      return {
        request: { asOf },
        interpretation: { ...newQuery, query: undefined, plan: builtInPlan(action.request) },
        result,
      };
    case 'widen':
      return {
        request: { asOf },
        interpretation: { query: action.query, findings: [], followUp: true, widened: true },
        result,
      };
    default:
      return {};
  }
}
