import { digest } from '../digest.js';
import type { Log } from '../log.js';
import type { KeyValue } from '../store/key-value.js';

/** One catalog's corner of the store. All that it holds can be made again, so a failing store only costs time. */
export function keeping(store: KeyValue, key: string, log: Log): KeyValue {
  const failed = (error: unknown): undefined => {
    log.warn({ err: error }, 'The catalog could not use the store');
    return undefined;
  };
  const prefix = `catalog:${digest(key)}:`;
  return {
    get: <T>(name: string) => store.get<T>(prefix + name).catch(failed),
    set: (name, value, keepMs) => store.set(prefix + name, value, keepMs).catch(failed),
  };
}

export const monthMs = 30 * 86_400_000;

/** The promise's value, or nothing if it takes longer than `ms`. It is left running either way. */
export function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, undefined);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
