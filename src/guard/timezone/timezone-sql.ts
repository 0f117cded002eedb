import { firstTransitionYear, listZoneTransitions, utcYearStart } from '../../text/periods/zone-transitions.js';

/** SQL that applies a zone's offset changes in a MySQL session that has a fixed offset. Arguments are SQL. */
export interface TimezoneSql {
  /** The day of its last change. */
  readonly lastChange: string;
  /** Converts a time from the session's offset to the zone. `seconds` is the same time as seconds since 1970. */
  toZone(moment: string, seconds: string): string;
  /** Converts a time from the zone to the session's offset. A local time that occurs twice is read as the first. */
  fromZone(moment: string): string;
}

/** A TIMESTAMP ends in January 2038, and in 2106 from MariaDB 11.5 on. */
const endYear = 2050;
const secondsTo1970 = 62_167_219_200;

const cache = new Map<string, TimezoneSql | undefined>();

/** Undefined for a zone without daylight saving time, where the session's offset is always right. */
export function getTimezoneSql(zone: string): TimezoneSql | undefined {
  if (!cache.has(zone)) cache.set(zone, buildTimezoneSql(zone));
  return cache.get(zone);
}

function buildTimezoneSql(zone: string): TimezoneSql | undefined {
  const recent = listZoneTransitions(zone, firstTransitionYear, endYear);
  if (recent.length === 0) return undefined;
  const changes = [...listZoneTransitions(zone, 1970, firstTransitionYear), ...recent];
  const clocks = [utcYearStart(1970), ...changes].map((instant) => instant.toZonedDateTimeISO(zone));
  const offsetSeconds = clocks.map(({ offsetNanoseconds }) => offsetNanoseconds / 1e9);
  const offsets = clocks.map(({ offset }) => `'${offset.slice(0, 6)}'`).join();
  const instants = changes.map(({ epochMilliseconds }) => epochMilliseconds / 1000);
  const localChangeTimes = instants.map(
    (at, index) => secondsTo1970 + at + Math.max(...offsetSeconds.slice(index, index + 2)),
  );
  // INTERVAL() is a binary search.
  const offsetAt = (value: string, steps: readonly number[]): string =>
    `ELT(INTERVAL(${value}, ${steps.join()}) + 1, ${offsets})`;
  return {
    lastChange: String(clocks.at(-1)?.toPlainDate()),
    toZone: (moment, seconds) => `CONVERT_TZ(${moment}, @@time_zone, ${offsetAt(seconds, instants)})`,
    fromZone: (moment) => `CONVERT_TZ(${moment}, ${offsetAt(`TO_SECONDS(${moment})`, localChangeTimes)}, @@time_zone)`,
  };
}
