import { existsSync } from 'node:fs';
import { messageWithFixHint } from '../../../src/app/check/check-item.js';
import { configSchema } from '../../../src/app/config/config.js';
import { datasourceNameFromUrl } from '../../../src/app/config/datasource-name.js';
import { withAbsolutePaths } from '../../../src/app/config/load-config.js';
import { openDatasource } from '../../../src/app/workspace/open-datasource.js';
import { Problem, UsageError } from '../../../src/base/problem.js';
import type { Datasource } from '../../../src/datasources/datasource.js';
import { datasourceSchema } from '../../../src/datasources/datasource-config.js';
import type { Schema } from '../../../src/sql/schema.js';
import { toDatasourceUrl } from '../config-source.js';
import type { CliDependencies } from '../dependencies.js';

export interface InitDatabase {
  /** File paths are absolute and passwords are percent-encoded. */
  readonly url: string;
  /** A name for the datasource and its agent. */
  readonly name: string;
  readonly datasource: Datasource;
  readonly schema: Schema;
  readonly canWrite: boolean;
}

const urlHint =
  'Give mysql://user:password@host/database, postgres://…, clickhouse://…, trino://…, hive://…, or the path of a SQLite or DuckDB file.';

/**
 * Opens the URL or file that the user typed. On failure, throws a `Problem` that says how to fix it and contains no
 * password.
 */
export async function connectInitDatabase(
  input: string,
  timezone: string,
  dependencies: CliDependencies,
): Promise<InitDatabase> {
  const parsed = datasourceSchema.safeParse({ url: normalizeDatabaseUrl(input.trim()) });
  if (!parsed.success) throw new UsageError(`That is neither a database URL nor a file. ${urlHint}`);
  const minimalConfig = configSchema.parse({ datasources: { only: { url: parsed.data.url } }, agents: {} });
  const settings = { ...parsed.data, ...withAbsolutePaths(minimalConfig, '.').datasources.only };
  let datasource: Datasource | undefined;
  try {
    const opened = await openDatasource(settings, timezone, dependencies);
    datasource = opened.datasource;
    const schema = await datasource.schema();
    if (schema.tables.length === 0) throw new Problem('init_sees_no_tables');
    return {
      url: settings.url,
      name: datasourceNameFromUrl(settings.url),
      datasource,
      schema,
      canWrite: (await opened.driver.canWrite?.()) ?? false,
    };
  } catch (error) {
    await datasource?.close();
    throw error instanceof Problem ? new UsageError(messageWithFixHint(error)) : error;
  }
}

/** The password is percent-encoded, so it may contain any character. */
export function setUrlPassword(url: string, password: string): string {
  return url.replace(
    /^(\w+:\/\/[^:]*?)(:.*)?@(?=[^@]*$)/s,
    (_all, start: string) => `${start}:${percentEncode(password)}@`,
  );
}

/**
 * Users paste passwords without encoding them. Everything up to the last `@` is the user and password, and `%xx` is
 * treated as already encoded.
 */
function normalizeDatabaseUrl(input: string): string {
  if (!/^[a-z][\w+]+:/i.test(input)) return existsSync(input) ? toDatasourceUrl(input) : input;
  const encodeKeepingEscapes = (text: string): string => percentEncode(text).replace(/%25([\da-f]{2})/gi, '%$1');
  return input
    .replace(/^mariadb:/, 'mysql:')
    .replace(
      /^(?!sqlite:|duckdb:|file:)(\w+):\/\/([^:]*?)(?::(.*))?@(?=[^@]*$)/s,
      (_all, scheme: string, user: string, password?: string) =>
        `${scheme}://${encodeKeepingEscapes(user)}${password === undefined ? '' : `:${encodeKeepingEscapes(password)}`}@`,
    );
}

function percentEncode(text: string): string {
  return encodeURIComponent(text).replaceAll("'", '%27');
}
