import { createConnection, type RowDataPacket } from 'mysql2/promise';
import { preferTls } from '../../src/datasources/connection/prefer-tls.js';
import { parseServerUrl, type ServerUrl } from '../../src/datasources/connection/server-url.js';
import { connectionOptions } from '../../src/datasources/mysql/connection-options.js';
import { mysqlErrorToProblem } from '../../src/datasources/mysql/problems.js';
import { databaseNotEmptyProblem } from './not-empty.js';
import { createShopTableSql, fillShopTableStatements } from './statements.js';
import { type ShopData, shopTableNames } from './tables.js';

export async function loadMysql(text: string, shop: ShopData): Promise<void> {
  const url = parseServerUrl(text);
  const connect = preferTls(url, (chosen: ServerUrl) => createConnection(connectionOptions(chosen)));
  const connection = await connect().catch((error: Error) => {
    throw mysqlErrorToProblem(error, '', url.database);
  });
  const created: string[] = [];
  try {
    const [existing] = await connection.query<RowDataPacket[]>('SHOW TABLES');
    if (existing.length > 0) throw databaseNotEmptyProblem();
    await connection.query('SET foreign_key_checks = 0');
    for (const name of shopTableNames) {
      await connection.query(createShopTableSql(name, 'mysql'));
      created.push(name);
      for (const statement of fillShopTableStatements(name, shop, 'mysql')) await connection.query(statement);
    }
  } catch (error) {
    // MySQL cannot roll back CREATE TABLE, and leftover tables would block the next attempt.
    if (created.length > 0) await connection.query(`DROP TABLE ${created.join(', ')}`);
    throw error;
  } finally {
    await connection.end();
  }
}
