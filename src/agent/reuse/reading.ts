import { z } from 'zod';
import { digest } from '../../base/digest.js';
import type { KeyValueStore } from '../../store/key-value.js';
import { periodSchema } from '../../text/periods/period.js';
import { interpretationSchema } from '../interpretation.js';

/** How a model once read a wording as compiled queries. */
const readingSchema = z.object({
  interpretation: interpretationSchema.pick({
    query: true,
    parts: true,
    route: true,
    assumption: true,
    chart: true,
    provenance: true,
    appliedPreferences: true,
    cited: true,
  }),
  /** What the wording's periods meant then, in order. */
  periods: z.array(periodSchema).readonly(),
  /** Set if it depends on the date in a way that code cannot move. */
  onlyOn: z.string().optional(),
});

export type Reading = Readonly<z.infer<typeof readingSchema>>;

/** One agent's readings. */
export interface ReadingStore {
  /** The key of a reading that depends on these things. */
  keyFor(...dependencies: unknown[]): string;
  get(key: string): Promise<Reading | undefined>;
  set(key: string, reading: Reading): Promise<void>;
}

/** `scope` tells this agent from any other, also from a later one of the same name. */
export function createReadingStore(entries: KeyValueStore, scope: string, keepMs: number): ReadingStore {
  return {
    keyFor: (...dependencies) => `reading:${digest(scope, dependencies)}`,
    async get(key) {
      const stored = await entries.get<Reading>(key);
      // zod's copy would have its keys in another order, which changes the digests that approvals are compared by.
      return readingSchema.safeParse(stored).success ? stored : undefined;
    },
    set: (key, reading) => entries.set(key, reading, keepMs),
  };
}

export function dropReading(entries: KeyValueStore, key: string): Promise<void> {
  return entries.set(key, null, 0);
}
