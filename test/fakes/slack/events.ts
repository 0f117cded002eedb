import { randomUUID } from 'node:crypto';
import type { FakePlatform } from '../chat/chat-fake.js';
import type { FakeUser, FakeUserMessage } from '../chat/platform-state.js';
import type { App } from './fake.js';

let lastMicros = 0;

export function nextTs() {
  lastMicros = Math.max(lastMicros + 1, Date.now() * 1000);
  return String(lastMicros).replace(/\d{6}$/, '.$&');
}

export const teamOf = (user: FakeUser, app: App) => (user.outsider ? 'TTHEIRS' : app.team);

export function slackEvents(
  app: App,
): Pick<FakePlatform<unknown>, 'message' | 'click' | 'membership' | 'challenge' | 'again'> {
  const callback = (event: object) => ({
    type: 'event_callback',
    team_id: app.team,
    event_id: `Ev${randomUUID()}`,
    event_time: Math.floor(Date.now() / 1000),
    event,
  });

  return {
    message(message, as) {
      const { user, chat, file, id: ts } = message;
      const fields = {
        ...typed(message, app),
        user: user.nativeId,
        team: teamOf(user, app),
        channel: chat.id,
        ts,
        event_ts: ts,
        thread_ts: message.threadId,
        user_team: chat.external ? teamOf(user, app) : undefined,
        files: file && [listedFile(file)],
        bot_id: as === 'bot' ? 'B2' : undefined,
        edited: as === 'edit' ? { user: user.nativeId, ts: nextTs() } : undefined,
      };
      const channel_type = chat.direct ? 'im' : chat.open ? 'channel' : 'group';
      const plain =
        as === 'edit'
          ? { subtype: 'message_changed', channel: chat.id, ts: nextTs(), message: fields }
          : { ...fields, subtype: file && 'file_share' };
      const events: object[] = [{ type: 'message', channel_type, ...plain }];
      // A mention in a channel comes twice, in either order.
      if (message.mention && !chat.direct) events.splice(Number(ts.at(-1)) % 2, 0, { type: 'app_mention', ...fields });
      return events.map(callback);
    },
    click(user, message, { kind, value, raw }, input) {
      const chosen = kind === 'option' ? { selected_option: { value } } : { value };
      const ids = { action_id: raw?.action_id ?? 'made-up', block_id: raw?.block_id ?? 'auto' };
      const field = raw?.field as { block_id: string; action_id: string } | undefined;
      const values = field && {
        [field.block_id]: { [field.action_id]: { type: 'plain_text_input', value: input ?? null } },
      };
      return {
        type: 'block_actions',
        user: { id: user.nativeId, team_id: teamOf(user, app) },
        team: { id: app.team },
        channel: { id: message.chatId },
        container: { type: 'message', message_ts: message.id, channel_id: message.chatId, is_ephemeral: false },
        trigger_id: randomUUID(),
        state: { values: values ?? {} },
        actions: [{ type: raw?.type ?? 'button', ...ids, ...chosen, action_ts: nextTs() }],
      };
    },
    membership: (chat, change, user) =>
      callback({
        type: change === 'leaves' ? 'member_left_channel' : 'member_joined_channel',
        channel: chat.id,
        event_ts: nextTs(),
        ...(change === 'bot joins' ? { user: app.botId, inviter: user.nativeId } : { user: user.nativeId }),
      }),
    challenge: (challenge) => ({ type: 'url_verification', challenge }),
    again: (payload) => payload,
  };
}

function typed({ text, mention, rich }: FakeUserMessage, app: App) {
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const mrkdwn = `${mention ? `<@${app.botId}> ` : ''}${rich ? `*${escaped}*` : escaped}`;
  const bot = [
    { type: 'user', user_id: app.botId },
    { type: 'text', text: ' ' },
  ];
  const elements = [...(mention ? bot : []), { type: 'text', text, ...(rich && { style: { bold: true } }) }];
  return { text: mrkdwn, blocks: [{ type: 'rich_text', elements: [{ type: 'rich_text_section', elements }] }] };
}

export function listedFile({ id, name, bytes, voiceMs }: NonNullable<FakeUserMessage['file']>) {
  const clip = voiceMs ? { subtype: 'slack_audio', mimetype: 'video/mp4', duration_ms: voiceMs } : {};
  return { id, name, size: bytes.length, ...clip };
}
