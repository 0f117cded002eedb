import pg from 'pg';
import { preferTls } from '../../src/datasources/connection/prefer-tls.js';
import { parseServerUrl, type ServerUrl } from '../../src/datasources/connection/server-url.js';
import { clientConfig } from '../../src/datasources/postgres/client-config.js';
import { postgresErrorToProblem } from '../../src/datasources/postgres/problems.js';
import { databaseNotEmptyProblem } from './not-empty.js';
import { createShopTableSql, fillShopTableStatements } from './statements.js';
import { type ShopData, shopTableNames } from './tables.js';

const anyTableSql = `SELECT 1 FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE n.nspname !~ '^(pg_|information_schema$)' LIMIT 1`;

export async function loadPostgres(text: string, shop: ShopData): Promise<void> {
  const url = parseServerUrl(text);
  const client = await preferTls(url, connect)().catch((error: Error) => {
    throw postgresErrorToProblem(error, '', url.database);
  });
  try {
    if ((await client.query(anyTableSql)).rows.length > 0) throw databaseNotEmptyProblem();
    await client.query('BEGIN');
    for (const name of shopTableNames) {
      await client.query(createShopTableSql(name, 'postgres'));
      for (const statement of fillShopTableStatements(name, shop, 'postgres')) await client.query(statement);
    }
    await client.query('COMMIT');
  } finally {
    await client.end();
  }
}

async function connect(url: ServerUrl): Promise<pg.Client> {
  const client = new pg.Client(clientConfig(url));
  await client.connect().catch((error: Error) => {
    client.connection.stream.destroy();
    throw error;
  });
  return client;
}
