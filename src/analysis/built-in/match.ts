import { bare } from '../../language.js';
import { type MatchContext, matchDirect } from '../../semantic/direct/match.js';
import { longestQuestion } from '../../semantic/direct/readings.js';
import type { MetricQuery } from '../../semantic/metric-query.js';
import type { Metric } from '../../semantic/model.js';
import { hasTime } from '../../semantic/reach.js';
import { addUnits, bucketOf, type Span } from '../../time/arithmetic.js';
import { findPeriods } from '../../time/find-periods.js';
import type { Period } from '../../time/period.js';
import { measureOf } from './attribution/measure.js';
import { type Operator, operatorIn } from './operator.js';
import type { BuiltIn } from './request.js';

/**
 * Recognises a built-in analysis with no model call. Its own words are taken out and the direct matcher must account
 * for all the others, so that it never guesses either. `which_period` is a question about a change that names no time.
 */
export async function matchBuiltIn(
  question: string,
  context: MatchContext,
): Promise<BuiltIn | 'which_period' | undefined> {
  const operator = question.length <= longestQuestion && operatorIn(question.normalize('NFKC'));
  if (!operator || usesOperatorAsName(question, operator, context)) return undefined;
  const subject = await (operator.kind === 'forecast' ? futureSubjectOf : subjectOf)(operator, context);
  const metric = context.model.metrics.find(({ name }) => name === subject?.query.metrics[0]);
  if (!subject || !metric || !isPlain(subject.query, context)) return undefined;
  const { filters } = subject.query;
  const common = { metric: metric.name, ...(filters?.length && { filters }) };
  if (operator.kind !== 'why')
    return hasTime(context.model, metric) ? seriesRequest(operator, subject, common, context) : undefined;
  if (!measureOf(metric, context.model)) return undefined;

  const { query, inherited } = subject;
  // After "revenue by region", "why?" is about revenue; only dimensions named now restrict the search.
  const by = query.by?.filter((name) => !inherited?.by?.includes(name));
  const groups = !operator.moved && !query.compare && groupsIn(query, metric, by);
  if (groups) return groups;
  if (!hasTime(context.model, metric)) return undefined;
  // "Why did revenue drop?" after last month's orders is about last month.
  const undated = operator.moved && !query.period;
  const lent = undated && !query.grain && !context.previous?.grain ? context.previous : undefined;
  const period = changedPeriod(operator, lent ? { query: { ...query, period: lent.period } } : subject, context);
  if (!period)
    return operator.moved && !subject.namedPeriod && query.grain === inherited?.grain ? 'which_period' : undefined;
  const { assumed } = operator;
  const against = query.compare ?? lent?.compare ?? 'previous';
  return { kind: 'why', ...common, period, against, ...(assumed && { assumed }), ...(by?.length && { by }) };
}

function seriesRequest(
  operator: Operator,
  { query, inherited, namedPeriod: period }: Subject,
  common: Pick<BuiltIn, 'metric' | 'filters'>,
  context: MatchContext,
): BuiltIn | undefined {
  if (query.by?.length || (query.compare && !inherited?.compare)) return undefined;
  const { grain } = query;
  if (operator.kind === 'anomalies')
    return { kind: 'anomalies', ...common, ...(grain && { grain }), ...(query.period && { period: query.period }) };
  if (operator.horizon)
    return period ? undefined : { kind: 'forecast', ...common, ...ahead(operator.horizon, query, context) };
  // "Forecast revenue for March" may mean the March that is past or the next.
  if (period ? !period.end || period.end <= context.calendar.today : operator.needsFuture) return undefined;
  return { kind: 'forecast', ...common, ...(grain && { grain }), ...(period && { period }) };
}

interface Subject {
  readonly query: MetricQuery;
  /** The last query, if this one continues it. */
  readonly inherited?: MetricQuery;
  readonly namedPeriod?: Period;
}

async function subjectOf({ rest, kind, sides }: Operator, context: MatchContext): Promise<Subject | undefined> {
  const { previous } = context;
  if (bare(rest) === '') return previous && { query: previous, inherited: previous };
  if (sides) return comparedIn(sides, context);
  const match = await matchDirect(rest, { ...context, fragment: true });
  if (match.kind !== 'query') return undefined;
  const { query } = match;
  // "Why did revenue drop?" after a look at revenue is about what was just seen.
  const repeats =
    kind === 'why' && Object.keys(query).length === 1 && previous?.metrics.includes(query.metrics[0] ?? '');
  if (repeats && previous) return { query: { ...previous, metrics: query.metrics }, inherited: previous };
  const inherited = match.followUp ? previous : undefined;
  const named = JSON.stringify(query.period) !== JSON.stringify(inherited?.period);
  return { query, inherited, namedPeriod: named ? query.period : undefined };
}

