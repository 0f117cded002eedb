import { Problem } from '../base/problem.js';
import { type ApprovalStore, createApprovalStore } from './approvals.js';
import { type AuditStore, createAuditStore } from './audit.js';
import { type BindingStore, createBindingStore } from './bindings.js';
import { createKeyValueStore, type KeyValueStore } from './key-value.js';
import { createMessageStore, type MessageStore } from './messages.js';
import { migrate, NewerStoreError } from './migrate.js';
import { createOutboxStore, type OutboxStore } from './outbox.js';
import type { StorePayloads } from './payloads.js';
import { pruneStore } from './prune.js';
import { createRecordStore, type RecordStore } from './records.js';
import type { RetentionConfig } from './store-config.js';
import type { StoreDatabase, StoreEngine } from './tables.js';
import { createTurnHistoryStore, type TurnHistoryStore } from './turn-history.js';
import { createTurnQueue, type TurnQueue } from './turn-queue.js';
import { createTurnReader, createTurnStore, type StateReader, type TurnReader, type TurnStore } from './turns.js';
import { createWebChatStore, type WebChatStore } from './web-chats.js';
import { createWebFileStore, type WebFileStore } from './web-files.js';

/** The truth about turns, cards, approvals and bindings, for one process or many. */
export interface Store<Payloads extends StorePayloads = StorePayloads> {
  readonly turns: TurnStore<Payloads['turn']>;
  readonly turnQueue: TurnQueue<Payloads['turn']>;
  readonly history: TurnHistoryStore<Payloads['turn']>;
  readonly outbox: OutboxStore<Payloads['outboxItem']>;
  readonly messages: MessageStore<Payloads['card']>;
  readonly approvals: ApprovalStore<Payloads['approval'], Payloads['decision']>;
  readonly bindings: BindingStore;
  readonly audit: AuditStore<Payloads['auditRecord']>;
  readonly entries: KeyValueStore;
  webChats<Content>(): WebChatStore<Content>;
  readonly webFiles: WebFileStore;
  /** What people have made at run time, by kind: keys, schedules, documents. */
  records<T>(kind: string): RecordStore<T>;
  /** Runs `work` in a transaction; it must write through the store that it is given. It may run more than once. */
  transaction<T>(work: (store: Store<Payloads>) => Promise<T>): Promise<T>;
  /** Deletes expired rows. */
  prune(keep: RetentionConfig, signal?: AbortSignal): Promise<void>;
  close(): Promise<void>;
}

export async function openStore<Payloads extends StorePayloads>(
  url: string,
  now: () => number,
  readState: StateReader<Payloads['turn']> = (stored) => stored,
): Promise<Store<Payloads>> {
  const sqlite = url.startsWith('sqlite:');
  const { openStoreEngine: openEngine } = await (sqlite ? import('./sqlite.js') : import('./mysql.js'));
  let engine: StoreEngine | undefined;
  try {
    engine = await openEngine(url);
    await migrate(engine);
    return createStore(engine.db, engine.transaction, now, createTurnReader(readState));
  } catch (error) {
    await engine?.db.destroy();
    if (error instanceof NewerStoreError) throw error;
    // A server's URL holds its password.
    throw new Problem('store_unavailable', { url: sqlite ? url : undefined, reason: (error as Error).message });
  }
}

function createStore<Payloads extends StorePayloads>(
  db: StoreDatabase,
  transaction: StoreEngine['transaction'],
  now: () => number,
  readTurn: TurnReader<Payloads['turn']>,
): Store<Payloads> {
  return {
    turns: createTurnStore(db, now, readTurn),
    turnQueue: createTurnQueue(db, now, readTurn),
    history: createTurnHistoryStore(db, readTurn),
    outbox: createOutboxStore(db),
    messages: createMessageStore(db, now),
    approvals: createApprovalStore(db, now),
    bindings: createBindingStore(db),
    audit: createAuditStore(db, now),
    entries: createKeyValueStore(db, now),
    webChats: () => createWebChatStore(db, now),
    webFiles: createWebFileStore(db, now),
    records: (kind) => createRecordStore(db, kind),
    transaction: (work) =>
      transaction((transactionDb) =>
        work(createStore(transactionDb, (nested) => nested(transactionDb), now, readTurn)),
      ),
    prune: (keep, signal) => pruneStore(db, now(), keep, signal),
    close: () => db.destroy(),
  };
}
