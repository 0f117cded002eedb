import { sql } from 'kysely';
import type { StoreDatabase, StoreEngine } from './tables.js';

/**
 * Entry N upgrades a store from format N to format N + 1. A released entry never changes. MySQL cannot roll DDL back,
 * so each statement must be safe to run again after an interrupted upgrade.
 */
const migrations: readonly ((ddl: StoreEngine['ddl']) => readonly string[])[] = [
  ({ serial, text, options }) => [
    `create table turns (seq ${serial}, id char(32) not null unique, event_key char(32) not null unique,
      bot varchar(64) not null, thread char(32) not null, chat_id varchar(191) not null, root_id varchar(191),
      sender varchar(320) not null, event ${text} not null, status varchar(16) not null, lease char(32),
      due_at bigint not null, line_at bigint not null, home varchar(191),
      attempts integer not null default 0, stopped integer not null default 0,
      progress ${text}, state ${text}, memory ${text}, private_chat varchar(191), created_at bigint not null) ${options}`,
    'create index turns_by_thread on turns (thread, status, seq)',
    'create index turns_by_due on turns (status, due_at, bot, chat_id)',
    'create index turns_by_root on turns (chat_id, root_id, seq)',
    'create index turns_by_sender on turns (sender, created_at)',
    'create index turns_by_age on turns (created_at)',
    `create table outbox (turn_id char(32) not null, position integer not null, letter ${text} not null,
      tries integer not null default 0, primary key (turn_id, position)) ${options}`,
    `create table messages (bot varchar(64) not null, chat_id varchar(191) not null, message_id varchar(191) not null,
      reply_id varchar(50) not null, turn_id char(32) not null, card ${text} not null, created_at bigint not null,
      primary key (bot, chat_id, message_id)) ${options}`,
    'create index messages_by_turn on messages (turn_id)',
    'create index messages_by_age on messages (created_at)',
    `create table approvals (id char(32) primary key, approval ${text} not null, decision ${text},
      used_by char(32), created_at bigint not null) ${options}`,
    'create index approvals_by_age on approvals (created_at)',
    `create table bindings (bot varchar(64) not null, chat_id varchar(191) not null, agent varchar(64) not null,
      primary key (bot, chat_id)) ${options}`,
    `create table audit (seq ${serial}, at bigint not null, trace_id char(32) not null, action varchar(32) not null,
      person varchar(320) not null, email varchar(320), agent varchar(64), about char(32), outcome varchar(32) not null,
      route varchar(16), ms integer, tokens integer not null, words varchar(500), record ${text} not null) ${options}`,
    // Searches and usage figures are read from this index alone.
    'create index audit_by_age on audit (at, seq, action, outcome, agent, route, ms, tokens, words)',
    'create index audit_by_person on audit (person, at)',
    'create index audit_by_email on audit (email, at)',
    'create index audit_by_subject on audit (about)',
    'create index audit_by_agent on audit (agent, at, tokens)',
    'create index audit_by_trace on audit (trace_id)',
    `create table records (kind varchar(100) not null, name varchar(191) not null, value ${text} not null,
      revision bigint not null, primary key (kind, name)) ${options}`,
    `create table entries (name varchar(191) primary key, value ${text} not null, expires_at bigint not null) ${options}`,
    'create index entries_by_expiry on entries (expires_at)',
  ],
];

export const storeFormat = migrations.length;

export class NewerStoreError extends Error {
  override readonly name = 'NewerStoreError';
}

/** Brings a store up to this release's format. Safe when several processes start at once. */
export async function migrate(engine: StoreEngine, upTo: number = storeFormat): Promise<void> {
  // A store that is up to date needs no lock, and no right to create tables.
  if ((await readStoreFormat(engine.db).catch(() => 0)) === upTo) return;
  await engine.withExclusiveLock(async (db) => {
    await sql`create table if not exists store_format (version integer primary key)`.execute(db);
    for (let format = await readStoreFormat(db); format < upTo; format++) {
      for (const statement of migrations[format]?.(engine.ddl) ?? []) {
        await sql
          .raw(statement)
          .execute(db)
          .catch((error: unknown) => engine.isAlreadyApplied(error) || Promise.reject(error));
      }
      await db
        .insertInto('store_format')
        .values({ version: format + 1 })
        .execute();
    }
  });
}

async function readStoreFormat(db: StoreDatabase): Promise<number> {
  const row = await db.selectFrom('store_format').select('version').orderBy('version', 'desc').executeTakeFirst();
  const format = row?.version ?? 0;
  if (format <= storeFormat) return format;
  throw new NewerStoreError(
    `The store has format ${format}, from a newer release; this one reads up to ${storeFormat}. Upgrade Tabletalk.`,
  );
}
