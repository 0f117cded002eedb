import { dateOf, dayOf, monthStart } from './days.js';

export interface PlantedDrop {
  /** Half-open: the last full month before today. */
  readonly start: string;
  readonly end: string;
  readonly region: string;
  readonly channel: string;
  /** The share of that region's orders through that channel which never happened. */
  readonly lost: number;
}

/** The answer to "why did revenue fall last month?". */
export function plantedDrop(today: string): PlantedDrop {
  const day = dayOf(today);
  return {
    start: dateOf(monthStart(day, -1)),
    end: dateOf(monthStart(day)),
    region: '华东',
    channel: 'App',
    lost: 0.85,
  };
}
