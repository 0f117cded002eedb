import { z } from 'zod';
import type { Access } from '../../access/access.js';
import { digest } from '../../base/digest.js';
import type { Log } from '../../base/log.js';
import { memoize } from '../../base/memoize.js';
import { ignoreProblem, Problem } from '../../base/problem.js';
import type { Datasource } from '../../datasources/datasource.js';
import { buildLatestTimeSql, dailyRowsSchema } from '../../semantic/compiler/daily-rows.js';
import { metricParts } from '../../semantic/metrics/metric-parts.js';
import type { TimeColumn } from '../../semantic/model.js';
import { rowContaining, rowSpanOf } from '../../semantic/row-spans.js';
import type { KeyValueStore } from '../../store/key-value.js';
import type { Calendar } from '../../text/periods/period.js';
import { monthMs } from '../cache-store.js';
import { createDataStarts } from './data-starts.js';
import { type DataEnd, judgeDataEnd, spanDataEnd } from './judge-data-end.js';
import { maxDaysRead, readLatestDays } from './read-latest-days.js';

export interface KeptDataEnd extends DataEnd {
  /** The database did not answer the last time, so more may have been loaded. */
  readonly outdated: boolean;
  /** The first day that has rows, if the request has `needsStart`. */
  readonly firstDay?: string;
}

export interface DataEndRequest {
  readonly calendar: Calendar;
  /** Whose rows to look at, for a column that the semantic model does not declare. Left out, all rows count. */
  readonly access?: Access;
  /** Ask the database again, unless no load can change the end. */
  readonly fresh?: boolean;
  readonly needsStart?: boolean;
}

/** Knows where the data of each time column ends. An end that is not known is undefined. */
export interface DataEnds {
  /** What this process knows now, with no I/O. */
  peek(time: TimeColumn, request: DataEndRequest): KeptDataEnd | undefined;
  /** Asks the database only if what is kept is too old. */
  find(time: TimeColumn, request: DataEndRequest): Promise<KeptDataEnd | undefined>;
  /** Learns the ends of the metrics' time columns one by one, early enough that `find` need not. */
  refresh(calendar: Calendar, signal: AbortSignal): Promise<void>;
}

interface DataEndServices {
  /** A view of all rows. */
  readonly access: Access;
  readonly datasource: Datasource;
  readonly store: KeyValueStore;
  readonly now: () => number;
  readonly log: Log;
}

const keptDaysSchema = z.object({
  /** The last reading that succeeded, and the day on which it was made. */
  read: z.object({ on: z.string(), days: z.array(dailyRowsSchema) }).optional(),
  tried: z.object({
    on: z.string(),
    at: z.number(),
    tookMs: z.number(),
    failed: z.boolean(),
    /** It ran out of the time that a question may take, so the background tries it with more. */
    needsLonger: z.boolean().optional(),
  }),
});

type KeptDays = z.infer<typeof keptDaysSchema>;

const minuteMs = 60_000;
const backgroundTimeoutMs = minuteMs;

