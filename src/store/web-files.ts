import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { StoreDatabase } from './tables.js';

/** The files that were attached to a web chat, or sent to one. */
export interface WebFileStore {
  put(chatId: string, id: string, bytes: Buffer): Promise<void>;
  get(id: string): Promise<Buffer | undefined>;
  /** The size of all the files in a person's chats. */
  bytesOfPerson(personId: string): Promise<number>;
}

/** Well within the 4 MB that older MySQL servers take in one statement. */
const partBytes = 2 ** 20;

export function createWebFileStore(db: StoreDatabase, now: () => number): WebFileStore {
  return {
    async put(chatId, id, file) {
      const row = { id, chat_id: chatId, created_at: now() };
      // The first part is written last, so that a file is never found with parts missing.
      for (let part = Math.floor(file.length / partBytes); part >= 0; part--) {
        const bytes = file.subarray(part * partBytes, (part + 1) * partBytes);
        await db
          .replaceInto('web_files')
          .values({ ...row, part, bytes: bytes.length, base64: bytes.toString('base64') })
          .execute();
        await yieldToEventLoop();
      }
    },
    async get(id) {
      const parts: Buffer[] = [];
      // Only the last part is short.
      while ((parts.at(-1)?.length ?? partBytes) === partBytes) {
        const row = await db
          .selectFrom('web_files')
          .select('base64')
          .where((where) => where.and({ id, part: parts.length }))
          .executeTakeFirst();
        if (!row) return undefined;
        parts.push(Buffer.from(row.base64, 'base64'));
      }
      return Buffer.concat(parts);
    },
    async bytesOfPerson(personId) {
      const { sum } = await db
        .selectFrom('web_files')
        .innerJoin('web_chats', 'web_chats.id', 'web_files.chat_id')
        .select(({ fn }) => fn.sum('bytes').as('sum'))
        .where('person', '=', personId)
        .executeTakeFirstOrThrow();
      return Number(sum);
    },
  };
}
