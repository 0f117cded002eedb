import type { StoreDatabase } from './tables.js';
import type { ChatRef } from './turn-history.js';

/** Which agent an admin has bound a chat to. */
export interface BindingStore {
  get(where: ChatRef): Promise<string | undefined>;
  set(where: ChatRef, agent: string | undefined): Promise<void>;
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
    all: () =>
      db
        .selectFrom('bindings')
        .select(['bot', 'chat_id as chatId', 'agent'])
        .orderBy('bot')
        .orderBy('chat_id')
        .execute(),
  };
}
