import type { State } from '../agent/state.js';
import { digest } from '../digest.js';
import { report } from '../learning/reviews.js';
import { answer } from './answer.js';
import { findPeople } from './find-people.js';
import type { ChatPlace, Letter, Posted } from './letter.js';
import { lineageFrom } from './memory.js';
import type { RetryEvent, Turn } from './turn.js';
import { type Ending, mainLetter, nameOf, replyOf, requireAdmin, say, silence, type Visit } from './visit.js';

/** A 👎 opens a review item at once, and asks what was wrong. */
export async function askWhatWasWrong(visit: Visit, subject: Turn): Promise<Letter> {
  await openReview(visit, subject);
  return {
    ...mainLetter(visit, replyOf(visit, { kind: 'notice', topic: 'what_was_wrong' }, [{ kind: 'comment' }])),
    about: subject.id,
  };
}

export async function onComment(visit: Visit, subject: Turn, comment: string, card: Posted): Promise<Ending> {
  if (!comment) return silence;
  await openReview(visit, subject, comment.slice(0, 1000));
  const notice = { kind: 'notice', topic: 'reported' } as const;
  const { audit } = say(visit, notice, { action: 'comment', about: subject.id });
  return {
    audit,
    letters: [{ kind: 'update', bot: card.bot, about: subject.id, message: card, reply: replyOf(visit, notice) }],
  };
}

/** Sends each admin the question, its error and its trace id, with a button that tries it again. */
export async function handOff(visit: Visit, subject: Turn): Promise<Ending> {
  const { desk, turn, place } = visit;
  if (subject.event.senderId !== turn.event.senderId) return silence;
  await openReview(visit, subject);
  const [record] = await desk.store.audit.search({ traceId: subject.id, limit: 1 });
  const { found } = await findPeople(desk, desk.workspace.config().admins, turn.bot);
  const { question, problem } = subject.state as State;
  const content = {
    kind: 'hand_off',
    asker: nameOf(visit),
    question,
    outcome: record?.outcome ?? '',
    error: problem?.message,
    sql: record?.sql?.[0],
    steps: record?.steps ?? [],
    traceId: subject.id,
  } as const;
  const told = found.map(({ bot, personId }): Letter => {
    const reply = { ...replyOf(visit, content, [{ kind: 'retry_for', place }]), restricted: true };
    return { kind: 'send', bot, about: subject.id, place: { kind: 'person', personId }, reply };
  });
  const ending = say(
    visit,
    { kind: 'notice', topic: found.length > 0 ? 'handed_off' : 'reported' },
    { action: 'hand_off', about: subject.id },
  );
  return { ...ending, letters: [...ending.letters, ...told] };
}

/** The answer goes to the asker, under the asker's grants; the admin sees none of it. */
export function retryFor(visit: Visit, subject: Turn, place: ChatPlace): Ending {
  requireAdmin(visit);
  const { desk, turn } = visit;
  const { bot, thread, rootId, event: asked } = subject;
  const event = {
    kind: 'retry',
    key: digest('retry', turn.id),
    chatId: asked.chatId,
    senderId: asked.senderId,
    at: desk.now(),
    turnId: subject.id,
    place,
  } as const;
  const ending = say(visit, { kind: 'notice', topic: 'retrying' }, { action: 'retry_for', about: subject.id });
  return { ...ending, letters: [{ kind: 'enqueue', turn: { bot, thread, rootId, event } }, ...ending.letters] };
}

export function onRetry(visit: Visit, event: RetryEvent, subject: Turn & { state: State }): Promise<Ending> {
  const { question, asOf, clarifications, revisions, mustApprove } = subject.state;
  return answer(visit, {
    start: { question, asOf, clarifications, revisions, mustApprove },
    lineage: lineageFrom(subject, event.senderId),
    action: 'retry',
    about: subject.id,
  });
}

async function openReview(visit: Visit, subject: Turn, comment?: string): Promise<void> {
  const { desk, turn, identity } = visit;
  const [record] = await desk.store.audit.search({ traceId: subject.id, limit: 1 });
  if (!subject.state || !record?.agent || identity.outsider) return;
  const { question, title, followUp, asOf } = subject.state;
  const review = {
    id: subject.id,
    agent: record.agent,
    question: title ?? question,
    followUp,
    sql: record.sql?.[0],
    asOf,
    at: desk.now(),
  };
  await report(desk.store, review, { bot: turn.bot, personId: turn.event.senderId, name: nameOf(visit), comment });
}
