import type { Parsed } from '../../guard/parse.js';
import type { SemanticModel } from '../../semantic/model.js';
import { isUnfinished, lastDay } from '../../time/arithmetic.js';
import { addDays, daysBetween } from '../../time/days.js';
import type { Calendar, Period } from '../../time/period.js';
import type { Finding } from './finding.js';
import type { Scope } from './scopes.js';
import { isTimeColumn, type TimeTest, timeTestsIn } from './time-tests.js';

export interface PeriodContext {
  /** The periods that the question names, or that a follow-up takes over. */
  readonly periods: readonly Period[];
  /** The periods were taken over, so a new question may rightly drop them. */
  readonly inherited?: boolean;
  /** The question has words about time that the grammar did not understand. */
  readonly unresolvedPeriod: boolean;
  readonly calendar: Calendar;
}

/** A period that was asked for and is missing or wrongly bounded, or one that nobody asked for. */
export function periodFaultsIn(
  scopes: readonly Scope[],
  parsed: Parsed,
  model: SemanticModel,
  context: PeriodContext,
): Finding[] {
  const { periods, unresolvedPeriod, inherited = false } = context;
  const tests = scopes.flatMap((scope) => timeTestsIn(scope, model));
  const lost = tests.flatMap((test) => lostDay(test, periods));
  const [first] = tests;
  if (lost.length > 0 || unresolvedPeriod) return lost;
  if (periods.length === 0) {
    const column = first && nameOf(first);
    const repair = `The question names no period, but the SQL limits ${column}. Remove that condition unless the question needs it.`;
    return column ? [{ kind: 'period_added', column, certain: false, repair }] : [];
  }
  if (first) return periods.flatMap((period) => misbounded(period, tests, context));

  const timed = scopes.some(({ sources }) =>
    sources.some(({ table }) => table?.columns.some((column) => isTimeColumn(table, column, model))),
  );
  // It may be applied to a column of years or month labels, or the "year" may have been a plain number.
  const mentions = (year: string | undefined): boolean =>
    year !== undefined &&
    parsed.tokens.some(
      ({ kind, value }) => (kind === 'name' ? /^[\d-]+$/.test(value) : kind !== 'word') && value.includes(year),
    );
  return periods
    .filter(
      (period) =>
        ![period.start, period.start && addDays(period.start, -1), period.end, lastDay(period)].some((day) =>
          mentions(day?.slice(0, 4)),
        ),
    )
    .map((period) => ({
      kind: 'period_missing',
      period,
      certain: timed && !inherited && !parsed.tokens.some(({ value }) => /^(now|current_date|curdate)$/i.test(value)),
      repair: `The SQL does not limit the time. Keep only ${boundsOf(period)}.`,
    }));
}

function lostDay(test: TimeTest, periods: readonly Period[]): Finding[] {
  const day = test.losesDay;
  // `<= '2025-04-01'` for March lets one instant too many through, which is the other check's business.
  if (!day || periods.some(({ end }) => end === day)) return [];
  const column = nameOf(test);
  const repair = `${column} holds times of day, so comparing it with '${day}' leaves out nearly all of that day. End the range with < '${addDays(day, 1)}'.`;
  return [{ kind: 'last_day_lost', column, day, certain: periods.some((period) => lastDay(period) === day), repair }];
}

function misbounded(
  period: Period,
  tests: readonly TimeTest[],
  { periods, calendar, inherited }: PeriodContext,
): Finding[] {
  const ranges = tests.flatMap(({ days }) => days ?? []);
  if (ranges.length < tests.length) return [];
  const [starts, ends] = [
    ranges.flatMap(({ start }) => start ?? []).sort(),
    ranges.flatMap(({ end }) => end ?? []).sort(),
  ];
  const edges = [...starts, ...ends];
  // Two periods side by side may be read as one range, and then grouped.
  const shared = (day: string): boolean =>
    periods.some(({ start }) => start === day) && periods.some(({ end }) => end === day);
  const hasEdge = (day: string | null): boolean => day === null || edges.includes(day) || shared(day);
  const reachesToday =
    isUnfinished(period, calendar) && ends.every((end) => end > calendar.today || end <= String(period.start));
  if (hasEdge(period.start) && (hasEdge(period.end) || reachesToday)) return [];

  const applied = { start: starts[0] ?? null, end: ends.at(-1) ?? null };
  const offs = (['start', 'end'] as const).map((side) => {
    const [asked, got] = [period[side], applied[side]];
    return asked && got ? Math.abs(daysBetween(asked, got)) : asked === got ? 0 : Number.POSITIVE_INFINITY;
  });
  // A wider range may be there for a comparison. One that is a day out, or misses altogether, is a slip.
  const misses =
    period.start &&
    period.end &&
    applied.start &&
    applied.end &&
    (applied.end <= period.start || applied.start >= period.end);
  const slip = offs.every((off) => off <= 1) && period.unit !== 'day';
  const certain =
    !inherited && periods.length === 1 && starts.length <= 1 && ends.length <= 1 && Boolean(slip || misses);
  const repair = `The SQL keeps ${boundsOf(applied)}, but the question asks for ${boundsOf(period)}. Use exactly those bounds unless a comparison needs more.`;
  return [{ kind: 'period_differs', period, applied, certain, repair }];
}

const nameOf = ({ table, column }: TimeTest): string => `${table.name}.${column.name}`;

function boundsOf({ start, end }: Period): string {
  return [start && `time >= '${start}'`, end && `time < '${end}'`].filter(Boolean).join(' AND ');
}
