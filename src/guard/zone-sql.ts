import { FIRST_YEAR, transitionsOf, yearStart } from '../time/zone-transitions.js';

/** A zone's clock changes, spelled out for a MySQL session that is kept at a fixed offset. Arguments are SQL. */
export interface ZoneSql {
  /** The day of its last change. */
  readonly lastChange: string;
  /** A moment on the session's clock, which is `seconds` after 1970, on the zone's. */
  toZone(moment: string, seconds: string): string;
  /** A moment on the zone's clock, on the session's. An hour that the clock shows twice is read as the first. */
  fromZone(moment: string): string;
}

/** A TIMESTAMP ends in January 2038, and in 2106 from MariaDB 11.5 on. */
const END_YEAR = 2050;
const SECONDS_TO_1970 = 62_167_219_200;

const known = new Map<string, ZoneSql | undefined>();

/** Nothing for a zone without summer time, where the session's offset is always right. */
export function zoneSql(zone: string): ZoneSql | undefined {
  if (!known.has(zone)) known.set(zone, spellOut(zone));
  return known.get(zone);
}

function spellOut(zone: string): ZoneSql | undefined {
  const recent = transitionsOf(zone, FIRST_YEAR, END_YEAR);
  if (recent.length === 0) return undefined;
  const changes = [...transitionsOf(zone, 1970, FIRST_YEAR), ...recent];
  const clocks = [yearStart(1970), ...changes].map((instant) => instant.toZonedDateTimeISO(zone));
  const ahead = clocks.map(({ offsetNanoseconds }) => offsetNanoseconds / 1e9);
  const offsets = clocks.map(({ offset }) => `'${offset.slice(0, 6)}'`).join();
  const instants = changes.map(({ epochMilliseconds }) => epochMilliseconds / 1000);
  const onClock = instants.map((at, index) => SECONDS_TO_1970 + at + Math.max(...ahead.slice(index, index + 2)));
  // INTERVAL() is a binary search.
  const offsetAt = (value: string, steps: readonly number[]): string =>
    `ELT(INTERVAL(${value}, ${steps.join()}) + 1, ${offsets})`;
  return {
    lastChange: String(clocks.at(-1)?.toPlainDate()),
    toZone: (moment, seconds) => `CONVERT_TZ(${moment}, @@time_zone, ${offsetAt(seconds, instants)})`,
    fromZone: (moment) => `CONVERT_TZ(${moment}, ${offsetAt(`TO_SECONDS(${moment})`, onClock)}, @@time_zone)`,
  };
}
