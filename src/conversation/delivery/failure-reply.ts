import { type Problem, toFailure } from '../../base/problem.js';
import { detectLanguage, type Language } from '../../text/language.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { ChatDestination } from '../destination.js';
import type { Turn, TurnEvent } from '../turn.js';
import { createReply, mainReplyItem, noReply, type TurnResult } from '../turn-context.js';
import type { SendItem } from './outbox-item.js';

/** Where someone is waiting for a card. */
export interface ReplyTarget {
  readonly place: ChatDestination;
  readonly language: Language;
}

/** Ends a turn with a failure reply. It does no look-ups, because they could fail too. */
export function failTurn(getConfig: () => ConversationConfig, turn: Turn, problem: Problem): TurnResult {
  const { id: traceId, bot, event } = turn;
  const target = findReplyTarget(getConfig, event);
  const audit = { traceId, bot, person: event.senderId, chatId: event.chatId, action: 'ask', outcome: problem.code };
  return target ? { outboxItems: [failureReplyItem(turn, target, problem)], audit } : noReply;
}

export function failureReplyItem(turn: Turn, { place, language }: ReplyTarget, problem: Problem): SendItem {
  return mainReplyItem({ turn, place }, createReply({ turn, language }, { kind: 'failure', ...toFailure(problem) }));
}

export function findReplyTarget(getConfig: () => ConversationConfig, event: TurnEvent): ReplyTarget | undefined {
  const { locale } = getConfig();
  const here = { kind: 'chat', chatId: event.chatId } as const;
  if (event.kind === 'call') return { place: { ...here, direct: true }, language: locale };
  if (event.kind !== 'message' || !event.addressed) return undefined;
  const { direct, messageId, rootId, text } = event;
  // The event itself may be what could not be handled.
  return { place: { ...here, direct, replyTo: { messageId, rootId } }, language: detectLanguage(String(text), locale) };
}
