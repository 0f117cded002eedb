import { z } from 'zod';
import { inputAction, submitAction } from '../../cards/render/slack.js';
import type { ChatEvent } from '../../src/conversation/chat-event.js';
import { type DroppedEvent, dropped, readFields } from '../dropped-event.js';
import type { MembersChanged } from '../platform-event.js';
import { reference } from '../references.js';
import type { Self } from './api.js';
import { messageText } from './message-text.js';

const optionalText = z.string().nullish();
const timestamp = z.string().regex(/^\d+(\.\d+)?$/);

const typed = z.object({ type: z.string() });
const callback = z.object({
  event_id: optionalText,
  event: z.looseObject({ type: z.string(), subtype: optionalText, bot_id: z.unknown().optional() }),
});

/** Every other subtype is an edit, a deletion, a bot or a notice. */
const writtenByPeople = ['file_share', 'thread_broadcast'];

const message = z.object({
  type: z.string(),
  edited: z.object({ ts: timestamp.nullish() }).nullish(),
  user: z.string(),
  user_team: optionalText,
  channel: z.string(),
  channel_type: optionalText,
  ts: timestamp,
  thread_ts: optionalText,
  text: z.string().catch(''),
  blocks: z.unknown().optional(),
  files: z.array(z.object({ id: z.string(), name: optionalText, size: z.number().nullish() })).nullish(),
});

const chatChange = z.object({ channel: z.string(), user: optionalText, inviter: optionalText, event_ts: optionalText });

const click = z.object({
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
      action_ts: timestamp,
      value: optionalText,
      selected_option: z.object({ value: z.string() }).nullish(),
    }),
  ),
});

export function readEvent(body: unknown, self: Self): ChatEvent | MembersChanged | DroppedEvent {
  return readFields(typed, body, undefined, ({ type }) => {
    if (type === 'block_actions') return readFields(click, body, type, (fields) => fromClick(fields, self));
    if (type === 'event_callback') return readFields(callback, body, type, (fields) => fromCallback(fields, self));
    return dropped('unknown_type', type);
  });
}

function fromCallback(
  { event, event_id }: z.infer<typeof callback>,
  self: Self,
): ChatEvent | MembersChanged | DroppedEvent {
  const { type, subtype } = event;
  switch (type) {
    case 'message':
    case 'app_mention':
      if (event.bot_id) return dropped('from_bot');
      if (subtype && !writtenByPeople.includes(subtype)) return dropped('not_a_new_message', subtype);
      return readFields(message, event, type, (fields) => fromMessage(fields, self));
    case 'member_joined_channel':
    case 'member_left_channel':
    case 'channel_shared':
    case 'channel_unshared':
      return readFields(chatChange, event, type, ({ channel: chatId, user, inviter, event_ts }) => {
        if (type !== 'member_joined_channel' || user !== self.userId)
          return { kind: 'members_changed', chatId } as const;
        const from = sender(inviter || self.userId, undefined, self);
        const at = event_ts ? milliseconds(event_ts) : Date.now();
        return { kind: 'join', key: `join:${event_id ?? chatId}`, chatId, ...from, at } as const;
      });
    default:
      return dropped('unknown_type', type);
  }
}

function fromMessage(event: z.infer<typeof message>, self: Self): ChatEvent | DroppedEvent {
  if (event.user === self.userId || event.user === 'USLACKBOT') return dropped('from_bot');
  if (event.edited && event.type !== 'app_mention') return dropped('not_a_new_message');
  const direct = event.channel_type === 'im' || event.channel.startsWith('D');
  const mentioned = event.type === 'app_mention' || new RegExp(`<@${self.userId}[|>]`).test(event.text);
  const rootId = event.thread_ts && event.thread_ts !== event.ts ? event.thread_ts : undefined;
  if (!direct && !mentioned && !rootId) return dropped('not_addressed');
  return {
    kind: 'message',
    // A mention comes as `app_mention` and as `message`, under different event ids, and again after each edit.
    key: `message:${event.channel}:${event.ts}`,
    chatId: event.channel,
    ...sender(event.user, event.user_team, self),
    at: milliseconds(event.edited?.ts ?? event.ts),
    messageId: event.ts,
    rootId,
    direct,
    addressed: direct || mentioned,
    edited: event.edited ? true : undefined,
    text: messageText(event, self.userId),
    files: (event.files ?? []).map(({ id, name, size }) => ({ id, name: name ?? id, bytes: size ?? undefined })),
  };
}

function fromClick({ user, container, state, actions }: z.infer<typeof click>, self: Self): ChatEvent | DroppedEvent {
  const [action] = actions;
  const entered = action?.action_id === inputAction;
  const value = entered ? action.block_id : (action?.selected_option?.value ?? action?.value);
  // A link button has no value.
  if (!action || !value) return dropped('nothing_to_do', 'block_actions');
  const written = entered ? action.value : state?.values[value]?.[inputAction]?.value;
  const input = entered || action.action_id === submitAction ? (written ?? '') : undefined;
  // Feishu does not let an empty field be submitted; Slack does.
  if (input?.trim() === '') return dropped('nothing_to_do', 'block_actions');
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
