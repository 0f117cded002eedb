import { LRUCache } from 'lru-cache';
import type { Reader } from '../access/access.js';
import { digest } from '../digest.js';
import type { Log } from '../log.js';
import { memoize } from '../memoize.js';
import { Problem, unlessRefused } from '../problem.js';
import type { KeyValue } from '../store/key-value.js';
import type { Probe } from './sample-sql.js';
import type { StoredValues } from './values.js';

export interface SampleCache {
  /** Empty when the read was refused or failed. */
  read(probe: Probe, reader: Reader): Promise<readonly StoredValues[]>;
  /** The same for two people exactly when they would read the same rows. */
  keyOf(probe: Probe, reader: Reader): string | undefined;
  /** Whether the reader's grants leave out rows that it would read. */
  isLimited(probe: Probe, reader: Reader): boolean;
}

interface Sample {
  readonly lists: readonly StoredValues[];
  readonly readAt: number;
  /** When to read it again. */
  readonly dueAt: number;
}

const freshMs = 10 * 60_000;
const retryMs = 60_000;
const keepMs = 7 * 86_400_000;
/** A row can pass from one person to another, and its values must not linger with the first. */
const keepLimitedMs = 30 * 60_000;
const mostBytes = 48_000_000;

/** Samples are keyed by the guarded SQL, so those of an open table are shared and those of a limited one are not. */
export function sampleCache(store: KeyValue, now: () => number, log: Log): SampleCache {
  const samples = new LRUCache<string, Sample>({
    maxSize: mostBytes,
    sizeCalculation: ({ lists }) =>
      lists.reduce((sum, { values }) => values.reduce((bytes, { length }) => bytes + 40 + 2 * length, sum + 80), 300),
  });
  const running = new Map<string, Promise<Sample>>();

  function once(key: string, make: () => Promise<Sample>): Promise<Sample> {
    const run = running.get(key) ?? make().finally(() => running.delete(key));
    running.set(key, run);
    return run;
  }

  async function refresh(key: string, probe: Probe, reader: Reader, lifeMs: number, last?: Sample): Promise<Sample> {
    try {
      const lists = probe.digest(await reader.read(probe.sql, { maxRows: probe.maxRows, timeoutMs: probe.timeoutMs }));
      const sample = { lists, readAt: now(), dueAt: now() + freshMs };
      samples.set(key, sample);
      await store.set(key, sample, lifeMs);
      return sample;
    } catch (error) {
      // The message may quote the data, so only the code is logged.
      if (error instanceof Problem) log.debug({ code: error.code }, 'Stored values could not be sampled');
      else log.warn({ err: error }, 'Stored values could not be sampled');
      const sample = { lists: [], readAt: now(), ...last, dueAt: now() + retryMs };
      samples.set(key, sample);
      return sample;
    }
  }

  return {
    keyOf: (probe, reader) => clearances(reader.guard)(probe)?.key,
    isLimited: (probe, reader) => clearances(reader.guard)(probe)?.limited ?? true,
    async read(probe: Probe, reader: Reader): Promise<readonly StoredValues[]> {
      const cleared = clearances(reader.guard)(probe);
      if (cleared === undefined) return [];
      const { key, limited } = cleared;
      const lifeMs = limited ? keepLimitedMs : keepMs;
      const alive = (sample: Sample | undefined): Sample | undefined =>
        sample && now() - sample.readAt < lifeMs ? sample : undefined;
      const sample =
        alive(samples.get(key)) ??
        (await once(key, async () => {
          const kept = alive(await store.get<Sample>(key));
          if (kept) samples.set(key, kept);
          return kept ?? refresh(key, probe, reader, lifeMs);
        }));
      if (now() >= sample.dueAt) void once(key, () => refresh(key, probe, reader, lifeMs, sample));
      // Values may have been added since, so an old list no longer proves that one is missing.
      return now() - sample.readAt < freshMs
        ? sample.lists
        : sample.lists.map(({ values }) => ({ values, complete: false }));
    },
  };
}

/** Guarding costs more than a look in the cache, and one view always makes the same of one probe. */
const clearances = memoize((guard: Reader['guard']) =>
  memoize(({ sql }: Probe) => {
    const cleared = unlessRefused(() => guard(sql, 'defined'));
    return cleared && { key: `sample:${digest(cleared.text)}`, limited: cleared.limitedTables.length > 0 };
  }),
);
