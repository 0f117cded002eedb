import { LRUCache } from 'lru-cache';
import { Temporal } from 'temporal-polyfill';
import type { Period } from '../../time/period.js';
import { FIRST_YEAR, transitionsOf, yearStart } from '../../time/zone-transitions.js';
import type { CompileContext } from './scope.js';

/** From `at`, on the clock of the zone being left, the other zone is `minutes` ahead. */
interface Change {
  readonly at: string;
  readonly minutes: number;
}

const YEARS_AHEAD = 10;
/** A longer CASE is unreadable, and a few of them would pass the guard's limit on tokens. */
const MAX_LISTED_CHANGES = 6;

/** Finding a zone's changes takes far longer than the rest of a compilation. */
const knownChanges = new LRUCache<string, readonly [Change, ...Change[]]>({ max: 200 });

/** A moment on the clock of `zone`, on the calendar's clock. `period` holds every row that it is asked of. */
export function toCalendarZone(moment: string, zone: string, period: Period, context: CompileContext): string {
  const { calendar, dialect } = context;
  const { zones } = dialect.time;
  if (sameZone(zone, calendar.timezone)) return moment;
  if (zones.kind === 'named')
    return `(${moment} AT TIME ZONE ${dialect.quoteText(zone)} AT TIME ZONE ${dialect.quoteText(calendar.timezone)})`;
  const [first, ...changes] = changesBetween(zone, calendar.timezone, yearsOf(period, calendar.today));
  if (changes.length === 0) return first.minutes === 0 ? moment : zones.addMinutes(moment, String(first.minutes));
  const write = changes.length <= MAX_LISTED_CHANGES ? listedOffsets : offsetsByYear;
  return zones.addMinutes(moment, write(moment, first, changes));
}

/** Whether the zone keeps one offset from the period to today. */
export function isSteady(zone: string, { start, end }: Period, today: string): boolean {
  const span = { start: start && (start < today ? start : today), end: end && (end > today ? end : today) };
  return changesBetween(zone, 'UTC', yearsOf(span, today)).length === 1;
}

export function sameZone(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

export function startOfDay(day: string, zone: string): Temporal.ZonedDateTime {
  return Temporal.PlainDate.from(day).toZonedDateTime(zone);
}

/** `2026-03-01 08:00:00` */
export function clockText(time: Temporal.ZonedDateTime | Temporal.PlainDateTime): string {
  return time.toString({ smallestUnit: 'second' }).slice(0, 19).replace('T', ' ');
}

function listedOffsets(moment: string, first: Change, changes: readonly Change[]): string {
  const cases = changes.map(
    ({ at }, index) => `WHEN ${moment} < '${at}' THEN ${(changes[index - 1] ?? first).minutes}`,
  );
  return `CASE ${cases.join(' ')} ELSE ${changes.at(-1)?.minutes} END`;
}

/** The same in a fixed number of tokens: each year's first change, its second and so on are looked up in strings. */
function offsetsByYear(moment: string, first: Change, changes: readonly Change[]): string {
  const [start, last] = [changes[0] ?? first, changes.at(-1) ?? first];
  const firstYear = Number.parseInt(start.at, 10);
  let current = first.minutes;
  const years = Array.from({ length: Number.parseInt(last.at, 10) - firstYear + 1 }, (_, index) => {
    const own = changes.filter(({ at }) => at.startsWith(String(firstYear + index)));
    const minutes = [current, ...own.map((change) => change.minutes)];
    current = minutes.at(-1) ?? current;
    return { times: own.map(({ at }) => at.slice(5, 16)), minutes };
  });
  const lookUp = (entries: readonly string[]): string => {
    const width = Math.max(...entries.map((entry) => entry.length));
    const table = entries.map((entry) => entry.padStart(width)).join(',');
    return `SUBSTR('${table}', (SUBSTR(${moment}, 1, 4) - ${firstYear}) * ${width + 1} + 1, ${width})`;
  };
  const minutesIn = (slot: number): string => {
    const entries = years.map(({ minutes }) => String(minutes[slot] ?? minutes.at(-1)));
    return new Set(entries).size === 1 ? String(entries[0]) : `${lookUp(entries)} + 0`;
  };
  const slots = Math.max(...years.map(({ times }) => times.length));
  const cases = Array.from({ length: slots }, (_, slot) => {
    const time = lookUp(years.map(({ times }) => times[slot] ?? '12-32 00:00'));
    return `WHEN SUBSTR(${moment}, 6, 11) < ${time} THEN ${minutesIn(slot)}`;
  });
  const outside = `WHEN ${moment} < '${start.at}' THEN ${first.minutes} WHEN ${moment} >= '${last.at}' THEN ${last.minutes}`;
  return `CASE ${outside} ${cases.join(' ')} ELSE ${minutesIn(slots)} END`;
}

function yearsOf({ start, end }: Period, today: string): readonly [first: number, last: number] {
  const horizon = Number.parseInt(today, 10) + YEARS_AHEAD;
  const last = Math.min(Number.parseInt(end ?? '9999', 10), horizon);
  const first = start ? Math.max(Number.parseInt(start, 10), 1970) : FIRST_YEAR;
  return [Math.min(first, last), Math.max(last, 1970)];
}

/** The difference as the first year begins, then each change in it. */
function changesBetween(from: string, to: string, years: readonly [number, number]): readonly [Change, ...Change[]] {
  const key = [from, to, ...years].join(' ');
  const changes = knownChanges.get(key) ?? findChanges(from, to, years[0], years[1] + 1);
  knownChanges.set(key, changes);
  return changes;
}

function findChanges(from: string, to: string, start: number, end: number): [Change, ...Change[]] {
  const offset = (zone: string, instant: Temporal.Instant): number =>
    instant.toZonedDateTimeISO(zone).offsetNanoseconds / 6e10;
  const changeAt = (instant: Temporal.Instant): Change => {
    // An hour that the clock shows twice is read as the first.
    const ahead = Math.max(offset(from, instant), offset(from, instant.subtract({ seconds: 1 })));
    const clock = instant.add({ minutes: Math.round(ahead) }).toZonedDateTimeISO('UTC');
    return { at: clockText(clock), minutes: Math.round(offset(to, instant) - offset(from, instant)) };
  };
  const instants = [from, to].flatMap((zone) => transitionsOf(zone, start, end)).sort(Temporal.Instant.compare);
  const changes: [Change, ...Change[]] = [changeAt(yearStart(start))];
  for (const change of instants.map(changeAt)) if (change.minutes !== changes.at(-1)?.minutes) changes.push(change);
  return changes;
}
