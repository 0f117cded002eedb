import type { CompileContext } from '../compiler/sql/join-builder.js';
import { type ScopedTimeColumn, writeLocalTime, writeTimeBucket } from '../compiler/sql/time.js';
import type { SequenceStep } from '../model.js';
import { holdsDates } from '../time-storage.js';

export const minutesPerDay = 1440;

/** Puts the times of several steps on one scale. */
export interface StepClock {
  read(time: ScopedTimeColumn): string;
  /** SQL for "`later`, a time of `laterStep`, is at or after `earlier`". */
  isNotBefore(later: StepTime, earlier: StepTime): string;
  isWithin(later: StepTime, first: StepTime, minutes: number): string;
}

interface StepTime {
  readonly step: SequenceStep;
  /** A value from `read`. */
  readonly sql: string;
}

/** Where either of two steps has no time of day, they are compared by day. */
export function createStepClock(steps: readonly SequenceStep[], context: CompileContext): StepClock {
  const { dialect, calendar } = context;
  const storages = [...new Set(steps.map(({ time }) => time.storage))].join();
  // Counts since 1970 are compared as they are, which keeps their milliseconds.
  const perMinute = storages === 'epoch' ? 60 : storages === 'epoch_ms' ? 60_000 : undefined;
  const isByDay = (...times: StepTime[]): boolean => times.some(({ step }) => holdsDates(step.time));
  const day = ({ step, sql }: StepTime): string =>
    holdsDates(step.time) ? sql : dialect.time.startOf(sql, 'day', calendar.weekStart);
  const { zones } = dialect.time;
  const addMinutes = (sql: string, minutes: number): string => {
    if (perMinute) return `${sql} + ${minutes * perMinute}`;
    return zones.kind === 'offsets' ? zones.addMinutes(sql, String(minutes)) : `${sql} + INTERVAL '${minutes}' MINUTE`;
  };
  return {
    read(time) {
      if (perMinute) return time.sql;
      if (holdsDates(time.time)) return writeTimeBucket(time, 'day', context);
      const moment = writeLocalTime(time, context);
      // Stored text may have a space or a T before the time of day.
      return dialect.hasDynamicTypes && moment === time.sql ? dialect.time.fromText(moment) : moment;
    },
    isNotBefore: (later, earlier) =>
      isByDay(later, earlier) ? `${day(later)} >= ${day(earlier)}` : `${later.sql} >= ${earlier.sql}`,
    isWithin: (later, first, minutes) =>
      isByDay(later, first)
        ? `${day(later)} <= ${dialect.time.add(day(first), Math.floor(minutes / minutesPerDay), 'day')}`
        : `${later.sql} <= ${addMinutes(first.sql, minutes)}`,
  };
}
