import type { TurnOutcome } from '../../agent/outcome.js';
import type { PartsRequest } from '../../agent/parts/parts-request.js';
import type { AgentQuery } from '../../agent/query/agent-query.js';
import { digest } from '../../base/digest.js';
import { throwProblem } from '../../base/problem.js';
import type { AlertThreshold } from '../../matcher/schedules/schedule-request.js';
import { comparisonsOf, filtersByDay } from '../../semantic/queries/metric-query.js';
import { withScope } from '../../semantic/queries/semantic-query.js';
import type { Result } from '../../sql/result.js';
import { parseDecimal } from '../../text/exact-decimal.js';
import { isSameDays } from '../../text/periods/arithmetic.js';
import { findPeriods } from '../../text/periods/find-periods.js';
import { moveWrittenDates } from '../../text/periods/move-written-dates.js';
import type { Calendar, Period } from '../../text/periods/period.js';
import type { Schedule } from './schedule.js';

/** The rows whose value is past the threshold, each as a digest of its other columns. */
export function rowsPastThreshold({ rows }: Result, { side, inclusive, value }: AlertThreshold): string[] {
  const isPast = (order: number | undefined): boolean =>
    order === (side === 'below' ? -1 : 1) || (inclusive && order === 0);
  return rows
    .filter((row) => isPast(parseDecimal(row.at(-1))?.comparedTo(value)))
    .map((row) => digest(row.slice(0, -1)));
}

/** What an alert found, as keys that stay the same while it lasts. Undefined if the outcome is no answer. */
export function findAlertKeys(outcome: TurnOutcome, { threshold }: Pick<Schedule, 'threshold'>): string[] | undefined {
  if (outcome.kind === 'analysis') return outcome.parts?.unusualDay ? [outcome.parts.unusualDay] : [];
  return outcome.kind === 'answer' && threshold ? rowsPastThreshold(outcome.result, threshold) : undefined;
}

/** The words of the question that name the periods which the query compares with. */
export function findBaselinePhrases(
  query: AgentQuery,
  question: string,
  calendar: Calendar,
): Schedule['relativeBaselines'] {
  if (query.kind !== 'metric') return undefined;
  const found = comparisonsOf(query.query).flatMap((each) =>
    findPeriods(question, calendar, query.query.period)
      .periods.filter(({ period }) => isSameDays(period, each))
      // A phrase that takes its year from the one beside it means something else alone.
      .filter(({ text }) => isSameDays(findPeriods(text, calendar, query.query.period).periods[0]?.period, each))
      .map(({ text, period }) => ({ phrase: text, period })),
  );
  return found.length > 0 ? found : undefined;
}

/** The company may since have removed a period of its own, and the old dates must not be sent as new. */
function readPhrase(phrase: string, calendar: Calendar, context?: Period): Period {
  return (
    findPeriods(phrase, calendar, context).periods[0]?.period ?? throwProblem('schedule_period_unknown', { phrase })
  );
}

/** The saved query or parts for the periods that their words mean now. */
export function requestForCurrentPeriod(
  schedule: Schedule,
  calendar: Calendar,
): { query?: AgentQuery; parts?: PartsRequest } {
  const { parts, relativePeriod } = schedule;
  if (!parts) return { query: queryForCurrentPeriod(schedule, calendar) };
  if (parts.kind === 'questions') {
    const questions = parts.questions.map((each) => ({
      ...each,
      question: each.relativePeriod?.phrase ?? '',
      title: each.title ?? each.question,
      query: queryForCurrentPeriod(each, calendar),
    }));
    return { parts: { ...parts, questions } };
  }
  const period = relativePeriod ? readPhrase(relativePeriod.phrase, calendar) : parts.query.period;
  return { parts: { ...parts, query: { ...parts.query, period } } as PartsRequest };
}

/** The saved query for the period that its words mean now. */
export function queryForCurrentPeriod(
  { query, relativePeriod, relativeBaselines }: Pick<Schedule, 'query' | 'relativePeriod' | 'relativeBaselines'>,
  calendar: Calendar,
): AgentQuery {
  if (!relativePeriod) return query;
  const period = readPhrase(relativePeriod.phrase, calendar);
  if (query.kind !== 'sql' && filtersByDay(query.query)) throwProblem('schedule_period_fixed');
  if (query.kind === 'metric' && relativeBaselines) {
    const compare = comparisonsOf(query.query).map((each) => {
      const phrase = relativeBaselines.find((baseline) => isSameDays(baseline.period, each))?.phrase;
      return phrase ? readPhrase(phrase, calendar, period) : each;
    });
    return { ...query, query: { ...query.query, period, compare } };
  }
  if (query.kind !== 'sql') return withScope(query, { period });

  const sql = moveWrittenDates(
    query.sql,
    [relativePeriod.period],
    [period],
    relativePeriod.period.start ?? calendar.today,
  );
  return { ...query, sql: sql ?? throwProblem('schedule_period_fixed') };
}
