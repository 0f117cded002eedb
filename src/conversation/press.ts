import { planOf } from '../agent/plan/plan.js';
import { type State, sameQuery } from '../agent/state.js';
import { Problem } from '../problem.js';
import { type Ask, answer } from './answer.js';
import type { Posted } from './letter.js';
import { lineageFrom } from './memory.js';
import { askWhatWasWrong } from './on-feedback.js';
import type { Action } from './reply.js';
import type { Turn } from './turn.js';
import { auditOf, type Ending, silence, type Visit } from './visit.js';

/** An answer's own query or plan once more, with one thing changed. There is no `card` when the button was typed. */
export async function press(
  visit: Visit,
  subject: Turn & { state: State },
  action: Action,
  card?: Posted,
): Promise<Ending> {
  const { state, id, memory } = subject;
  const ask = { lineage: lineageFrom(subject, visit.turn.event.senderId), action: action.kind, about: id };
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
