import { dateToDayNumber, dayNumberToDate, monthStartDayNumber } from './days.js';

export interface PlantedDrop {
  /** Half-open: the last full month before today. */
  readonly start: string;
  readonly end: string;
  readonly region: string;
  readonly channel: string;
  /** The share of orders in that region and channel that are removed. */
  readonly lostShare: number;
}

/** A revenue drop added to the data on purpose, so that "why did revenue fall last month?" has a known answer. */
export function plantedDrop(today: string): PlantedDrop {
  const day = dateToDayNumber(today);
  return {
    start: dayNumberToDate(monthStartDayNumber(day, -1)),
    end: dayNumberToDate(monthStartDayNumber(day)),
    region: '华东',
    channel: 'App',
    lostShare: 0.85,
  };
}
