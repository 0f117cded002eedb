import type { Agent } from '../../agent/agent.js';
import type { TurnOutcome } from '../../agent/outcome.js';
import type { AgentState } from '../../agent/state.js';
import { applyStateChange, reuseTurnState } from '../../agent/state-change.js';
import { digest } from '../../base/digest.js';
import { Problem } from '../../base/problem.js';
import { parseAlert } from '../../matcher/schedules/parse-alert.js';
import { parseRecurrence } from '../../matcher/schedules/parse-recurrence.js';
import { parseWatch } from '../../matcher/schedules/parse-watch.js';
import { defaultRunTime, nextRunTime } from '../../matcher/schedules/recurrence.js';
import { isAlert } from '../../matcher/schedules/schedule-request.js';
import type { AnswerRequest } from '../answer-request.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { ConversationStore } from '../conversation-store.js';
import { emptyId, type Turn } from '../turn.js';
import { senderName, type TurnContext } from '../turn-context.js';
import { isSameSchedule } from './is-same-schedule.js';
import { mainAnswers } from './late-data.js';
import { alertStateRecords, maxSchedulesPerPerson, type Schedule, scheduleRecords } from './schedule.js';
import { findAlertKeys, findBaselinePhrases, requestForCurrentPeriod } from './scheduled-query.js';

interface ScheduleServices {
  readonly getConfig: () => ConversationConfig;
  readonly store: ConversationStore;
  readonly now: () => number;
}

/** How to start a turn whose message asks for a schedule or an alert; nothing if it asks for neither. */
export function parseScheduleRequest(
  text: string,
  at: number,
  last: Turn | undefined,
): AnswerRequest['start'] | undefined {
  const alert = parseAlert(text);
  if (alert) {
    const request = { recurrence: { every: 'hour' }, threshold: alert.threshold } as const;
    return { request: { question: alert.question, asOf: at, intent: { kind: 'schedule', request } } };
  }
  const found = parseRecurrence(text);
  if (!found && parseWatch(text)) {
    const request = { recurrence: { every: 'day', at: defaultRunTime }, watch: true } as const;
    return { request: { question: text, asOf: at, intent: { kind: 'schedule', request } } };
  }
  if (!found) return undefined;
  const intent = { kind: 'schedule', request: { recurrence: found.recurrence } } as const;
  if (found.question) return { request: { question: found.question, asOf: at, intent } };
  const { plan, parts, query } = last?.state?.interpretation ?? {};
  if (plan || parts?.kind === 'watch') throw new Problem('schedule_on_analysis');
  if (!last?.state || !(query ?? parts)) throw new Problem('schedule_needs_question');
  return applyStateChange(reuseTurnState(last.id, last.state), { request: { intent } });
}

/** Saves what was just answered, and approved if need be, to be run again. */
export async function createSchedule(
  services: ScheduleServices & { readonly getAgent: (name: string) => Promise<Agent> },
  context: TurnContext,
  state: AgentState,
  outcome: TurnOutcome,
  where: Pick<Schedule, 'agent' | 'homeChat' | 'readings'>,
): Promise<Schedule | undefined> {
  const { turn, place, language } = context;
  const { intent } = state.request;
  const { route, assumption, provenance, parts, periodPhrase: phrase } = state.interpretation;
  const { granted } = state.approval;
  const answers = mainAnswers(outcome);
  const [answer] = answers;
  if (intent.kind !== 'schedule' || !answer) return undefined;
  const [period] = answer.periods;
  if (answers.some(({ periods }) => periods.length > 1)) throw new Problem('schedule_has_several_periods');
  const owned = [...(await scheduleRecords(services.store).all()).values()].filter(
    ({ owner, id }) => owner.id === turn.event.senderId && id !== turn.id,
  );

  const calendar = await (await services.getAgent(where.agent)).getCalendar(state.request.asOf, services.getConfig());
  const schedule: Schedule = {
    ...where,
    ...intent.request,
    id: turn.id,
    bot: turn.bot,
    owner: { id: turn.event.senderId, name: senderName(context) },
    place: { ...place, replyTo: undefined },
    language,
    title: parts ? state.request.question : answer.title,
    parts,
    overviewNames: outcome.kind === 'analysis' ? outcome.parts?.names : undefined,
    query: answer.query,
    description: answer.description,
    relativePeriod: period && phrase ? { phrase, period } : undefined,
    relativeBaselines: findBaselinePhrases(answer.query, state.request.question, calendar),
    // The approval was for the same query at any time, and for nothing else.
    savedState: { route, assumption, provenance, approval: granted && { ...granted, recurring: true } },
    createdAt: services.now(),
  };
  // Fail now, not at the first run, if the query's period cannot be moved.
  requestForCurrentPeriod(schedule, calendar);
  const duplicate = owned.find((each) => isSameSchedule(each, schedule, calendar));
  if (duplicate) {
    // Asking again is how an approval that no longer covers the query is renewed.
    await scheduleRecords(services.store).put(duplicate.id, { ...duplicate, savedState: schedule.savedState });
    return duplicate;
  }
  if (owned.length >= maxSchedulesPerPerson) throw new Problem('too_many_schedules', { max: maxSchedulesPerPerson });
  const waits = answer.awaitsData && checksEachPeriod(schedule);
  if (isAlert(schedule))
    await alertStateRecords(services.store).put(turn.id, {
      turnId: turn.id,
      now: answer.awaitsData ? [] : (findAlertKeys(outcome, schedule) ?? []),
      before: [],
      uncheckedAt: waits ? state.request.asOf : undefined,
    });
  await scheduleRecords(services.store).put(turn.id, schedule);
  if (waits) await enqueueRecheck(services, schedule, services.now());
  await enqueueNextRun(services, schedule, services.now());
  return schedule;
}

/** Whether it is an alert on whole days, weeks or months, none of which may be skipped. */
export function checksEachPeriod(schedule: Schedule): boolean {
  return isAlert(schedule) && schedule.recurrence.every !== 'hour';
}

export function enqueueNextRun(
  { store, getConfig }: Omit<ScheduleServices, 'now'>,
  schedule: Schedule,
  afterMs: number,
): Promise<void> {
  return enqueueRun(store, schedule, nextRunTime(schedule.recurrence, afterMs, getConfig().timezone));
}

/** Looks again at the next full hour whether the data has been loaded. */
export function enqueueRecheck(
  { store, getConfig }: Omit<ScheduleServices, 'now'>,
  schedule: Schedule,
  afterMs: number,
): Promise<void> {
  return enqueueRun(store, schedule, nextRunTime({ every: 'hour' }, afterMs, getConfig().timezone), { recheck: true });
}

/** A run is a delayed turn. Its key contains its time, so repeated calls store it only once. */
export async function enqueueRun(
  store: ConversationStore,
  { id, bot, owner }: Schedule,
  dueAt: number,
  extra: { recheck?: boolean; waitsSince?: number } = {},
): Promise<void> {
  const event = {
    kind: 'schedule_due',
    scheduleId: id,
    key: `schedule_due ${id} ${dueAt}`,
    chatId: emptyId,
    senderId: owner.id,
    at: dueAt,
    ...extra,
  } as const;
  await store.turns.add({ bot, thread: digest(event.key), event, dueAt });
}
