import pLimit from 'p-limit';

/** Runs `work` after all earlier work has ended, whether that failed or not. */
type Lock = <T>(work: () => Promise<T>) => Promise<T>;

export function createLock(): Lock {
  return pLimit(1);
}

/** One lock for each key. A key is forgotten when no work holds it or waits for it. */
export function createKeyedLock(): <T>(key: string, work: () => Promise<T>) => Promise<T> {
  const locks = new Map<string, { readonly run: Lock; users: number }>();
  return (key, work) => {
    const lock = locks.get(key) ?? { run: createLock(), users: 0 };
    locks.set(key, lock);
    lock.users += 1;
    return lock.run(work).finally(() => {
      lock.users -= 1;
      if (lock.users === 0) locks.delete(key);
    });
  };
}
