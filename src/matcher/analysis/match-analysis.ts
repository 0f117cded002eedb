import { targetPeriodContaining } from '../../semantic/compiler/target-period.js';
import { decomposeMetric } from '../../semantic/metrics/decompose-metric.js';
import { hasTimeColumn } from '../../semantic/metrics/metric-capabilities.js';
import type { Metric } from '../../semantic/model.js';
import { findGoal } from '../../semantic/model-lookup.js';
import type { BuiltInRequest } from '../../semantic/queries/built-in-request.js';
import { changesMetrics, comparisonsOf, type MetricQuery } from '../../semantic/queries/metric-query.js';
import { asksForTarget } from '../../semantic/queries/target-query.js';
import { foldWidth } from '../../text/fold.js';
import { normalizeMessage } from '../../text/language.js';
import { addUnits, type BoundedPeriod, periodContaining } from '../../text/periods/arithmetic.js';
import { findPeriods } from '../../text/periods/find-periods.js';
import type { Period } from '../../text/periods/period.js';
import { type MatchContext, matchDirect } from '../questions/match.js';
import { maxDirectQuestionLength } from '../questions/tokens/tokenize-question.js';
import { type AnalysisKeywords, findAnalysisKeywords } from './analysis-keywords.js';
import { splitTargetGap } from './explain-target.js';

/**
 * Recognises a built-in analysis with no model call. The analysis keywords are removed, and the direct matcher must
 * understand all remaining words, so nothing is guessed. Returns `which_period` for a question about a change that
 * names no period, and a query for "why?" about a target.
 */
export async function matchBuiltInAnalysis(
  question: string,
  context: MatchContext,
): Promise<BuiltInRequest | { readonly query: MetricQuery } | 'which_period' | undefined> {
  const keywords = question.length <= maxDirectQuestionLength && findAnalysisKeywords(foldWidth(question));
  if (!keywords || keywordIsPartOfName(question, keywords, context)) return undefined;
  const asked = await (keywords.kind === 'forecast' ? matchForecastSubject : matchSubject)(keywords, context);
  const isAboutTarget = asked && keywords.kind === 'why' && asksForTarget(asked.query);
  const split = isAboutTarget && !keywords.mentionsChange && splitTargetGap(asked.query, context.model);
  if (split) return { query: split };
  const subject = isAboutTarget ? withoutTarget(asked, context) : asked;
  const metric = context.model.metrics.find(({ name }) => name === subject?.query.metrics[0]);
  if (!subject || !metric || !isSimpleMetricQuery(subject.query, context)) return undefined;
  if (changesMetrics(subject.query) || (subject.inherited && changesMetrics(subject.inherited))) return undefined;
  const { filters } = subject.query;
  const timeColumn = subject.query.timeColumn ?? subject.inherited?.timeColumn;
  if (timeColumn && keywords.kind !== 'why') return undefined;
  const common = { metric: metric.name, ...(filters?.length && { filters }) };
  if (keywords.kind !== 'why')
    return hasTimeColumn(metric) ? buildSeriesRequest(keywords, subject, common, context) : undefined;
  if (!decomposeMetric(metric, context.model)) return undefined;

  const { query, inherited } = subject;
  // After "revenue by region", "why?" is about revenue; only dimensions named now restrict the search.
  const by = query.by?.filter((name) => !inherited?.by?.includes(name));
  const groups = !keywords.mentionsChange && !query.compare && !timeColumn && buildGroupComparison(query, metric, by);
  if (groups) return groups;
  if (!hasTimeColumn(metric)) return undefined;
  // "Why did revenue drop?" after last month's orders is about last month.
  const undated = keywords.mentionsChange && !query.period;
  const periodSource = undated && !query.grain && !context.previous?.grain ? context.previous : undefined;
  const period = findChangePeriod(
    keywords,
    periodSource ? { query: { ...query, period: periodSource.period } } : subject,
    context,
  );
  if (!period)
    return keywords.mentionsChange && !subject.namedPeriod && query.grain === inherited?.grain
      ? 'which_period'
      : undefined;
  const { assumed } = keywords;
  const [against = 'previous'] = comparisonsOf({ compare: query.compare ?? periodSource?.compare });
  return {
    kind: 'why',
    ...common,
    period,
    against,
    ...(timeColumn && { timeColumn }),
    ...(assumed && { assumed }),
    ...(by?.length && { by }),
  };
}

/** What can still be explained is the change of the actual value. */
function withoutTarget(subject: AnalysisSubject, { model, calendar }: MatchContext): AnalysisSubject | undefined {
  const { target: _target, order: _order, ...query } = subject.query;
  const metric = model.metrics.find(({ name }) => name === query.metrics[0]);
  const goal = metric && findGoal(metric, model);
  if (!goal || !subject.inherited || asksForTarget(query)) return undefined;
  return {
    ...subject,
    query: { ...query, period: query.period ?? targetPeriodContaining(calendar.today, goal, calendar) },
  };
}

