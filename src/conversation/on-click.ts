import { planOf } from '../agent/plan/plan.js';
import { type State, sameQuery } from '../agent/state.js';
import { Problem } from '../problem.js';
import { type Ask, answer } from './answer.js';
import type { ClickEvent } from './chat-event.js';
import { answerClarification } from './clarification.js';
import type { Posted } from './letter.js';
import { lineageFrom } from './memory.js';
import { bind } from './on-command.js';
import { askWhatWasWrong, handOff, onComment, retryFor } from './on-feedback.js';
import { unschedule } from './on-schedule.js';
import { onMessage } from './on-text.js';
import { type Action, readActionValue } from './reply.js';
import { onVerdict } from './resume.js';
import type { Turn } from './turn.js';
import { auditOf, type Ending, silence, type Visit } from './visit.js';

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
      return showAgain(visit, { ...subject, state: subject.state }, action, card, ask);
  }
}

/** The card's own query or plan once more, with one thing changed. */
async function showAgain(
  visit: Visit,
  subject: Turn & { state: State },
  action: Action,
  card: Posted,
  ask: Omit<Ask, 'start'>,
): Promise<Ending> {
  const { state, id, memory } = subject;
  const mine = ask.lineage.own !== undefined;
  const stored = (await visit.desk.store.entries.get(`${state.plan ? 'analysis' : 'result'}:${id}`)) !== undefined;
  if (action.kind === 'share' && !(mine && stored)) throw new Problem('expired', 'That answer is no longer stored.');
  const start = {
    ...sameQuery(state),
    reuse: id,
    approved: mine ? state.approved : undefined,
    ...changeFor(action, visit.turn.event.at, state),
  };
  const inPlace = mine && ['chart', 'refresh', 'rate', 'share'].includes(action.kind) ? card : undefined;
  const again = { ...ask, start, inPlace, upload: memory?.upload, madeFor: memory?.agent };
  if (action.kind !== 'rate')
    return answer(visit, { ...again, shareTo: action.kind === 'share' ? action.place : undefined });

  const audit = auditOf(visit, {
    action: 'rate',
    outcome: action.good ? 'good' : 'bad',
    about: id,
    agent: memory?.agent.split(' ')[0],
  });
  const ending = inPlace && stored ? await answer(visit, { ...again, rated: true }) : silence;
  return {
    ...ending,
    audit,
    letters: action.good ? ending.letters : [...ending.letters, await askWhatWasWrong(visit, subject)],
  };
}

function changeFor(
  action: Action,
  asOf: number,
  { clarifications, revisions, mustApprove, errand }: State,
): Partial<Ask['start']> {
  const anew = { asOf, reuse: undefined };
  const other = { ...anew, title: undefined, route: 'direct', followUp: true, chart: undefined } as const;
  switch (action.kind) {
    case 'chart':
      return { chart: action.chart };
    case 'export':
    case 'report':
      return { errand: action };
    case 'explain':
    case 'double_check':
      return { errand: { kind: action.kind } };
    case 'schedule':
      // Approving one run is not approving every run.
      return { errand: { kind: 'schedule', wish: { recurrence: action.recurrence } }, approved: undefined };
    case 'refresh':
      return { ...anew, fresh: true };
    case 'retry':
      return { ...anew, clarifications, revisions, mustApprove, errand };
    case 'follow_up':
      return { ...other, question: action.label, query: action.query };
    case 'why':
      return { ...other, query: undefined, plan: planOf(action.request) };
    case 'widen':
      return { ...anew, query: action.query, findings: [], followUp: true, widened: true };
    default:
      return {};
  }
}
