import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { RateLimited } from './platform-error.js';

/** At most `calls` in any `perMs`, counted apart for each key. */
export interface Limit {
  readonly key: string;
  readonly calls: number;
  readonly perMs: number;
}

/** Limits are listed narrowest first, so that a busy chat queues on its own limit and not on the whole bot's. */
export interface Pacer {
  /** Waits its turn, and waits out any back-off the platform asks for. */
  run<T>(limits: readonly Limit[], call: () => Promise<T>): Promise<T>;
  /** For what may be dropped: calls only while every limit is less than half spent or reserved, and never waits. */
  runIfRoom<T>(limits: readonly Limit[], call: () => Promise<T>): Promise<T | undefined>;
  /** Counts a call that will have to be made as spent, if there is room, until it is released or `forMs` have passed. */
  reserve(limits: readonly Limit[], forMs: number): (() => void) | undefined;
}

interface Clock {
  now(): number;
  sleep(ms: number): Promise<void>;
}

interface Lane {
  /** When the latest calls started or are booked to start, in order. */
  readonly starts: number[];
  readonly reserved: Set<{ readonly until: number }>;
  closedUntil: number;
}

/** Calls that leave evenly spaced do not arrive so. */
const jitterMs = 100;
/** Per-minute limits ask for up to a minute. Past that, the caller's own retry is the better place to wait. */
const longestWaitMs = 65_000;
const mostBackOffs = 8;

const systemClock: Clock = { now: () => performance.now(), sleep };

export function createPacer(paced: boolean, clock: Clock = systemClock): Pacer {
  const lanes = new LRUCache<string, Lane>({
    max: 20_000,
    memoMethod: () => ({ starts: [], reserved: new Set(), closedUntil: 0 }),
  });

  async function run<T>(limits: readonly Limit[], call: () => Promise<T>): Promise<T> {
    const deadline = clock.now() + longestWaitMs;
    for (let backOffs = 0; ; backOffs++) {
      for (const limit of limits) {
        do {
          const waitMs = book(limit, deadline) - clock.now();
          if (waitMs > 0) await clock.sleep(Math.ceil(waitMs) + 1);
        } while (lanes.memo(limit.key).closedUntil > clock.now());
      }
      try {
        return await call();
      } catch (error) {
        if (!backOff(limits, error) || backOffs === mostBackOffs) throw error;
      }
    }
  }

  async function runIfRoom<T>(limits: readonly Limit[], call: () => Promise<T>): Promise<T | undefined> {
    if (!hasRoom(limits)) return undefined;
    for (const limit of limits) book(limit, Number.POSITIVE_INFINITY);
    try {
      return await call();
    } catch (error) {
      if (backOff(limits, error)) return undefined;
      throw error;
    }
  }

  function reserve(limits: readonly Limit[], forMs: number): (() => void) | undefined {
    if (!hasRoom(limits)) return undefined;
    const place = { until: clock.now() + forMs };
    const sets = paced ? limits.map(({ key }) => lanes.memo(key).reserved) : [];
    for (const reserved of sets) reserved.add(place);
    return () => {
      for (const reserved of sets) reserved.delete(place);
    };
  }

  function hasRoom(limits: readonly Limit[]): boolean {
    return limits.every((limit) => {
      const { reserved } = lanes.memo(limit.key);
      for (const place of reserved) if (place.until <= clock.now()) reserved.delete(place);
      const room = Math.ceil(limit.calls / 2) - reserved.size;
      return room > 0 && freeAt(limit, room) <= clock.now();
    });
  }

  function book(limit: Limit, deadline: number): number {
    const { starts } = lanes.memo(limit.key);
    const start = Math.max(clock.now(), freeAt(limit, limit.calls));
    if (start > deadline) throw new RateLimited(start - clock.now(), 'narrowest');
    if (paced && starts.push(start) > limit.calls) starts.shift();
    return start;
  }

  /** When fewer than `calls` will have started within the limit's window. */
  function freeAt(limit: Limit, calls: number): number {
    const { starts, closedUntil } = lanes.memo(limit.key);
    const oldest = starts.at(-calls);
    return Math.max(closedUntil, oldest === undefined ? 0 : oldest + limit.perMs + jitterMs);
  }

  function backOff(limits: readonly Limit[], error: unknown): boolean {
    if (!(error instanceof RateLimited)) return false;
    const limit = limits.at(error.scope === 'widest' ? -1 : 0);
    if (!limit) return false;
    const lane = lanes.memo(limit.key);
    lane.closedUntil = Math.max(lane.closedUntil, clock.now() + error.waitMs);
    return true;
  }

  return { run, runIfRoom, reserve };
}
