import type { Selectable } from 'kysely';
import type { MessageFields, MessageRef } from './payloads.js';
import type { StoreDatabase, StoreTables } from './tables.js';

/** The bot's own messages and what each now offers. A click counts only if it is found here. */
export interface MessageStore<Message> {
  record(posted: Message): Promise<void>;
  find(bot: string, message: MessageRef): Promise<Message | undefined>;
  /** The messages that are about a turn. */
  listForTurn(turnId: string): Promise<Message[]>;
}

export function createMessageStore<Message extends MessageFields>(
  db: StoreDatabase,
  now: () => number,
): MessageStore<Message> {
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
      return row && rowToMessage(row);
    },
    async listForTurn(turnId) {
      return (await db.selectFrom('messages').selectAll().where('turn_id', '=', turnId).execute()).map(
        rowToMessage<Message>,
      );
    },
  };
}

function rowToMessage<Message extends MessageFields>(row: Selectable<StoreTables['messages']>): Message {
  return {
    ...JSON.parse(row.card),
    bot: row.bot,
    chatId: row.chat_id,
    messageId: row.message_id,
    replyId: row.reply_id,
    turnId: row.turn_id,
  };
}
