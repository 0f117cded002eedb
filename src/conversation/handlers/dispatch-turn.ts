import type { PeopleService } from '../../access/people/people.js';
import { anonymousMember, type IdentityLookup } from '../../access/people/people.js';
import { Problem } from '../../base/problem.js';
import { LeaseLostError } from '../../store/turns.js';
import { detectLanguage, type Language } from '../../text/language.js';
import { onApprovalEvent } from '../approvals/approval-lifecycle.js';
import { onResume } from '../approvals/on-decision.js';
import type { BotChannels } from '../bot-channel.js';
import { botDirectorySource } from '../bot-channel.js';
import type { ChatDestination } from '../destination.js';
import { onRetry } from '../feedback/on-feedback.js';
import { enqueueNextRun } from '../schedules/manage-schedules.js';
import { onScheduleDue } from '../schedules/on-schedule-due.js';
import { auditAfterDelivery } from '../schedules/run-delivery.js';
import { scheduleRecords } from '../schedules/schedule.js';
import type { HandlerServices, Services } from '../services.js';
import type { Turn } from '../turn.js';
import {
  createReply,
  endWithFailure,
  noReply,
  type TurnContext,
  type TurnControls,
  type TurnResult,
} from '../turn-context.js';
import { answerQuestion } from './answer-question.js';
import { onClick } from './on-click.js';
import { onJoin } from './on-command.js';
import { onCall, onMessage } from './on-message.js';
import { detectFileLanguage } from './on-upload.js';
import { transcribeMessage } from './transcribe-message.js';

/** After this many worker crashes, a turn gets a failure reply instead of another attempt. */
const maxAttempts = 5;

/** Passes a turn to the handler for its event. If anything fails, the person who asked is told. */
export async function dispatchTurn(services: Services, turn: Turn, controls: TurnControls): Promise<TurnResult> {
  const { event } = turn;
  const handlerServices: HandlerServices = {
    ...services,
    answerQuestion: (context, request) => answerQuestion(services, context, request),
  };
  const handleInContext = async (
    place: ChatDestination,
    language: Language,
    handle: (context: TurnContext) => Promise<TurnResult>,
  ): Promise<TurnResult> => {
    const context: TurnContext = {
      turn,
      place,
      language,
      ...controls,
      ...(await identifySender(services, turn)),
    };
    try {
      if (turn.attempts > maxAttempts) throw new Error(`Given up after ${maxAttempts} attempts.`);
      return await handle(context);
    } catch (error) {
      if (error instanceof LeaseLostError) throw error;
      if (!(error instanceof Problem)) services.log.error({ err: error, traceId: turn.id }, 'A turn failed');
      return endWithFailure(services.getConfig, context, error);
    }
  };
  const { locale } = services.getConfig();
  const here = { kind: 'chat', chatId: event.chatId } as const;

  switch (event.kind) {
    case 'message': {
      const place = { ...here, direct: event.direct, replyTo: { messageId: event.messageId, rootId: event.rootId } };
      const defaultLanguage = detectFileLanguage(
        event.files.map(({ name, voice }) => (voice ? '' : name.replace(/\.\w+$/, ''))).join(' '),
        locale,
      );
      return handleInContext(place, detectLanguage(event.text, defaultLanguage), async (context) => {
        const transcribed = await transcribeMessage(services, context, event);
        if (transcribed) return dispatchTurn(services, { ...turn, event: transcribed }, controls);
        if (event.heard && !event.text) throw new Problem('voice_has_no_words');
        return onMessage(handlerServices, context, event);
      });
    }
    case 'call':
      return handleInContext(
        { ...here, direct: true },
        event.sql ? locale : detectLanguage(event.text, locale),
        (context) => onCall(handlerServices, context, event),
      );
    case 'join':
      return handleInContext({ ...here, direct: event.direct ?? false }, locale, (context) =>
        onJoin(services, context),
      );
    case 'click': {
      const card = await services.store.messages.find(turn.bot, event);
      return card
        ? handleInContext(card.place, card.language, (context) => onClick(handlerServices, context, event, card))
        : noReply;
    }
    case 'schedule_due': {
      const schedule = await scheduleRecords(services.store).get(event.scheduleId);
      if (!schedule) return noReply;
      // Enqueue the next run first, so that a failure does not end the schedule. Count from now, so that runs missed in
      // an outage do not pile up.
      await enqueueNextRun(services, schedule, Math.max(services.now(), event.at));
      const result = await handleInContext(schedule.place, schedule.language, (context) =>
        onScheduleDue(handlerServices, context, schedule, event),
      );
      return auditAfterDelivery(result, schedule);
    }
    case 'retry': {
      const { state, ...subject } = (await services.store.turns.get(event.turnId)) ?? turn;
      return state
        ? handleInContext(event.place, state.request.language, (context) =>
            onRetry(handlerServices.answerQuestion, context, event, { ...subject, state }),
          )
        : noReply;
    }
    case 'post': {
      const reply = createReply({ turn, language: event.reply.language }, event.reply.content, event.reply.actions);
      return {
        outboxItems: [
          { kind: 'send', bot: event.bot, about: turn.id, place: { kind: 'person', personId: event.personId }, reply },
        ],
      };
    }
    default: {
      const request = await services.store.approvals.get(event.approvalId);
      if (!request) return noReply;
      if (event.kind !== 'resume') return onApprovalEvent(services, turn, event.kind, request);
      return handleInContext(request.approval.place, request.approval.language, (context) =>
        onResume(handlerServices, context, request),
      );
    }
  }
}

async function identifySender(
  services: { people: PeopleService; channels: BotChannels },
  { bot, event }: Turn,
): Promise<IdentityLookup> {
  if ('outsider' in event && event.outsider)
    return { identity: { ...anonymousMember, id: event.senderId, outsider: true }, uncertain: false };
  const source = botDirectorySource(services.channels, bot);
  const found = await services.people.identify(source, event.senderId);
  if (!found.uncertain) return found;
  // The directory look-up failed, and only it can tell a guest from a member. So the grants of `everyone` need other
  // proof of membership.
  const isKnownMember =
    services.people.wasMember(bot, event.senderId) ||
    (await services.people.chat(source, event.chatId).then(
      ({ hasOutsiders }) => !hasOutsiders,
      () => false,
    ));
  return { ...found, identity: { ...found.identity, outsider: !isKnownMember } };
}
