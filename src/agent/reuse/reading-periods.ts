import { isSameDays } from '../../text/periods/arithmetic.js';
import type { Period } from '../../text/periods/period.js';

/** A copy of any kind of query, with each period in it replaced. */
export function mapPeriods<Value>(value: Value, replace: (period: Period) => Period | undefined): Value {
  const isPeriod = (each: unknown): each is Period =>
    typeof each === 'object' && each !== null && 'start' in each && 'end' in each;
  return JSON.parse(JSON.stringify(value, (_, each) => (isPeriod(each) ? replace(each) : each)));
}

export function indexOfPeriod(periods: readonly Period[], period: Period): number {
  return periods.findIndex((each) => isSameDays(each, period));
}
