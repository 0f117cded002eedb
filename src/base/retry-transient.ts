import { handleWhen, IterableBackoff, retry } from 'cockatiel';

/** A slower failure is probably a timeout, and a retry would only double the wait. */
const maxTransientFailureMs = 1000;

/** Retries `work` once after each given pause, as long as `shouldRetry` accepts its error. */
export function retryAfterPauses<T>(
  work: () => Promise<T>,
  pausesMs: readonly number[],
  shouldRetry: (error: unknown) => boolean,
): Promise<T> {
  const policy = retry(handleWhen(shouldRetry), {
    maxAttempts: pausesMs.length,
    backoff: new IterableBackoff(pausesMs),
  });
  return policy.execute(() => work());
}

/** Retries a read as long as it fails quickly (for example while a server restarts). */
export function retryTransient<T>(
  read: () => Promise<T>,
  pausesMs: readonly number[],
  isTransient: (error: unknown) => boolean = () => true,
): Promise<T> {
  let startedAt = 0;
  return retryAfterPauses(
    () => {
      startedAt = performance.now();
      return read();
    },
    pausesMs,
    (error) => isTransient(error) && performance.now() - startedAt <= maxTransientFailureMs,
  );
}
