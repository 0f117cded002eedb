import type { Selectable } from 'kysely';
import type { State } from '../agent/state.js';
import type { Memory } from '../conversation/memory.js';
import type { NewTurn, Turn } from '../conversation/turn.js';
import { digest, randomId } from '../digest.js';
import { type Database, fromJson, type Tables } from './tables.js';

/** The inbox. A turn is worked on under a lease, and a write under a lease that was lost changes nothing. */
export interface Turns {
  /** Nothing when its event was stored before. With `leaseMs` it is claimed from the start, whatever its thread holds. */
  add(turn: NewTurn, leaseMs?: number): Promise<Turn | undefined>;
  get(id: string): Promise<Turn | undefined>;
  /** The thread's oldest unfinished turn, unless it is not due or belongs to another bot. */
  claim(thread: string, bots: readonly string[], leaseMs: number): Promise<Turn | undefined>;
  /** Threads with a turn that nobody is working on. */
  dueThreads(bots: readonly string[]): Promise<string[]>;
  /** How many turns are waiting or under way, leaving out those set for later. */
  backlog(): Promise<number>;
  /** Extends leases. A turn that is missing from the answer has been lost to another worker. */
  renew(turns: readonly Turn[], leaseMs: number): Promise<{ id: string; stopped: boolean }[]>;
  /** Throws `LeaseLost`. */
  change(turn: Turn, change: TurnChange): Promise<void>;
  /** Asks the sender's unfinished turns in a thread to stop, or only the turn `id`, and returns their ids. */
  stop(thread: string, sender: string, id?: string): Promise<string[]>;
}

export interface TurnChange {
  readonly status?: Turn['status'];
  readonly state?: State;
  readonly memory?: Memory;
  readonly progress?: Turn['progress'];
  readonly privateChat?: string;
  /** Gives the lease up; the turn can be claimed again from this time. */
  readonly releaseUntil?: number;
}

export class LeaseLost extends Error {
  override readonly name = 'LeaseLost';
}

const unfinished = ['waiting', 'sending'] as const;

export function turnsIn(db: Database, now: () => number): Turns {
  const json = (value: unknown): string | undefined => (value === undefined ? undefined : JSON.stringify(value));
  return {
    async add({ bot, thread, rootId, event, dueAt }, leaseMs) {
      const row = {
        id: randomId(),
        event_key: digest(bot, event.key),
        bot,
        thread,
        chat_id: event.chatId,
        root_id: rootId ?? null,
        sender: event.senderId,
        event: JSON.stringify(event),
        status: 'waiting',
        lease: leaseMs ? randomId() : null,
        due_at: leaseMs ? now() + leaseMs : (dueAt ?? now()),
        attempts: leaseMs ? 1 : 0,
        created_at: now(),
      } as const;
      const added = await db.insertInto('turns').orIgnore().values(row).executeTakeFirst();
      return added.numInsertedOrUpdatedRows ? turnOf({ ...row, seq: Number(added.insertId) }) : undefined;
    },
    async get(id) {
      const row = await db.selectFrom('turns').selectAll().where('id', '=', id).executeTakeFirst();
      return row && turnOf(row);
    },
    async claim(thread, bots, leaseMs) {
      const head = await db
        .selectFrom('turns')
        .selectAll()
        .where('thread', '=', thread)
        .where('status', 'in', unfinished)
        .orderBy('seq')
        .limit(1)
        .executeTakeFirst();
      if (!head || head.due_at > now() || !bots.includes(head.bot)) return undefined;
      const claim = { lease: randomId(), due_at: now() + leaseMs, attempts: head.attempts + 1 };
      const { numUpdatedRows } = await db
        .updateTable('turns')
        .set(claim)
        .where((where) => where.and({ id: head.id, attempts: head.attempts, status: head.status, due_at: head.due_at }))
        .executeTakeFirst();
      return numUpdatedRows ? turnOf({ ...head, ...claim }) : undefined;
    },
    async dueThreads(bots) {
      const rows = await db
        .selectFrom('turns')
        .select('thread')
        .where('status', 'in', unfinished)
        .where('due_at', '<=', now())
        .where('bot', 'in', bots)
        .groupBy('thread')
        .orderBy((order) => order.fn.min('seq'))
        .limit(5000)
        .execute();
      return rows.map(({ thread }) => thread);
    },
    async backlog() {
      const { count } = await db
        .selectFrom('turns')
        .select((select) => select.fn.countAll().as('count'))
        .where('status', 'in', unfinished)
        .where((where) => where.or([where('due_at', '<=', now()), where('attempts', '>', 0)]))
        .executeTakeFirstOrThrow();
      return Number(count);
    },
    async renew(turns, leaseMs) {
      const ids = turns.map(({ id }) => id);
      const leases = turns.map(({ lease }) => lease);
      await db
        .updateTable('turns')
        .set({ due_at: now() + leaseMs })
        .where('id', 'in', ids)
        .where('lease', 'in', leases)
        .execute();
      const held = await db
        .selectFrom('turns')
        .select(['id', 'stopped'])
        .where('id', 'in', ids)
        .where('lease', 'in', leases)
        .execute();
      return held.map(({ id, stopped }) => ({ id, stopped: stopped === 1 }));
    },
    async change(turn, { status, state, memory, progress, privateChat, releaseUntil }) {
      const { numUpdatedRows } = await db
        .updateTable('turns')
        .set({ status, state: json(state), memory: json(memory), progress: json(progress), private_chat: privateChat })
        .$if(releaseUntil !== undefined, (update) => update.set({ lease: null, due_at: releaseUntil }))
        .where((where) => where.and({ id: turn.id, lease: turn.lease }))
        .executeTakeFirst();
      if (!numUpdatedRows) throw new LeaseLost(`Turn ${turn.id} has passed to another worker.`);
    },
    async stop(thread, sender, id) {
      const rows = await db
        .selectFrom('turns')
        .select('id')
        .where((where) => where.and({ thread, sender, status: 'waiting', ...(id && { id }) }))
        .execute();
      const ids = rows.map((row) => row.id);
      if (ids.length > 0) await db.updateTable('turns').set({ stopped: 1 }).where('id', 'in', ids).execute();
      return ids;
    },
  };
}

type TurnRow = Selectable<Tables['turns']>;
type LaterColumn = 'stopped' | 'progress' | 'state' | 'memory' | 'private_chat';

export function turnOf(row: Omit<TurnRow, LaterColumn> & Partial<TurnRow>): Turn {
  return {
    id: row.id,
    seq: row.seq,
    bot: row.bot,
    thread: row.thread,
    rootId: row.root_id ?? undefined,
    event: JSON.parse(row.event),
    status: row.status,
    lease: row.lease ?? '',
    attempts: row.attempts,
    stopped: row.stopped === 1,
    progress: fromJson(row.progress),
    state: fromJson(row.state),
    memory: fromJson(row.memory),
    createdAt: row.created_at,
  };
}
