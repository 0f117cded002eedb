import { Problem } from '../../base/problem.js';
import { onApprovalDecision } from '../approvals/on-decision.js';
import type { ClickEvent } from '../chat-event.js';
import type { PostedCard } from '../delivery/outbox-item.js';
import { escalateToAdmins, onComment, retryAsAsker } from '../feedback/on-feedback.js';
import { threadContextFromTurn } from '../memory/thread-context.js';
import { parseActionValue } from '../reply.js';
import { onUnschedule } from '../schedules/schedule-list.js';
import type { HandlerServices } from '../services.js';
import { noReply, type TurnContext, type TurnResult } from '../turn-context.js';
import { runAnswerAction } from './answer-action.js';
import { answerClarification } from './clarification.js';
import { bindChat } from './on-command.js';
import { onMessage } from './on-message.js';
import { rememberPreference } from './on-preference.js';

/**
 * Runs the action stored for the button, with the grants of the person who clicked. Only the asker's click changes the
 * card.
 */
export async function onClick(
  services: HandlerServices,
  context: TurnContext,
  event: ClickEvent,
  card: PostedCard,
): Promise<TurnResult> {
  const value = parseActionValue(event.value);
  // A value that the card no longer offers is a double click, or made up.
  const action = value?.replyId === card.replyId ? card.actions[value.index] : undefined;
  if (!action || action.kind === 'stop') return noReply;
  const cardTurn = await services.store.turns.get(card.turnId);
  const ask = {
    threadContext: threadContextFromTurn(cardTurn, event.senderId),
    action: action.kind,
    about: card.turnId,
  };
  const input = event.input?.trim() ?? '';

  switch (action.kind) {
    case 'bind':
      return bindChat(services, context, [action.agent], card);
    case 'decide':
      return onApprovalDecision(services, context, card.turnId, action.verdict, input);
    case 'unschedule':
      return onUnschedule(services, context, action.id, card);
    case 'remember':
      if (!ask.threadContext.own) throw new Problem('habit_not_yours');
      return rememberPreference(services.store, context, action.agent, action.preference);
    case 'ask':
      return services.answerQuestion(context, {
        ...ask,
        start: { request: { question: action.text, asOf: event.at } },
      });
    case 'ask_agent':
      return services.answerQuestion(context, {
        ...ask,
        homeChat: action.homeChat,
        madeFor: action.agent,
        start: { request: action.request },
      });
    case 'corrected':
      return services.answerQuestion(context, {
        ...ask,
        homeChat: action.homeChat,
        madeFor: action.agent,
        start: {
          request: { question: action.question, asOf: action.asOf },
          interpretation: { query: { kind: 'sql', sql: action.sql, author: 'example' }, provenance: [] },
        },
      });
  }
  if (action.kind === 'answer_without_file' && cardTurn?.event.kind === 'message')
    return onMessage(services, context, { ...cardTurn.event, files: [], rootId: undefined });
  if (!cardTurn?.state) throw new Problem('answer_gone');
  switch (action.kind) {
    case 'reply':
      return (action.text ?? input)
        ? answerClarification(services, context, cardTurn, action.text ?? input, ask)
        : noReply;
    case 'comment':
      return onComment(services, context, cardTurn, input, card);
    case 'hand_off':
      return escalateToAdmins(services, context, cardTurn);
    case 'retry_for':
      return retryAsAsker(services, context, cardTurn, action.place);
    default:
      return runAnswerAction(services, context, { ...cardTurn, state: cardTurn.state }, action, card);
  }
}
