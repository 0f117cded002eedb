import type { SelectQueryBuilder } from 'kysely';
import { randomId } from '../digest.js';
import type { Database, Tables } from './tables.js';
import { type StoredTurn, turnOf, unfinished } from './turns.js';

/** A process that works on turns. */
export interface Claimant {
  readonly bots: readonly string[];
  /** The name of the entry that it keeps fresh while it has turns that only it can work on. */
  readonly home: string;
}

/** A turn that is first in its thread, due, and held by nobody. */
export interface Due {
  readonly thread: string;
  /** Its place in the line: lower goes first. */
  readonly lineAt: number;
  /** Only this process may take it. */
  readonly local: boolean;
}

/** Unfinished turns as workers see them: who is next, and how many wait. */
export interface Line {
  /** In the order they should be taken. */
  due(by: Claimant, limit: number, thread?: string): Promise<Due[]>;
  /** Leases the thread's turn that is due, and counts an attempt. */
  claim(by: Claimant, thread: string, leaseMs: number): Promise<StoredTurn | undefined>;
  /** Turns that came before a time and have had neither a worker nor a card, the last in line first. */
  unserved(by: Claimant, before: number, limit: number): Promise<StoredTurn[]>;
  /** Leases one of those without counting an attempt. */
  hold(turn: StoredTurn, leaseMs: number): Promise<StoredTurn | undefined>;
  /** How many of these bots' turns are waiting for a worker, in all and in one chat. */
  waiting(bots: readonly string[], chatId?: string): Promise<{ all: number; inChat: number }>;
}

const aheadMs = 3_600_000;

export function lineIn(db: Database, now: () => number): Line {
  const heads = ({ bots, home }: Claimant): SelectQueryBuilder<Tables, 'turns', object> =>
    db
      .selectFrom('turns')
      .where('status', 'in', unfinished)
      .where('due_at', '<=', now())
      .where('bot', 'in', bots)
      .where(({ not, exists, selectFrom }) =>
        not(
          exists(
            selectFrom('turns as earlier')
              .select('earlier.seq')
              .whereRef('earlier.thread', '=', 'turns.thread')
              .where('earlier.status', 'in', unfinished)
              .whereRef('earlier.seq', '<', 'turns.seq'),
          ),
        ),
      )
      .where((is) => {
        const alive = is.selectFrom('entries').select('name').whereRef('name', '=', 'home');
        return is.or([
          is('home', 'is', null),
          is('home', '=', home),
          is.not(is.exists(alive.where('expires_at', '>', now()))),
        ]);
      });

  /** Works only if nobody has leased or changed the turn since it was read. */
  async function lease(turn: StoredTurn, attempts: number, leaseMs: number): Promise<StoredTurn | undefined> {
    const { id, status, dueAt } = turn;
    const taken = { lease: randomId(), attempts };
    const { numUpdatedRows } = await db
      .updateTable('turns')
      .set({ ...taken, due_at: now() + leaseMs })
      // Should its worker die, it goes on before any turn that has not begun.
      .$if(attempts > 0, (update) => update.set({ line_at: turn.createdAt - aheadMs }))
      .where('id', '=', id)
      // The statement may be a repeat of one whose answer was lost.
      .where((is) => is.or([is.and({ status, attempts: turn.attempts, due_at: dueAt }), is('lease', '=', taken.lease)]))
      .executeTakeFirst();
    // The last holder may have written a checkpoint or a card after the first reading.
    const query = db.selectFrom('turns').selectAll().where('id', '=', id).where('lease', '=', taken.lease);
    if (numUpdatedRows && turn.lease) return query.executeTakeFirst().then((row) => row && turnOf(row));
    return numUpdatedRows ? { ...turn, ...taken } : undefined;
  }

  return {
    async due(by, limit, thread) {
      const all = heads(by).select(['thread', 'line_at', 'home']);
      const rows = await (thread ? all.where('thread', '=', thread) : all.orderBy('line_at').limit(limit)).execute();
      return rows.map((row) => ({ thread: row.thread, lineAt: row.line_at, local: row.home !== null }));
    },
    async claim(by, thread, leaseMs) {
      const row = await heads(by).selectAll().where('thread', '=', thread).executeTakeFirst();
      return row && lease(turnOf(row), row.attempts + 1, leaseMs);
    },
    async unserved(by, before, limit) {
      const rows = await heads(by)
        .selectAll()
        .where((is) => is.and({ status: 'waiting', attempts: 0, stopped: 0 }))
        .where('progress', 'is', null)
        .where('due_at', '<', before)
        .orderBy('line_at', 'desc')
        .limit(limit)
        .execute();
      return rows.map(turnOf);
    },
    hold: (turn, leaseMs) => lease(turn, turn.attempts, leaseMs),
    async waiting(bots, chatId = '') {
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