function buildSeriesRequest(
  keywords: AnalysisKeywords,
  { query, inherited, namedPeriod: period }: AnalysisSubject,
  common: Pick<BuiltInRequest, 'metric' | 'filters'>,
  context: MatchContext,
): BuiltInRequest | undefined {
  if (query.by?.length || (query.compare && !inherited?.compare)) return undefined;
  const { grain } = query;
  if (keywords.kind === 'anomalies')
    return { kind: 'anomalies', ...common, ...(grain && { grain }), ...(query.period && { period: query.period }) };
  if (keywords.horizon)
    return period ? undefined : { kind: 'forecast', ...common, ...resolveHorizon(keywords.horizon, query, context) };
  // "Forecast revenue for March" may mean the March that is past or the next.
  if (period ? !period.end || period.end <= context.calendar.today : keywords.needsFuture) return undefined;
  return { kind: 'forecast', ...common, ...(grain && { grain }), ...(period && { period }) };
}

interface AnalysisSubject {
  readonly query: MetricQuery;
  /** The last query, if this one continues it. */
  readonly inherited?: MetricQuery;
  readonly namedPeriod?: Period;
}

async function matchSubject(
  { rest, kind, sides }: AnalysisKeywords,
  context: MatchContext,
): Promise<AnalysisSubject | undefined> {
  const { previous } = context;
  if (normalizeMessage(rest) === '') return previous && { query: previous, inherited: previous };
  if (sides) return matchComparisonSubject(sides, context);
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

/** The direct matcher declines a future period, so that period is removed from the text first. */
async function matchForecastSubject(
  keywords: AnalysisKeywords,
  context: MatchContext,
): Promise<AnalysisSubject | undefined> {
  const { rest } = keywords;
  const [found] = findPeriods(rest, context.calendar).periods;
  if (!found?.period.start || found.period.start <= context.calendar.today) return matchSubject(keywords, context);
  const before = rest.slice(0, found.from).replace(/\b(?:for|in|over|during) (?:the )?$/i, '');
  const subject = await matchSubject(
    { ...keywords, rest: `${before} ${rest.slice(found.to).replace(/^的/, '')}`.trim() },
    context,
  );
  return subject && !subject.namedPeriod ? { ...subject, namedPeriod: found.period } : undefined;
}

/** "A is lower than B" is read as A, then "vs B" as its follow-up. A must stay the subject, or "lower" would flip. */
async function matchComparisonSubject(
  [first = '', ...others]: readonly string[],
  context: MatchContext,
): Promise<AnalysisSubject | undefined> {
  const left = await matchDirect(first, { ...context, fragment: true });
  if (left.kind !== 'query' || others.length !== 1) return undefined;
  const both = await matchDirect(`vs ${others[0]}`, { ...context, previous: left.query, afterOther: false });
  if (both.kind !== 'query' || both.query.period?.start !== left.query.period?.start) return undefined;
  return { query: both.query, namedPeriod: both.query.period };
}

/** If a metric is called "forecast revenue", the word "forecast" is not an analysis keyword. */
function keywordIsPartOfName(question: string, { rest, words }: AnalysisKeywords, { model }: MatchContext): boolean {
  const names = [...model.metrics, ...model.dimensions, ...model.terms].flatMap((each) => each.names);
  const lowerQuestion = question.toLowerCase();
  return names
    .map((name) => name.toLowerCase())
    .some(
      (name) =>
        lowerQuestion.includes(name) &&
        !rest.toLowerCase().includes(name) &&
        !words.some((word) => word !== name && word.includes(name)),
    );
}

function isSimpleMetricQuery(
  { metrics, filters = [], limit, share, running, target }: MetricQuery,
  { model }: MatchContext,
): boolean {
  const filtersOnMetric = filters.some(({ field }) => model.metrics.some(({ name }) => name === field));
  return metrics.length === 1 && !filtersOnMetric && !limit && !share && !running && !target;
}

function buildGroupComparison(
  query: MetricQuery,
  { name }: Metric,
  by: readonly string[] | undefined,
): BuiltInRequest | undefined {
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
function findChangePeriod(
  keywords: AnalysisKeywords,
  { query, inherited, namedPeriod }: AnalysisSubject,
  { calendar }: MatchContext,
): Period | undefined {
  const { period, grain, compare } = query;
  if (!keywords.mentionsChange && !compare && (!inherited || normalizeMessage(keywords.rest) !== '')) return undefined;
  if (grain && !(inherited?.grain && namedPeriod) && compare !== 'last_year') return undefined;
  return period?.start && period.start <= calendar.today ? period : undefined;
}

function resolveHorizon(
  { count, unit }: NonNullable<AnalysisKeywords['horizon']>,
  { grain }: MetricQuery,
  { calendar }: MatchContext,
): { grain: typeof unit; horizon: number } | { grain?: typeof unit; period: BoundedPeriod } {
  if (grain === unit || (!grain && unit !== 'quarter' && unit !== 'year')) return { grain: unit, horizon: count };
  // The coming year is the next twelve months, and not the next calendar year.
  const { end: start } = periodContaining(calendar.today, unit === 'year' ? 'month' : unit, calendar);
  return { ...(grain && { grain }), period: { start, end: addUnits(start, unit, count) } };
}
