import { realpathSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { Log } from '../../base/log.js';
import { fileIdentity, filePathFromUrl } from '../../datasources/connection/database-file.js';
import type { DatasourceConfig } from '../../datasources/datasource-config.js';
import { listSourcePaths } from '../../datasources/file/source-files.js';
import { fileUrlPattern } from '../../datasources/file-url.js';
import type { ModelConfig } from '../../llm/model-config.js';
import type { Schema } from '../../sql/schema.js';
import { tryModel } from '../check/check-llm.js';
import type { Config } from '../config/config.js';
import type { Workspace } from '../workspace/workspace.js';
import { formError } from './form-error.js';
import { keyFilePath } from './secret-encryption.js';

/** DuckDB and the file engine would read any text, such as `.env`, as a table. */
const dataFilePattern = /\.(duckdb|ddb|db|csv|tsv|tab|xls[xm]?|parquet)$/i;
const modelTimeoutMs = 20_000;

/** Connects to a datasource that an admin has typed and reads its schema, unless it is one of our own files. */
export async function testDatasourceConnection(
  { getConfig, workspace }: { getConfig: () => Config; workspace: Pick<Workspace, 'openUnsavedDatasource'> },
  entry: DatasourceConfig,
): Promise<Schema> {
  if (fileUrlPattern.test(entry.url)) await validateDataFiles(entry.url, getConfig());
  const source = await workspace.openUnsavedDatasource(entry);
  await source.refresh(true);
  const schema = await source.schema();
  // Detects Tabletalk's own store, or a copy of it, at any address.
  if (schema.tables.some(({ path }) => path[1] === 'store_format')) throw formError('own_store', 'url');
  return schema;
}

/** Tests a model as `tabletalk check` does, but gives up sooner, because a browser is waiting. */
export function testModelConnection(role: string, entry: ModelConfig, log: Log): Promise<void> {
  return tryModel(role, { ...entry, timeout: Math.min(entry.timeout, modelTimeoutMs) }, log);
}

/** A folder may hold only what could be given file by file. */
async function validateDataFiles(url: string, config: Config): Promise<void> {
  const path = filePathFromUrl(url);
  if (!isAbsolute(path)) throw formError('relative_path', 'url');
  const store = filePathFromUrl(config.store);
  const internalFiles = [store, `${store}-wal`, `${store}-shm`, keyFilePath(config) ?? store].map(fileIdentity);
  for (const file of url.startsWith('file:') ? await listSourcePaths(path) : [path]) {
    const identity = fileIdentity(file);
    if (identity && internalFiles.includes(identity)) throw formError('own_store', 'url');
    if (!url.startsWith('sqlite:') && !dataFilePattern.test(identity ? realpathSync(file) : file))
      throw formError('not_data_file', 'url');
  }
}
