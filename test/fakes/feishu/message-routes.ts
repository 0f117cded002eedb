import type { FakePlatformContext } from '../chat/chat-fake.js';
import {
  emptyMessageContent,
  type FakeChat,
  type FakeMessage,
  type FakeMessageContent,
  stripZeroWidthSpaces,
} from '../chat/platform-state.js';
import { contentOf } from './events.js';
import type { App } from './fake.js';
import { markupIn, readCard } from './read-card.js';
import { type Call, failure, type Route } from './route.js';

const megabyte = 1024 * 1024;

export function messageRoutes({ world, faults }: FakePlatformContext, app: App): Route[] {
  const byUuid = new Map<string, FakeMessage>();

  function create(call: Call) {
    const { receive_id } = call.json;
    if (call.query.get('receive_id_type') === 'chat_id') return post(call, world.chats.get(receive_id));
    const user = world.users.get(receive_id);
    if (!user || user.deactivated) throw failure(230013, 'Bot has NO availability to this user.');
    return post(call, world.directChat(user));
  }

  function reply(call: Call, id: string) {
    const said = world.said.get(id);
    const parent = said ?? world.byId.get(id);
    if (!parent) throw failure(230011, 'The message was withdrawn.');
    const chat = said?.chat ?? world.chats.get((parent as FakeMessage).chatId);
    if (call.json.reply_in_thread && chat?.threadless)
      throw failure(230071, 'The group does not support reply in thread.');
    const refusal = app.refusesReply.get(id);
    if (refusal && (refusal !== 230072 || call.json.reply_in_thread)) throw failure(refusal, 'Cannot reply.');
    // Without reply_in_thread, a reply to a top-level message only quotes it.
    return post(call, chat, parent.threadId ?? (call.json.reply_in_thread ? id : undefined));
  }

  function post(call: Call, chat: FakeChat | undefined, threadId?: string) {
    const { uuid, msg_type } = call.json;
    if (!chat?.hasBot) throw failure(230002, 'The bot can not be outside the group.');
    if (uuid?.length > 50) throw failure(99992402, 'field validation failed');
    if (faults.waitFor(chat.id, 5, 1_000)) throw failure(230020, 'This operation triggers the frequency limit.');
    const earlier = byUuid.get(uuid);
    const isRepeat = earlier && performance.now() - earlier.history[0].at < 3_600_000;
    const message = isRepeat
      ? earlier
      : world.post(`om_${world.next()}`, chat, read(call, msg_type), { threadId, key: uuid });
    if (uuid) byUuid.set(uuid, message);
    return { data: { message_id: message.id, chat_id: message.chatId, msg_type } };
  }

  function react({ body }: Call, id: string) {
    if (!world.said.has(id)) throw failure(231003, 'The message is not found.');
    app.reactions.set(id, JSON.parse(String(body)).reaction_type.emoji_type);
    return { data: { reaction_id: `re_${id}` } };
  }

  function patch(call: Call, id: string) {
    const message = world.byId.get(id);
    if (!message) throw failure(230011, 'The message was withdrawn.');
    if (!world.chats.get(message.chatId)?.hasBot) throw failure(230002, 'The bot can not be outside the group.');
    if (message.form !== 'card') throw failure(230001, 'This message is NOT a card.');
    if (world.clicking.has(id)) throw failure(200810, 'The card is in an ongoing interaction.');
    if (faults.waitFor(id, 5, 1_000)) throw failure(230020, 'This operation triggers the frequency limit.');
    world.edit(message, read(call, 'interactive'));
    return { data: {} };
  }

  function read({ json: { content }, body }: Call, type: string): FakeMessageContent {
    if (body.length > (type === 'text' ? 150 : 30) * 1_000)
      throw failure(230025, 'The message content reaches its limit.');
    if (app.leakFilter?.test(content)) throw failure(230028, 'The messages do NOT pass the audit.');
    if (type === 'interactive') {
      try {
        if (faults.refusesCard()) throw new Error('ErrCode: 200621; parse card json err');
        return readCard(content, (key) => world.files.get(key)?.bytes);
      } catch (error) {
        throw failure(230099, `Failed to create card content, ext=${(error as Error).message}`);
      }
    }
    const { text, file_key } = JSON.parse(content);
    if (type === 'text' && text) {
      return {
        ...emptyMessageContent,
        text: stripZeroWidthSpaces(text),
        notification: stripZeroWidthSpaces(text),
        markup: markupIn(text),
        raw: content,
      };
    }
    const file = world.files.get(file_key);
    if (type !== 'file' || !file) throw failure(230001, 'Your request contains an invalid request parameter.');
    return { ...emptyMessageContent, form: 'file', text: file.name, files: [file], raw: content };
  }

  function upload(call: Call, field: 'image' | 'file', type: string, mostBytes: number) {
    const form = formParts(call);
    const bytes = form.get(field);
    if (String(form.get(`${field}_type`)) !== type || !bytes) throw failure(234001, 'Invalid request param.');
    if (bytes.length === 0) throw failure(234010, "File's size can't be 0.");
    if (bytes.length > mostBytes) throw failure(234006, 'The file size exceed the max value.');
    const key = `${field}_v3_${world.next()}`;
    world.files.set(key, { name: String(form.get('file_name') ?? key), bytes });
    return { data: { [`${field}_key`]: key } };
  }

  function get(_call: Call, message_id: string) {
    const said = world.said.get(message_id);
    const own = world.byId.get(message_id);
    if (!said && !own) throw failure(230001, 'Your request contains an invalid request parameter.');
    if (!app.readsGroups) throw failure(230027, 'Lack of necessary permissions.');
    const [msg_type, content] = said ? contentOf(said) : [own?.form === 'file' ? 'file' : 'interactive', own?.raw];
    const deleted = app.recalled.has(message_id);
    const body = { content: deleted ? 'This message was recalled' : said ? JSON.stringify(content) : String(content) };
    const sender = said ? { id: said.user.nativeId, sender_type: 'user' } : { id: app.appId, sender_type: 'app' };
    return { data: { items: [{ message_id, msg_type, deleted, sender, body }] } };
  }

  function download(_call: Call, messageId: string, key: string) {
    const file = world.said.get(messageId)?.file;
    if (file?.id !== key) throw failure(234003, 'File not in message.');
    return file.bytes;
  }

  return [
    ['POST /im/v1/messages', 'send', create],
    ['POST /im/v1/messages/*/reply', 'send', reply],
    ['POST /im/v1/messages/*/reactions', 'status', react],
    ['PATCH /im/v1/messages/*', 'update', patch],
    ['POST /im/v1/images', 'upload', (call) => upload(call, 'image', 'message', 10 * megabyte)],
    ['POST /im/v1/files', 'upload', (call) => upload(call, 'file', 'stream', 30 * megabyte)],
    ['GET /im/v1/messages/*', 'read', get],
    ['GET /im/v1/messages/*/resources/*', 'download', download],
  ];
}

/** The SDK sends bytes in a part with no file name, which `Response.formData` would decode as text. */
function formParts({ body, headers }: Call) {
  const boundary = /boundary=(.+)/.exec(headers['content-type'] ?? '')?.[1];
  const parts = `\r\n${body.toString('latin1')}`.split(`\r\n--${boundary}`).slice(1, -1);
  return new Map(
    parts.map((part) => [
      / name="(.*?)"/.exec(part)?.[1],
      Buffer.from(part.slice(part.indexOf('\r\n\r\n') + 4), 'latin1'),
    ]),
  );
}
