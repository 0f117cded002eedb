import { LRUCache } from 'lru-cache';
import { Temporal } from 'temporal-polyfill';
import type { Period } from '../../../text/periods/period.js';
import { firstTransitionYear, listZoneTransitions, utcYearStart } from '../../../text/periods/zone-transitions.js';
import type { CompileContext } from './join-builder.js';

/** From `at` (local time in the source zone), the target zone is `minutes` ahead. */
interface ZoneOffsetChange {
  readonly at: string;
  readonly minutes: number;
}

const yearsAhead = 10;
/** A longer CASE is unreadable, and a few of them would pass the guard's limit on tokens. */
const maxListedChanges = 6;

/** Finding a zone's changes takes far longer than the rest of a compilation. */
const changeCache = new LRUCache<string, readonly [ZoneOffsetChange, ...ZoneOffsetChange[]]>({ max: 200 });

/** Converts a time in `zone` to the calendar's time zone. `period` must cover every row that it is applied to. */
export function toCalendarZone(moment: string, zone: string, period: Period, context: CompileContext): string {
  const { calendar, dialect } = context;
  const { zones } = dialect.time;
  if (sameZone(zone, calendar.timezone)) return moment;
  if (zones.kind === 'named')
    return zones.convert(moment, dialect.quoteText(zone), dialect.quoteText(calendar.timezone));
  const [first, ...changes] = changesBetween(zone, calendar.timezone, yearRange(period, calendar.today));
  if (changes.length === 0) return first.minutes === 0 ? moment : zones.addMinutes(moment, String(first.minutes));
  const write = changes.length <= maxListedChanges ? listedOffsets : offsetsByYear;
  return zones.addMinutes(moment, write(moment, first, changes));
}

/** Whether the zone keeps one offset from the period to today. */
export function hasFixedOffset(zone: string, { start, end }: Period, today: string): boolean {
  const span = { start: start && (start < today ? start : today), end: end && (end > today ? end : today) };
  return changesBetween(zone, 'UTC', yearRange(span, today)).length === 1;
}

export function sameZone(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

export function startOfDay(day: string, zone: string): Temporal.ZonedDateTime {
  return Temporal.PlainDate.from(day).toZonedDateTime(zone);
}

/** `2026-03-01 08:00:00` */
export function formatSqlDateTime(time: Temporal.ZonedDateTime | Temporal.PlainDateTime): string {
  return time.toString({ smallestUnit: 'second' }).slice(0, 19).replace('T', ' ');
}

function listedOffsets(moment: string, first: ZoneOffsetChange, changes: readonly ZoneOffsetChange[]): string {
  const cases = changes.map(
    ({ at }, index) => `WHEN ${moment} < '${at}' THEN ${(changes[index - 1] ?? first).minutes}`,
  );
  return `CASE ${cases.join(' ')} ELSE ${changes.at(-1)?.minutes} END`;
}

/** The same in a fixed number of tokens: each year's first change, its second and so on are looked up in strings. */
function offsetsByYear(moment: string, first: ZoneOffsetChange, changes: readonly ZoneOffsetChange[]): string {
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

function yearRange({ start, end }: Period, today: string): readonly [first: number, last: number] {
  const horizon = Number.parseInt(today, 10) + yearsAhead;
  const last = Math.min(Number.parseInt(end ?? '9999', 10), horizon);
  const first = start ? Math.max(Number.parseInt(start, 10), 1970) : firstTransitionYear;
  return [Math.min(first, last), Math.max(last, 1970)];
}

/** The difference as the first year begins, then each change in it. */
function changesBetween(
  from: string,
  to: string,
  years: readonly [number, number],
): readonly [ZoneOffsetChange, ...ZoneOffsetChange[]] {
  const key = [from, to, ...years].join(' ');
  const changes = changeCache.get(key) ?? findChanges(from, to, years[0], years[1] + 1);
  changeCache.set(key, changes);
  return changes;
}

function findChanges(from: string, to: string, start: number, end: number): [ZoneOffsetChange, ...ZoneOffsetChange[]] {
  const offset = (zone: string, instant: Temporal.Instant): number =>
    instant.toZonedDateTimeISO(zone).offsetNanoseconds / 6e10;
  const changeAt = (instant: Temporal.Instant): ZoneOffsetChange => {
    // An hour that the clock shows twice is read as the first.
    const ahead = Math.max(offset(from, instant), offset(from, instant.subtract({ seconds: 1 })));
    const clock = instant.add({ minutes: Math.round(ahead) }).toZonedDateTimeISO('UTC');
    return { at: formatSqlDateTime(clock), minutes: Math.round(offset(to, instant) - offset(from, instant)) };
  };
  const instants = [from, to].flatMap((zone) => listZoneTransitions(zone, start, end)).sort(Temporal.Instant.compare);
  const changes: [ZoneOffsetChange, ...ZoneOffsetChange[]] = [changeAt(utcYearStart(start))];
  for (const change of instants.map(changeAt)) if (change.minutes !== changes.at(-1)?.minutes) changes.push(change);
  return changes;
}
