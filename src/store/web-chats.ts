import { randomInt } from 'node:crypto';
import type { Selectable } from 'kysely';
import type { StoreDatabase, StoreTables } from './tables.js';

/** One person's conversation with one agent on the web page. */
export interface WebChat {
  readonly id: string;
  readonly personId: string;
  readonly agent: string;
}

export interface ListedWebChat extends WebChat {
  /** The title of its oldest message. Undefined if it has no messages. */
  readonly title?: string;
  readonly unread: boolean;
  readonly updatedAt: number;
}

export interface WebMessage<Content> {
  readonly id: string;
  readonly chatId: string;
  readonly title: string;
  readonly content: Content;
}

export interface StoredWebMessage<Content> extends WebMessage<Content> {
  readonly createdAt: number;
}

/** The web page has no platform that keeps its messages, so the store does. */
export interface WebChatStore<Content> {
  /** Does nothing if the id is taken. */
  create(chat: WebChat): Promise<void>;
  get(id: string): Promise<WebChat | undefined>;
  /** The last changed comes first. */
  list(personIds: readonly string[], limit: number): Promise<ListedWebChat[]>;
  listIdsForAgent(agent: string): Promise<string[]>;
  /** Also removes its messages and files. */
  remove(id: string): Promise<void>;
  markRead(id: string): Promise<void>;
  /** For each person who has chats, a value that changes whenever one of them does, in any process. */
  revisions(personIds: readonly string[]): Promise<Map<string, string>>;
  /** False if there is a message with this id already. */
  addMessage(message: WebMessage<Content>, options: { unread: boolean }): Promise<boolean>;
  /** False if the message is gone. */
  replaceMessage(message: WebMessage<Content>): Promise<boolean>;
  removeMessage(chatId: string, id: string): Promise<void>;
  getMessages(ids: readonly string[]): Promise<StoredWebMessage<Content>[]>;
  /** The revision of each of a chat's latest messages, by id, oldest first. */
  messageRevisions(chatId: string, limit: number): Promise<Map<string, number>>;
}

const maxTitleLength = 100;

export function createWebChatStore<Content>(db: StoreDatabase, now: () => number): WebChatStore<Content> {
  const newRevision = (): number => randomInt(2 ** 32);
  const messageColumns = ({
    title,
    content,
  }: WebMessage<Content>): Pick<StoreTables['web_messages'], 'title' | 'content' | 'revision'> => ({
    title: [...title].slice(0, maxTitleLength).join(''),
    content: JSON.stringify(content),
    revision: newRevision(),
  });

  /** It runs after the change itself, so a reader who sees the new revision also sees the change. */
  async function recordChange(id: string, changes: { unread?: number; updated_at?: number }): Promise<void> {
    await db
      .updateTable('web_chats')
      .set({ ...changes, revision: newRevision() })
      .where('id', '=', id)
      .execute();
  }

  return {
    async create({ id, personId: person, agent }) {
      const row = { id, person, agent, unread: 0, revision: newRevision(), updated_at: now() };
      await db.insertInto('web_chats').orIgnore().values(row).execute();
    },
    get: (id) =>
      db.selectFrom('web_chats').select(['id', 'person as personId', 'agent']).where('id', '=', id).executeTakeFirst(),
    async list(personIds, limit) {
      const rows = await db
        .selectFrom('web_chats')
        .select(['id', 'person as personId', 'agent', 'unread', 'updated_at as updatedAt'])
        .select(({ selectFrom }) =>
          selectFrom('web_messages')
            .select('title')
            .whereRef('chat_id', '=', 'web_chats.id')
            .orderBy('seq')
            .limit(1)
            .as('title'),
        )
        .where('person', 'in', personIds)
        .orderBy('updated_at', 'desc')
        .limit(limit)
        .execute();
      return rows.map((row) => ({ ...row, title: row.title ?? undefined, unread: row.unread === 1 }));
    },
    listIdsForAgent: async (agent) =>
      (await db.selectFrom('web_chats').select('id').where('agent', '=', agent).execute()).map(({ id }) => id),
    async remove(id) {
      await db.deleteFrom('web_files').where('chat_id', '=', id).execute();
      await db.deleteFrom('web_messages').where('chat_id', '=', id).execute();
      await db.deleteFrom('web_chats').where('id', '=', id).execute();
    },
    markRead: (id) => recordChange(id, { unread: 0 }),
    async revisions(personIds) {
      const rows = await db
        .selectFrom('web_chats')
        .select(({ fn }) => ['person', fn.sum('revision').as('sum')])
        .where('person', 'in', personIds)
        .groupBy('person')
        .execute();
      return new Map(rows.map(({ person, sum }) => [person, String(sum)]));
    },
    async addMessage(message, { unread }) {
      const { numInsertedOrUpdatedRows } = await db
        .insertInto('web_messages')
        .orIgnore()
        .values({ id: message.id, chat_id: message.chatId, created_at: now(), ...messageColumns(message) })
        .executeTakeFirst();
      // Also for a repeat, since the first attempt may have stopped before this.
      await recordChange(message.chatId, { updated_at: now(), ...(unread && { unread: 1 }) });
      return Boolean(numInsertedOrUpdatedRows);
    },
    async replaceMessage(message) {
      const { numUpdatedRows } = await db
        .updateTable('web_messages')
        .set(messageColumns(message))
        .where((where) => where.and({ id: message.id, chat_id: message.chatId }))
        .executeTakeFirst();
      await recordChange(message.chatId, { updated_at: now(), unread: 1 });
      return numUpdatedRows > 0;
    },
    async removeMessage(chatId, id) {
      await db.deleteFrom('web_messages').where('id', '=', id).execute();
      await recordChange(chatId, {});
    },
    async getMessages(ids) {
      if (ids.length === 0) return [];
      const rows = await db.selectFrom('web_messages').selectAll().where('id', 'in', ids).orderBy('seq').execute();
      return rows.map(rowToMessage<Content>);
    },
    async messageRevisions(chatId, limit) {
      const rows = await db
        .selectFrom('web_messages')
        .select(['id', 'revision'])
        .where('chat_id', '=', chatId)
        .orderBy('seq', 'desc')
        .limit(limit)
        .execute();
      return new Map(rows.reverse().map(({ id, revision }) => [id, revision]));
    },
  };
}

function rowToMessage<Content>(row: Selectable<StoreTables['web_messages']>): StoredWebMessage<Content> {
  const { id, chat_id: chatId, title, created_at: createdAt } = row;
  return { id, chatId, title, content: JSON.parse(row.content), createdAt };
}
