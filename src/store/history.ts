import type { Selectable, SelectQueryBuilder } from 'kysely';
import type { Turn } from '../conversation/turn.js';
import type { Database, Tables } from './tables.js';
import { turnOf } from './turns.js';

export interface Where {
  readonly bot: string;
  readonly chatId: string;
}

/** Only turns older than `before` that left a memory. Left out, any turn counts, finished or not. */
export interface Remembered {
  readonly before: number;
}

/** Earlier turns, newest first. */
export interface History {
  /** Those in one of the platform's threads. */
  under(where: Where, rootId: string, limit: number, only?: Remembered & { sender?: string }): Promise<Turn[]>;
  /** The person's last turn since a time that was asked in the chat, or answered privately in it. */
  lastBy(where: Where, sender: string, since: number, only?: Remembered): Promise<Turn | undefined>;
  /** How many turns the person began in the minute up to this one. */
  pace(turn: Turn): Promise<number>;
}

type TurnQuery = SelectQueryBuilder<Tables, 'turns', Selectable<Tables['turns']>>;

export function historyIn(db: Database): History {
  const newest = (bot: string, only?: Remembered): TurnQuery => {
    const all = db.selectFrom('turns').selectAll().where('bot', '=', bot);
    return only ? all.where('seq', '<', only.before).where('memory', 'is not', null) : all;
  };
  return {
    async under({ bot, chatId }, rootId, limit, only) {
      const all = newest(bot, only).where('chat_id', '=', chatId).where('root_id', '=', rootId);
      const rows = await (only?.sender ? all.where('sender', '=', only.sender) : all)
        .orderBy('seq', 'desc')
        .limit(limit)
        .execute();
      return rows.map(turnOf);
    },
    async lastBy({ bot, chatId }, sender, since, only) {
      const row = await newest(bot, only)
        .where('sender', '=', sender)
        .where('created_at', '>=', since)
        .where((where) => where.or({ chat_id: chatId, private_chat: chatId }))
        .orderBy('created_at', 'desc')
        .orderBy('seq', 'desc')
        .limit(1)
        .executeTakeFirst();
      return row && turnOf(row);
    },
    async pace(turn) {
      const { count } = await db
        .selectFrom('turns')
        .select((select) => select.fn.countAll().as('count'))
        .where('sender', '=', turn.event.senderId)
        .where('created_at', '>', turn.createdAt - 60_000)
        .where('created_at', '<=', turn.createdAt)
        .where('seq', '<=', turn.seq)
        .executeTakeFirstOrThrow();
      return Number(count);
    },
  };
}
