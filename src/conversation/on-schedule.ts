import type { Answer } from '../agent/outcome.js';
import { type State, sameQuery } from '../agent/state.js';
import { digest } from '../digest.js';
import { Problem } from '../problem.js';
import { readAlert } from '../schedules/read-alert.js';
import { readRecurrence } from '../schedules/read-recurrence.js';
import { nextRun } from '../schedules/recurrence.js';
import { cancelSchedule, crossingsIn, mostSchedules, type Schedule, schedulesIn } from '../schedules/schedule.js';
import { queryNow, rowsPast } from '../schedules/watching.js';
import { calendarAt } from '../time/calendar.js';
import type { Ask } from './answer.js';
import type { Desk } from './desk.js';
import { nobody, type Turn } from './turn.js';
import { type Ending, isAdmin, nameOf, say, type Visit } from './visit.js';

/** How to start a turn whose message asks for a schedule or an alert; nothing if it asks for neither. */
export function scheduleAskedIn(text: string, at: number, last: Turn | undefined): Ask['start'] | undefined {
  const alert = readAlert(text);
  if (alert)
    return {
      question: alert.question,
      asOf: at,
      errand: { kind: 'schedule', wish: { recurrence: { every: 'hour' }, threshold: alert.threshold } },
    };
  const found = readRecurrence(text);
  if (!found) return undefined;
  const errand = { kind: 'schedule', wish: { recurrence: found.recurrence } } as const;
  if (found.question) return { question: found.question, asOf: at, errand };
  if (last?.state?.plan) throw new Problem('bad_request', 'An analysis cannot be scheduled, only a single question.');
  if (!last?.state?.query)
    throw new Problem('bad_request', 'Ask a question first, or name it: "every Monday at 9, send revenue last week".');
  return { ...sameQuery(last.state), reuse: last.id, errand };
}

/** Saves what was just answered, and approved if need be, to be run again. */
export async function createSchedule(
  visit: Visit,
  state: State,
  answer: Answer,
  where: Pick<Schedule, 'agent' | 'homeChat'>,
): Promise<Schedule | undefined> {
  const { desk, turn, place, language } = visit;
  const { errand, route, assumption, sources, approved, phrase } = state;
  if (errand.kind !== 'schedule') return undefined;
  const [period, other] = answer.periods;
  if (other) throw new Problem('bad_request', 'A schedule can move one period, and this question has several.');
  const owned = [...(await schedulesIn(desk.store).all()).values()].filter(
    ({ owner, id }) => owner.id === turn.event.senderId && id !== turn.id,
  );
  if (owned.length >= mostSchedules)
    throw new Problem('bad_request', `You can have ${mostSchedules} schedules and alerts; cancel one first.`);

  const schedule: Schedule = {
    ...where,
    ...errand.wish,
    id: turn.id,
    bot: turn.bot,
    owner: { id: turn.event.senderId, name: nameOf(visit) },
    place: { ...place, replyTo: undefined },
    language,
    title: answer.title,
    query: answer.query,
    description: answer.description,
    moving: period && phrase ? { phrase, period } : undefined,
    // The approval was for the same query at any time, and for nothing else.
    carried: { route, assumption, sources, approved: approved && { ...approved, standing: true } },
    createdAt: desk.now(),
  };
  // A query that cannot be moved is refused now, not on Monday.
  queryNow(schedule, calendarAt(desk.now(), desk.workspace.config()));
  const sameAs = ({ agent, place, recurrence, threshold, query }: Schedule): string =>
    digest(agent, place.chatId, recurrence, threshold, query);
  const twin = owned.find((each) => sameAs(each) === sameAs(schedule));
  if (twin) {
    // Asking again is how an approval that no longer covers the query is renewed.
    await schedulesIn(desk.store).put(twin.id, { ...twin, carried: schedule.carried });
    return twin;
  }
  if (schedule.threshold)
    await crossingsIn(desk.store).put(turn.id, {
      turnId: turn.id,
      now: rowsPast(answer.result, schedule.threshold),
      before: [],
    });
  await schedulesIn(desk.store).put(turn.id, schedule);
  await planNextRun(desk, schedule, desk.now());
  return schedule;
}

/** A firing is a turn set for later, whose key is its time, so it is stored once however often this runs. */
export async function planNextRun(
  { store, workspace }: Desk,
  { id, bot, owner, recurrence }: Schedule,
  afterMs: number,
): Promise<void> {
  const dueAt = nextRun(recurrence, afterMs, workspace.config().timezone);
  const event = {
    kind: 'fire',
    scheduleId: id,
    key: `fire ${id} ${dueAt}`,
    chatId: nobody,
    senderId: owner.id,
    at: dueAt,
  } as const;
  await store.turns.add({ bot, thread: digest(event.key), event, dueAt });
}

/** The sender's own: all of them in a direct chat, and in a group that group's. */
export async function listSchedules(visit: Visit): Promise<Ending> {
  const { desk, turn, place } = visit;
  const all = [...(await schedulesIn(desk.store).all()).values()].sort((a, b) => a.createdAt - b.createdAt);
  const schedules = all.filter(
    (each) =>
      each.bot === turn.bot &&
      each.owner.id === turn.event.senderId &&
      (place.direct || each.place.chatId === place.chatId),
  );
  const actions = schedules.map(({ id }, index) => ({ kind: 'unschedule', id, number: index + 1 }) as const);
  // In a group the titles stay out: an answer that went privately may have been asked for in other words.
  const content = {
    kind: 'schedules',
    schedules: schedules.map((each) => (place.direct ? each : { recurrence: each.recurrence })),
  } as const;
  return say(visit, content, { action: 'schedules' }, actions);
}

export async function unschedule(visit: Visit, id: string): Promise<Ending> {
  const schedule = await schedulesIn(visit.desk.store).get(id);
  if (schedule && schedule.owner.id !== visit.turn.event.senderId && !isAdmin(visit))
    throw new Problem('not_admin', 'Only its owner or an admin can cancel it.');
  await cancelSchedule(visit.desk.store, id);
  return say(
    visit,
    { kind: 'notice', topic: 'unscheduled' },
    { action: 'unschedule', about: id, agent: schedule?.agent },
  );
}
