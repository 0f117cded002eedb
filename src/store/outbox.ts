import type { Letter } from '../conversation/letter.js';
import type { Database } from './tables.js';

export interface Outgoing {
  readonly position: number;
  readonly letter: Letter;
  /** How often it has failed. */
  readonly tries: number;
}

/** What finished turns still have to send, in order. */
export interface Outbox {
  put(turnId: string, letters: readonly Letter[]): Promise<void>;
  of(turnId: string): Promise<Outgoing[]>;
  failed(turnId: string, outgoing: Outgoing): Promise<void>;
  remove(turnId: string, outgoing: Outgoing): Promise<void>;
}

export function outboxIn(db: Database): Outbox {
  return {
    async put(turnId, letters) {
      const rows = letters.map((letter, position) => ({ turn_id: turnId, position, letter: JSON.stringify(letter) }));
      if (rows.length > 0) await db.insertInto('outbox').values(rows).execute();
    },
    async of(turnId) {
      const rows = await db
        .selectFrom('outbox')
        .selectAll()
        .where('turn_id', '=', turnId)
        .orderBy('position')
        .execute();
      return rows.map(({ position, letter, tries }) => ({ position, letter: JSON.parse(letter), tries }));
    },
    async failed(turnId, { position, tries }) {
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
