import type { TimeColumn } from './model.js';

/** Whether the column holds days or months, which have no time of day and no time zone. */
export function holdsDates({ storage }: Pick<TimeColumn, 'storage'>): boolean {
  return storage === 'date' || storage === 'yyyymmdd' || holdsMonths({ storage });
}

export function holdsMonths({ storage }: Pick<TimeColumn, 'storage'>): boolean {
  return storage === 'month' || storage === 'yyyymm';
}