export function createDataEnds({ access: allRows, datasource, store, now, log }: DataEndServices): DataEnds {
  const kept = new Map<string, KeptDays>();
  const starts = createDataStarts(store);
  const pending = new Map<string, Promise<void>>();
  const keysByAccess = memoize((_: Access) => new Map<string, string | undefined>());
  const compileContext = ({ calendar, access = allRows }: DataEndRequest) => ({
    ...access,
    calendar,
    dataTimezone: datasource.timezone,
  });

  /** Equal guarded text means equal rows, so the key changes with the table's filter and with row rules. */
  function keyOf(time: TimeColumn, request: DataEndRequest): string | undefined {
    const { access = allRows, calendar } = request;
    const keys = keysByAccess(access);
    const id = digest(time, calendar.timezone, datasource.timezone);
    if (!keys.has(id)) {
      const context = compileContext({ access, calendar: { ...calendar, today: '2000-01-01' } });
      const guarded = ignoreProblem(() => access.guard(buildLatestTimeSql(time, context), originOf(request)));
      // A sensitive column is never looked at.
      const isOpen = guarded && guarded.revealed.length + guarded.masked.length === 0;
      keys.set(id, isOpen ? `data-end:${digest(id, guarded.text)}` : undefined);
    }
    return keys.get(id);
  }

  async function read(
    key: string,
    time: TimeColumn,
    request: DataEndRequest,
    signal?: AbortSignal,
    timeoutMs?: number,
  ): Promise<void> {
    const { access = allRows, calendar } = request;
    const at = now();
    // Only `refresh` has a signal.
    const lane = signal ? 'bulk' : 'question';
    let needsLonger = false;
    const days = await readLatestDays(time, kept.get(key)?.read?.days ?? [], compileContext(request), (sql) =>
      datasource.runUncached(access.guard(sql, originOf(request)), { maxRows: maxDaysRead, signal, timeoutMs, lane }),
    ).catch((error: unknown) => {
      if (signal?.aborted) return undefined;
      if (!(error instanceof Problem)) throw error;
      needsLonger = error.code === 'query_timeout' && timeoutMs === undefined;
      // Only the code, because an engine's message can quote a value.
      if (!kept.get(key)?.tried.failed)
        log.warn({ table: time.table, code: error.code }, "The end of a table's data could not be read");
      return undefined;
    });
    if (signal?.aborted) return;
    const after = {
      read: days ? { on: calendar.today, days } : kept.get(key)?.read,
      tried: { on: calendar.today, at, tookMs: now() - at, failed: !days, needsLonger },
    };
    kept.set(key, after);
    await store.set(key, after, monthMs);
  }

  /** `ttlFactor` multiplies the time for which a reading is trusted. */
  async function update(time: TimeColumn, request: DataEndRequest, ttlFactor: number, signal?: AbortSignal) {
    const key = keyOf(time, request);
    const isDue = (days: KeptDays | undefined): boolean =>
      !days || needsReading(days, request.calendar.today, (now() - days.tried.at) / ttlFactor);
    if (!key || !isDue(kept.get(key))) return;
    const before = kept.get(key);
    const run = async (): Promise<void> => {
      if (kept.get(key) !== before && kept.get(key)?.tried.on === request.calendar.today) return;
      // Another process may have read it.
      const stored = keptDaysSchema.safeParse(await store.get(key)).data;
      if (stored && stored.tried.at >= (kept.get(key)?.tried.at ?? 0)) kept.set(key, stored);
      if (isDue(kept.get(key))) await read(key, time, request, signal);
    };
    // A reading under way may be for another day, so this one follows it and then sees whether it is still due.
    const running = Promise.allSettled([pending.get(key)]).then(run);
    pending.set(key, running);
    await running;
  }

  function peek(time: TimeColumn, request: DataEndRequest): KeptDataEnd | undefined {
    const { read, tried } = kept.get(keyOf(time, request) ?? '') ?? {};
    if (!read || !tried) return undefined;
    const { today } = request.calendar;
    // A reading says nothing of the days after it was made.
    const [asOf = today] = [read.on, today].sort();
    const lastSpan = rowSpanOf(time) && read.days.at(-1);
    const end = lastSpan
      ? spanDataEnd(rowContaining(lastSpan.day, time, request.calendar).end, asOf)
      : judgeDataEnd(
          read.days.filter(({ day }) => day <= asOf),
          asOf,
        );
    return {
      ...end,
      ...(request.needsStart && { firstDay: starts.peek(keyOf(time, request) ?? '') }),
      outdated: asOf < today || (tried.failed && end.completeUntil < today),
    };
  }

  return {
    peek,
    async find(time, request) {
      const key = request.needsStart && keyOf(time, request);
      const run = (sql: string) =>
        datasource.runUncached((request.access ?? allRows).guard(sql, originOf(request)), { maxRows: 1 });
      await Promise.all([
        update(time, request, request.fresh ? 0 : 2),
        key && starts.load(key, time, compileContext(request), run),
      ]);
      return peek(time, request);
    },
    async refresh(calendar, signal) {
      const times = metricParts(allRows.model.metrics).flatMap(({ time }) => time ?? []);
      for (const time of times) if (!signal.aborted) await update(time, { calendar }, 1, signal);
      // These readings are not `pending`, so no question waits for them.
      for (const time of times) {
        const key = keyOf(time, { calendar });
        if (key && kept.get(key)?.tried.needsLonger && !signal.aborted)
          await read(key, time, { calendar }, signal, backgroundTimeoutMs);
      }
    },
  };
}

function originOf({ access }: DataEndRequest): 'defined' | 'free' {
  return access ? 'free' : 'defined';
}

/** A table that waits for a load is read often, but for no more than 0.5% of the time. */
function needsReading({ read, tried }: KeptDays, today: string, ageMs: number): boolean {
  if (tried.on !== today) return true;
  const end = read && !tried.failed ? judgeDataEnd(read.days, today) : undefined;
  if (end?.lastDay === today) return false;
  const shortest = end?.completeUntil === today ? 5 * minuteMs : minuteMs / 2;
  return !(ageMs < Math.min(Math.max(shortest, tried.tookMs * 200), 60 * minuteMs));
}
