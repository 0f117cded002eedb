import type { KeyValue } from '../store/key-value.js';
import { monthMs } from './keeping.js';
import { valueKey } from './mentions.js';
import type { ColumnValues } from './sampler.js';
import { append } from './term-index.js';

/** Where a value was seen. It counts for a person only if they would have read the very same sample. */
export interface Sighting {
  readonly table: string;
  readonly sample: string;
}

/** Leads from a stored value to its tables, among those that have been sampled so far. It only ever affects ranking. */
export interface ValueHints {
  note(sighting: Sighting, columns: readonly ColumnValues[]): void;
  /** For each of `keys` that is a known value, where it was seen. */
  find(keys: Iterable<string>): Sighting[][];
  save(): Promise<void>;
}

type Saved = readonly (readonly [table: string, sample: string, keys: readonly string[]])[];

/** About 30 MB in memory and 4 MB in the store. */
const mostValues = 200_000;
/** A value in more tables than this, such as "active", leads nowhere. */
const mostSightings = 8;

export async function openValueHints(store: KeyValue): Promise<ValueHints> {
  const sightings = new Map<string, Sighting[]>();
  const noted = new Map<string, { table: string; keys: Set<string> }>();
  let size = 0;

  function add(sighting: Sighting, keys: Iterable<string | undefined>): void {
    const known = noted.get(sighting.sample) ?? { table: sighting.table, keys: new Set<string>() };
    for (const key of keys) {
      if (size >= mostValues) break;
      if (key === undefined || known.keys.has(key) || (sightings.get(key)?.length ?? 0) > mostSightings) continue;
      append(sightings, key).push(sighting);
      known.keys.add(key);
      noted.set(sighting.sample, known);
      size++;
    }
  }

  const saved = (await store.get<Saved>('values')) ?? [];
  for (const [table, sample, keys] of saved) add({ table, sample }, keys);
  const seen = new WeakSet<readonly string[]>();
  const current = new Set<string>();
  return {
    note(sighting: Sighting, columns: readonly ColumnValues[]): void {
      for (const { values } of columns.filter((each) => !seen.has(each.values))) {
        seen.add(values);
        add(sighting, values.map(valueKey));
      }
      if (noted.has(sighting.sample)) current.add(sighting.sample);
    },
    find: (keys) =>
      [...keys].map((key) => sightings.get(key) ?? []).filter(({ length }) => length > 0 && length <= mostSightings),
    // Only what this process has sampled is saved, so that tables and views that are gone drop out.
    save() {
      const kept = [...noted].filter(([sample]) => current.has(sample));
      return store.set(
        'values',
        kept.map(([sample, { table, keys }]) => [table, sample, [...keys]]),
        monthMs,
      );
    },
  };
}
