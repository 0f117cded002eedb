import { setTimeout as sleep } from 'node:timers/promises';

/** A slower failure is probably a timeout, and a retry would only double the wait. */
const maxTransientFailureMs = 1000;

/** Retries a read once after each given pause, as long as it fails quickly (for example while a server restarts). */
export async function retryTransient<T>(
  read: () => Promise<T>,
  [pauseMs, ...remainingPausesMs]: readonly number[],
  isTransient: (error: unknown) => boolean = () => true,
): Promise<T> {
  const startedAt = performance.now();
  try {
    return await read();
  } catch (error) {
    if (pauseMs === undefined || !isTransient(error) || performance.now() - startedAt > maxTransientFailureMs)
      throw error;
    await sleep(pauseMs);
    return retryTransient(read, remainingPausesMs, isTransient);
  }
}
