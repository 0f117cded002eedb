import type { StoreDatabase } from './tables.js';
import type { ChatRef } from './turn-history.js';

/** Which agents an admin has bound a chat to. */
export interface BindingStore {
  list(where: ChatRef): Promise<string[]>;
  add(where: ChatRef, agent: string): Promise<void>;
  /** Use it in a transaction, so that no question finds the chat unbound meanwhile. */
  replace(where: ChatRef, agents: readonly string[]): Promise<void>;
  /** False if the chat is no longer bound to this agent. */
  remove(where: ChatRef, agent: string): Promise<boolean>;
  all(): Promise<(ChatRef & { readonly agent: string })[]>;
}

export function createBindingStore(db: StoreDatabase): BindingStore {
  async function add({ bot, chatId }: ChatRef, agent: string): Promise<void> {
    await db.replaceInto('chat_agents').values({ bot, chat_id: chatId, agent }).execute();
  }
  return {
    async list({ bot, chatId }) {
      const rows = await db
        .selectFrom('chat_agents')
        .select('agent')
        .where('bot', '=', bot)
        .where('chat_id', '=', chatId)
        .orderBy('agent')
        .execute();
      return rows.map(({ agent }) => agent);
    },
    add,
    async replace(where, agents) {
      await db.deleteFrom('chat_agents').where('bot', '=', where.bot).where('chat_id', '=', where.chatId).execute();
      for (const agent of agents) await add(where, agent);
    },
    async remove({ bot, chatId }, agent) {
      const { numDeletedRows } = await db
        .deleteFrom('chat_agents')
        .where((where) => where.and({ bot, chat_id: chatId, agent }))
        .executeTakeFirst();
      return numDeletedRows > 0;
    },
    all: () =>
      db
        .selectFrom('chat_agents')
        .select(['bot', 'chat_id as chatId', 'agent'])
        .orderBy('bot')
        .orderBy('chat_id')
        .orderBy('agent')
        .execute(),
  };
}
