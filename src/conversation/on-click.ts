import { type State, sameQuery } from '../agent/state.js';
import { Problem } from '../problem.js';
import { type Ask, answer } from './answer.js';
import type { ClickEvent } from './chat-event.js';
import { answerClarification } from './clarification.js';
import type { Posted } from './letter.js';
import { lineageFrom } from './memory.js';
import { bind } from './on-command.js';
import { type Action, readActionValue } from './reply.js';
import { onVerdict } from './resume.js';
import { auditOf, type Ending, silence, type Visit } from './visit.js';

/** A click does what the stored card offers, under the grants of whoever clicked. Only the asker's changes the card. */
export async function onClick(visit: Visit, event: ClickEvent, card: Posted): Promise<Ending> {
  const value = readActionValue(event.value);
  // A value that the card no longer offers is a double click, or made up.
  const action = value?.replyId === card.replyId ? card.actions[value.index] : undefined;
  if (!action || action.kind === 'stop') return silence;
  if (action.kind === 'bind') return bind(visit, action.agent, card);
  if (action.kind === 'decide') return onVerdict(visit, card.turnId, action.verdict, event.input);

  const { store } = visit.desk;
  const subject = await store.turns.get(card.turnId);
  const lineage = lineageFrom(subject, event.senderId);
  const ask = { lineage, action: action.kind, about: card.turnId };
  if (action.kind === 'ask') return answer(visit, { ...ask, start: { question: action.text, asOf: event.at } });
  if (!subject?.state) throw new Problem('expired', 'That answer is no longer stored.');
  if (action.kind === 'reply') {
    const reply = action.text ?? event.input?.trim();
    return reply ? answerClarification(visit, subject, reply, ask) : silence;
  }

  const mine = lineage.own !== undefined;
  const stored = (await store.entries.get(`result:${subject.id}`)) !== undefined;
  if (action.kind === 'share' && !(mine && stored)) throw new Problem('expired', 'That answer is no longer stored.');
  const start = {
    ...sameQuery(subject.state),
    reuse: subject.id,
    approved: mine ? subject.state.approved : undefined,
    ...changeFor(action, event, subject.state),
  };
  const inPlace = mine && ['chart', 'refresh', 'rate', 'share'].includes(action.kind) ? card : undefined;
  if (action.kind !== 'rate')
    return answer(visit, { ...ask, start, inPlace, shareTo: action.kind === 'share' ? action.place : undefined });

  const audit = auditOf(visit, {
    action: 'rate',
    outcome: action.good ? 'good' : 'bad',
    about: subject.id,
    agent: subject.memory?.agent,
  });
  return { ...(inPlace && stored ? await answer(visit, { ...ask, start, inPlace, rated: true }) : silence), audit };
}

function changeFor(action: Action, event: ClickEvent, { clarifications }: State): Partial<Ask['start']> {
  const anew = { asOf: event.at, reuse: undefined };
  switch (action.kind) {
    case 'chart':
      return { chart: action.chart };
    case 'export':
      return { errand: { kind: 'export', format: action.format } };
    case 'explain':
    case 'double_check':
      return { errand: { kind: action.kind } };
    case 'refresh':
      return { ...anew, fresh: true };
    case 'retry':
      return { ...anew, clarifications };
    case 'follow_up':
      return {
        ...anew,
        question: action.label,
        query: action.query,
        route: 'direct',
        followUp: true,
        chart: undefined,
      };
    case 'widen':
      return { ...anew, query: action.query, findings: [], followUp: true, widened: true };
    default:
      return {};
  }
}
