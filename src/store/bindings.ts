import type { StoreDatabase } from './tables.js';
import type { ChatRef } from './turn-history.js';

/** Which agent an admin has bound a chat to. */
export interface BindingStore {
  get(where: ChatRef): Promise<string | undefined>;
  set(where: ChatRef, agent: string | undefined): Promise<void>;
  /** False if the chat is no longer bound to this agent. */
  remove(where: ChatRef, agent: string): Promise<boolean>;
  all(): Promise<(ChatRef & { readonly agent: string })[]>;
}

export function createBindingStore(db: StoreDatabase): BindingStore {
  return {
    async get({ bot, chatId }) {
      const row = await db
        .selectFrom('bindings')
        .select('agent')
        .where('bot', '=', bot)
        .where('chat_id', '=', chatId)
        .executeTakeFirst();
      return row?.agent;
    },
    async set({ bot, chatId }, agent) {
      if (agent) await db.replaceInto('bindings').values({ bot, chat_id: chatId, agent }).execute();
      else await db.deleteFrom('bindings').where('bot', '=', bot).where('chat_id', '=', chatId).execute();
    },
    async remove({ bot, chatId }, agent) {
      const { numDeletedRows } = await db
        .deleteFrom('bindings')
        .where((where) => where.and({ bot, chat_id: chatId, agent }))
        .executeTakeFirst();
      return numDeletedRows > 0;
    },
    all: () =>
      db
        .selectFrom('bindings')
        .select(['bot', 'chat_id as chatId', 'agent'])
        .orderBy('bot')
        .orderBy('chat_id')
        .execute(),
  };
}
