import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { upToEntries } from '../../../src/base/cache-limit.js';
import { PlatformRateLimitError } from '../platform-error.js';

/** At most `calls` calls in any window of `perMs`, counted separately for each key. */
export interface PlatformRateLimit {
  readonly key: string;
  readonly calls: number;
  readonly perMs: number;
}

/** Limits are listed narrowest first, so that a busy chat queues on its own limit and not on the whole bot's. */
export interface PlatformRateLimiter {
  /** Waits until the limits allow the call, and retries after any back-off that the platform asks for. */
  run<T>(limits: readonly PlatformRateLimit[], call: () => Promise<T>): Promise<T>;
  /** For optional calls. Runs only if less than half of every limit is used or reserved, and never waits. */
  runIfCapacity<T>(limits: readonly PlatformRateLimit[], call: () => Promise<T>): Promise<T | undefined>;
  /**
   * Reserves capacity for a later call, until it is released or `forMs` has passed. Returns the release function, or
   * undefined if there is no capacity.
   */
  reserve(limits: readonly PlatformRateLimit[], forMs: number): (() => void) | undefined;
}

interface RateLimiterClock {
  now(): number;
  sleep(ms: number): Promise<void>;
}

interface RateLimitWindow {
  /** When the latest calls started or are booked to start, in order. */
  readonly starts: number[];
  readonly reserved: Set<{ readonly until: number }>;
  blockedUntil: number;
}

/** Safety margin: evenly spaced calls can reach the platform closer together. */
const jitterMs = 100;
/** A per-minute limit can require a wait of up to a minute. Longer waits are left to the caller's own retry. */
const maxWaitMs = 65_000;
const maxBackOffs = 8;

const systemClock: RateLimiterClock = { now: () => performance.now(), sleep };

export function createPlatformRateLimiter(
  throttle: boolean,
  clock: RateLimiterClock = systemClock,
): PlatformRateLimiter {
  const windows = new LRUCache<string, RateLimitWindow>({
    ...upToEntries(20_000),
    memoMethod: () => ({ starts: [], reserved: new Set(), blockedUntil: 0 }),
  });

  async function run<T>(limits: readonly PlatformRateLimit[], call: () => Promise<T>): Promise<T> {
    const deadline = clock.now() + maxWaitMs;
    for (let backOffs = 0; ; backOffs++) {
      for (const limit of limits) {
        do {
          const waitMs = bookSlot(limit, deadline) - clock.now();
          if (waitMs > 0) await clock.sleep(Math.ceil(waitMs) + 1);
        } while (windows.memo(limit.key).blockedUntil > clock.now());
      }
      try {
        return await call();
      } catch (error) {
        if (!backOff(limits, error) || backOffs === maxBackOffs) throw error;
      }
    }
  }

  async function runIfCapacity<T>(
    limits: readonly PlatformRateLimit[],
    call: () => Promise<T>,
  ): Promise<T | undefined> {
    if (!hasCapacity(limits)) return undefined;
    for (const limit of limits) bookSlot(limit, Number.POSITIVE_INFINITY);
    try {
      return await call();
    } catch (error) {
      if (backOff(limits, error)) return undefined;
      throw error;
    }
  }

  function reserve(limits: readonly PlatformRateLimit[], forMs: number): (() => void) | undefined {
    if (!hasCapacity(limits)) return undefined;
    const reservation = { until: clock.now() + forMs };
    const sets = throttle ? limits.map(({ key }) => windows.memo(key).reserved) : [];
    for (const reserved of sets) reserved.add(reservation);
    return () => {
      for (const reserved of sets) reserved.delete(reservation);
    };
  }

  function hasCapacity(limits: readonly PlatformRateLimit[]): boolean {
    return limits.every((limit) => {
      const { reserved } = windows.memo(limit.key);
      for (const reservation of reserved) if (reservation.until <= clock.now()) reserved.delete(reservation);
      const capacity = Math.ceil(limit.calls / 2) - reserved.size;
      return capacity > 0 && nextFreeTime(limit, capacity) <= clock.now();
    });
  }

  function bookSlot(limit: PlatformRateLimit, deadline: number): number {
    const { starts } = windows.memo(limit.key);
    const start = Math.max(clock.now(), nextFreeTime(limit, limit.calls));
    if (start > deadline) throw new PlatformRateLimitError(start - clock.now(), 'narrowest');
    if (throttle && starts.push(start) > limit.calls) starts.shift();
    return start;
  }

  /** When fewer than `calls` will have started within the limit's window. */
  function nextFreeTime(limit: PlatformRateLimit, calls: number): number {
    const { starts, blockedUntil } = windows.memo(limit.key);
    const oldest = starts.at(-calls);
    return Math.max(blockedUntil, oldest === undefined ? 0 : oldest + limit.perMs + jitterMs);
  }

  function backOff(limits: readonly PlatformRateLimit[], error: unknown): boolean {
    if (!(error instanceof PlatformRateLimitError)) return false;
    const limit = limits.at(error.scope === 'widest' ? -1 : 0);
    if (!limit) return false;
    const window = windows.memo(limit.key);
    window.blockedUntil = Math.max(window.blockedUntil, clock.now() + error.waitMs);
    return true;
  }

  return { run, runIfCapacity, reserve };
}
