import type { StoreDatabase } from './tables.js';

export interface OutboxEntry<Item> {
  readonly position: number;
  readonly item: Item;
  /** How often it has failed. */
  readonly tries: number;
}

/** What finished turns still have to send, in order. */
export interface OutboxStore<Item> {
  put(turnId: string, items: readonly Item[]): Promise<void>;
  list(turnId: string): Promise<OutboxEntry<Item>[]>;
  recordFailure(turnId: string, entry: OutboxEntry<Item>): Promise<void>;
  remove(turnId: string, entry: OutboxEntry<Item>): Promise<void>;
}

export function createOutboxStore<Item>(db: StoreDatabase): OutboxStore<Item> {
  return {
    async put(turnId, items) {
      const rows = items.map((item, position) => ({ turn_id: turnId, position, item: JSON.stringify(item) }));
      if (rows.length > 0) await db.insertInto('outbox').values(rows).execute();
    },
    async list(turnId) {
      const rows = await db
        .selectFrom('outbox')
        .selectAll()
        .where('turn_id', '=', turnId)
        .orderBy('position')
        .execute();
      return rows.map(({ position, item, tries }) => ({ position, item: JSON.parse(item), tries }));
    },
    async recordFailure(turnId, { position, tries }) {
      await db
        .updateTable('outbox')
        .set({ tries: tries + 1 })
        .where('turn_id', '=', turnId)
        .where('position', '=', position)
        .execute();
    },
    async remove(turnId, { position }) {
      await db.deleteFrom('outbox').where('turn_id', '=', turnId).where('position', '=', position).execute();
    },
  };
}
