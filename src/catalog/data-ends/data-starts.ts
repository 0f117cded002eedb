import { z } from 'zod';
import { Problem } from '../../base/problem.js';
import type { CompileContext } from '../../semantic/compiler/compile.js';
import { buildEarliestTimeSql, readOnlyDay } from '../../semantic/compiler/daily-rows.js';
import type { TimeColumn } from '../../semantic/model.js';
import { rowContaining } from '../../semantic/row-spans.js';
import type { Result } from '../../sql/result.js';
import type { KeyValueStore } from '../../store/key-value.js';
import { monthMs } from '../cache-store.js';

/** Knows the first day of each time column, by the key of its end. Only a daily average and the like ask for it. */
interface DataStarts {
  peek(key: string): string | undefined;
  /** Asks the database once a day, since old rows may be deleted or filled in. A failed reading keeps the last one. */
  load(key: string, time: TimeColumn, context: CompileContext, read: (sql: string) => Promise<Result>): Promise<void>;
}

const keptStartSchema = z.object({ on: z.string(), day: z.string().optional() });

export function createDataStarts(store: KeyValueStore): DataStarts {
  const kept = new Map<string, z.infer<typeof keptStartSchema> | undefined>();
  return {
    peek: (key) => kept.get(key)?.day,
    async load(key, time, context, read) {
      const { calendar } = context;
      const isCurrent = (): boolean => kept.get(key)?.on === calendar.today;
      if (!isCurrent()) kept.set(key, keptStartSchema.safeParse(await store.get(`${key}:start`)).data);
      if (isCurrent()) return;
      try {
        const day = readOnlyDay(time, await read(buildEarliestTimeSql(time, context)), context);
        kept.set(key, { on: calendar.today, day: day && rowContaining(day, time, calendar).start });
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        kept.set(key, { on: calendar.today, day: kept.get(key)?.day });
      }
      await store.set(`${key}:start`, kept.get(key), monthMs);
    },
  };
}
