import type { Selectable } from 'kysely';
import type { Posted } from '../conversation/letter.js';
import type { Sent } from '../conversation/place.js';
import type { Database, Tables } from './tables.js';

/** The bot's own messages and what each now offers. A click counts only if it is found here. */
export interface Messages {
  record(posted: Posted): Promise<void>;
  find(bot: string, message: Sent): Promise<Posted | undefined>;
  /** The messages that are about a turn. */
  about(turnId: string): Promise<Posted[]>;
}

export function messagesIn(db: Database, now: () => number): Messages {
  return {
    async record({ bot, chatId, messageId, replyId, turnId, ...card }) {
      await db
        .replaceInto('messages')
        .values({
          bot,
          chat_id: chatId,
          message_id: messageId,
          reply_id: replyId,
          turn_id: turnId,
          card: JSON.stringify(card),
          created_at: now(),
        })
        .execute();
    },
    async find(bot, { chatId, messageId }) {
      const row = await db
        .selectFrom('messages')
        .selectAll()
        .where((where) => where.and({ bot, chat_id: chatId, message_id: messageId }))
        .executeTakeFirst();
      return row && postedOf(row);
    },
    async about(turnId) {
      return (await db.selectFrom('messages').selectAll().where('turn_id', '=', turnId).execute()).map(postedOf);
    },
  };
}

function postedOf(row: Selectable<Tables['messages']>): Posted {
  return {
    ...JSON.parse(row.card),
    bot: row.bot,
    chatId: row.chat_id,
    messageId: row.message_id,
    replyId: row.reply_id,
    turnId: row.turn_id,
  };
}
