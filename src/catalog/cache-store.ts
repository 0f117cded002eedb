import { digest } from '../base/digest.js';
import type { Log } from '../base/log.js';
import type { KeyValueStore } from '../store/key-value.js';

/**
 * A key-value store with a prefix for one catalog. Everything in it can be rebuilt, so store errors are logged and
 * ignored.
 */
export function createCacheStore(store: KeyValueStore, key: string, log: Log): KeyValueStore {
  const logFailure = (error: unknown): undefined => {
    log.warn({ err: error }, 'The catalog could not use the store');
    return undefined;
  };
  const prefix = `catalog:${digest(key)}:`;
  return {
    get: <T>(name: string) => store.get<T>(prefix + name).catch(logFailure),
    set: (name, value, keepMs) => store.set(prefix + name, value, keepMs).catch(logFailure),
  };
}

export const monthMs = 30 * 86_400_000;
