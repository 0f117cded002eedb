import { anyone, type Identified } from '../access/people.js';
import { type Language, languageOf } from '../language.js';
import { Problem } from '../problem.js';
import { schedulesIn } from '../schedules/schedule.js';
import { LeaseLost } from '../store/turns.js';
import { onApprovalEvent } from './approvers.js';
import { type Desk, sourceOf } from './desk.js';
import type { ChatPlace } from './letter.js';
import { onClick } from './on-click.js';
import { onJoin } from './on-command.js';
import { onRetry } from './on-feedback.js';
import { onFire } from './on-fire.js';
import { planNextRun } from './on-schedule.js';
import { onCall, onMessage } from './on-text.js';
import { onResume } from './resume.js';
import type { Turn } from './turn.js';
import { languageOfFile } from './upload.js';
import { type Ending, type Running, refuse, replyOf, silence, type Visit } from './visit.js';

/** A turn that has brought down this many workers gets an apology instead of another try. */
const mostAttempts = 5;

/** Works out how a turn ends. Whatever goes wrong, a person who asked is told. */
export async function takeTurn(desk: Desk, turn: Turn, running: Running): Promise<Ending> {
  const { event } = turn;
  const arrive = async (
    place: ChatPlace,
    language: Language,
    handle: (visit: Visit) => Promise<Ending>,
  ): Promise<Ending> => {
    const visit: Visit = { desk, turn, place, language, ...running, ...(await identify(desk, turn)) };
    try {
      if (turn.attempts > mostAttempts) throw new Error(`Given up after ${mostAttempts} attempts.`);
      return await handle(visit);
    } catch (error) {
      if (error instanceof LeaseLost) throw error;
      if (!(error instanceof Problem)) desk.log.error({ err: error, traceId: turn.id }, 'A turn failed');
      return refuse(visit, error);
    }
  };
  const { locale } = desk.workspace.config();
  const here = { kind: 'chat', chatId: event.chatId } as const;

  switch (event.kind) {
    case 'message': {
      const place = { ...here, direct: event.direct, replyTo: { messageId: event.messageId, rootId: event.rootId } };
      const usual = languageOfFile(event.files.map(({ name }) => name.replace(/\.\w+$/, '')).join(' '), locale);
      return arrive(place, languageOf(event.text, usual), (visit) => onMessage(visit, event));
    }
    case 'call':
      return arrive({ ...here, direct: true }, event.sql ? locale : languageOf(event.text, locale), (visit) =>
        onCall(visit, event),
      );
    case 'join':
      return arrive({ ...here, direct: event.direct ?? false }, locale, onJoin);
    case 'click': {
      const card = await desk.store.messages.find(turn.bot, event);
      return card ? arrive(card.place, card.language, (visit) => onClick(visit, event, card)) : silence;
    }
    case 'fire': {
      const schedule = await schedulesIn(desk.store).get(event.scheduleId);
      if (!schedule) return silence;
      // First, so that no failure of this run ends the series; from now, so that runs missed in an outage do not pile up.
      await planNextRun(desk, schedule, Math.max(desk.now(), event.at));
      return arrive(schedule.place, schedule.language, (visit) => onFire(visit, schedule));
    }
    case 'retry': {
      const { state, ...subject } = (await desk.store.turns.get(event.turnId)) ?? turn;
      return state
        ? arrive(event.place, state.language, (visit) => onRetry(visit, event, { ...subject, state }))
        : silence;
    }
    case 'post': {
      const reply = replyOf({ turn, language: event.reply.language }, event.reply.content, event.reply.actions);
      return {
        letters: [
          { kind: 'send', bot: event.bot, about: turn.id, place: { kind: 'person', personId: event.personId }, reply },
        ],
      };
    }
    default: {
      const request = await desk.store.approvals.get(event.approvalId);
      if (!request) return silence;
      if (event.kind !== 'resume') return onApprovalEvent(desk, turn, event.kind, request);
      return arrive(request.approval.place, request.approval.language, (visit) => onResume(visit, request));
    }
  }
}

async function identify(desk: Desk, { bot, event }: Turn): Promise<Identified> {
  if ('outsider' in event && event.outsider)
    return { identity: { ...anyone, id: event.senderId, outsider: true }, uncertain: false };
  const source = sourceOf(desk, bot);
  const found = await desk.people.identify(source, event.senderId);
  if (!found.uncertain) return found;
  // Only the directory tells a guest from a member, so what `everyone` has needs some other proof of membership.
  const vouched =
    desk.people.wasMember(bot, event.senderId) ||
    (await desk.people.chat(source, event.chatId).then(
      ({ hasOutsiders }) => !hasOutsiders,
      () => false,
    ));
  return { ...found, identity: { ...found.identity, outsider: !vouched } };
}
