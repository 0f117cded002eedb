import { realpathSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { Config, DatasourceConfig, ModelConfig } from '../config/config.js';
import type { Desk } from '../conversation/desk.js';
import { fileIdentity, pathOf } from '../datasources/database-file.js';
import type { Schema } from '../datasources/schema.js';
import { chatModel } from '../llm/chat-model.js';
import { refusal } from './refusal.js';
import { keyFileOf } from './vault.js';

/** DuckDB and the file engine would read any text, such as `.env`, as a table. */
const dataFile = /\.(duckdb|ddb|db|csv|tsv|xlsx|parquet)$/i;
const modelPatienceMs = 20_000;

/** Connects to a datasource that an admin has typed and reads its schema, unless it is one of our own files. */
export async function tryDatasource({ workspace }: Desk, entry: DatasourceConfig): Promise<Schema> {
  if (/^(sqlite|duckdb|file):/.test(entry.url)) checkPath(entry.url, workspace.config());
  const source = await workspace.tryOut(entry);
  await source.refresh(true);
  const schema = await source.schema();
  // This knows a store by any address, and a copy of one too.
  if (schema.tables.some(({ path }) => path[1] === 'store_format')) throw refusal('own_store', 'url');
  return schema;
}

/** One small request. Rejects with a `Problem`. */
export async function tryModel(role: string, entry: ModelConfig): Promise<void> {
  const model = chatModel({ ...entry, timeout: Math.min(entry.timeout, modelPatienceMs) });
  if (role === 'embedding') await model.embed(['ping']);
  else
    await model.complete({
      messages: [{ role: 'user', content: 'Reply with OK.' }],
      signal: new AbortController().signal,
    });
}

function checkPath(url: string, config: Config): void {
  const path = pathOf(url);
  if (!isAbsolute(path)) throw refusal('relative_path', 'url');
  const store = pathOf(config.store);
  const own = [store, `${store}-wal`, `${store}-shm`, keyFileOf(config) ?? store].map(fileIdentity);
  const identity = fileIdentity(path);
  if (identity && own.includes(identity)) throw refusal('own_store', 'url');
  if (url.startsWith('sqlite:')) return;
  if (!dataFile.test(identity ? realpathSync(path) : path)) throw refusal('not_data_file', 'url');
}
