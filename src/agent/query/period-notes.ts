import { groupBy } from '../../base/group-by.js';
import type { CompiledMetricQuery } from '../../semantic/compiler/compile.js';
import type { QueryScope } from '../../semantic/queries/semantic-query.js';
import { rowSpanOf } from '../../semantic/row-spans.js';
import { isPeriodUnfinished } from '../../text/periods/arithmetic.js';
import { addDays } from '../../text/periods/days.js';
import type { Calendar, Period } from '../../text/periods/period.js';
import type { AnswerNote } from '../outcome.js';
import { sqlCountedPeriod, type TimeSourceEnd } from './query-ends.js';

type DataEndNote = Extract<AnswerNote, { kind: 'data_end' }>;

/** With no period, the last days still matter to a series and to a balance. */
export function askedPeriods({ period, grain }: QueryScope, sources: readonly TimeSourceEnd[]): Period[] {
  if (period) return [period];
  return grain || sources.some(({ isBalance }) => isBalance) ? [{ start: null, end: null }] : [];
}

/** What the reader must know of the period's last days: that they are not over, not loaded, or not compared. */
export function periodNotes(
  asked: readonly Period[],
  compiled: Pick<CompiledMetricQuery, 'period'> | undefined,
  sources: readonly TimeSourceEnd[],
  calendar: Calendar,
): AnswerNote[] {
  const { today } = calendar;
  const latest = asked.toSorted((a, b) => (a.end ?? '9').localeCompare(b.end ?? '9')).at(-1);
  if (!latest) return [];
  const counted = compiled ? compiled.period : sqlCountedPeriod(latest, sources, calendar);
  if (counted?.end && counted.end < (latest.end ?? '9')) {
    // That today is left out needs no second note.
    const late = dataEndNotes(
      { ...latest, end: latest.end && latest.end < today ? latest.end : today },
      sources,
      calendar,
    );
    const isKnown = sources.every(({ end }) => end);
    return isKnown ? [{ kind: 'complete_days', through: addDays(counted.end, -1) }, ...late] : late;
  }
  const late = dataEndNotes(latest, sources, calendar);
  const isRunning = latest.end !== null && isPeriodUnfinished(latest, calendar) && (latest.start ?? '') <= today;
  // "Today is counted so far" is not true of a table that has none of today.
  const saysToday = latest.end === addDays(today, 1);
  const hasNoToday = late.length > 0 || (sources.length > 0 && sources.every(({ time }) => rowSpanOf(time)));
  return isRunning && !(saysToday && hasNoToday) ? [{ kind: 'unfinished', period: latest }, ...late] : late;
}

/** One note for each end that falls short of the period. It names its metrics or tables, unless it is true of all. */
export function dataEndNotes(period: Period, sources: readonly TimeSourceEnd[], { today }: Calendar): DataEndNote[] {
  const tomorrow = addDays(today, 1);
  const end = period.end && period.end < tomorrow ? period.end : tomorrow;
  const subjects = [...groupBy(sources, ({ metric, time }) => metric?.name ?? time.table).values()];
  const found = subjects.flatMap((parts) => {
    const notes = parts.flatMap((part) => shortfall(part, end, today) ?? []);
    const [earliest] = notes.sort((a, b) => (a.lastDay ?? '').localeCompare(b.lastDay ?? ''));
    const [{ metric, time }] = parts as [TimeSourceEnd];
    return earliest ? [{ note: earliest, names: metric?.names ?? [time.table] }] : [];
  });
  return [...groupBy(found, ({ note }) => JSON.stringify(note)).values()].map((same) => ({
    ...(same[0]?.note as DataEndNote),
    ...(same.length < subjects.length && { of: same.map(({ names }) => names) }),
  }));
}

/** Makes a note on where the data ends name these metrics, unless it names some already. */
export function withNoteSubjects(note: AnswerNote, of: DataEndNote['of']): AnswerNote {
  return note.kind === 'data_end' || note.kind === 'complete_days' ? { of, ...note } : note;
}

/** Whether every day of the period, up to now, is known to be loaded. */
export function isPeriodLoaded(period: Period, sources: readonly TimeSourceEnd[], { today }: Calendar): boolean {
  const until = period.end && period.end < today ? period.end : today;
  const needsToday = (period.start ?? '') >= today;
  return sources.every(({ end, isBalance }) => {
    if (!end) return false;
    // A balance with no period is that of the last snapshot, which need only be whole.
    if (isBalance && !period.start && !period.end)
      return end.completeUntil === today || end.lastDay !== end.completeUntil;
    return end.completeUntil >= until && (!needsToday || end.quiet || end.lastDay === today);
  });
}

function shortfall({ end, isBalance }: TimeSourceEnd, periodEnd: string, today: string): DataEndNote | undefined {
  if (!end) return { kind: 'data_end', state: 'unknown' };
  const { completeUntil, lastDay, quiet, outdated } = end;
  if (outdated)
    return completeUntil < periodEnd
      ? { kind: 'data_end', state: 'outdated', lastDay: addDays(completeUntil, -1) }
      : undefined;
  if (!lastDay || lastDay === today) return undefined;
  // A balance is that of its last snapshot, however usual the days without one are.
  const isShort = completeUntil < periodEnd && (!quiet || isBalance);
  return isShort ? { kind: 'data_end', state: lastDay === completeUntil ? 'in_part' : 'whole', lastDay } : undefined;
}
