import type { Selectable } from 'kysely';
import { digest, randomId } from '../base/digest.js';
import { memoize } from '../base/memoize.js';
import type { MessageRef, TurnPayloads } from './payloads.js';
import { fromJson, type StoreDatabase, type StoreTables } from './tables.js';

/** The inbox. A turn is worked on under a lease, and a write under a lease that was lost changes nothing. */
export interface TurnStore<Payloads extends TurnPayloads> {
  /**
   * Returns undefined if the event is already stored. With `leaseMs` the turn is claimed at once, even if its thread
   * has earlier turns.
   */
  add(turn: NewStoredTurn<Payloads>, leaseMs?: number): Promise<StoredTurn<Payloads> | undefined>;
  get(id: string): Promise<StoredTurn<Payloads> | undefined>;
  /** How many turns are waiting or under way, leaving out those set for later. */
  backlog(): Promise<number>;
  /** Extends leases. A turn that is missing from the answer has been lost to another worker. */
  renew(turns: readonly TurnLease[], leaseMs: number): Promise<{ id: string; stopped: boolean }[]>;
  /** Throws `LeaseLost`. */
  update(turn: TurnLease, change: TurnChange<Payloads>): Promise<void>;
  /** Asks the sender's unfinished turns in a thread to stop, or only the turn `id`, and returns their ids. */
  stop(thread: string, sender: string, id?: string): Promise<string[]>;
}

export interface NewStoredTurn<Payloads extends TurnPayloads> {
  readonly bot: string;
  /** Turns of one thread are worked on one at a time, in order. */
  readonly thread: string;
  /** The first message of the platform's own thread. */
  readonly rootId?: string;
  readonly event: Payloads['event'];
  readonly dueAt?: number;
  /** Its position in the queue, if that differs from its due time. */
  readonly lineAt?: number;
}

export interface StoredTurn<Payloads extends TurnPayloads> extends NewStoredTurn<Payloads> {
  /** Also its trace id. */
  readonly id: string;
  readonly seq: number;
  readonly status: TurnStatus;
  readonly lease: string;
  readonly attempts: number;
  readonly stopped: boolean;
  readonly progress?: ProgressCard;
  /** The last checkpoint while it runs, and how it ended afterwards. */
  readonly state?: Payloads['state'];
  readonly memory?: Payloads['memory'];
  readonly createdAt: number;
}

type TurnStatus = StoreTables['turns']['status'];

/** The progress card that the answer is to replace; `tried` when it is not known to have arrived. */
type ProgressCard = MessageRef | 'tried';

interface TurnLease {
  readonly id: string;
  readonly lease: string;
}

interface TurnChange<Payloads extends TurnPayloads> {
  readonly status?: TurnStatus;
  readonly event?: Payloads['event'];
  readonly state?: Payloads['state'];
  readonly memory?: Payloads['memory'];
  /** Null says that no card was left after all. */
  readonly progress?: ProgressCard | null;
  readonly privateChat?: string;
  /** Gives the lease up; the turn can be claimed again from this time. */
  readonly releaseUntil?: number;
}

export class LeaseLostError extends Error {
  override readonly name = 'LeaseLostError';
}

export const unfinishedStatuses = ['waiting', 'sending'] as const;

export function createTurnStore<Payloads extends TurnPayloads>(
  db: StoreDatabase,
  now: () => number,
  rowToTurn: TurnReader<Payloads>,
): TurnStore<Payloads> {
  const json = (value: unknown): string | null | undefined => (value === null ? null : JSON.stringify(value));

  async function get(id: string): Promise<StoredTurn<Payloads> | undefined> {
    const row = await db.selectFrom('turns').selectAll().where('id', '=', id).executeTakeFirst();
    return row && rowToTurn(row);
  }

  return {
    get,
    async add({ bot, thread, rootId, event, dueAt, lineAt }, leaseMs) {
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
        line_at: lineAt ?? dueAt ?? now(),
        attempts: leaseMs ? 1 : 0,
        created_at: now(),
      } as const;
      const added = await db.insertInto('turns').orIgnore().values(row).executeTakeFirst();
      // The duplicate may be this same row, stored by an earlier try whose response was lost.
      return added.numInsertedOrUpdatedRows ? rowToTurn({ ...row, seq: Number(added.insertId) }) : get(row.id);
    },
    async backlog() {
      const { count } = await db
        .selectFrom('turns')
        .select((select) => select.fn.countAll().as('count'))
        .where('status', 'in', unfinishedStatuses)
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
    async update(turn, { status, event, state, memory, progress, privateChat, releaseUntil }) {
      const { numUpdatedRows } = await db
        .updateTable('turns')
        .set({
          status,
          event: event && JSON.stringify(event),
          state: json(state),
          memory: json(memory),
          progress: json(progress),
          private_chat: privateChat,
        })
        .$if(releaseUntil !== undefined, (update) => update.set({ lease: null, due_at: releaseUntil }))
        .where((where) => where.and({ id: turn.id, lease: turn.lease }))
        .executeTakeFirst();
      if (!numUpdatedRows) throw new LeaseLostError(`Turn ${turn.id} has passed to another worker.`);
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

type TurnRow = Selectable<StoreTables['turns']>;
type LaterColumn = 'stopped' | 'progress' | 'state' | 'memory' | 'private_chat';

export type TurnReader<Payloads extends TurnPayloads> = (
  row: Omit<TurnRow, LaterColumn> & Partial<TurnRow>,
) => StoredTurn<Payloads>;

/** Checks a turn's stored state. Returns undefined if it cannot be used. */
export type StateReader<Payloads extends TurnPayloads> = (
  stored: unknown,
  turnId: string,
) => Payloads['state'] | undefined;

export function createTurnReader<Payloads extends TurnPayloads>(
  readState: StateReader<Payloads>,
): TurnReader<Payloads> {
  // Checking a state costs more than reading its row, and most readers of earlier turns never look at it.
  const stateOf = memoize(({ id, state }: Parameters<TurnReader<Payloads>>[0]) =>
    state ? readState(JSON.parse(state), id) : undefined,
  );
  return (row) => ({
    id: row.id,
    seq: row.seq,
    bot: row.bot,
    thread: row.thread,
    rootId: row.root_id ?? undefined,
    event: JSON.parse(row.event),
    status: row.status,
    lease: row.lease ?? '',
    dueAt: row.due_at,
    attempts: row.attempts,
    stopped: row.stopped === 1,
    progress: fromJson(row.progress),
    get state() {
      return stateOf(row);
    },
    memory: fromJson(row.memory),
    createdAt: row.created_at,
  });
}
