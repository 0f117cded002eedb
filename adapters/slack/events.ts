import { z } from 'zod';
import { inputAction, submitAction } from '../../cards/render/slack.js';
import type { ChatEvent } from '../../src/conversation/chat-event.js';
import { reference } from '../references.js';
import type { Self } from './api.js';
import { messageText } from './message-text.js';

const optionalText = z.string().nullish();
const timestamp = z.string().regex(/^\d+(\.\d+)?$/);
const absent = z.null().optional();

const message = z.object({
  type: z.enum(['message', 'app_mention']),
  // Every other subtype is an edit, a deletion, a bot or a notice.
  subtype: z.enum(['file_share', 'thread_broadcast']).optional(),
  bot_id: absent,
  edited: absent,
  user: z.string(),
  user_team: optionalText,
  channel: z.string(),
  channel_type: optionalText,
  ts: timestamp,
  thread_ts: optionalText,
  text: z.string().default(''),
  blocks: z.unknown().optional(),
  files: z.array(z.object({ id: z.string(), name: optionalText, size: z.number().optional() })).default([]),
});

const joined = z.object({
  type: z.literal('member_joined_channel'),
  user: z.string(),
  channel: z.string(),
  inviter: optionalText,
});

const callback = z.object({
  type: z.literal('event_callback'),
  event_id: z.string(),
  event_time: z.number(),
  event: z.union([message, joined]),
});

const click = z.object({
  type: z.literal('block_actions'),
  user: z.object({ id: z.string(), team_id: optionalText }),
  container: z.object({ channel_id: z.string(), message_ts: z.string() }),
  state: z.object({ values: z.record(z.string(), z.record(z.string(), z.object({ value: optionalText }))) }).optional(),
  actions: z.array(
    z.object({
      action_id: z.string(),
      block_id: z.string(),
      action_ts: timestamp,
      value: optionalText,
      selected_option: z.object({ value: z.string() }).nullish(),
    }),
  ),
});

const anyPayload = z.discriminatedUnion('type', [callback, click]);

const chatChange = z.object({
  event: z.object({
    type: z.enum(['member_joined_channel', 'member_left_channel', 'channel_shared', 'channel_unshared']),
    channel: z.string(),
  }),
});

/** Nothing if the payload is not for the bot. */
export function toChatEvent(body: unknown, self: Self): ChatEvent | undefined {
  const payload = anyPayload.safeParse(body).data;
  if (!payload) return undefined;
  if (payload.type === 'block_actions') return fromClick(payload, self);
  const { event } = payload;
  if (event.type !== 'member_joined_channel') return fromMessage(event, self);
  if (event.user !== self.userId) return undefined;
  return {
    kind: 'join',
    key: `join:${payload.event_id}`,
    chatId: event.channel,
    ...sender(event.inviter || self.userId, undefined, self),
    at: payload.event_time * 1_000,
  };
}

/** The chat whose members or sharing the event changed. */
export function changedChat(body: unknown): string | undefined {
  return chatChange.safeParse(body).data?.event.channel;
}

function fromMessage(event: z.infer<typeof message>, self: Self): ChatEvent | undefined {
  if (event.user === self.userId || event.user === 'USLACKBOT') return undefined;
  const direct = event.channel_type === 'im' || event.channel.startsWith('D');
  const mentioned = event.type === 'app_mention' || new RegExp(`<@${self.userId}[|>]`).test(event.text);
  const rootId = event.thread_ts && event.thread_ts !== event.ts ? event.thread_ts : undefined;
  if (!direct && !mentioned && !rootId) return undefined;
  return {
    kind: 'message',
    // A mention comes twice, as `app_mention` and as `message`, under different event ids.
    key: `message:${event.channel}:${event.ts}`,
    chatId: event.channel,
    ...sender(event.user, event.user_team, self),
    at: milliseconds(event.ts),
    messageId: event.ts,
    rootId,
    direct,
    addressed: direct || mentioned,
    text: messageText(event, self.userId),
    files: event.files.map(({ id, name, size }) => ({ id, name: name ?? id, bytes: size })),
  };
}

function fromClick({ user, container, state, actions }: z.infer<typeof click>, self: Self): ChatEvent | undefined {
  const [action] = actions;
  if (!action) return undefined;
  const entered = action.action_id === inputAction;
  const value = entered ? action.block_id : (action.selected_option?.value ?? action.value);
  if (!value) return undefined;
  const typed = entered ? action.value : state?.values[value]?.[inputAction]?.value;
  const input = entered || action.action_id === submitAction ? (typed ?? '') : undefined;
  // Feishu does not let an empty field be submitted; Slack does.
  if (input?.trim() === '') return undefined;
  return {
    kind: 'click',
    key: `click:${container.channel_id}:${user.id}:${action.action_ts}`,
    chatId: container.channel_id,
    ...sender(user.id, user.team_id, self),
    at: milliseconds(action.action_ts),
    messageId: container.message_ts,
    value,
    input,
  };
}

/** In an Enterprise Grid another workspace may be the same organisation, which only the directory can tell. */
function sender(userId: string, team: string | null | undefined, self: Self): Pick<ChatEvent, 'senderId' | 'outsider'> {
  return {
    senderId: reference('slack', 'user', userId),
    outsider: Boolean(team && team !== self.teamId && !self.enterpriseId),
  };
}

function milliseconds(ts: string): number {
  return Math.round(Number(ts) * 1_000);
}
