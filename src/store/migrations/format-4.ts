import type { Migration } from './migration.js';

/** Web chats are stored, so any process can answer them. */
export const format4: Migration = {
  statements: ({ serial, text, options }) => [
    'alter table turns drop column home',
    `create table web_chats (id varchar(191) primary key, person varchar(320) not null, agent varchar(64) not null,
      unread integer not null, revision bigint not null, updated_at bigint not null) ${options}`,
    'create index web_chats_by_person on web_chats (person, updated_at)',
    'create index web_chats_by_age on web_chats (updated_at)',
    `create table web_messages (seq ${serial}, id char(32) not null unique, chat_id varchar(191) not null,
      title varchar(191) not null, content ${text} not null, revision bigint not null,
      created_at bigint not null) ${options}`,
    'create index web_messages_by_chat on web_messages (chat_id, seq)',
    'create index web_messages_by_age on web_messages (created_at)',
    `create table web_files (id char(32) not null, part integer not null, chat_id varchar(191) not null,
      bytes integer not null, created_at bigint not null, base64 ${text} not null, primary key (id, part)) ${options}`,
    'create index web_files_by_chat on web_files (chat_id, bytes)',
    'create index web_files_by_age on web_files (created_at)',
  ],
};
