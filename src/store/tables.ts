import type { Generated, Kysely } from 'kysely';

/** Times are epoch milliseconds, flags are 0 or 1, and structured values are JSON text. */
export interface StoreTables {
  store_format: { version: number };
  turns: {
    seq: Generated<number>;
    id: string;
    event_key: string;
    bot: string;
    thread: string;
    chat_id: string;
    root_id: string | null;
    sender: string;
    event: string;
    status: 'waiting' | 'sending' | 'done';
    lease: string | null;
    /** Nobody claims the turn before this: it is leased, backing off, or set for later. */
    due_at: number;
    /** Orders the turns that are due, so that chats get a fair share. */
    line_at: number;
    attempts: Generated<number>;
    stopped: Generated<number>;
    progress: string | null;
    state: string | null;
    memory: string | null;
    private_chat: string | null;
    created_at: number;
  };
  outbox: { turn_id: string; position: number; item: string; tries: Generated<number> };
  messages: {
    bot: string;
    chat_id: string;
    message_id: string;
    reply_id: string;
    turn_id: string;
    card: string;
    created_at: number;
  };
  approvals: {
    id: string;
    approval: string;
    decision: string | null;
    used_by: string | null;
    created_at: number;
  };
  chat_agents: { bot: string; chat_id: string; agent: string };
  audit: {
    seq: Generated<number>;
    at: number;
    trace_id: string;
    action: string;
    person: string;
    email: string | null;
    agent: string | null;
    about: string | null;
    outcome: string;
    route: string | null;
    /** To two significant digits, so that a day's timings make a short histogram. */
    ms: number | null;
    tokens: number;
    /** The start of its question, in lower case. */
    words: string | null;
    record: string;
  };
  records: { kind: string; name: string; value: string; revision: number };
  entries: { name: string; value: string; expires_at: number };
  web_chats: { id: string; person: string; agent: string; unread: number; revision: number; updated_at: number };
  web_messages: {
    seq: Generated<number>;
    id: string;
    chat_id: string;
    title: string;
    content: string;
    revision: number;
    created_at: number;
  };
  web_files: { id: string; part: number; chat_id: string; bytes: number; created_at: number; base64: string };
}

export type StoreDatabase = Kysely<StoreTables>;

/** What differs between SQLite and MySQL as a store. */
export interface StoreEngine {
  readonly db: StoreDatabase;
  /** DDL fragments: an auto-increment key, a large text type, and the table options of CREATE TABLE. */
  readonly ddl: { readonly serial: string; readonly text: string; readonly options: string };
  /** Whether a DDL statement failed only because an upgrade that was cut short had run it already. */
  isAlreadyApplied(error: unknown): boolean;
  /** A transaction. `work` may be run more than once. */
  transaction<T>(work: (db: StoreDatabase) => Promise<T>): Promise<T>;
  /** Runs `work` while no other process can. */
  withExclusiveLock(work: (db: StoreDatabase) => Promise<void>): Promise<void>;
  /** Commits some writes together, on the connection that `withExclusiveLock` gave. */
  writeBatch(locked: StoreDatabase, work: (db: StoreDatabase) => Promise<void>): Promise<void>;
}

export function fromJson<T>(text: string | null | undefined): T | undefined {
  return text ? (JSON.parse(text) as T) : undefined;
}
