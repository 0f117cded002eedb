import type { Log } from '../../base/log.js';
import { Problem } from '../../base/problem.js';
import { isTableFile } from '../../datasources/file/file-kind.js';
import { parseChatCommand } from '../../matcher/commands.js';
import type { BotChannels } from '../bot-channel.js';
import { requireChannel } from '../bot-channel.js';
import type { ChatMessageEvent, SharedFile } from '../chat-event.js';
import type { ConversationStore } from '../conversation-store.js';
import { followUpWindowMs, type ThreadContext } from '../memory/thread-context.js';
import type { TurnContext } from '../turn-context.js';
import { findThreadUpload } from './on-upload.js';

const maxTurnsSearched = 20;
const imageFilePattern = /\.(png|jpe?g|gif|webp|heic|bmp|svg)$/i;

interface ReferencedFileServices {
  readonly store: ConversationStore;
  readonly channels: BotChannels;
  readonly log: Log;
}

/**
 * The table files that a message attaches or replies to, unless the thread already uses them. Throws a `Problem` if the
 * message may be about an unreadable file, because an answer from the database would look like an answer about that
 * file.
 */
export async function findReferencedFiles(
  services: ReferencedFileServices,
  context: TurnContext,
  event: ChatMessageEvent,
  threadContext: ThreadContext,
): Promise<SharedFile[]> {
  const { rootId, parentId, text } = event;
  const attached = selectTableFiles(event.files);
  if (attached.length > 0 || parseChatCommand(text)) return attached;
  // A thread's first message counts only until the thread remembers something, so "start over" holds.
  const hasHistory = threadContext.own || threadContext.others.length > 0;
  const current = findThreadUpload(threadContext)?.files ?? [];
  for (const messageId of [parentId, hasHistory ? undefined : rootId]) {
    if (!rootId || !messageId) continue;
    const files = selectTableFiles(await loadMessageFiles(services, context, rootId, messageId));
    if (files.length > 0) return files.some(({ id }) => !current.some((held) => held.id === id)) ? files : [];
  }
  if (event.files.length > 0 && !text.trim()) throw new Problem('attachment_unsupported');
  return [];
}

/** The names of the files in the sender's previous message, if those could not be read. */
export async function findUnreadFiles({ history }: ConversationStore, { turn }: TurnContext): Promise<string[]> {
  const { event, bot, seq: before, createdAt } = turn;
  if (event.kind !== 'message' || event.files.length > 0) return [];
  const previous = await history.lastBySender(
    { bot, chatId: event.chatId },
    event.senderId,
    createdAt - followUpWindowMs,
    {
      before,
      eventKind: 'message',
      withoutMemory: true,
    },
  );
  if (previous?.event.kind !== 'message' || previous.memory?.upload?.id === previous.id) return [];
  // A file that was sent in private is not named in a group, nor the other way round.
  if (previous.event.chatId !== event.chatId) return [];
  return previous.event.files.filter(mayHoldFigures).map(({ name }) => name);
}

function selectTableFiles(files: readonly SharedFile[]): SharedFile[] {
  const tables = files.filter(({ name, linked }) => linked || isTableFile(name));
  if (tables.length === 0 && files.some(mayHoldFigures)) throw new Problem('attachment_unsupported');
  return tables;
}

/** A screenshot illustrates a question, and a recording asks one. Any other file may hold the figures that it is about. */
function mayHoldFigures({ name, voice }: SharedFile): boolean {
  return !voice && !imageFilePattern.test(name);
}

/** Asks the platform only if the bot did not send or receive the message. */
export async function loadMessageFiles(
  services: ReferencedFileServices,
  { turn }: TurnContext,
  rootId: string,
  messageId: string,
): Promise<readonly SharedFile[]> {
  const { bot } = turn;
  const { chatId } = turn.event;
  if (await services.store.messages.find(bot, { chatId, messageId })) return [];
  for (const { event } of await services.store.history.inThread({ bot, chatId }, rootId, maxTurnsSearched))
    if (event.kind === 'message' && event.messageId === messageId) return event.files;
  try {
    return (await requireChannel(services.channels, bot).listMessageFiles?.({ chatId, messageId })) ?? [];
  } catch (error) {
    if (error instanceof Problem) throw error;
    services.log.warn({ err: error, traceId: turn.id }, 'The message that was replied to could not be read');
    throw new Problem('parent_message_unreadable');
  }
}
