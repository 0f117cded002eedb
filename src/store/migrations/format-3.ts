import type { Migration } from './migration.js';

/** A chat can be bound to several agents. */
export const format3: Migration = {
  statements: ({ options }) => [
    `create table chat_agents (bot varchar(64) not null, chat_id varchar(191) not null, agent varchar(64) not null,
      primary key (bot, chat_id, agent)) ${options}`,
    // An upgrade that was interrupted after its last statement runs again, and needs a table to copy from.
    'create table if not exists bindings (bot varchar(64), chat_id varchar(191), agent varchar(64))',
    'replace into chat_agents (bot, chat_id, agent) select bot, chat_id, agent from bindings',
    'drop table bindings',
  ],
};
