import { findWithheldTables, howToOpenWithheld } from '../../access/grants/withheld-tables.js';
import type { Agent } from '../../agent/agent.js';
import { digest } from '../../base/digest.js';
import type { Log } from '../../base/log.js';
import { memoize } from '../../base/memoize.js';
import type { Datasource } from '../../datasources/datasource.js';
import { type Join, joinsByIdentity, listForeignKeys } from '../../sql/schema.js';
import type { KeyValueStore } from '../../store/key-value.js';

// Kept with the datasource, because an agent is opened anew on each change to the config.
const seenKeys = memoize((_: Datasource) => new Map<string, Join>());
const loggedTables = memoize((_: Datasource) => new Map<string, Set<string>>());
const keepKeysMs = 10 * 365 * 86_400_000;

/**
 * The foreign keys that the database at this address has had, and that are now neither there nor declared. One from before
 * this process began counts only while its columns exist, since otherwise nobody could declare it.
 */
export async function trackLostKeys(
  { datasource, schema }: Pick<Agent, 'datasource' | 'schema'>,
  address: string,
  joins: readonly Join[],
  store: KeyValueStore,
): Promise<Join[]> {
  const keys = joinsByIdentity(listForeignKeys(schema));
  const storeKey = `foreign-keys:${digest(address)}`;
  const stored = joinsByIdentity((await store.get<Join[]>(storeKey)) ?? []);
  if ([...keys.keys()].some((id) => !stored.has(id)))
    await store.set(storeKey, [...new Map([...stored, ...keys]).values()], keepKeysMs);

  const tables = new Map(schema.tables.map((table) => [table.name, table]));
  const has = (table: string, names: readonly string[]): boolean =>
    names.every((name) => tables.get(table)?.columns.some((column) => column.name === name));
  const seen = seenKeys(datasource);
  for (const [id, key] of keys) seen.set(id, key);
  const earlier = [...stored].filter(([, key]) => has(key.from, key.columns) && has(key.to, key.references));
  const declared = joinsByIdentity(joins);
  return [...new Map([...earlier, ...seen])].flatMap(([id, key]) => (keys.has(id) || declared.has(id) ? [] : key));
}

/** Logs a table once for each grant, when the grant starts to withhold it. */
export function logWithheldTables({ name, config, schema, model, datasource }: Agent, log: Log): void {
  const before = loggedTables(datasource).get(name);
  const now = new Set<string>();
  for (const { grant, who, tables } of findWithheldTables(config.access, schema, model, datasource.dialect)) {
    const entry = (table: string): string => JSON.stringify([who, table]);
    const added = tables.filter((table) => !before?.has(entry(table)));
    for (const table of tables) now.add(entry(table));
    if (added.length > 0)
      log.warn(
        { agent: name, grant: grant + 1, tables: added },
        `A grant withholds tables that its row rules cannot limit. To open them, ${howToOpenWithheld}`,
      );
  }
  loggedTables(datasource).set(name, now);
}
