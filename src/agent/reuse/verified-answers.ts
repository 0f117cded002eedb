import { digest } from '../../base/digest.js';
import { memoize } from '../../base/memoize.js';
import { type MatchContext, matchDirect } from '../../matcher/questions/match.js';
import type { ModelExample } from '../../semantic/model.js';
import type { MetricQuery } from '../../semantic/queries/metric-query.js';
import { addMonths } from '../../text/periods/days.js';
import { findPeriods } from '../../text/periods/find-periods.js';
import { findWrittenDates, moveWrittenDates } from '../../text/periods/move-written-dates.js';
import type { Calendar, Period } from '../../text/periods/period.js';
import { clockWordPattern } from '../query/fix-clock.js';

/** The example's SQL for the periods that its question means today. Undefined if its dates cannot be moved. */
export function exampleSqlForToday({ question, sql, askedOn }: ModelExample, calendar: Calendar): string | undefined {
  const { today } = calendar;
  if (askedOn === undefined) return isForAnotherDay(question, sql, calendar) ? undefined : sql;
  if (askedOn === today) return sql;
  const [then, now] = [askedOn, today].map((day) => findPeriods(question, { ...calendar, today: day }));
  const [from = [], to = []] = [then, now].map((found) => found?.periods.map(({ period }) => period));
  const dates = findWrittenDates(sql, askedOn);
  if (dates.length === 0 && clockWordPattern.test(sql)) return sql;
  if (then?.unresolved.length || now?.unresolved.length || from.length !== to.length) return undefined;
  if (digest(from) !== digest(to)) return moveWrittenDates(sql, from, to, askedOn);
  // "Overdue" names no period, but its SQL may hold the day on which it was asked.
  return from.length === 0 && dates.some((day) => day.replaceAll('-', '') === askedOn.replaceAll('-', ''))
    ? undefined
    : sql;
}

/** Whether the question's period moves, as "last month" does, and the SQL writes dates that are not its present ones. */
function isForAnotherDay(question: string, sql: string, calendar: Calendar): boolean {
  const { today } = calendar;
  if (findWrittenDates(sql, today).length === 0 || clockWordPattern.test(sql)) return false;
  const periodsOn = (day: string): Period[] =>
    findPeriods(question, { ...calendar, today: day }).periods.map(({ period }) => period);
  const present = periodsOn(today);
  const moves = digest(present) !== digest(periodsOn(addMonths(today, 12)));
  return moves && moveWrittenDates(sql, present, present, today) === undefined;
}

/** How the matcher reads an example's question, on the last day that it was needed. */
const matcherReadings = memoize((_: MatchContext['model']) => new Map<ModelExample, { day: string; key?: string }>());

/** The verified answer to another wording that the matcher reads as this same query. */
export async function findVerifiedAnswer(
  query: MetricQuery,
  { model, values, calendar }: Pick<MatchContext, 'model' | 'values' | 'calendar'>,
): Promise<ModelExample | undefined> {
  const known = matcherReadings(model);
  const wanted = queryKey(query);
  for (const example of model.examples.filter(({ askedOn }) => askedOn).reverse()) {
    if (known.get(example)?.day !== calendar.today) {
      const found = await matchDirect(example.question, { model, values, calendar, skipsExamples: true });
      known.set(example, { day: calendar.today, key: found.kind === 'query' ? queryKey(found.query) : undefined });
    }
    if (known.get(example)?.key === wanted) return example;
  }
  return undefined;
}

function queryKey({ period, ...query }: MetricQuery): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return digest(
    period?.start,
    period?.end,
    given.sort(([a], [b]) => a.localeCompare(b)),
  );
}
