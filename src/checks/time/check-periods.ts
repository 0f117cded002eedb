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

/**
 * A period that was asked for and is missing or wrongly bounded. A condition on time that no period explains is not
 * doubted: words such as "overdue" and "current stock" need one.
 */
export function checkSqlPeriods(
  blocks: readonly SelectBlock[],
  parsed: ParsedSql,
  model: SemanticModel,
  context: PeriodCheckContext,
): CheckFinding[] {
  const { periods, unresolvedPeriod, inherited = false } = context;
  const predicates = blocks.flatMap((block) => findTimePredicates(block, model));
  const lost = predicates.flatMap((predicate) => checkLastDayLost(predicate, periods));
  if (lost.length > 0 || unresolvedPeriod) return lost;
  if (predicates.length > 0) return periods.flatMap((period) => checkPeriodBounds(period, predicates, context));
  // The period may be worked out from the clock.
  if (parsed.tokens.some(({ value }) => /^(now|current_(date|timestamp)|curdate)$/i.test(value))) return [];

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
      certain: timed && !inherited,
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
  const distinctDays = (side: 'start' | 'end'): string[] =>
    [...new Set(ranges.flatMap((range) => range[side] ?? []))].sort();
  const [starts, ends] = [distinctDays('start'), distinctDays('end')];
  const edges = [...starts, ...ends];
  // Two periods side by side may be read as one range, and then grouped.
  const shared = (day: string): boolean =>
    periods.some(({ start }) => start === day) && periods.some(({ end }) => end === day);
  const hasEdge = (day: string | null): boolean => day === null || edges.includes(day) || shared(day);
  const reachesToday =
    isPeriodUnfinished(period, calendar) && ends.every((end) => end > calendar.today || end <= String(period.start));
  if (hasEdge(period.start) && (hasEdge(period.end) || reachesToday)) return [];

  const applied = { start: starts[0] ?? null, end: ends.at(-1) ?? null };
  if (isUsedAsBound(period, applied)) return [];
  const misses =
    (applied.end && period.start && applied.end <= period.start) ||
    (applied.start && period.end && applied.start >= period.end);
  // The sides of a comparison may be cut short or moved, so each only has to meet what the SQL reads.
  const isOneRange = periods.length === 1 && starts.length <= 1 && ends.length <= 1;
  if (!isOneRange && !misses) return [];

  const daysOff = (['start', 'end'] as const).map((side) => {
    const [asked, got] = [period[side], applied[side]];
    return asked && got ? Math.abs(daysBetween(asked, got)) : asked === got ? 0 : Number.POSITIVE_INFINITY;
  });
  const isOffByOne = daysOff.every((off) => off <= 1) && period.unit !== 'day';
  const isClosed = applied.start !== null && applied.end !== null;
  const certain = !inherited && isOneRange && Boolean(isOffByOne || (misses && isClosed));
  const advice = certain ? 'Use those bounds.' : 'That is a mistake only if the question means just that period.';
  const repair = `The SQL keeps ${formatBounds(applied)}, but the question names ${formatBounds(period)}. ${advice}`;
  return [{ kind: 'period_differs', period, applied, certain, repair }];
}

/** A day can be where a longer range starts or stops, and a balance is taken at the end of a period. */
function isUsedAsBound(period: Period, applied: Period): boolean {
  const isOneDay = ({ start, end }: Period): boolean => start !== null && end === addDays(start, 1);
  if (!isOneDay(period))
    return applied.end === period.end && period.end !== null && (applied.start === null || isOneDay(applied));
  return !isOneDay(applied) && [applied.start, applied.end].some((day) => day === period.start || day === period.end);
}

const qualifiedColumnName = ({ table, column }: TimePredicate): string => `${table.name}.${column.name}`;

function formatBounds({ start, end }: Period): string {
  return [start && `time >= '${start}'`, end && `time < '${end}'`].filter(Boolean).join(' AND ');
}
