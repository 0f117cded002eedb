import { throwProblem } from '../../base/problem.js';
import type { CheckEntry } from '../../semantic/load/model-file.js';
import { parseFigure } from '../../text/parse-figure.js';
import { addDays } from '../../text/periods/days.js';
import { findPeriods } from '../../text/periods/find-periods.js';
import type { Calendar } from '../../text/periods/period.js';
import type { DayRange } from './model-reader.js';

/** A check, before it is known which metric it is for. */
export type TrustedFigure = Omit<CheckEntry, 'metric'>;

/** The days of a period as people type it: `2026-11`, `last month`, `11月`. */
export function readFigurePeriod(text: string, calendar: Calendar): DayRange {
  const { periods, unresolved } = findPeriods(text, calendar);
  const { start, end } = periods[0]?.period ?? {};
  if (!start || !end || periods.length > 1 || unresolved.length > 0) return throwProblem('figure_period_unclear');
  const isToDate = end > calendar.today;
  return isToDate ? throwProblem('figure_period_not_over') : { from: start, to: addDays(end, -1) };
}

export function requireFigure(text: string): string {
  return parseFigure(text) ? text.trim() : throwProblem('trusted_figure_invalid');
}

export function isSamePeriod(a: DayRange, b: DayRange): boolean {
  return a.from === b.from && a.to === b.to;
}
