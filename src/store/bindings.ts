import type { Where } from './history.js';
import type { Database } from './tables.js';

/** Which agent an admin has bound a chat to. */
export interface Bindings {
  of(where: Where): Promise<string | undefined>;
  set(where: Where, agent: string | undefined): Promise<void>;
  all(): Promise<(Where & { readonly agent: string })[]>;
}

export function bindingsIn(db: Database): Bindings {
  return {
    async of({ bot, chatId }) {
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
