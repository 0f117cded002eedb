import { existsSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { configSchema, datasourceSchema } from '../../src/config/config.js';
import { withAbsolutePaths } from '../../src/config/load-config.js';
import type { Datasource } from '../../src/datasources/datasource.js';
import type { Schema } from '../../src/datasources/schema.js';
import { Problem } from '../../src/problem.js';
import { withRemedy } from '../../src/workspace/check/item.js';
import { openDatasource } from '../../src/workspace/open-datasource.js';
import type { Parts } from './parts.js';
import { urlOf } from './source.js';

export interface Database {
  /** A file's path in it is absolute, and a password percent-encoded. */
  readonly url: string;
  /** A name for the datasource and its agent. */
  readonly name: string;
  readonly datasource: Datasource;
  readonly schema: Schema;
  readonly canWrite: boolean;
}

const examples = 'Give mysql://user:password@host/database, postgres://…, or the path of a SQLite or DuckDB file.';

/** Opens what a person typed, or throws a `Problem` that says how to mend it and quotes no password. */
export async function connect(typed: string, timezone: string, parts: Parts): Promise<Database> {
  const parsed = datasourceSchema.safeParse({ url: tidied(typed.trim()) });
  if (!parsed.success) throw new Problem('bad_request', `That is neither a database URL nor a file. ${examples}`);
  const alone = configSchema.parse({ datasources: { only: { url: parsed.data.url } }, agents: {} });
  const settings = { ...parsed.data, ...withAbsolutePaths(alone, '.').datasources.only };
  let datasource: Datasource | undefined;
  try {
    const opened = await openDatasource(settings, timezone, parts);
    datasource = opened.datasource;
    const schema = await datasource.schema();
    if (schema.tables.length === 0)
      throw new Problem('database_denied', 'The account sees no tables in this database.');
    return {
      url: settings.url,
      name: nameOf(settings.url),
      datasource,
      schema,
      canWrite: (await opened.driver.canWrite?.()) ?? false,
    };
  } catch (error) {
    await datasource?.close();
    throw error instanceof Problem ? new Problem('bad_request', withRemedy(error)) : error;
  }
}

/** The URL with this password, whatever characters it has. */
export function withPassword(url: string, password: string): string {
  return url.replace(/^(\w+:\/\/[^:]*?)(:.*)?@(?=[^@]*$)/s, (_all, start: string) => `${start}:${encoded(password)}@`);
}

/** People paste passwords as they are. All up to the last `@` is the account, and `%xx` is taken as encoded already. */
function tidied(typed: string): string {
  if (!/^[a-z][\w+]+:/i.test(typed)) return existsSync(typed) ? urlOf(typed) : typed;
  const keptEscapes = (text: string): string => encoded(text).replace(/%25([\da-f]{2})/gi, '%$1');
  return typed
    .replace(/^mariadb:/, 'mysql:')
    .replace(
      /^(mysql|postgres(?:ql)?):\/\/([^:]*?)(?::(.*))?@(?=[^@]*$)/s,
      (_all, scheme: string, user: string, password?: string) =>
        `${scheme}://${keptEscapes(user)}${password === undefined ? '' : `:${keptEscapes(password)}`}@`,
    );
}

function encoded(text: string): string {
  return encodeURIComponent(text).replaceAll("'", '%27');
}

function nameOf(url: string): string {
  const path = /^(mysql|postgres)/.test(url) ? new URL(url).pathname : url.replace(/^\w+:/, '');
  const stem = basename(path, extname(path)).replace(/%[\da-f]{2}/gi, '');
  return (
    stem
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_-]+/gu, '_')
      .slice(0, 40) || 'data'
  );
}
