import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'libsql';
import { pathOf, unreadableFile } from '../../src/datasources/database-file.js';
import { notEmpty } from './not-empty.js';
import { createTable, fillTable } from './statements.js';
import { type Shop, tableNames } from './tables.js';

/** "shop" in ASCII. It marks a file as made here. */
const applicationId = 0x73686f70;

/** Written beside its place and then renamed, so that a reader sees a whole shop or none. */
export function loadSqlite(url: string, shop: Shop): void {
  const path = pathOf(url);
  if (existsSync(path) && holdsOtherTables(path)) throw notEmpty();
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${randomUUID()}`;
  try {
    write(draft, shop);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

function write(path: string, shop: Shop): void {
  const database = new Database(path);
  try {
    database.exec(`PRAGMA journal_mode = OFF; PRAGMA foreign_keys = OFF; PRAGMA cache_size = -65536;
      PRAGMA application_id = ${applicationId}; BEGIN`);
    for (const name of tableNames) {
      database.exec(createTable(name, 'sqlite'));
      for (const statement of fillTable(name, shop, 'sqlite')) database.exec(statement);
    }
    database.exec('COMMIT');
  } finally {
    database.close();
  }
}

function holdsOtherTables(path: string): boolean {
  const others = `SELECT 1 FROM sqlite_schema, pragma_application_id
    WHERE application_id <> ${applicationId} OR (tbl_name NOT IN ('${tableNames.join("', '")}') AND name NOT GLOB 'sqlite_*')`;
  let database: Database.Database | undefined;
  try {
    database = new Database(path);
    return database.prepare(others).all().length > 0;
  } catch {
    throw unreadableFile(path, 'SQLite');
  } finally {
    database?.close();
  }
}
