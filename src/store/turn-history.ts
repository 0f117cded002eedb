import type { Selectable, SelectQueryBuilder } from 'kysely';
import type { TurnPayloads } from './payloads.js';
import type { StoreDatabase, StoreTables } from './tables.js';
import type { StoredTurn, TurnReader } from './turns.js';

export interface ChatRef {
  readonly bot: string;
  readonly chatId: string;
}

/** Only turns older than `before` that left a memory. Left out, any turn counts, finished or not. */
interface TurnHistoryFilter {
  readonly before: number;
  /** Only turns whose event has this `kind`. */
  readonly eventKind?: string;
  /** Those that left no memory count too. */
  readonly withoutMemory?: boolean;
}

/** Earlier turns, newest first. */
export interface TurnHistoryStore<Payloads extends TurnPayloads> {
  /** Those in one of the platform's threads. */
  inThread(
    where: ChatRef,
    rootId: string,
    limit: number,
    filter?: TurnHistoryFilter & { sender?: string },
  ): Promise<StoredTurn<Payloads>[]>;
  /** The person's last turn since a time that was asked in the chat, or answered privately in it. */
  lastBySender(
    where: ChatRef,
    sender: string,
    since: number,
    filter?: TurnHistoryFilter,
  ): Promise<StoredTurn<Payloads> | undefined>;
  /** How many turns the person began in the minute up to this one. */
  countInLastMinute(turn: StoredTurn<Payloads>): Promise<number>;
}

type TurnQuery = SelectQueryBuilder<StoreTables, 'turns', Selectable<StoreTables['turns']>>;

export function createTurnHistoryStore<Payloads extends TurnPayloads>(
  db: StoreDatabase,
  rowToTurn: TurnReader<Payloads>,
): TurnHistoryStore<Payloads> {
  const selectTurns = (bot: string, filter?: TurnHistoryFilter): TurnQuery => {
    let turns = db.selectFrom('turns').selectAll().where('bot', '=', bot);
    if (!filter) return turns;
    // The engines' JSON functions differ. Quotes in people's text are escaped, so it cannot match.
    if (filter.eventKind) turns = turns.where('event', 'like', `%"kind":"${filter.eventKind}"%`);
    return (filter.withoutMemory ? turns : turns.where('memory', 'is not', null)).where('seq', '<', filter.before);
  };
  return {
    async inThread({ bot, chatId }, rootId, limit, filter) {
      const all = selectTurns(bot, filter).where('chat_id', '=', chatId).where('root_id', '=', rootId);
      const rows = await (filter?.sender ? all.where('sender', '=', filter.sender) : all)
        .orderBy('seq', 'desc')
        .limit(limit)
        .execute();
      return rows.map(rowToTurn);
    },
    async lastBySender({ bot, chatId }, sender, since, filter) {
      const row = await selectTurns(bot, filter)
        .where('sender', '=', sender)
        .where('created_at', '>=', since)
        .where((where) => where.or({ chat_id: chatId, private_chat: chatId }))
        .orderBy('created_at', 'desc')
        .orderBy('seq', 'desc')
        .limit(1)
        .executeTakeFirst();
      return row && rowToTurn(row);
    },
    async countInLastMinute(turn) {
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
