import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { z } from 'zod';
import type { DataReader } from '../../access/access.js';
import { upToEntries } from '../../base/cache-limit.js';
import { digest } from '../../base/digest.js';
import type { Log } from '../../base/log.js';
import { memoize } from '../../base/memoize.js';
import { ignoreProblem, Problem } from '../../base/problem.js';
import type { KeyValueStore } from '../../store/key-value.js';
import { rowFilteredTtlMs } from '../samples/sample-cache.js';
import { type ProfileProbe, profileLimits } from './table-profile.js';

export interface ProbeRequest {
  readonly reader: DataReader;
  /** No statement starts once it is aborted. */
  readonly signal?: AbortSignal;
  /** Read again what is due. Otherwise old facts are used, and only missing ones are read. */
  readonly refresh: boolean;
  /** Called for facts that are left missing or due. */
  onUnfinished?(): void;
}

export interface ProbeCache {
  run<Facts>(probe: ProfileProbe<Facts>, request: ProbeRequest): Promise<Facts | undefined>;
  /** The same for two people exactly when they would read the same rows. Undefined if the guard refuses it. */
  keyOf(probe: ProfileProbe<unknown>, reader: DataReader): string | undefined;
}

const keptFactsSchema = z.object({ facts: z.unknown().optional(), dueAt: z.number(), expiresAt: z.number() });

type KeptFacts = z.infer<typeof keptFactsSchema>;

const [minuteMs, dayMs] = [60_000, 86_400_000];
const maxBytes = 48_000_000;

/** Two at a time leaves connections for questions. */
const concurrency = 2;

/** Keeps the facts from each statement under its guarded SQL, so people share them only if they see the same rows. */
export function createProbeCache(store: KeyValueStore, now: () => number, log: Log): ProbeCache {
  const kept = new LRUCache<string, KeptFacts>({
    maxSize: maxBytes,
    sizeCalculation: (entry) => 200 + 3 * JSON.stringify(entry).length,
  });
  const running = new Map<string, Promise<void>>();
  const limit = pLimit(concurrency);
  const ifUnexpired = (entry: KeptFacts | undefined): KeptFacts | undefined =>
    entry && now() < entry.expiresAt ? entry : undefined;

  async function load(key: string, probe: ProfileProbe<unknown>): Promise<void> {
    const stored = ifUnexpired(
      keptFactsSchema.extend({ facts: probe.schema.optional() }).safeParse(await store.get(key)).data,
    );
    if (stored && stored.dueAt > (kept.get(key)?.dueAt ?? 0)) kept.set(key, stored);
  }

  async function read(probe: ProfileProbe<unknown>, { key, limited }: ProbeKey, reader: DataReader): Promise<void> {
    const [freshMs, lifeMs] =
      limited && !probe.onlyCounts ? [rowFilteredTtlMs / 2, rowFilteredTtlMs] : [dayMs, 2 * dayMs];
    let entry: KeptFacts;
    try {
      const result = await reader.read(probe.sql, {
        maxRows: probe.maxRows,
        sample: probe.sample,
        timeoutMs: profileLimits.statementMs,
      });
      // A table may be empty for a moment, while it is loaded.
      const dueAt = now() + (result.rows.length === 0 ? minuteMs : freshMs);
      entry = { facts: probe.extract(result), dueAt, expiresAt: now() + lifeMs };
    } catch (error) {
      // The message may quote the data, so only the code is logged.
      if (error instanceof Problem) log.debug({ code: error.code }, 'A table could not be profiled');
      else log.warn({ err: error }, 'A table could not be profiled');
      const dueAt = now() + (error instanceof Problem && error.code === 'query_timeout' ? 60 * minuteMs : minuteMs);
      entry = { expiresAt: dueAt, ...ifUnexpired(kept.get(key)), dueAt };
    }
    kept.set(key, entry);
    await store.set(key, entry, entry.expiresAt - now());
  }

  return {
    keyOf: (probe, reader) => findProbeKey(probe, reader)?.key,
    async run<Facts>(probe: ProfileProbe<Facts>, { reader, signal, refresh, onUnfinished }: ProbeRequest) {
      const found = findProbeKey(probe, reader);
      if (!found) return undefined;
      const current = (): KeptFacts | undefined => ifUnexpired(kept.get(found.key));
      const isDue = (): boolean => now() >= (current()?.dueAt ?? 0);
      const isWanted = (): boolean => (refresh ? isDue() : !current());
      // Another process may have read it.
      if (isWanted()) await load(found.key, probe);
      if (isWanted())
        await limit(async () => {
          if (signal?.aborted || !isWanted()) return;
          const reading = running.get(found.key) ?? read(probe, found, reader).finally(() => running.delete(found.key));
          running.set(found.key, reading);
          await reading;
        });
      if (isDue()) onUnfinished?.();
      return current()?.facts as Facts | undefined;
    },
  };
}

interface ProbeKey {
  readonly key: string;
  readonly limited: boolean;
}

/** The guard is slower than a look-up, and gives the same SQL for the same view and statement. */
const keysByGuard = memoize(
  (_: DataReader['guard']) => new LRUCache<string, { found?: ProbeKey }>(upToEntries(20_000)),
);

function findProbeKey({ sql }: ProfileProbe<unknown>, { guard }: DataReader): ProbeKey | undefined {
  const [keys, id] = [keysByGuard(guard), digest(sql)];
  if (!keys.has(id)) {
    const guarded = ignoreProblem(() => guard(sql, 'defined'));
    const found = guarded && { key: `profile:${digest(guarded.text)}`, limited: guarded.limitedTables.length > 0 };
    keys.set(id, { found });
  }
  return keys.get(id)?.found;
}
