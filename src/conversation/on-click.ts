import { Problem } from '../problem.js';
import { answer } from './answer.js';
import type { ClickEvent } from './chat-event.js';
import { answerClarification } from './clarification.js';
import type { Posted } from './letter.js';
import { lineageFrom } from './memory.js';
import { bind } from './on-command.js';
import { handOff, onComment, retryFor } from './on-feedback.js';
import { unschedule } from './on-schedule.js';
import { onMessage } from './on-text.js';
import { press } from './press.js';
import { readActionValue } from './reply.js';
import { onVerdict } from './resume.js';
import { type Ending, silence, type Visit } from './visit.js';

/** A click does what the stored card offers, under the grants of whoever clicked. Only the asker's changes the card. */
export async function onClick(visit: Visit, event: ClickEvent, card: Posted): Promise<Ending> {
  const value = readActionValue(event.value);
  // A value that the card no longer offers is a double click, or made up.
  const action = value?.replyId === card.replyId ? card.actions[value.index] : undefined;
  if (!action || action.kind === 'stop') return silence;
  const subject = await visit.desk.store.turns.get(card.turnId);
  const ask = { lineage: lineageFrom(subject, event.senderId), action: action.kind, about: card.turnId };
  const input = event.input?.trim() ?? '';

  switch (action.kind) {
    case 'bind':
      return bind(visit, action.agent, card);
    case 'decide':
      return onVerdict(visit, card.turnId, action.verdict, input);
    case 'unschedule':
      return unschedule(visit, action.id);
    case 'ask':
      return answer(visit, { ...ask, start: { question: action.text, asOf: event.at } });
    case 'corrected':
      return answer(visit, {
        ...ask,
        homeChat: action.homeChat,
        madeFor: action.agent,
        start: {
          question: action.question,
          asOf: action.asOf,
          query: { kind: 'sql', sql: action.sql, author: 'example' },
        },
      });
  }
  if (action.kind === 'regardless' && subject?.event.kind === 'message')
    return onMessage(visit, { ...subject.event, files: [], rootId: undefined });
  if (!subject?.state) throw new Problem('expired', 'That answer is no longer stored.');
  switch (action.kind) {
    case 'reply':
      return (action.text ?? input) ? answerClarification(visit, subject, action.text ?? input, ask) : silence;
    case 'comment':
      return onComment(visit, subject, input, card);
    case 'hand_off':
      return handOff(visit, subject);
    case 'retry_for':
      return retryFor(visit, subject, action.place);
    default:
      return press(visit, { ...subject, state: subject.state }, action, card);
  }
}
