import type { TurnOutcome } from '../../agent/outcome.js';
import { unknownProvenance } from '../../agent/provenance/provenance.js';
import type { InitialState } from '../../agent/state-change.js';
import { Problem, toFailure } from '../../base/problem.js';
import { calendarAt } from '../../text/periods/calendar.js';
import type { AnswerQuestion } from '../answer-request.js';
import type { BotChannels } from '../bot-channel.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { ConversationStore } from '../conversation-store.js';
import { findBoundAgent } from '../handlers/chat-binding.js';
import { noReply, type TurnContext, type TurnResult } from '../turn-context.js';
import { alertStateRecords, cancelSchedule, type Schedule } from './schedule.js';
import { queryForCurrentPeriod, rowsPastThreshold } from './scheduled-query.js';

const failureMarker = 'failing';

interface ScheduleRunServices {
  readonly getConfig: () => ConversationConfig;
  readonly store: ConversationStore;
  readonly channels: BotChannels;
  readonly answerQuestion: AnswerQuestion;
}

/** Runs a saved query as its owner, under their grants as they are now, with no model call. */
export async function onScheduleDue(
  services: ScheduleRunServices,
  context: TurnContext,
  schedule: Schedule,
): Promise<TurnResult> {
  const { turn, identity, uncertain } = context;
  const { title, relativePeriod, savedState, homeChat, threshold, id } = schedule;
  if (identity.outsider && !uncertain) return cancelSchedule(services.store, id).then(() => noReply);
  // The agent may be missing from the config by mistake, so the schedule is kept.
  if (!Object.hasOwn(services.getConfig().agents, schedule.agent)) {
    const problem = new Problem('schedule_agent_gone');
    if (await shouldNotify({ kind: 'failure', ...toFailure(problem) })) throw problem;
    return noReply;
  }
  if ((await findBoundAgent(services, context, homeChat)) !== schedule.agent) {
    await cancelSchedule(services.store, id);
    throw new Problem('schedule_chat_unbound');
  }

  /** An alert sends a message when a row newly crosses the threshold, and once when it starts to fail. */
  async function shouldNotify(outcome: TurnOutcome): Promise<boolean> {
    if (!threshold) return true;
    const crossings = alertStateRecords(services.store);
    const last = await crossings.get(id);
    const before = (last?.turnId === turn.id ? last.before : last?.now) ?? [];
    const now =
      outcome.kind === 'answer'
        ? rowsPastThreshold(outcome.result, threshold)
        : [...new Set([...before, failureMarker])];
    await crossings.put(id, { turnId: turn.id, now, before });
    return now.some((row) => !before.includes(row));
  }

  // A run that an outage delayed still reports the period that it was due for.
  const asOf = turn.event.at;
  const query = queryForCurrentPeriod(schedule, calendarAt(asOf, services.getConfig()));
  const { approval, ...interpretation } = savedState;
  // A direct match with no value in it can hold nothing from a prompt, so it needs no record.
  const isBare =
    savedState.route === 'direct' &&
    !savedState.assumption &&
    query.kind === 'metric' &&
    !query.query.filters?.length &&
    !query.query.limit &&
    (!query.query.period || relativePeriod);
  const provenance = savedState.provenance ?? (isBare ? [] : unknownProvenance);
  const start: InitialState = {
    step: 'approve',
    request: { question: relativePeriod?.phrase ?? title, asOf },
    interpretation: { ...interpretation, provenance, title, periodPhrase: relativePeriod?.phrase, query },
    approval: { granted: approval },
    result: { fresh: true },
  };
  return services.answerQuestion(context, {
    start,
    threadContext: { others: [] },
    homeChat,
    schedule,
    isNews: shouldNotify,
    action: threshold ? 'alert' : 'schedule',
    about: id,
  });
}
