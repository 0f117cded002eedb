import { type Language, languageOf } from '../language.js';
import type { Problem } from '../problem.js';
import type { Desk } from './desk.js';
import type { ChatPlace, SendLetter } from './letter.js';
import type { Turn, TurnEvent } from './turn.js';
import { type Ending, mainLetter, replyOf, silence } from './visit.js';

/** Where someone is waiting for a card. */
export interface Question {
  readonly place: ChatPlace;
  readonly language: Language;
}

/** Ends a turn that was not worked out, with no look-up that could fail in its turn. */
export function apologise(desk: Desk, turn: Turn, problem: Problem): Ending {
  const { id: traceId, bot, event } = turn;
  const question = questionOf(desk, event);
  const audit = { traceId, bot, person: event.senderId, chatId: event.chatId, action: 'ask', outcome: problem.code };
  return question ? { letters: [apology(turn, question, problem)], audit } : silence;
}

export function apology(turn: Turn, { place, language }: Question, { code, message }: Problem): SendLetter {
  return mainLetter({ turn, place }, replyOf({ turn, language }, { kind: 'failure', code, message }));
}

export function questionOf({ workspace }: Desk, event: TurnEvent): Question | undefined {
  const { locale } = workspace.config();
  const here = { kind: 'chat', chatId: event.chatId } as const;
  if (event.kind === 'call') return { place: { ...here, direct: true }, language: locale };
  if (event.kind !== 'message' || !event.addressed) return undefined;
  const { direct, messageId, rootId, text } = event;
  // The event itself may be what could not be handled.
  return { place: { ...here, direct, replyTo: { messageId, rootId } }, language: languageOf(String(text), locale) };
}
