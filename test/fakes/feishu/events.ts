import { randomUUID } from 'node:crypto';
import type { FakePlatform } from '../chat/chat-fake.js';
import type { FakeUser, FakeUserMessage } from '../chat/platform-state.js';
import type { App } from './fake.js';

const membershipEvents = { 'bot joins': 'bot.added', joins: 'user.added', leaves: 'user.deleted' };

export const isExternal = (user: FakeUser) => user.outsider || user.guest;
export const tenantOf = (user: FakeUser, app: App) => (isExternal(user) ? 'their_tenant' : app.tenant);

export function feishuEvents(
  app: App,
): Pick<FakePlatform<unknown>, 'message' | 'click' | 'membership' | 'challenge' | 'again'> {
  function envelope(event_type: string, event: object, create_time = String(app.now())) {
    const origin = { token: app.verificationToken, app_id: app.appId, tenant_key: app.tenant };
    return { schema: '2.0', header: { event_id: randomUUID(), event_type, create_time, ...origin }, event };
  }

  return {
    message(message, as) {
      // Feishu tells a bot nothing of edits.
      if (as === 'edit' || !app.released || !app.events.has('im.message.receive_v1')) return [];
      const { user, chat, threadId } = message;
      const bot = { key: '@_user_1', id: { open_id: app.botId }, name: 'Tabletalk', tenant_key: app.tenant };
      const [message_type, content] = contentOf(message);
      return [
        envelope('im.message.receive_v1', {
          sender: {
            sender_id: { open_id: user.nativeId, union_id: `on_${user.nativeId}`, user_id: null },
            sender_type: as === 'bot' ? 'bot' : 'user',
            tenant_key: tenantOf(user, app),
          },
          message: {
            message_id: message.id,
            chat_id: chat.id,
            chat_type: chat.direct ? 'p2p' : 'group',
            create_time: String(app.now()),
            message_type,
            content: JSON.stringify(content),
            ...(threadId && { root_id: threadId, parent_id: threadId, thread_id: `omt_${threadId}` }),
            ...(message.mention && !message.file && { mentions: [bot] }),
          },
        }),
      ];
    },
    click(user, message, { kind, value, raw }, input) {
      const sent = (raw?.behaviors as { value: object }[] | undefined)?.[0].value ?? { value };
      const action = {
        tag: raw?.tag ?? 'button',
        value: sent,
        ...(kind === 'option' && { option: value }),
        ...(kind === 'submit' && { name: raw?.name, form_value: { [String(raw?.field)]: input ?? '' } }),
      };
      const operator = { open_id: user.nativeId, tenant_key: tenantOf(user, app) };
      const context = { open_message_id: message.id, open_chat_id: message.chatId };
      const event = { operator, token: `c-${randomUUID()}`, action, host: 'im_message', context };
      return envelope('card.action.trigger', event, `${app.now()}000`);
    },
    membership: (chat, change, user) =>
      envelope(`im.chat.member.${membershipEvents[change]}_v1`, {
        chat_id: chat.id,
        external: chat.external,
        operator_id: { open_id: user.nativeId },
        operator_tenant_key: tenantOf(user, app),
      }),
    challenge: (challenge) => ({ type: 'url_verification', challenge, token: app.verificationToken }),
    again(payload) {
      const event = payload as ReturnType<typeof envelope>;
      const isMessage = event.header.event_type === 'im.message.receive_v1';
      return isMessage ? { ...event, header: { ...event.header, event_id: randomUUID() } } : event;
    },
  };
}

export function contentOf({ text, mention, rich, file }: FakeUserMessage): [string, object] {
  if (file?.voiceMs) return ['audio', { file_key: file.id, duration: file.voiceMs }];
  if (file) return ['file', { file_key: file.id, file_name: file.name }];
  if (!rich) return ['text', { text: mention ? `@_user_1 ${text}` : text }];
  const lines: object[][] = text.split('\n').map((line) => [{ tag: 'text', text: line, style: ['bold'] }]);
  if (mention) lines[0].unshift({ tag: 'at', user_id: '@_user_1', user_name: 'Tabletalk' }, { tag: 'text', text: ' ' });
  return ['post', { title: '', content: lines }];
}
