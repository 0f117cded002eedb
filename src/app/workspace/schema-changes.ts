import { findWithheldTables, howToOpenWithheld } from '../../access/grants/withheld-tables.js';
import type { Agent } from '../../agent/agent.js';
import type { Log } from '../../base/log.js';
import { memoize } from '../../base/memoize.js';
import type { Datasource } from '../../datasources/datasource.js';
import type { Join, Schema } from '../../sql/schema.js';

// Kept with the datasource, because an agent is opened anew on each change to the config.
const seenKeys = memoize((_: Datasource) => new Map<string, Join>());
const loggedTables = memoize((_: Datasource) => new Map<string, Set<string>>());

/** The foreign keys that this process has seen in the datasource, and that are now neither there nor declared. */
export function trackLostKeys(datasource: Datasource, schema: Schema, joins: readonly Join[]): Join[] {
  const identity = ({ from, columns, to, references }: Join): string => JSON.stringify([from, columns, to, references]);
  const keys = schema.tables.flatMap(({ name, foreignKeys }) =>
    foreignKeys.map(({ columns, table, references }) => ({ from: name, columns, to: table, references })),
  );
  const seen = seenKeys(datasource);
  for (const key of keys) seen.set(identity(key), key);
  const present = new Set([...keys, ...joins].map(identity));
  return [...seen].flatMap(([id, key]) => (present.has(id) ? [] : key));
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
