import type { Source } from '../expression.js';
import { hasTable } from '../lookup.js';
import type { Metric } from '../model.js';
import type { Group, Plan } from '../plan.js';
import { nameGiver, writeName } from './names.js';

/** The names that one statement gives to its columns and its named queries. No two are alike. */
export interface Labels {
  /** A result column's name. `suffix` tells apart the columns that are derived from a metric. */
  name(thing: Metric | Group, suffix?: string): string;
  /** The same, as SQL. */
  of(thing: Metric | Group, suffix?: string): string;
  /** A new column, as SQL. */
  column(wanted: string): string;
  /** A new named query, as SQL. */
  query(wanted: string): string;
}

export function labelsFor({ groups, needed }: Plan, { schema, dialect }: Source): Labels {
  const giveColumn = nameGiver();
  const giveQuery = nameGiver((name) => hasTable(schema, name));
  const given = new Map<string, string>();
  const name = (thing: Metric | Group, suffix?: string): string => {
    const stem = typeof thing === 'string' ? thing : thing.name;
    const key = JSON.stringify([typeof thing, stem, suffix]);
    if (!given.has(key)) given.set(key, giveColumn(suffix ? `${stem}_${suffix}` : stem));
    return given.get(key) ?? stem;
  };
  // What the model names keeps its name; anything made up here gives way.
  for (const thing of [...needed, ...groups.filter((group) => typeof group !== 'string')]) name(thing);
  return {
    name,
    of: (thing, suffix) => writeName(name(thing, suffix), dialect),
    column: (wanted) => writeName(giveColumn(wanted), dialect),
    query: (wanted) => writeName(giveQuery(wanted), dialect),
  };
}
