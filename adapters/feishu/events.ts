import { z } from 'zod';
import { inputName } from '../../cards/render/feishu.js';
import type { ChatEvent } from '../../src/conversation/chat-event.js';
import { reference } from '../references.js';
import { readContent } from './message-content.js';

/** Milliseconds in events, microseconds in card callbacks. */
export const eventTime = z
  .string()
  .regex(/^\d{13,}$/)
  .transform((digits) => Number(digits.slice(0, 13)));

const optionalText = z.string().nullish();
const header = { event_id: z.string(), create_time: eventTime, tenant_key: optionalText };

const messageEvent = z.object({
  event_type: z.literal('im.message.receive_v1'),
  tenant_key: optionalText,
  sender: z.object({
    sender_type: z.literal('user'),
    sender_id: z.object({ open_id: z.string() }),
    tenant_key: optionalText,
  }),
  message: z.object({
    message_id: z.string(),
    root_id: optionalText,
    parent_id: optionalText,
    chat_id: z.string(),
    chat_type: z.string(),
    message_type: z.string(),
    content: z.string(),
    create_time: eventTime,
    mentions: z
      .array(z.object({ key: z.string(), name: optionalText, id: z.object({ open_id: optionalText }) }))
      .nullish(),
  }),
});

const clickEvent = z.object({
  ...header,
  event_type: z.literal('card.action.trigger'),
  operator: z.object({ open_id: z.string(), tenant_key: optionalText }),
  context: z.object({ open_message_id: z.string(), open_chat_id: z.string() }),
  action: z.object({
    value: z.object({ value: optionalText }).nullish(),
    option: optionalText,
    form_value: z.object({ [inputName]: optionalText }).nullish(),
  }),
});

const joinEvent = z.object({
  ...header,
  event_type: z.literal('im.chat.member.bot.added_v1'),
  chat_id: z.string(),
  operator_id: z.object({ open_id: optionalText }).nullish(),
  operator_tenant_key: optionalText,
});

const anyEvent = z.discriminatedUnion('event_type', [messageEvent, clickEvent, joinEvent]);

const chatChange = z.object({ event_type: z.string().startsWith('im.chat.'), chat_id: z.string() });

/** `data` is an event with its header flattened into it, as the SDK hands it over. Nothing if it is not for the bot. */
export function toChatEvent(data: unknown, botId: string): ChatEvent | undefined {
  const event = anyEvent.safeParse(data).data;
  switch (event?.event_type) {
    case 'im.message.receive_v1':
      return fromMessage(event, botId);
    case 'card.action.trigger':
      return fromClick(event);
    case 'im.chat.member.bot.added_v1':
      return {
        kind: 'join',
        key: `join:${event.event_id}`,
        chatId: event.chat_id,
        ...sender(event.operator_id?.open_id || botId, event.operator_tenant_key, event.tenant_key),
        at: event.create_time,
      };
    default:
      return undefined;
  }
}

/** The chat whose members or settings the event changed. */
export function changedChat(data: unknown): string | undefined {
  return chatChange.safeParse(data).data?.chat_id;
}

function fromMessage(event: z.infer<typeof messageEvent>, botId: string): ChatEvent | undefined {
  const { message } = event;
  const mentions = message.mentions ?? [];
  const direct = message.chat_type === 'p2p';
  const addressed = direct || mentions.some((mention) => mention.id.open_id === botId);
  if (!addressed && !message.root_id) return undefined;
  const names = new Map(mentions.map(({ key, id, name }) => [key, id.open_id === botId ? '' : `@${name ?? ''}`]));
  const content = readContent(message, names);
  if (!content) return undefined;
  return {
    kind: 'message',
    // A message can be delivered again under a new event id.
    key: `message:${message.message_id}`,
    chatId: message.chat_id,
    ...sender(event.sender.sender_id.open_id, event.sender.tenant_key, event.tenant_key),
    at: message.create_time,
    messageId: message.message_id,
    rootId: message.root_id || undefined,
    parentId: (message.parent_id !== message.root_id && message.parent_id) || undefined,
    direct,
    addressed,
    ...content,
  };
}

function fromClick(event: z.infer<typeof clickEvent>): ChatEvent | undefined {
  const value = event.action.option || event.action.value?.value;
  if (!value) return undefined;
  return {
    kind: 'click',
    key: `click:${event.event_id}`,
    chatId: event.context.open_chat_id,
    ...sender(event.operator.open_id, event.operator.tenant_key, event.tenant_key),
    at: event.create_time,
    messageId: event.context.open_message_id,
    value,
    input: event.action.form_value?.[inputName] ?? undefined,
  };
}

function sender(
  openId: string,
  theirs?: string | null,
  ours?: string | null,
): Pick<ChatEvent, 'senderId' | 'outsider'> {
  return { senderId: reference('feishu', 'user', openId), outsider: Boolean(theirs && ours && theirs !== ours) };
}
