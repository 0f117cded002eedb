import { Problem } from '../../base/problem.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { ConversationStore } from '../conversation-store.js';
import type { PostedCard } from '../delivery/outbox-item.js';
import type { Notice, ReplyAction, ShownSchedule } from '../reply.js';
import { createReply, endWithMessage, isAdmin, type TurnContext, type TurnResult } from '../turn-context.js';
import { cancelSchedule, type Schedule, scheduleRecords } from './schedule.js';

export async function listSchedules(store: ConversationStore, context: TurnContext): Promise<TurnResult> {
  const { content, actions } = await buildList(store, context, context.turn.event.senderId);
  return endWithMessage(context, content, { action: 'schedules' }, actions);
}

/** Says what was cancelled, and takes it off the list whose button was pressed. */
export async function onUnschedule(
  { getConfig, store }: { getConfig: () => ConversationConfig; store: ConversationStore },
  context: TurnContext,
  id: string,
  card: PostedCard,
): Promise<TurnResult> {
  const schedule = await scheduleRecords(store).get(id);
  if (schedule && schedule.owner.id !== context.turn.event.senderId && !isAdmin(getConfig, context))
    throw new Problem('schedule_not_yours');
  await cancelSchedule(store, id);
  const result = endWithMessage(
    context,
    { kind: 'notice', topic: 'unscheduled', schedule: schedule && toShown(schedule, context) },
    { action: 'unschedule', about: id, agent: schedule?.agent },
  );
  if (!schedule || card.content !== 'schedules') return result;
  const { content, actions } = await buildList(store, context, schedule.owner.id);
  const reply = createReply(context, content, actions);
  return {
    ...result,
    outboxItems: [
      { kind: 'update', bot: card.bot, about: context.turn.id, message: card, reply },
      ...result.outboxItems,
    ],
  };
}

/** A person's schedules: all of them in a direct chat, and only that group's in a group. */
async function buildList(
  store: ConversationStore,
  context: TurnContext,
  ownerId: string,
): Promise<{ content: Notice; actions: ReplyAction[] }> {
  const { turn, place } = context;
  const all = [...(await scheduleRecords(store).all()).values()].sort((a, b) => a.createdAt - b.createdAt);
  const schedules = all.filter(
    (each) =>
      each.bot === turn.bot && each.owner.id === ownerId && (place.direct || each.place.chatId === place.chatId),
  );
  return {
    content: { kind: 'schedules', schedules: schedules.map((each) => toShown(each, context)) },
    actions: schedules.map(({ id }, index) => ({ kind: 'unschedule', id, number: index + 1 })),
  };
}

/** Titles are hidden in a group: the title of a private answer may contain words that the group never saw. */
function toShown(schedule: Schedule, { place, turn }: TurnContext): ShownSchedule {
  return place.direct && schedule.owner.id === turn.event.senderId ? schedule : { recurrence: schedule.recurrence };
}
