import { type PhraseReader, take, takeAfter, takeList } from './phrase-reader.js';
import { type RunDays, readDays } from './read-days.js';
import { type RunTime, readTimeOfDay } from './read-time-of-day.js';
import { readTimeZone } from './read-time-zone.js';
import { defaultRunTime, type Recurrence, type RunRule, type TimeOfDay } from './recurrence.js';

export interface RecurrencePhrase {
  /** Undefined if its parts do not fit together, as with two zones. */
  readonly recurrence?: Recurrence;
  readonly hasClockTime: boolean;
  readonly plain: boolean;
}

/**
 *     recurrence = clause ("and" clause)*
 *     clause     = times? days times?
 *     times      = zone? time ("and" time)* zone?
 */
export function readRecurrence(reader: PhraseReader): RecurrencePhrase | undefined {
  const zones = new Set<string | undefined>();
  const readTimes = (): RunTime[] | undefined => {
    const before = readTimeZone(reader);
    const times = takeList<RunTime>(reader, (previous) => readTimeOfDay(reader, previous));
    if (times.length === 0) return undefined;
    zones.add(before).add(readTimeZone(reader));
    return times;
  };
  const clauses = takeList<{ days: RunDays; times?: RunTime[] }>(reader, (previous) => {
    const early = takeAfter(reader, '(?=at )', readTimes);
    const days = readDays(reader, previous === undefined);
    if (!days) return undefined;
    if (!days.plain) take(reader, '每天');
    return { days, times: early ?? (days.every === 'hour' ? undefined : takeAfter(reader, '[,的]?', readTimes)) };
  });
  if (clauses.length === 0) return undefined;
  const [timezone, otherZone] = [...zones].filter(Boolean);
  // "Every Monday and every Friday at 5pm" has one time for both.
  const timed = clauses.map(({ days }, index) => ({
    days,
    times: clauses.slice(index).find(({ times }) => times)?.times,
  }));
  const isUnclear =
    otherZone !== undefined ||
    timed.some(({ days, times }) =>
      days.every === 'hour' ? times || clauses.length > 1 : !times && timed[0]?.times !== undefined,
    );
  const rules = timed.flatMap(({ days, times }) =>
    (times?.map(({ at }) => at) ?? [defaultRunTime]).flatMap((at) => toRules(days, at)),
  );
  const [only] = rules;
  const recurrence: Recurrence = only && rules.length === 1 ? only : { every: 'several', rules };
  return {
    recurrence: isUnclear ? undefined : { ...recurrence, ...(timezone && { timezone }) },
    hasClockTime: clauses.some(({ times }) => times?.some(({ exact }) => exact)),
    plain: clauses.every(({ days }) => days.plain),
  };
}

/** The same days always get the same rule, so that a schedule that is said twice is found. */
function toRules(run: RunDays, at: TimeOfDay): RunRule[] {
  if (run.every === 'hour') return [{ every: 'hour' }];
  if (run.every === 'month') return run.days.map((day) => ({ every: 'month', day, at }));
  const days = [...new Set(run.days)].sort();
  if (days.length === 7) return [{ every: 'day', at }];
  return [days.join('') === '12345' ? { every: 'weekday', at } : { every: 'week', days, at }];
}
