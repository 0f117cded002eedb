import { lastDayOfPeriod } from '../../text/periods/arithmetic.js';
import { addDays } from '../../text/periods/days.js';
import type { Period } from '../../text/periods/period.js';
import type { PreparedQuery } from '../query/prepare-query.js';

/** The first and last days of all that a plan counted, as text, so that a report may say which days it is about. */
export function listReportDates(statements: readonly PreparedQuery[], asked: readonly Period[]): string[] {
  const periods = [
    ...asked,
    ...statements.flatMap(({ compiled }) => [compiled?.period ?? [], compiled?.previous ?? []].flat()),
  ];
  // In SQL, a period often ends before the day that is written.
  const written = statements
    .flatMap(({ compiled, sql }) => (compiled ? [] : (sql.match(/(?<=')\d{4}-\d\d-\d\d/g) ?? [])))
    .flatMap((day) => [day, addDays(day, -1)]);
  const days = [...periods.flatMap((period) => [period.start ?? [], lastDayOfPeriod(period) ?? []].flat()), ...written];
  return [...new Set(days)];
}
