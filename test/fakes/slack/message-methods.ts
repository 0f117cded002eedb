import type { FakePlatformContext } from '../chat/chat-fake.js';
import {
  emptyMessageContent,
  type FakeFile,
  type FakeMessage,
  type FakeMessageContent,
  paginate,
  stripZeroWidthSpaces,
} from '../chat/platform-state.js';
import { FakeApiError } from '../chat/server.js';
import { listedFile, nextTs } from './events.js';
import type { App } from './fake.js';
import { type Args, failure, type Method, rateLimited } from './method.js';
import { decode, markupIn, readBlocks } from './read-blocks.js';

export function messageMethods({ url, world, faults }: FakePlatformContext, app: App): Record<string, Method> {
  const metadata = new Map<FakeMessage, unknown>();
  const fileIds = new Map<FakeFile, string>();
  const completedAt = new Map<string, number>();
  const isProcessed = (id: string) => performance.now() >= (completedAt.get(id) ?? Number.NaN) + app.imageProcessingMs;

  function chatOf(id: string) {
    const chat = world.chats.get(id);
    if (!chat) throw failure('channel_not_found');
    if (!chat.hasBot) throw failure('not_in_channel');
    return chat;
  }

  function post(args: Args) {
    const user = world.users.get(args.channel);
    if (user?.deactivated) throw failure('user_disabled');
    const chat = user ? world.directChat(user) : chatOf(args.channel);
    // "About one a second", with short bursts allowed.
    const wait = faults.waitFor(chat.id, 3, 3_000);
    if (wait) throw new FakeApiError(rateLimited(wait));
    const shown = read(args, 40_000);
    const sent = args.metadata && JSON.parse(args.metadata);
    // A reply to a reply lands in the parent's thread.
    const threadId = (world.byId.get(args.thread_ts) ?? world.said.get(args.thread_ts))?.threadId ?? args.thread_ts;
    const message = world.post(nextTs(), chat, shown, { threadId, key: sent?.event_payload?.key });
    metadata.set(message, sent);
    return { channel: chat.id, ts: message.id };
  }

  function update(args: Args) {
    const message = world.byId.get(args.ts);
    if (message?.chatId !== chatOf(args.channel).id) throw failure('message_not_found');
    // An update has no `mrkdwn` switch.
    world.edit(message, read({ ...args, mrkdwn: 'true' }, 4_000));
    return { channel: message.chatId, ts: message.id };
  }

  function setStatus({ channel_id, thread_ts, status }: Args) {
    if (!app.isAgent) throw failure('feature_disabled');
    if (!thread_ts || !['active', 'processing', 'suspended', 'closed'].includes(status))
      throw failure('invalid_arguments');
    app.statuses.push({ chatId: chatOf(channel_id).id, threadId: thread_ts, status });
    return {};
  }

  function read({ text = '', blocks = '[]', parse, mrkdwn }: Args, longestText: number): FakeMessageContent {
    if (text.length > longestText) throw failure('msg_too_long');
    const markup = markupIn(text, { links: parse !== 'none', marks: mrkdwn !== 'false' });
    const notification = stripZeroWidthSpaces(decode(text));
    if (blocks === '[]') {
      if (!text) throw failure('no_text');
      return { ...emptyMessageContent, text: notification, notification, markup, raw: text };
    }
    try {
      if (faults.refusesCard()) throw new Error('unsupported type');
      const shown = readBlocks(blocks, (id) => (isProcessed(id) ? world.files.get(id)?.bytes : undefined));
      return { ...shown, notification, markup: [...markup, ...shown.markup] };
    } catch (error) {
      const { message } = error as Error;
      throw message === 'msg_blocks_too_long' ? failure(message) : failure('invalid_blocks', message);
    }
  }

  /** Of people's messages only a thread's first is given, which Slack puts first whatever `oldest` says. */
  function history({ channel, ts, oldest = '0', cursor, limit = '100', include_all_metadata }: Args) {
    const { id } = chatOf(channel);
    const found = world.messages.filter(
      (item) => item.chatId === id && item.threadId === ts && Number(item.id) > Number(oldest),
    );
    const { items, next } = paginate(ts ? found : found.reverse(), cursor, Number(limit));
    const messages = items.map((item) => ({
      ts: item.id,
      user: app.botId,
      text: item.notification,
      files: item.files.map((file) => ({ id: fileIds.get(file), name: file.name, size: file.bytes.length })),
      metadata: include_all_metadata === 'true' ? metadata.get(item) : undefined,
    }));
    const root = cursor ? undefined : world.said.get(ts);
    const files = root?.file && [listedFile(root.file)];
    const first = root ? [{ ts, user: root.user.nativeId, text: root.text, files }] : [];
    return { messages: [...first, ...messages], has_more: Boolean(next), response_metadata: { next_cursor: next } };
  }

  function startUpload({ filename, length }: Args) {
    if (!filename || !(Number(length) > 0)) throw failure('invalid_arguments');
    const id = `F${world.next()}`;
    world.files.set(id, { name: filename, bytes: Buffer.alloc(Number(length)) });
    return { file_id: id, upload_url: `${url}/upload/${id}` };
  }

  function completeUpload({ files, channel_id, thread_ts }: Args) {
    const [{ id }] = JSON.parse(files);
    const file = world.files.get(id);
    if (!file || completedAt.has(id)) throw failure('file_not_found');
    const shown: FakeMessageContent = { ...emptyMessageContent, form: 'file', text: file.name, files: [file] };
    if (channel_id) world.post(nextTs(), chatOf(channel_id), shown, { threadId: thread_ts });
    fileIds.set(file, id);
    completedAt.set(id, performance.now());
    return { files: [{ id }] };
  }

  function fileInfo({ file: id }: Args) {
    const file = world.files.get(id);
    if (!file) throw failure('file_not_found');
    const address = app.externalFilesAt
      ? { is_external: true, url_private: app.externalFilesAt }
      : { url_private_download: `${url}/download/${id}` };
    return {
      file: { id, name: file.name, size: file.bytes.length, mimetype: isProcessed(id) ? 'image/png' : '', ...address },
    };
  }

  return {
    'agents.sessions.setStatus': ['status', 100, setStatus],
    'chat.postMessage': ['send', Number.POSITIVE_INFINITY, post],
    'chat.update': ['update', 50, update],
    'conversations.history': ['read', 50, history],
    'conversations.replies': ['read', 50, history],
    'files.getUploadURLExternal': ['upload', 100, startUpload],
    'files.completeUploadExternal': ['upload', 100, completeUpload],
    'files.info': ['read', 100, fileInfo],
  };
}
