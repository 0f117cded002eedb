import type { Access } from '../../access/access.js';
import type { PeopleService } from '../../access/people/people.js';
import type { Agent } from '../../agent/agent.js';
import { budget } from '../../agent/budget.js';
import type { AnalysisOutcome, Answer, AnswerNote, TurnOutcome } from '../../agent/outcome.js';
import type { GraphRun } from '../../agent/run-graph.js';
import type { Models } from '../../llm/models.js';
import type { Preference } from '../../matcher/preferences.js';
import { upcomingRuns } from '../../matcher/schedules/recurrence.js';
import { findBuiltInField, findByName } from '../../semantic/queries/query-fields.js';
import type { AnswerRequest } from '../answer-request.js';
import { type BotChannels, botDirectorySource } from '../bot-channel.js';
import type { ConversationConfig } from '../conversation-config.js';
import { isUnanswered } from '../memory/record-run.js';
import type { Reply, ReplyAction } from '../reply.js';
import { hasLinkedDocument } from '../sources/document-access.js';
import { describeReplySource } from '../sources/reply-source.js';
import {
  adminContacts,
  createReply,
  mainReplyItem,
  privateReplyItems,
  senderName,
  type TurnContext,
} from '../turn-context.js';
import { type ChatAudience, isForEveryone, resolveAudienceAccess } from './audience.js';
import { relevantImportNotes } from './import-notes.js';
import type { OutboxItem } from './outbox-item.js';
import { outcomeExposure, revealsPersonalData } from './outcome-exposure.js';
import { actionsForOutcome } from './reply-actions.js';

interface RoutedOutcome {
  readonly outboxItems: readonly OutboxItem[];
  /** It was posted for a group to see. */
  readonly open: boolean;
  readonly privately: boolean;
}

const lateAfterMs = 5 * 60_000;

interface RoutingServices {
  readonly getConfig: () => ConversationConfig;
  readonly getModels: () => Models;
  readonly people: PeopleService;
  readonly channels: BotChannels;
  readonly now: () => number;
}

/** Sends an outcome to the chat where it was asked if every member may see it. Otherwise sends it only to the asker. */
export async function routeOutcome(
  services: RoutingServices,
  context: TurnContext,
  agent: Agent,
  state: GraphRun['state'],
  ask: AnswerRequest & { readonly unreadFiles: readonly string[]; readonly remember?: ReplyAction },
): Promise<RoutedOutcome> {
  const { turn, place, identity: asker } = context;
  const annotated = addConversationNotes(services, context, agent, state.outcome);
  const outcome = redactPreferenceNotes(state.thread.preferences, annotated);
  // A preference may have been set in private. One that only selects a metric reveals no more than the answer does.
  const forGroup = redactPreferenceNotes(
    state.thread.preferences.filter(({ swap }) => swap),
    annotated,
  );
  const isLinked = hasLinkedDocument(ask.upload);
  // Any reply may name the document.
  const exposure = outcomeExposure(state, agent) ?? (isLinked ? { provenance: [] } : undefined);
  // The asker may forward their own private words.
  const restricted =
    isLinked ||
    (exposure !== undefined &&
      !(await isForEveryone(
        { ...exposure, provenance: exposure.provenance.filter(({ kind }) => kind !== 'private') },
        { agent, asker },
      )));
  const models = services.getModels();
  const hasRows = outcome.kind === 'answer' || outcome.kind === 'analysis';
  const stuck =
    isUnanswered(outcome) && state.thread.history.recent.slice(-2).filter(({ failed }) => failed).length === 2;
  const fired = turn.event.kind === 'schedule_due';
  const unconfirmed = state.request.intent.kind === 'answer' ? state.request.intent.unconfirmed : undefined;
  const replyWith = (content: TurnOutcome, more: Partial<Reply> = {}): Reply => ({
    ...createReply(
      context,
      content,
      actionsForOutcome(content, {
        hasModel: models.has('sql') && agent.getAccess(asker).allowsFreeSql,
        rated: ask.rated,
        cached: state.result.fetched?.cached,
        // A schedule runs with the usual limit.
        mayRunLonger: !state.result.inBackground && state.request.intent.kind !== 'schedule',
        stuck,
        unconfirmed,
        remember: ask.remember,
        schedule: ask.schedule?.id ?? (!agent.files && turn.event.kind !== 'call'),
      }),
    ),
    restricted,
    pending: content.kind === 'clarify' || content.kind === 'approval' ? turn.id : undefined,
    by: content.kind === 'approval' ? senderName(context) : undefined,
    rated: ask.rated,
    schedule: ask.schedule && {
      ...ask.schedule,
      fired,
      upcoming: fired
        ? undefined
        : upcomingRuns(ask.schedule.recurrence, services.now(), services.getConfig().timezone),
    },
    unconfirmed,
    usage: state.usage,
    source: describeReplySource(context, agent, state, ask.unreadFiles),
    importNotes: relevantImportNotes(agent, content, state.request.question),
    ...more,
  });
  const sendOrUpdateHere = (reply: Reply): OutboxItem => {
    const card = hasRows ? ask.inPlace : undefined;
    if (!card) return mainReplyItem(context, reply);
    const sharing = ask.shareTo ? [] : card.actions.filter(({ kind }) => kind === 'share');
    return {
      kind: 'update',
      bot: turn.bot,
      about: turn.id,
      message: card,
      reply: { ...reply, actions: [...sharing, ...reply.actions] },
    };
  };

  if (ask.shareTo && hasRows) {
    const shared = replyWith(forGroup.kind === 'answer' ? { ...forGroup, followUps: [] } : forGroup, {
      by: senderName(context),
    });
    const outboxItems: OutboxItem[] = [
      { kind: 'send', bot: turn.bot, about: turn.id, place: ask.shareTo, reply: shared },
      sendOrUpdateHere(replyWith(outcome)),
    ];
    return { outboxItems, open: false, privately: false };
  }
  if (place.direct || !exposure)
    return { outboxItems: [sendOrUpdateHere(replyWith(outcome))], open: !place.direct, privately: false };

  const viewers =
    revealsPersonalData(agent, state) || ask.upload?.inGroup === false
      ? undefined
      : await resolveAudienceAccess(exposure, chatAudience(services, context, agent));
  if (viewers)
    return {
      outboxItems: [
        sendOrUpdateHere(
          replyWith(forGroup.kind === 'answer' ? filterFollowUpsForViewers(forGroup, viewers) : forGroup),
        ),
      ],
      open: true,
      privately: false,
    };

  const reply = replyWith(outcome);
  const actions = hasRows ? [{ kind: 'share', place } as const, ...reply.actions] : reply.actions;
  return { outboxItems: privateReplyItems(context, { ...reply, actions }), open: false, privately: true };
}

