import type { SelectQueryBuilder } from 'kysely';
import { randomId } from '../base/digest.js';
import type { TurnPayloads } from './payloads.js';
import type { StoreDatabase, StoreTables } from './tables.js';
import { type StoredTurn, type TurnReader, unfinishedStatuses } from './turns.js';

/** A process that works on turns. */
export interface TurnClaimant {
  readonly bots: readonly string[];
}

/** A turn that is first in its thread, due, and held by nobody. */
interface DueTurn {
  readonly thread: string;
  /** Its position in the queue: lower goes first. */
  readonly lineAt: number;
}

/** Unfinished turns as workers see them: who is next, and how many wait. */
export interface TurnQueue<Payloads extends TurnPayloads> {
  /** In the order they should be taken. */
  due(claimant: TurnClaimant, limit: number, thread?: string): Promise<DueTurn[]>;
  /** Leases the thread's turn that is due, and counts an attempt. */
  claim(claimant: TurnClaimant, thread: string, leaseMs: number): Promise<StoredTurn<Payloads> | undefined>;
  /** Turns that were due before a time and have had no worker and no card, last in the queue first. */
  listUnstarted(claimant: TurnClaimant, before: number, limit: number): Promise<StoredTurn<Payloads>[]>;
  /** Leases one of those without counting an attempt. */
  hold(turn: StoredTurn<Payloads>, leaseMs: number): Promise<StoredTurn<Payloads> | undefined>;
  /** How many of these bots' turns are waiting for a worker, in all and in one chat. */
  countWaiting(bots: readonly string[], chatId?: string): Promise<{ all: number; inChat: number }>;
}

const retryPriorityMs = 3_600_000;

export function createTurnQueue<Payloads extends TurnPayloads>(
  db: StoreDatabase,
  now: () => number,
  rowToTurn: TurnReader<Payloads>,
): TurnQueue<Payloads> {
  const selectDueThreadHeads = ({ bots }: TurnClaimant): SelectQueryBuilder<StoreTables, 'turns', object> =>
    db
      .selectFrom('turns')
      .where('status', 'in', unfinishedStatuses)
      .where('due_at', '<=', now())
      .where('bot', 'in', bots)
      .where(({ not, exists, selectFrom }) =>
        not(
          exists(
            selectFrom('turns as earlier')
              .select('earlier.seq')
              .whereRef('earlier.thread', '=', 'turns.thread')
              .where('earlier.status', 'in', unfinishedStatuses)
              .whereRef('earlier.seq', '<', 'turns.seq'),
          ),
        ),
      );

  /** Works only if nobody has leased or changed the turn since it was read. */
  async function lease(
    turn: StoredTurn<Payloads>,
    attempts: number,
    leaseMs: number,
  ): Promise<StoredTurn<Payloads> | undefined> {
    const { id, status, dueAt } = turn;
    const taken = { lease: randomId(), attempts };
    const { numUpdatedRows } = await db
      .updateTable('turns')
      .set({ ...taken, due_at: now() + leaseMs })
      // If its worker crashes, the turn resumes before any turn that has not started.
      .$if(attempts > 0, (update) => update.set({ line_at: turn.createdAt - retryPriorityMs }))
      .where('id', '=', id)
      // This statement may be a retry of one that succeeded but whose response was lost.
      .where((is) => is.or([is.and({ status, attempts: turn.attempts, due_at: dueAt }), is('lease', '=', taken.lease)]))
      .executeTakeFirst();
    // The last holder may have written a checkpoint or a card after the first reading.
    const query = db.selectFrom('turns').selectAll().where('id', '=', id).where('lease', '=', taken.lease);
    if (numUpdatedRows && turn.lease) return query.executeTakeFirst().then((row) => row && rowToTurn(row));
    return numUpdatedRows ? { ...turn, ...taken } : undefined;
  }

  return {
    async due(claimant, limit, thread) {
      const all = selectDueThreadHeads(claimant).select(['thread', 'line_at']);
      const rows = await (thread ? all.where('thread', '=', thread) : all.orderBy('line_at').limit(limit)).execute();
      return rows.map((row) => ({ thread: row.thread, lineAt: row.line_at }));
    },
    async claim(claimant, thread, leaseMs) {
      const row = await selectDueThreadHeads(claimant).selectAll().where('thread', '=', thread).executeTakeFirst();
      return row && lease(rowToTurn(row), row.attempts + 1, leaseMs);
    },
    async listUnstarted(claimant, before, limit) {
      const rows = await selectDueThreadHeads(claimant)
        .selectAll()
        .where((is) => is.and({ status: 'waiting', attempts: 0, stopped: 0 }))
        .where('progress', 'is', null)
        .where('due_at', '<', before)
        .orderBy('line_at', 'desc')
        .limit(limit)
        .execute();
      return rows.map(rowToTurn);
    },
    hold: (turn, leaseMs) => lease(turn, turn.attempts, leaseMs),
    async countWaiting(bots, chatId = '') {
      const { count, mine } = await db
        .selectFrom('turns')
        .select((is) => [is.fn.countAll().as('count'), is.fn.sum(is('chat_id', '=', chatId)).as('mine')])
        .where('status', '=', 'waiting')
        .where('due_at', '<=', now())
        .where('bot', 'in', bots)
        .executeTakeFirstOrThrow();
      return { all: Number(count), inChat: Number(mine) };
    },
  };
}
