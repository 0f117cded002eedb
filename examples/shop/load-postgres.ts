import pg from 'pg';
import { clientConfig } from '../../src/datasources/postgres/client-config.js';
import { problemOf } from '../../src/datasources/postgres/problems.js';
import { preferTls } from '../../src/datasources/prefer-tls.js';
import { parseServerUrl, type ServerUrl } from '../../src/datasources/server-url.js';
import { notEmpty } from './not-empty.js';
import { createTable, fillTable } from './statements.js';
import { type Shop, tableNames } from './tables.js';

const anyTable = `SELECT 1 FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE n.nspname !~ '^(pg_|information_schema$)' LIMIT 1`;

export async function loadPostgres(text: string, shop: Shop): Promise<void> {
  const url = parseServerUrl(text);
  const client = await preferTls(url, connect)().catch((error: Error) => {
    throw problemOf(error, '', url.database);
  });
  try {
    if ((await client.query(anyTable)).rows.length > 0) throw notEmpty();
    await client.query('BEGIN');
    for (const name of tableNames) {
      await client.query(createTable(name, 'postgres'));
      for (const statement of fillTable(name, shop, 'postgres')) await client.query(statement);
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
