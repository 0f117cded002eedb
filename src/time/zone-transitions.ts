import { Temporal } from 'temporal-polyfill';

/** With no start to go by, clock changes are followed from here: China's last summer time was in 1991. */
export const FIRST_YEAR = 1992;

/** The instants at which the zone's clocks are changed, from the start of one year to the start of another. */
export function transitionsOf(zone: string, fromYear: number, toYear: number): Temporal.Instant[] {
  const instants: Temporal.Instant[] = [];
  let time = yearStart(fromYear).toZonedDateTimeISO(zone).getTimeZoneTransition('next');
  while (time && time.epochMilliseconds < Date.UTC(toYear, 0)) {
    instants.push(time.toInstant());
    time = time.getTimeZoneTransition('next');
  }
  return instants;
}

export function yearStart(year: number): Temporal.Instant {
  return Temporal.Instant.fromEpochMilliseconds(Date.UTC(year, 0));
}