/** The direct matcher declines a period that has not begun, so that is taken out for it too. */
async function futureSubjectOf(operator: Operator, context: MatchContext): Promise<Subject | undefined> {
  const { rest } = operator;
  const [found] = findPeriods(rest, context.calendar).periods;
  if (!found?.period.start || found.period.start <= context.calendar.today) return subjectOf(operator, context);
  const before = rest.slice(0, found.from).replace(/\b(?:for|in|over|during) (?:the )?$/i, '');
  const subject = await subjectOf(
    { ...operator, rest: `${before} ${rest.slice(found.to).replace(/^的/, '')}`.trim() },
    context,
  );
  return subject && !subject.namedPeriod ? { ...subject, namedPeriod: found.period } : undefined;
}

/** "A is lower than B" is read as A, then "vs B" as its follow-up. A must stay the subject, or "lower" would flip. */
async function comparedIn(
  [first = '', ...others]: readonly string[],
  context: MatchContext,
): Promise<Subject | undefined> {
  const left = await matchDirect(first, { ...context, fragment: true });
  if (left.kind !== 'query' || others.length !== 1) return undefined;
  const both = await matchDirect(`vs ${others[0]}`, { ...context, previous: left.query, afterOther: false });
  if (both.kind !== 'query' || both.query.period?.start !== left.query.period?.start) return undefined;
  return { query: both.query, namedPeriod: both.query.period };
}

/** With a metric called "forecast revenue", the word is no operator. */
function usesOperatorAsName(question: string, { rest, words }: Operator, { model }: MatchContext): boolean {
  const names = [...model.metrics, ...model.dimensions, ...model.terms].flatMap((each) => each.names);
  const said = question.toLowerCase();
  return names
    .map((name) => name.toLowerCase())
    .some(
      (name) =>
        said.includes(name) &&
        !rest.toLowerCase().includes(name) &&
        !words.some((word) => word !== name && word.includes(name)),
    );
}

function isPlain({ metrics, filters = [], limit, share, running }: MetricQuery, { model }: MatchContext): boolean {
  const tests = filters.some(({ field }) => model.metrics.some(({ name }) => name === field));
  return metrics.length === 1 && !tests && !limit && !share && !running;
}

function groupsIn(query: MetricQuery, { name }: Metric, by: readonly string[] | undefined): BuiltIn | undefined {
  const { filters = [], period, grain } = query;
  const [pair, ...more] = filters.filter(({ op, values }) => op === 'in' && values.length === 2);
  const [first, second] = pair?.values ?? [];
  if (!pair || first === undefined || second === undefined || more.length > 0 || grain) return undefined;
  const [others, across] = [filters.filter((filter) => filter !== pair), by?.filter((field) => field !== pair.field)];
  return {
    kind: 'compare',
    metric: name,
    dimension: pair.field,
    groups: [first, second],
    ...(period && { period }),
    ...(others.length > 0 && { filters: others }),
    ...(across?.length && { by: across }),
  };
}

/** A series holds many changes, so only a period named now says which one is meant. */
function changedPeriod(
  operator: Operator,
  { query, inherited, namedPeriod }: Subject,
  { calendar }: MatchContext,
): Period | undefined {
  const { period, grain, compare } = query;
  if (!operator.moved && !compare && (!inherited || bare(operator.rest) !== '')) return undefined;
  if (grain && !(inherited?.grain && namedPeriod) && compare !== 'last_year') return undefined;
  return period?.start && period.start <= calendar.today ? period : undefined;
}

function ahead(
  { count, unit }: NonNullable<Operator['horizon']>,
  { grain }: MetricQuery,
  { calendar }: MatchContext,
): { grain: typeof unit; horizon: number } | { grain?: typeof unit; period: Span } {
  if (grain === unit || (!grain && unit !== 'quarter' && unit !== 'year')) return { grain: unit, horizon: count };
  // The coming year is the next twelve months, and not the next calendar year.
  const { end: start } = bucketOf(calendar.today, unit === 'year' ? 'month' : unit, calendar);
  return { ...(grain && { grain }), period: { start, end: addUnits(start, unit, count) } };
}
