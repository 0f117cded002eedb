import { Temporal } from 'temporal-polyfill';

/**
 * When a period has no start, clock changes are listed from this year. China last used daylight saving time in 1991.
 */
export const firstTransitionYear = 1992;

/** The instants at which the zone's clocks are changed, from the start of one year to the start of another. */
export function listZoneTransitions(zone: string, fromYear: number, toYear: number): Temporal.Instant[] {
  const instants: Temporal.Instant[] = [];
  let time = utcYearStart(fromYear).toZonedDateTimeISO(zone).getTimeZoneTransition('next');
  while (time && time.epochMilliseconds < Date.UTC(toYear, 0)) {
    instants.push(time.toInstant());
    time = time.getTimeZoneTransition('next');
  }
  return instants;
}

export function utcYearStart(year: number): Temporal.Instant {
  return Temporal.Instant.fromEpochMilliseconds(Date.UTC(year, 0));
}
