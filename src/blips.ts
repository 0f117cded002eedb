import { setTimeout as sleep } from 'node:timers/promises';

/** A failure that took longer was a timeout, which another try would only double. */
const quickMs = 1000;

/** Repeats a read after each pause for as long as it fails quickly, as it does while a server restarts. */
export async function overBlips<T>(
  read: () => Promise<T>,
  [pauseMs, ...later]: readonly number[],
  passes: (error: unknown) => boolean = () => true,
): Promise<T> {
  const began = performance.now();
  try {
    return await read();
  } catch (error) {
    if (pauseMs === undefined || !passes(error) || performance.now() - began > quickMs) throw error;
    await sleep(pauseMs);
    return overBlips(read, later, passes);
  }
}
