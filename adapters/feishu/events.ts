import { z } from 'zod';
import { feishuInputName } from '../../cards/render/feishu.js';
import type { ChatEvent } from '../../src/conversation/chat-event.js';
import { formatDirectoryReference } from '../shared/directory-reference.js';
import type { MembersChangedEvent } from '../shared/events/dispatch-event.js';
import { type DroppedEvent, droppedEvent, parseEventOrDrop } from '../shared/events/dropped-event.js';
import { parseFeishuMessageContent } from './message-content.js';

/** Milliseconds in events, microseconds in card callbacks. */
export const feishuEventTimeSchema = z.coerce
  .string()
  .regex(/^\d{13,}$/)
  .transform((digits) => Number(digits.slice(0, 13)));

const timeOrNow = feishuEventTimeSchema.catch(() => Date.now());
const optionalText = z.string().nullish();

const envelopeSchema = z.object({
  header: z.object({
    event_type: z.string(),
    event_id: optionalText,
    create_time: timeOrNow,
    tenant_key: optionalText,
  }),
  event: z.unknown(),
});
type FeishuEventHeader = z.infer<typeof envelopeSchema>['header'];

const senderTypeSchema = z.object({ sender: z.object({ sender_type: z.string() }) });
const messageEventSchema = z.object({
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

const clickEventSchema = z.object({
  operator: z.object({ open_id: z.string(), tenant_key: optionalText }),
  context: z.object({ open_message_id: z.string(), open_chat_id: z.string() }),
  action: z.object({
    value: z.object({ value: optionalText }).nullish().catch(undefined),
    option: optionalText,
    form_value: z.object({ [feishuInputName]: optionalText }).nullish(),
  }),
});

const chatEventSchema = z.object({ chat_id: z.string() });
const joinEventSchema = chatEventSchema.extend({
  operator_id: z.object({ open_id: optionalText }).nullish(),
  operator_tenant_key: optionalText,
});
const openEventSchema = chatEventSchema.extend({
  operator_id: z.object({ open_id: z.string() }),
  last_message_id: optionalText,
});

/** Feishu gives the bot's id only once the app is released, so it is asked for only when an event needs it. */
type GetFeishuBotId = () => Promise<string>;

export async function parseFeishuEvent(
  payload: unknown,
  getBotId: GetFeishuBotId,
): Promise<ChatEvent | MembersChangedEvent | DroppedEvent> {
  return parseEventOrDrop(envelopeSchema, payload, undefined, (fields) => fromEnvelope(fields, getBotId));
}

async function fromEnvelope(
  { header, event }: z.infer<typeof envelopeSchema>,
  getBotId: GetFeishuBotId,
): Promise<ChatEvent | MembersChangedEvent | DroppedEvent> {
  const type = header.event_type;
  switch (type) {
    case 'im.message.receive_v1':
      // Another bot has no open id.
      if ((senderTypeSchema.safeParse(event).data?.sender.sender_type ?? 'user') !== 'user')
        return droppedEvent('from_bot');
      return parseEventOrDrop(messageEventSchema, event, type, (message) => fromMessage(message, header, getBotId));
    case 'card.action.trigger':
      return parseEventOrDrop(clickEventSchema, event, type, (click) => fromClick(click, header));
    case 'im.chat.member.bot.added_v1':
      return parseEventOrDrop(joinEventSchema, event, type, (join) => fromJoin(join, header, getBotId));
    case 'im.chat.access_event.bot_p2p_chat_entered_v1':
      return parseEventOrDrop(openEventSchema, event, type, (open) => fromOpen(open, header));
    default:
      return type.startsWith('im.chat.')
        ? parseEventOrDrop(
            chatEventSchema,
            event,
            type,
            ({ chat_id }) => ({ kind: 'members_changed', chatId: chat_id }) as const,
          )
        : droppedEvent('unknown_type', type);
  }
}

async function fromMessage(
  { message, sender }: z.infer<typeof messageEventSchema>,
  header: FeishuEventHeader,
  getBotId: GetFeishuBotId,
): Promise<ChatEvent | DroppedEvent> {
  const mentions = message.mentions ?? [];
  const ownId = mentions.length > 0 ? await getBotId() : undefined;
  const direct = message.chat_type === 'p2p';
  const addressed = direct || mentions.some(({ id }) => id?.open_id === ownId);
  if (!addressed && !message.root_id) return droppedEvent('not_addressed');
  const names = new Map(mentions.map(({ key, id, name }) => [key, id?.open_id === ownId ? '' : `@${name ?? ''}`]));
  const from = senderFields(sender.sender_id.open_id, sender.tenant_key, header);
  const content = parseFeishuMessageContent({ ...message, senderId: from.senderId }, names);
  if (!content) return droppedEvent('unsupported_content', message.message_type);
  return {
    kind: 'message',
    // A message can be delivered again under a new event id.
    key: `message:${message.message_id}`,
    chatId: message.chat_id,
    ...from,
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
  { action, context, operator }: z.infer<typeof clickEventSchema>,
  header: FeishuEventHeader,
): ChatEvent | DroppedEvent {
  const value = action.option || action.value?.value;
  if (!value) return { ...droppedEvent('malformed', header.event_type), fields: ['action.value'] };
  return {
    kind: 'click',
    key: `click:${header.event_id ?? `${operator.open_id}:${header.create_time}`}`,
    chatId: context.open_chat_id,
    ...senderFields(operator.open_id, operator.tenant_key, header),
    at: header.create_time,
    messageId: context.open_message_id,
    value,
    input: action.form_value?.[feishuInputName] ?? undefined,
  };
}

async function fromJoin(
  event: z.infer<typeof joinEventSchema>,
  header: FeishuEventHeader,
  getBotId: GetFeishuBotId,
): Promise<ChatEvent> {
  return {
    kind: 'join',
    key: `join:${header.event_id ?? event.chat_id}`,
    chatId: event.chat_id,
    ...senderFields(event.operator_id?.open_id || (await getBotId()), event.operator_tenant_key, header),
    at: header.create_time,
  };
}

/** Feishu sends this each time that the chat is opened. Only an empty chat gets a welcome. */
function fromOpen(event: z.infer<typeof openEventSchema>, header: FeishuEventHeader): ChatEvent | DroppedEvent {
  if (event.last_message_id) return droppedEvent('nothing_to_do', header.event_type);
  return {
    kind: 'join',
    key: `open:${event.chat_id}`,
    chatId: event.chat_id,
    ...senderFields(event.operator_id.open_id, undefined, header),
    at: header.create_time,
    direct: true,
  };
}

function senderFields(
  openId: string,
  tenant: string | null | undefined,
  { tenant_key: ownTenant }: FeishuEventHeader,
): Pick<ChatEvent, 'senderId' | 'outsider'> {
  return {
    senderId: formatDirectoryReference('feishu', 'user', openId),
    outsider: Boolean(tenant && ownTenant && tenant !== ownTenant),
  };
}
