import { addToGroup } from '../../base/group-by.js';
import type { KeyValueStore } from '../../store/key-value.js';
import { monthMs } from '../cache-store.js';
import type { ColumnValues } from './sampler.js';
import { valueLookupKey } from './value-mentions.js';

/** The table and sample that contain a value. It applies to a person only if their permissions give the same sample. */
interface ValueLocation {
  readonly table: string;
  readonly sample: string;
}

/** Maps a stored value to the sampled tables that contain it. It is used only for ranking. */
export interface ValueHints {
  record(location: ValueLocation, columns: readonly ColumnValues[]): void;
  /** For each of `keys` that is a known value, where it was seen. */
  find(keys: Iterable<string>): ValueLocation[][];
  save(): Promise<void>;
}

type SavedValueHints = readonly (readonly [table: string, sample: string, keys: readonly string[]])[];

/** About 30 MB in memory and 4 MB in the store. */
const maxValues = 200_000;
/** A value in more tables than this, such as "active", does not help to choose a table. */
const maxLocationsPerValue = 8;

export async function openValueHints(store: KeyValueStore): Promise<ValueHints> {
  const locations = new Map<string, ValueLocation[]>();
  const keysBySample = new Map<string, { table: string; keys: Set<string> }>();
  let size = 0;

  function add(location: ValueLocation, keys: Iterable<string | undefined>): void {
    const known = keysBySample.get(location.sample) ?? { table: location.table, keys: new Set<string>() };
    for (const key of keys) {
      if (size >= maxValues) break;
      if (key === undefined || known.keys.has(key) || (locations.get(key)?.length ?? 0) > maxLocationsPerValue)
        continue;
      addToGroup(locations, key, location);
      known.keys.add(key);
      keysBySample.set(location.sample, known);
      size++;
    }
  }

  const saved = (await store.get<SavedValueHints>('values')) ?? [];
  for (const [table, sample, keys] of saved) add({ table, sample }, keys);
  const seen = new WeakSet<readonly string[]>();
  const current = new Set<string>();
  return {
    record(location: ValueLocation, columns: readonly ColumnValues[]): void {
      for (const { values } of columns.filter((each) => !seen.has(each.values))) {
        seen.add(values);
        add(location, values.map(valueLookupKey));
      }
      if (keysBySample.has(location.sample)) current.add(location.sample);
    },
    find: (keys) =>
      [...keys]
        .map((key) => locations.get(key) ?? [])
        .filter(({ length }) => length > 0 && length <= maxLocationsPerValue),
    // Only what this process has sampled is saved, so that tables and views that are gone drop out.
    save() {
      const kept = [...keysBySample].filter(([sample]) => current.has(sample));
      return store.set(
        'values',
        kept.map(([sample, { table, keys }]) => [table, sample, [...keys]]),
        monthMs,
      );
    },
  };
}
