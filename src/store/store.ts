import type { Config } from '../config/config.js';
import { Problem } from '../problem.js';
import { type Approvals, approvalsIn } from './approvals.js';
import { type Audit, auditIn } from './audit.js';
import { type Bindings, bindingsIn } from './bindings.js';
import { type History, historyIn } from './history.js';
import { type KeyValue, keyValueIn } from './key-value.js';
import { type Line, lineIn } from './line.js';
import { type Messages, messagesIn } from './messages.js';
import { migrate, NewerStore } from './migrate.js';
import { type Outbox, outboxIn } from './outbox.js';
import { prune } from './prune.js';
import { type Records, recordsIn } from './records.js';
import type { Database, StoreEngine } from './tables.js';
import { type Turns, turnsIn } from './turns.js';

/** The truth about turns, cards, approvals and bindings, for one process or many. */
export interface Store {
  readonly turns: Turns;
  readonly line: Line;
  readonly history: History;
  readonly outbox: Outbox;
  readonly messages: Messages;
  readonly approvals: Approvals;
  readonly bindings: Bindings;
  readonly audit: Audit;
  readonly entries: KeyValue;
  /** What people have made at run time, by kind: keys, schedules, documents. */
  records<T>(kind: string): Records<T>;
  /** Everything that `work` writes through the store it is given lands together or not at all. It may be run twice. */
  together<T>(work: (store: Store) => Promise<T>): Promise<T>;
  /** Deletes what has outlived its time. */
  prune(keep: Config['keep'], signal?: AbortSignal): Promise<void>;
  close(): Promise<void>;
}

export async function openStore(url: string, now: () => number): Promise<Store> {
  const sqlite = url.startsWith('sqlite:');
  const { openEngine } = await (sqlite ? import('./sqlite.js') : import('./mysql.js'));
  let engine: StoreEngine | undefined;
  try {
    engine = await openEngine(url);
    await migrate(engine);
    return storeOn(engine.db, engine.together, now);
  } catch (error) {
    await engine?.db.destroy();
    if (error instanceof NewerStore) throw error;
    const cause = (error as Error).message.replace("The datasource's URL", 'Its URL');
    // A server's URL holds its password.
    throw new Problem('database_unreachable', `The store${sqlite ? ` ${url}` : ''} cannot be opened. ${cause}`);
  }
}

function storeOn(db: Database, together: StoreEngine['together'], now: () => number): Store {
  return {
    turns: turnsIn(db, now),
    line: lineIn(db, now),
    history: historyIn(db),
    outbox: outboxIn(db),
    messages: messagesIn(db, now),
    approvals: approvalsIn(db, now),
    bindings: bindingsIn(db),
    audit: auditIn(db, now),
    entries: keyValueIn(db, now),
    records: (kind) => recordsIn(db, kind),
    together: (work) => together((inside) => work(storeOn(inside, (nested) => nested(inside), now))),
    prune: (keep, signal) => prune(db, now(), keep, signal),
    close: () => db.destroy(),
  };
}
