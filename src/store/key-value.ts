import { fromJson, type StoreDatabase } from './tables.js';

/** JSON that outlives the process but can be made again, such as an index. */
export interface KeyValueStore {
  get<T>(key: string): Promise<T | undefined>;
  set(key: string, value: unknown, ttlMs: number): Promise<void>;
}

export function createKeyValueStore(db: StoreDatabase, now: () => number): KeyValueStore {
  return {
    async get<T>(name: string): Promise<T | undefined> {
      const row = await db
        .selectFrom('entries')
        .select('value')
        .where('name', '=', name)
        .where('expires_at', '>', now())
        .executeTakeFirst();
      return fromJson<T>(row?.value);
    },
    async set(name, value, ttlMs) {
      await db
        .replaceInto('entries')
        .values({ name, value: JSON.stringify(value), expires_at: now() + ttlMs })
        .execute();
    },
  };
}

/** Stores nothing, for what must not outlast its process. */
export const noopStore: KeyValueStore = { get: async () => undefined, set: async () => {} };
