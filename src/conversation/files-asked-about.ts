import { isTableFile } from '../datasources/file/file-kind.js';
import { Problem } from '../problem.js';
import type { MessageEvent, SharedFile } from './chat-event.js';
import { commandIn } from './command.js';
import { channelOf } from './desk.js';
import type { Lineage } from './memory.js';
import { uploadIn } from './upload.js';
import type { Visit } from './visit.js';

const turnsSearched = 20;
/** A screenshot illustrates a question. Any other file may hold the figures that it is about. */
const picture = /\.(png|jpe?g|gif|webp|heic|bmp|svg)$/i;

/**
 * The table files that a message carries or replies to, unless the thread is about those already. A `Problem` if it
 * may be about a file that cannot be read, since an answer from the database would then pass for one about the file.
 */
export async function filesAskedAbout(visit: Visit, event: MessageEvent, lineage: Lineage): Promise<SharedFile[]> {
  const { rootId, parentId, text } = event;
  const carried = tablesAmong(event.files);
  if (carried.length > 0 || commandIn(text)) return carried;
  // A thread's first message counts only until the thread remembers something, so "start over" holds.
  const begun = lineage.own || lineage.others.length > 0;
  const current = uploadIn(lineage)?.files ?? [];
  for (const messageId of [parentId, begun ? undefined : rootId]) {
    if (!rootId || !messageId) continue;
    const files = tablesAmong(await filesIn(visit, rootId, messageId));
    if (files.length > 0) return files.some(({ id }) => !current.some((held) => held.id === id)) ? files : [];
  }
  if (event.files.length > 0 && !text.trim()) throw notATable();
  return [];
}

function tablesAmong(files: readonly SharedFile[]): SharedFile[] {
  const tables = files.filter(({ name }) => isTableFile(name));
  if (tables.length === 0 && files.some(({ name }) => !picture.test(name))) throw notATable();
  return tables;
}

function notATable(): Problem {
  return new Problem('bad_file', 'I can read CSV, TSV, XLSX and Parquet files.');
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
    if (error instanceof Problem) throw error;
    desk.log.warn({ err: error, traceId: turn.id }, 'The message that was replied to could not be read');
    throw new Problem('parent_unread', 'The message that this one replies to could not be read.');
  }
}
