import { createConnection, type RowDataPacket } from 'mysql2/promise';
import { connectionOptions } from '../../src/datasources/mysql/connection-options.js';
import { problemOf } from '../../src/datasources/mysql/problems.js';
import { preferTls } from '../../src/datasources/prefer-tls.js';
import { parseServerUrl, type ServerUrl } from '../../src/datasources/server-url.js';
import { notEmpty } from './not-empty.js';
import { createTable, fillTable } from './statements.js';
import { type Shop, tableNames } from './tables.js';

export async function loadMysql(text: string, shop: Shop): Promise<void> {
  const url = parseServerUrl(text);
  const connect = preferTls(url, (chosen: ServerUrl) => createConnection(connectionOptions(chosen)));
  const connection = await connect().catch((error: Error) => {
    throw problemOf(error, '', url.database);
  });
  const created: string[] = [];
  try {
    const [existing] = await connection.query<RowDataPacket[]>('SHOW TABLES');
    if (existing.length > 0) throw notEmpty();
    await connection.query('SET foreign_key_checks = 0');
    for (const name of tableNames) {
      await connection.query(createTable(name, 'mysql'));
      created.push(name);
      for (const statement of fillTable(name, shop, 'mysql')) await connection.query(statement);
    }
  } catch (error) {
    // MySQL cannot roll back a CREATE TABLE, and half a shop would block the next try.
    if (created.length > 0) await connection.query(`DROP TABLE ${created.join(', ')}`);
    throw error;
  } finally {
    await connection.end();
  }
}
