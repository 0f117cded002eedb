import { digest } from '../../base/digest.js';
import type { Preference } from '../../matcher/preferences.js';
import type { RecordStore } from '../../store/records.js';
import type { Store } from '../../store/store.js';

interface PreferenceStore {
  /** Oldest first. */
  all(): Promise<readonly Preference[]>;
  replace(preferences: readonly Preference[]): Promise<void>;
}

export const maxPreferences = 10;

export function personPreferences(store: Store, agent: string, personId: string): PreferenceStore {
  const records = preferenceRecords(store, agent);
  const name = digest(personId);
  return {
    all: async () => (await records.get(name)) ?? [],
    replace: async (preferences) =>
      preferences.length > 0 ? records.put(name, preferences) : void (await records.remove(name)),
  };
}

/** The preferences of all people for one agent. */
export function preferenceRecords(store: Store, agent: string): RecordStore<readonly Preference[]> {
  return store.records(`preferences:${digest(agent)}`);
}
