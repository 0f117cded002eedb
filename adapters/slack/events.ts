import { z } from 'zod';
import { slackInputActionId, slackSubmitActionId } from '../../cards/render/slack.js';
import type { ChatEvent } from '../../src/conversation/chat-event.js';
import { formatDirectoryReference } from '../shared/directory-reference.js';
import type { MembersChangedEvent } from '../shared/events/dispatch-event.js';
import { type DroppedEvent, droppedEvent, parseEventOrDrop } from '../shared/events/dropped-event.js';
import type { SlackBotIdentity } from './api.js';
import { extractSlackMessageText } from './message-text.js';
import { slackFileSchema, toSharedFile } from './shared-file.js';

const optionalText = z.string().nullish();
const timestampSchema = z.string().regex(/^\d+(\.\d+)?$/);

const payloadTypeSchema = z.object({ type: z.string() });
const eventCallbackSchema = z.object({
  event_id: optionalText,
  event: z.looseObject({ type: z.string(), subtype: optionalText, bot_id: z.unknown().optional() }),
});

/** Every other subtype is an edit, a deletion, a bot or a notice. */
const userMessageSubtypes = ['file_share', 'thread_broadcast'];

const messageEventSchema = z.object({
  type: z.string(),
  edited: z.object({ ts: timestampSchema.nullish() }).nullish(),
  user: z.string(),
  user_team: optionalText,
  channel: z.string(),
  channel_type: optionalText,
  ts: timestampSchema,
  thread_ts: optionalText,
  text: z.string().catch(''),
  blocks: z.unknown().optional(),
  files: z.array(slackFileSchema).nullish(),
});

const chatChangeEventSchema = z.object({
  channel: z.string(),
  user: optionalText,
  inviter: optionalText,
  event_ts: optionalText,
});

const blockActionsSchema = z.object({
  user: z.object({ id: z.string(), team_id: optionalText }),
  container: z.object({ channel_id: z.string(), message_ts: z.string() }),
  state: z
    .object({ values: z.record(z.string(), z.record(z.string(), z.object({ value: optionalText }))) })
    .nullish()
    .catch(undefined),
  actions: z.array(
    z.object({
      action_id: optionalText,
      block_id: optionalText,
      action_ts: timestampSchema,
      value: optionalText,
      selected_option: z.object({ value: z.string() }).nullish(),
    }),
  ),
});

export function parseSlackEvent(body: unknown, bot: SlackBotIdentity): ChatEvent | MembersChangedEvent | DroppedEvent {
  return parseEventOrDrop(payloadTypeSchema, body, undefined, ({ type }) => {
    if (type === 'block_actions')
      return parseEventOrDrop(blockActionsSchema, body, type, (fields) => fromClick(fields, bot));
    if (type === 'event_callback')
      return parseEventOrDrop(eventCallbackSchema, body, type, (fields) => fromCallback(fields, bot));
    return droppedEvent('unknown_type', type);
  });
}

function fromCallback(
  { event, event_id }: z.infer<typeof eventCallbackSchema>,
  bot: SlackBotIdentity,
): ChatEvent | MembersChangedEvent | DroppedEvent {
  const { type, subtype } = event;
  switch (type) {
    case 'message':
    case 'app_mention':
      if (event.bot_id) return droppedEvent('from_bot');
      if (subtype && !userMessageSubtypes.includes(subtype)) return droppedEvent('not_a_new_message', subtype);
      return parseEventOrDrop(messageEventSchema, event, type, (fields) => fromMessage(fields, bot));
    case 'member_joined_channel':
    case 'member_left_channel':
    case 'channel_shared':
    case 'channel_unshared':
      return parseEventOrDrop(chatChangeEventSchema, event, type, ({ channel: chatId, user, inviter, event_ts }) => {
        if (type !== 'member_joined_channel' || user !== bot.userId)
          return { kind: 'members_changed', chatId } as const;
        const from = senderFields(inviter || bot.userId, undefined, bot);
        const at = event_ts ? timestampToMs(event_ts) : Date.now();
        return { kind: 'join', key: `join:${event_id ?? chatId}`, chatId, ...from, at } as const;
      });
    default:
      return droppedEvent('unknown_type', type);
  }
}

function fromMessage(event: z.infer<typeof messageEventSchema>, bot: SlackBotIdentity): ChatEvent | DroppedEvent {
  if (event.user === bot.userId || event.user === 'USLACKBOT') return droppedEvent('from_bot');
  if (event.edited && event.type !== 'app_mention') return droppedEvent('not_a_new_message');
  const direct = event.channel_type === 'im' || event.channel.startsWith('D');
  const mentioned = event.type === 'app_mention' || new RegExp(`<@${bot.userId}[|>]`).test(event.text);
  const rootId = event.thread_ts && event.thread_ts !== event.ts ? event.thread_ts : undefined;
  if (!direct && !mentioned && !rootId) return droppedEvent('not_addressed');
  return {
    kind: 'message',
    // A mention comes as `app_mention` and as `message`, under different event ids, and again after each edit.
    key: `message:${event.channel}:${event.ts}`,
    chatId: event.channel,
    ...senderFields(event.user, event.user_team, bot),
    at: timestampToMs(event.edited?.ts ?? event.ts),
    messageId: event.ts,
    rootId,
    direct,
    addressed: direct || mentioned,
    edited: event.edited ? true : undefined,
    text: extractSlackMessageText(event, bot.userId),
    files: (event.files ?? []).map((file) => toSharedFile(file, event.user)),
  };
}

function fromClick(
  { user, container, state, actions }: z.infer<typeof blockActionsSchema>,
  bot: SlackBotIdentity,
): ChatEvent | DroppedEvent {
  const [action] = actions;
  const pressedEnter = action?.action_id === slackInputActionId;
  const value = pressedEnter ? action.block_id : (action?.selected_option?.value ?? action?.value);
  // A link button has no value.
  if (!action || !value) return droppedEvent('nothing_to_do', 'block_actions');
  const typedText = pressedEnter ? action.value : state?.values[value]?.[slackInputActionId]?.value;
  const input = pressedEnter || action.action_id === slackSubmitActionId ? (typedText ?? '') : undefined;
  // Feishu does not let an empty field be submitted; Slack does.
  if (input?.trim() === '') return droppedEvent('nothing_to_do', 'block_actions');
  return {
    kind: 'click',
    key: `click:${container.channel_id}:${user.id}:${action.action_ts}`,
    chatId: container.channel_id,
    ...senderFields(user.id, user.team_id, bot),
    at: timestampToMs(action.action_ts),
    messageId: container.message_ts,
    value,
    input,
  };
}

/** In an Enterprise Grid another workspace may be the same organisation, which only the directory can tell. */
function senderFields(
  userId: string,
  team: string | null | undefined,
  bot: SlackBotIdentity,
): Pick<ChatEvent, 'senderId' | 'outsider'> {
  return {
    senderId: formatDirectoryReference('slack', 'user', userId),
    outsider: Boolean(team && team !== bot.teamId && !bot.enterpriseId),
  };
}

function timestampToMs(ts: string): number {
  return Math.round(Number(ts) * 1_000);
}