export function chatAudience(
  services: { people: PeopleService; channels: BotChannels },
  { turn, place, identity }: TurnContext,
  agent: Agent,
): ChatAudience {
  return {
    agent,
    asker: identity,
    people: services.people,
    source: botDirectorySource(services.channels, turn.bot),
    chatId: place.chatId,
  };
}

/** Adds what only the conversation knows: whom to ask, a failed look-up, a long delay. */
function addConversationNotes(
  services: { getConfig: () => ConversationConfig; now: () => number },
  context: TurnContext,
  agent: Agent,
  outcome: TurnOutcome,
): TurnOutcome {
  const { uncertain, turn, identity } = context;
  if (outcome.kind === 'failure') {
    const withheld =
      outcome.code === 'cannot_answer' && agent.getAccess(identity).schema.tables.length < agent.schema.tables.length;
    return {
      ...outcome,
      uncertain,
      contacts: adminContacts(services.getConfig, withheld ? 'forbidden' : outcome.code),
    };
  }
  if (outcome.kind !== 'answer' && outcome.kind !== 'analysis') return outcome;
  const byMs =
    turn.event.kind === 'message'
      ? services.now() - turn.event.at - (outcome.kind === 'analysis' ? budget.planDeadlineMs : 0)
      : 0;
  const notes: AnswerNote[] = [...outcome.notes];
  if (uncertain) notes.push({ kind: 'uncertain_identity' });
  if (byMs > lateAfterMs) notes.push({ kind: 'late', byMs });
  return { ...outcome, notes };
}

/** Keeps the text of these preferences only. For any other, the note says only that a preference was applied. */
function redactPreferenceNotes(preferences: readonly Preference[], outcome: TurnOutcome): TurnOutcome {
  const isWithheld = (note: AnswerNote): boolean =>
    note.kind === 'preference' && !preferences.some(({ text }) => text === note.text);
  const redact = <Noted extends Answer | AnalysisOutcome>(noted: Noted): Noted =>
    noted.notes.some(isWithheld)
      ? { ...noted, notes: [...noted.notes.filter((note) => !isWithheld(note)), { kind: 'private_preference' }] }
      : noted;
  switch (outcome.kind) {
    case 'answer':
    case 'analysis':
      return redact(outcome);
    case 'explanation':
    case 'file':
      return { ...outcome, answer: redact(outcome.answer) };
    case 'report':
      return { ...outcome, findings: redact(outcome.findings) };
    case 'double_check':
      return { ...outcome, first: redact(outcome.first), second: redact(outcome.second) };
    default:
      return outcome;
  }
}

/** A button that all can read must not name a metric or dimension that only the asker has. */
function filterFollowUpsForViewers(answer: Answer, viewers: readonly Access[]): Answer {
  const known = (name: string): boolean =>
    viewers.every(
      ({ model }) => findByName(name, [...model.metrics, ...model.dimensions]) ?? findBuiltInField(name, model),
    );
  return {
    ...answer,
    followUps: answer.followUps.filter(({ query }) => [...query.metrics, ...(query.by ?? [])].every(known)),
  };
}
