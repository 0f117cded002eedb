import { z } from 'zod';
import { inputName } from '../../cards/render/feishu.js';
import type { ChatEvent } from '../../src/conversation/chat-event.js';
import { type DroppedEvent, dropped, readFields } from '../dropped-event.js';
import type { MembersChanged } from '../platform-event.js';
import { reference } from '../references.js';
import { readContent } from './message-content.js';

/** Milliseconds in events, microseconds in card callbacks. */
export const eventTime = z.coerce
  .string()
  .regex(/^\d{13,}$/)
  .transform((digits) => Number(digits.slice(0, 13)));

const timeOrNow = eventTime.catch(() => Date.now());
const optionalText = z.string().nullish();

const envelope = z.object({
  header: z.object({
    event_type: z.string(),
    event_id: optionalText,
    create_time: timeOrNow,
    tenant_key: optionalText,
  }),
  event: z.unknown(),
});
type Header = z.infer<typeof envelope>['header'];

const senderType = z.object({ sender: z.object({ sender_type: z.string() }) });
const messageEvent = z.object({
  sender: z.object({
    sender_type: z.string(),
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
    create_time: timeOrNow,
    mentions: z
      .array(z.object({ key: z.string(), name: optionalText, id: z.object({ open_id: optionalText }).nullish() }))
      .nullish(),
  }),
});

const clickEvent = z.object({
  operator: z.object({ open_id: z.string(), tenant_key: optionalText }),
  context: z.object({ open_message_id: z.string(), open_chat_id: z.string() }),
  action: z.object({
    value: z.object({ value: optionalText }).nullish().catch(undefined),
    option: optionalText,
    form_value: z.object({ [inputName]: optionalText }).nullish(),
  }),
});

const chatEvent = z.object({ chat_id: z.string() });
const joinEvent = chatEvent.extend({
  operator_id: z.object({ open_id: optionalText }).nullish(),
  operator_tenant_key: optionalText,
});
const openEvent = chatEvent.extend({ operator_id: z.object({ open_id: z.string() }), last_message_id: optionalText });

/** Feishu gives the bot's id only once the app is released, so it is asked for only when an event needs it. */
type BotId = () => Promise<string>;

export async function readEvent(payload: unknown, botId: BotId): Promise<ChatEvent | MembersChanged | DroppedEvent> {
  return readFields(envelope, payload, undefined, (fields) => fromEnvelope(fields, botId));
}

async function fromEnvelope(
  { header, event }: z.infer<typeof envelope>,
  botId: BotId,
): Promise<ChatEvent | MembersChanged | DroppedEvent> {
  const type = header.event_type;
  switch (type) {
    case 'im.message.receive_v1':
      // Another bot has no open id.
      if ((senderType.safeParse(event).data?.sender.sender_type ?? 'user') !== 'user') return dropped('from_bot');
      return readFields(messageEvent, event, type, (message) => fromMessage(message, header, botId));
    case 'card.action.trigger':
      return readFields(clickEvent, event, type, (click) => fromClick(click, header));
    case 'im.chat.member.bot.added_v1':
      return readFields(joinEvent, event, type, (join) => fromJoin(join, header, botId));
    case 'im.chat.access_event.bot_p2p_chat_entered_v1':
      return readFields(openEvent, event, type, (open) => fromOpen(open, header));
    default:
      return type.startsWith('im.chat.')
        ? readFields(chatEvent, event, type, ({ chat_id }) => ({ kind: 'members_changed', chatId: chat_id }) as const)
        : dropped('unknown_type', type);
  }
}

async function fromMessage(
  { message, sender }: z.infer<typeof messageEvent>,
  header: Header,
  botId: BotId,
): Promise<ChatEvent | DroppedEvent> {
  const mentions = message.mentions ?? [];
  const ownId = mentions.length > 0 ? await botId() : undefined;
  const direct = message.chat_type === 'p2p';
  const addressed = direct || mentions.some(({ id }) => id?.open_id === ownId);
  if (!addressed && !message.root_id) return dropped('not_addressed');
  const names = new Map(mentions.map(({ key, id, name }) => [key, id?.open_id === ownId ? '' : `@${name ?? ''}`]));
  const content = readContent(message, names);
  if (!content) return dropped('unsupported_content', message.message_type);
  return {
    kind: 'message',
    // A message can be delivered again under a new event id.
    key: `message:${message.message_id}`,
    chatId: message.chat_id,
    ...senderOf(sender.sender_id.open_id, sender.tenant_key, header),
    at: message.create_time,
    messageId: message.message_id,
    rootId: message.root_id || undefined,
    parentId: (message.parent_id !== message.root_id && message.parent_id) || undefined,
    direct,
    addressed,
    ...content,
  };
}

function fromClick(
  { action, context, operator }: z.infer<typeof clickEvent>,
  header: Header,
): ChatEvent | DroppedEvent {
  const value = action.option || action.value?.value;
  if (!value) return { ...dropped('malformed', header.event_type), fields: ['action.value'] };
  return {
    kind: 'click',
    key: `click:${header.event_id ?? `${operator.open_id}:${header.create_time}`}`,
    chatId: context.open_chat_id,
    ...senderOf(operator.open_id, operator.tenant_key, header),
    at: header.create_time,
    messageId: context.open_message_id,
    value,
    input: action.form_value?.[inputName] ?? undefined,
  };
}

async function fromJoin(event: z.infer<typeof joinEvent>, header: Header, botId: BotId): Promise<ChatEvent> {
  return {
    kind: 'join',
    key: `join:${header.event_id ?? event.chat_id}`,
    chatId: event.chat_id,
    ...senderOf(event.operator_id?.open_id || (await botId()), event.operator_tenant_key, header),
    at: header.create_time,
  };
}

/** Feishu sends this each time that the chat is opened. Only an empty chat gets a welcome. */
function fromOpen(event: z.infer<typeof openEvent>, header: Header): ChatEvent | DroppedEvent {
  if (event.last_message_id) return dropped('nothing_to_do', header.event_type);
  return {
    kind: 'join',
    key: `open:${event.chat_id}`,
    chatId: event.chat_id,
    ...senderOf(event.operator_id.open_id, undefined, header),
    at: header.create_time,
    direct: true,
  };
}

function senderOf(
  openId: string,
  tenant: string | null | undefined,
  { tenant_key: ours }: Header,
): Pick<ChatEvent, 'senderId' | 'outsider'> {
  return { senderId: reference('feishu', 'user', openId), outsider: Boolean(tenant && ours && tenant !== ours) };
}
