import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'libsql';
import { filePathFromUrl, unreadableFileProblem } from '../../src/datasources/connection/database-file.js';
import { databaseNotEmptyProblem } from './not-empty.js';
import { createShopTableSql, fillShopTableStatements } from './statements.js';
import { type ShopData, shopTableNames } from './tables.js';

/** "shop" in ASCII. It marks a file as created by this loader. */
const applicationId = 0x73686f70;

/** Writes a temporary file and then renames it, so that a reader never sees a partly written database. */
export function loadSqlite(url: string, shop: ShopData): void {
  const path = filePathFromUrl(url);
  if (existsSync(path) && hasOtherTables(path)) throw databaseNotEmptyProblem();
  mkdirSync(dirname(path), { recursive: true });
  const temporaryPath = `${path}.${randomUUID()}`;
  try {
    writeDatabase(temporaryPath, shop);
    renameSync(temporaryPath, path);
  } finally {
    rmSync(temporaryPath, { force: true });
  }
}

function writeDatabase(path: string, shop: ShopData): void {
  const database = new Database(path);
  try {
    database.exec(`PRAGMA journal_mode = OFF; PRAGMA foreign_keys = OFF; PRAGMA cache_size = -65536;
      PRAGMA application_id = ${applicationId}; BEGIN`);
    for (const name of shopTableNames) {
      database.exec(createShopTableSql(name, 'sqlite'));
      for (const statement of fillShopTableStatements(name, shop, 'sqlite')) database.exec(statement);
    }
    database.exec('COMMIT');
  } finally {
    database.close();
  }
}

function hasOtherTables(path: string): boolean {
  const otherTablesSql = `SELECT 1 FROM sqlite_schema, pragma_application_id
    WHERE application_id <> ${applicationId} OR (tbl_name NOT IN ('${shopTableNames.join("', '")}') AND name NOT GLOB 'sqlite_*')`;
  let database: Database.Database | undefined;
  try {
    database = new Database(path);
    return database.prepare(otherTablesSql).all().length > 0;
  } catch {
    throw unreadableFileProblem(path, 'SQLite');
  } finally {
    database?.close();
  }
}
