import type { Agent } from '../../agent/agent.js';
import type { TurnOutcome } from '../../agent/outcome.js';
import { unknownProvenance } from '../../agent/provenance/provenance.js';
import type { InitialState } from '../../agent/state-change.js';
import { Problem, toFailure } from '../../base/problem.js';
import { isAlert } from '../../matcher/schedules/schedule-request.js';
import { scopeOf } from '../../semantic/queries/semantic-query.js';
import { calendarAt } from '../../text/periods/calendar.js';
import { daysBetween } from '../../text/periods/days.js';
import { dayMs } from '../../text/periods/wall-clock-time.js';
import type { AnswerQuestion } from '../answer-request.js';
import type { BotChannels } from '../bot-channel.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { ConversationStore } from '../conversation-store.js';
import { listBoundAgents } from '../handlers/chat-binding.js';
import { noReply, type TurnContext, type TurnResult } from '../turn-context.js';
import { findLateData, mainAnswers } from './late-data.js';
import { checksEachPeriod, enqueueRecheck, enqueueRun } from './manage-schedules.js';
import { alertStateRecords, cancelSchedule, type Schedule } from './schedule.js';
import { findAlertKeys, requestForCurrentPeriod } from './scheduled-query.js';

const failureMarker = 'failing';

/** After this long, an alert tells its owner that it waits for data, and looks only once a day. */
const maxWaitDays = 7;
const hourMs = 3_600_000;
/** A card looks once an hour for its data, and is then sent with what there is. */
const maxCardWaitHours = 6;

interface ScheduleRunServices {
  readonly getConfig: () => ConversationConfig;
  readonly getAgent: (name: string) => Promise<Agent>;
  readonly store: ConversationStore;
  readonly channels: BotChannels;
  readonly answerQuestion: AnswerQuestion;
  readonly now: () => number;
}

/** Runs a saved query as its owner, under their grants as they are now, with no model call. */
export async function onScheduleDue(
  services: ScheduleRunServices,
  context: TurnContext,
  schedule: Schedule,
  { recheck, waitsSince }: { recheck?: boolean; waitsSince?: number },
): Promise<TurnResult> {
  const { turn, identity, uncertain } = context;
  const { title, relativePeriod, savedState, homeChat, id } = schedule;
  if (identity.outsider && !uncertain) return cancelSchedule(services.store, id).then(() => noReply);
  const alertStates = alertStateRecords(services.store);
  const last = isAlert(schedule) ? await alertStates.get(id) : undefined;
  const isRepeat = last?.turnId === turn.id;
  if (recheck && !isRepeat && last?.uncheckedAt === undefined) return noReply;
  // A run that an outage delayed still reports the period that it was due for.
  const asOf = waitsSince ?? turn.event.at;
  const dueSince = (isRepeat ? last.periodAt : last?.uncheckedAt) ?? asOf;
  const periodAt = checksEachPeriod(schedule) ? dueSince : asOf;
  // The agent may be missing from the config by mistake, so the schedule is kept.
  if (!Object.hasOwn(services.getConfig().agents, schedule.agent)) {
    const problem = new Problem('schedule_agent_gone');
    if (await shouldNotify({ kind: 'failure', ...toFailure(problem) })) throw problem;
    return noReply;
  }
  if (!(await listBoundAgents(services, context, homeChat)).includes(schedule.agent)) {
    await cancelSchedule(services.store, id);
    throw new Problem('schedule_chat_unbound');
  }

  /** An alert sends a message when a row newly crosses the threshold, and once when it starts to fail. A period that is not loaded is not judged. */
  async function shouldNotify(outcome: TurnOutcome): Promise<boolean> {
    if (!isAlert(schedule)) return !(await waitForLoad(outcome));
    const before = (isRepeat ? last.before : last?.now) ?? [];
    const waits =
      mainAnswers(outcome).some(({ awaitsData }) => awaitsData) ||
      (outcome.kind === 'failure' && outcome.detail?.code === 'period_has_no_complete_day');
    const isOverdue = waits && asOf - dueSince >= maxWaitDays * dayMs;
    const failing = [...new Set([...before, failureMarker])];
    const checked = findAlertKeys(outcome, schedule) ?? failing;
    const now = isOverdue ? failing : waits ? before : checked;
    const uncheckedAt = waits ? dueSince : findNextUnchecked();
    await alertStates.put(id, { turnId: turn.id, now, before, periodAt: dueSince, uncheckedAt });
    if (checksEachPeriod(schedule) && uncheckedAt !== undefined && !isOverdue)
      await (waits
        ? enqueueRecheck(services, schedule, Math.max(asOf, services.now()))
        : enqueueRun(services.store, schedule, asOf + 1, { recheck: true }));
    const isNews = now.some((row) => !before.includes(row));
    if (isNews && isOverdue) throw new Problem('alert_awaits_data', { days: maxWaitDays });
    return isNews;
  }

  /** Whether the card is put off by an hour. A table that stopped long ago is not waited for. */
  async function waitForLoad(outcome: TurnOutcome): Promise<boolean> {
    const { today } = calendarAt(asOf, services.getConfig());
    const late = findLateData(outcome, today);
    if (!late || daysBetween(late.through, today) > maxWaitDays) return false;
    const hoursWaited = Math.floor((Math.max(turn.event.at, services.now()) - asOf) / hourMs);
    if (schedule.recurrence.every !== 'hour' && hoursWaited < maxCardWaitHours) {
      await enqueueRun(services.store, schedule, asOf + (hoursWaited + 1) * hourMs, { waitsSince: asOf });
      return true;
    }
    if (late.isEmpty) throw new Problem('period_has_no_complete_day', { through: late.through });
    return false;
  }

  /** Days that were loaded late are checked one by one, oldest first. */
  function findNextUnchecked(): number | undefined {
    const dayOf = (ms: number): string => calendarAt(ms, services.getConfig()).today;
    return dayOf(periodAt) < dayOf(asOf) ? periodAt + dayMs : undefined;
  }

  const agent = await services.getAgent(schedule.agent);
  const { query, parts } = requestForCurrentPeriod(schedule, await agent.getCalendar(periodAt, services.getConfig()));
  const { approval, ...interpretation } = savedState;
  // A direct match with no value in it can hold nothing from a prompt, so it needs no record.
  const isBare =
    savedState.route === 'direct' &&
    !savedState.assumption &&
    query &&
    query.kind !== 'sql' &&
    !query.query.filters?.length &&
    !scopeOf(query).limit &&
    (!query.query.period || relativePeriod);
  const provenance = savedState.provenance ?? (isBare ? [] : unknownProvenance);
  const start: InitialState = {
    step: 'approve',
    request: { question: relativePeriod?.phrase ?? title, asOf },
    interpretation: { ...interpretation, provenance, title, periodPhrase: relativePeriod?.phrase, query, parts },
    approval: { granted: approval },
    result: { fresh: true },
  };
  return services.answerQuestion(context, {
    start,
    threadContext: { others: [] },
    homeChat,
    madeFor: schedule.agent,
    schedule,
    isNews: shouldNotify,
    action: isAlert(schedule) ? 'alert' : 'schedule',
    about: id,
  });
}
