import type { Config } from '../config/config.js';
import { type Approvals, approvalsIn } from './approvals.js';
import { type Audit, auditIn } from './audit.js';
import { type Bindings, bindingsIn } from './bindings.js';
import { type History, historyIn } from './history.js';
import { type KeyValue, keyValueIn } from './key-value.js';
import { type Messages, messagesIn } from './messages.js';
import { migrate } from './migrate.js';
import { type Outbox, outboxIn } from './outbox.js';
import { type Records, recordsIn } from './records.js';
import type { Database } from './tables.js';
import { type Turns, turnsIn } from './turns.js';

/** The truth about turns, cards, approvals and bindings, for one process or many. */
export interface Store {
  readonly turns: Turns;
  readonly history: History;
  readonly outbox: Outbox;
  readonly messages: Messages;
  readonly approvals: Approvals;
  readonly bindings: Bindings;
  readonly audit: Audit;
  readonly entries: KeyValue;
  /** What people have made at run time, by kind: keys, schedules, documents. */
  records<T>(kind: string): Records<T>;
  /** Everything that `work` writes through the store it is given lands together or not at all. */
  together<T>(work: (store: Store) => Promise<T>): Promise<T>;
  /** Deletes what has outlived its time. */
  prune(keep: Config['keep']): Promise<void>;
  close(): Promise<void>;
}

export async function openStore(url: string, now: () => number): Promise<Store> {
  const { openEngine } = await (url.startsWith('sqlite:') ? import('./sqlite.js') : import('./mysql.js'));
  const engine = openEngine(url);
  try {
    await migrate(engine);
  } catch (error) {
    await engine.db.destroy();
    throw error;
  }
  return storeOn(engine.db, now);
}

function storeOn(db: Database, now: () => number): Store {
  return {
    turns: turnsIn(db, now),
    history: historyIn(db),
    outbox: outboxIn(db),
    messages: messagesIn(db, now),
    approvals: approvalsIn(db, now),
    bindings: bindingsIn(db),
    audit: auditIn(db, now),
    entries: keyValueIn(db, now),
    records: (kind) => recordsIn(db, kind),
    together: (work) => db.transaction().execute((transaction) => work(storeOn(transaction, now))),
    async prune(keep) {
      const old = now() - keep.threads;
      await db.deleteFrom('entries').where('expires_at', '<', now()).execute();
      await db.deleteFrom('turns').where('created_at', '<', old).where('due_at', '<', old).execute();
      await db
        .deleteFrom('outbox')
        .where((where) =>
          where.not(where.exists(where.selectFrom('turns').select('id').whereRef('id', '=', 'turn_id'))),
        )
        .execute();
      await db.deleteFrom('messages').where('created_at', '<', old).execute();
      await db.deleteFrom('approvals').where('created_at', '<', old).execute();
      await db
        .deleteFrom('audit')
        .where('at', '<', now() - keep.audit)
        .execute();
    },
    close: () => db.destroy(),
  };
}
