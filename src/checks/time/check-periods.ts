import type { SemanticModel } from '../../semantic/model.js';
import type { ParsedSql } from '../../sql/parser/parse.js';
import type { SelectBlock } from '../../sql/resolver/resolved-query.js';
import { isPeriodUnfinished, lastDayOfPeriod } from '../../text/periods/arithmetic.js';
import { addDays, daysBetween } from '../../text/periods/days.js';
import type { Calendar, Period } from '../../text/periods/period.js';
import type { CheckFinding } from '../check-finding.js';
import { findTimePredicates, isTimeColumn, type TimePredicate } from './time-predicates.js';

export interface PeriodCheckContext {
  /** The periods that the question names, or that a follow-up inherits. */
  readonly periods: readonly Period[];
  /** The periods were inherited from the previous question, so it may be correct to drop them. */
  readonly inherited?: boolean;
  /** The question has words about time that the grammar did not understand. */
  readonly unresolvedPeriod: boolean;
  readonly calendar: Calendar;
}

/** A period that was asked for and is missing or wrongly bounded, or one that nobody asked for. */
export function checkSqlPeriods(
  blocks: readonly SelectBlock[],
  parsed: ParsedSql,
  model: SemanticModel,
  context: PeriodCheckContext,
): CheckFinding[] {
  const { periods, unresolvedPeriod, inherited = false } = context;
  const predicates = blocks.flatMap((block) => findTimePredicates(block, model));
  const lost = predicates.flatMap((predicate) => checkLastDayLost(predicate, periods));
  const [first] = predicates;
  if (lost.length > 0 || unresolvedPeriod) return lost;
  if (periods.length === 0) {
    const column = first && qualifiedColumnName(first);
    const repair = `The question names no period, but the SQL limits ${column}. Remove that condition unless the question needs it.`;
    return column ? [{ kind: 'period_added', column, certain: false, repair }] : [];
  }
  if (first) return periods.flatMap((period) => checkPeriodBounds(period, predicates, context));

  const timed = blocks.some(({ sources }) =>
    sources.some(({ use }) => use?.table.columns.some((column) => isTimeColumn(use.table, column, model))),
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
        ![period.start, period.start && addDays(period.start, -1), period.end, lastDayOfPeriod(period)].some((day) =>
          mentions(day?.slice(0, 4)),
        ),
    )
    .map((period) => ({
      kind: 'period_missing',
      period,
      certain: timed && !inherited && !parsed.tokens.some(({ value }) => /^(now|current_date|curdate)$/i.test(value)),
      repair: `The SQL does not limit the time. Keep only ${formatBounds(period)}.`,
    }));
}

function checkLastDayLost(predicate: TimePredicate, periods: readonly Period[]): CheckFinding[] {
  const day = predicate.losesDay;
  // `<= '2025-04-01'` for March includes one instant too many. That case is left to `checkPeriodBounds`.
  if (!day || periods.some(({ end }) => end === day)) return [];
  const column = qualifiedColumnName(predicate);
  const repair = `${column} holds times of day, so comparing it with '${day}' leaves out nearly all of that day. End the range with < '${addDays(day, 1)}'.`;
  return [
    { kind: 'last_day_lost', column, day, certain: periods.some((period) => lastDayOfPeriod(period) === day), repair },
  ];
}

function checkPeriodBounds(
  period: Period,
  predicates: readonly TimePredicate[],
  { periods, calendar, inherited }: PeriodCheckContext,
): CheckFinding[] {
  const ranges = predicates.flatMap(({ days }) => days ?? []);
  if (ranges.length < predicates.length) return [];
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
    isPeriodUnfinished(period, calendar) && ends.every((end) => end > calendar.today || end <= String(period.start));
  if (hasEdge(period.start) && (hasEdge(period.end) || reachesToday)) return [];

  const applied = { start: starts[0] ?? null, end: ends.at(-1) ?? null };
  const daysOff = (['start', 'end'] as const).map((side) => {
    const [asked, got] = [period[side], applied[side]];
    return asked && got ? Math.abs(daysBetween(asked, got)) : asked === got ? 0 : Number.POSITIVE_INFINITY;
  });
  // A wider range may be intended for a comparison. A range that is off by one day, or does not overlap the period, is
  // a mistake.
  const misses =
    period.start &&
    period.end &&
    applied.start &&
    applied.end &&
    (applied.end <= period.start || applied.start >= period.end);
  const isOffByOne = daysOff.every((off) => off <= 1) && period.unit !== 'day';
  const certain =
    !inherited && periods.length === 1 && starts.length <= 1 && ends.length <= 1 && Boolean(isOffByOne || misses);
  const repair = `The SQL keeps ${formatBounds(applied)}, but the question asks for ${formatBounds(period)}. Use exactly those bounds unless a comparison needs more.`;
  return [{ kind: 'period_differs', period, applied, certain, repair }];
}

const qualifiedColumnName = ({ table, column }: TimePredicate): string => `${table.name}.${column.name}`;

function formatBounds({ start, end }: Period): string {
  return [start && `time >= '${start}'`, end && `time < '${end}'`].filter(Boolean).join(' AND ');
}
