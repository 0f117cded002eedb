import { LRUCache } from 'lru-cache';
import type { DataReader } from '../../access/access.js';
import { digest } from '../../base/digest.js';
import type { Log } from '../../base/log.js';
import { memoize } from '../../base/memoize.js';
import { ignoreProblem, Problem } from '../../base/problem.js';
import type { KeyValueStore } from '../../store/key-value.js';
import type { StoredValues } from '../value-lookup.js';
import type { SampleProbe } from './sample-probes.js';

export interface SampleCache {
  /** Empty when the read was refused or failed. */
  read(probe: SampleProbe, reader: DataReader): Promise<readonly StoredValues[]>;
  /** Like `read`, but empty where that would ask the database. */
  peek(probe: SampleProbe, reader: DataReader): Promise<readonly StoredValues[]>;
}

interface CachedSample {
  readonly lists: readonly StoredValues[];
  readonly readAt: number;
  /** When to read it again. */
  readonly dueAt: number;
}

const freshMs = 10 * 60_000;
const retryMs = 60_000;
const ttlMs = 7 * 86_400_000;
/** A row can be reassigned to another person, and the first person must soon stop seeing its values. */
export const rowFilteredTtlMs = 30 * 60_000;
const maxBytes = 48_000_000;

/**
 * The cache key is the guarded SQL, so people share the samples of a table only when they have the same row filters.
 */
export function createSampleCache(store: KeyValueStore, now: () => number, log: Log): SampleCache {
  const samples = new LRUCache<string, CachedSample>({
    maxSize: maxBytes,
    sizeCalculation: ({ lists }) =>
      lists.reduce((sum, { values }) => values.reduce((bytes, { length }) => bytes + 40 + 2 * length, sum + 80), 300),
  });
  const running = new Map<string, Promise<CachedSample>>();

  function singleFlight(key: string, make: () => Promise<CachedSample>): Promise<CachedSample> {
    const run = running.get(key) ?? make().finally(() => running.delete(key));
    running.set(key, run);
    return run;
  }

  async function refresh(
    key: string,
    probe: SampleProbe,
    reader: DataReader,
    lifeMs: number,
    last?: CachedSample,
  ): Promise<CachedSample> {
    try {
      const lists = probe.extractValues(
        await reader.read(probe.sql, { maxRows: probe.maxRows, timeoutMs: probe.timeoutMs, sample: true }),
      );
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

  async function find(probe: SampleProbe, reader: DataReader, mayQuery: boolean): Promise<readonly StoredValues[]> {
    const guarded = guardProbe(reader.guard)(probe);
    if (guarded === undefined) return [];
    const { key, limited } = guarded;
    const lifeMs = limited ? rowFilteredTtlMs : ttlMs;
    const ifUnexpired = (sample: CachedSample | undefined): CachedSample | undefined =>
      sample && now() - sample.readAt < lifeMs ? sample : undefined;
    async function load(): Promise<CachedSample | undefined> {
      const stored = ifUnexpired(await store.get<CachedSample>(key));
      if (stored) samples.set(key, stored);
      return stored;
    }
    const sample =
      ifUnexpired(samples.get(key)) ??
      (await (mayQuery
        ? singleFlight(key, async () => (await load()) ?? refresh(key, probe, reader, lifeMs))
        : load()));
    if (!sample) return [];
    if (mayQuery && now() >= sample.dueAt) void singleFlight(key, () => refresh(key, probe, reader, lifeMs, sample));
    // Values may have been added since, so an old list no longer proves that one is missing.
    return now() - sample.readAt < freshMs
      ? sample.lists
      : sample.lists.map(({ values }) => ({ values, complete: false }));
  }

  return {
    read: (probe, reader) => find(probe, reader, true),
    peek: (probe, reader) => find(probe, reader, false),
  };
}

/** Memoized because the guard is slower than a cache lookup, and gives the same SQL for the same view and probe. */
const guardProbe = memoize((guard: DataReader['guard']) =>
  memoize(({ sql }: SampleProbe) => {
    const guarded = ignoreProblem(() => guard(sql, 'defined'));
    return guarded && { key: `sample:${digest(guarded.text)}`, limited: guarded.limitedTables.length > 0 };
  }),
);
