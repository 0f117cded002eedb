import { isTableFile } from '../datasources/file/file-kind.js';
import { Problem } from '../problem.js';
import type { MessageEvent, SharedFile } from './chat-event.js';
import { commandIn } from './command.js';
import { channelOf } from './desk.js';
import type { Lineage } from './memory.js';
import { uploadIn } from './upload.js';
import type { Visit } from './visit.js';

const turnsSearched = 20;

/**
 * The table files of the message that this one replies to, unless the thread is about them already. A thread's first
 * message counts only until the thread remembers something, so follow-ups cost no look-up and "start over" holds.
 */
export async function repliedFiles(visit: Visit, event: MessageEvent, lineage: Lineage): Promise<SharedFile[]> {
  const { rootId, parentId } = event;
  if (!rootId || commandIn(event.text)) return [];
  const begun = lineage.own || lineage.others.length > 0;
  const current = uploadIn(lineage)?.files ?? [];
  for (const messageId of [parentId, begun ? undefined : rootId]) {
    if (!messageId) continue;
    const files = (await filesIn(visit, rootId, messageId)).filter(({ name }) => isTableFile(name));
    if (files.length > 0) return files.some(({ id }) => !current.some((held) => held.id === id)) ? files : [];
  }
  return [];
}

/** The platform is asked only about a message that the bot neither sent nor was sent. */
async function filesIn({ desk, turn }: Visit, rootId: string, messageId: string): Promise<readonly SharedFile[]> {
  const { bot } = turn;
  const { chatId } = turn.event;
  if (await desk.store.messages.find(bot, { chatId, messageId })) return [];
  for (const { event } of await desk.store.history.under({ bot, chatId }, rootId, turnsSearched))
    if (event.kind === 'message' && event.messageId === messageId) return event.files;
  try {
    return (await channelOf(desk, bot).filesIn?.({ chatId, messageId })) ?? [];
  } catch (error) {
    desk.log.warn({ err: error, traceId: turn.id }, 'The message that was replied to could not be read');
    throw new Problem('parent_unread', 'The message that this one replies to could not be read.');
  }
}
