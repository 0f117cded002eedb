import type { ChartKind } from '../../../semantic/chart-kind.js';
import { hasTimeColumn } from '../../../semantic/metric-capabilities.js';
import type { MetricQuery } from '../../../semantic/metric-query.js';
import type { SemanticModel } from '../../../semantic/model.js';
import type { Calendar } from '../../../text/periods/period.js';
import { checkClauseConflicts } from '../checks/clause-conflicts.js';
import { findMatchedQueryError } from '../checks/validate-query.js';
import { isClauseKind, isSubjectGrouping } from '../grammar/clauses.js';
import { type Derivation, flattenDerivation } from '../grammar/derive.js';
import { type ParsedQuestion, parseQuestion, questionHasClause } from '../grammar/parse-question.js';
import { assertMatch, NoMatchError } from '../no-match.js';
import { filterByKind, type QuestionToken } from '../tokens/token.js';
import { findReplaceableFilters } from './edit-filters.js';
import { editQuery, emptyMetricQuery } from './edit-query.js';
import { ambiguousYearPeriods } from './resolve-period.js';

/** A query that the question could mean. */
export interface QueryCandidate {
  readonly query: MetricQuery;
  readonly followUp: boolean;
  readonly chart?: ChartKind;
  readonly request: ParsedQuestion;
  /** What filled the slots. */
  readonly tokens: readonly QuestionToken[];
}

interface InterpretContext {
  readonly question: string;
  readonly unresolved: readonly { readonly from: number; readonly to: number }[];
  readonly model: SemanticModel;
  readonly calendar: Calendar;
  readonly previous?: MetricQuery;
  readonly afterOther?: boolean;
  readonly afterMiss?: boolean;
  readonly fragment?: boolean;
}

/** The queries that the derivations give, and the reason for the first one that gave none. */
export function interpretDerivations(
  derivations: readonly Derivation[],
  context: InterpretContext,
): { candidates: QueryCandidate[]; reason?: string } {
  const candidates: QueryCandidate[] = [];
  let reason: string | undefined;
  for (const derivation of derivations) {
    try {
      candidates.push(...buildCandidates(derivation, context));
    } catch (error) {
      if (!(error instanceof NoMatchError)) throw error;
      reason ??= error.message;
    }
  }
  return { candidates: preferCurrentDimensions(preferDeclaredMetrics(candidates), context.previous), reason };
}

function buildCandidates(derivation: Derivation, context: InterpretContext): QueryCandidate[] {
  const { question, unresolved, model, calendar, previous } = context;
  const request = parseQuestion(derivation);
  checkClauseConflicts(request, question, model);
  const tokens = flattenDerivation(derivation).filter((item) => item.kind !== 'tag');
  for (const { stem } of filterByKind(tokens, 'metricTail'))
    assertMatch(filterByKind(tokens, 'metric')[0]?.text.startsWith(stem), 'It does not name its second metric.');
  assertMatch(!context.afterMiss || !request.followUpKind, 'It follows a message that was not understood.');
  for (const group of request.clauses.filter(isSubjectGrouping)) {
    const overlapsUnresolvedPeriod = unresolved.some(({ from, to }) => from < group.to && group.from < to);
    assertMatch(
      !overlapsUnresolvedPeriod || (request.ranking && group.kind === 'group'),
      'It has a period that is not understood.',
    );
  }
  const onlyMetrics = !context.fragment && namesOnlyMetrics(request);
  assertMatch(
    !context.afterOther || !(request.followUpKind || onlyMetrics),
    'It follows an answer that only a model can edit.',
  );
  const candidate = (base: MetricQuery, asked: ParsedQuestion = request): QueryCandidate => ({
    query: editQuery(asked, base, model, calendar),
    followUp: base !== emptyMetricQuery,
    chart: request.chart,
    request,
    tokens,
  });
  if (!previous) return [candidate(emptyMetricQuery)];
  // After the East's revenue last month, 全国销售额 may be last month's too.
  assertMatch(
    !questionHasClause(request, 'whole') ||
      !previous.period ||
      request.followUpKind ||
      request.allTime ||
      namesPeriod(request),
    'It may be a follow-up or a new question.',
  );
  if (
    onlyMetrics &&
    !request.followUpKind &&
    hasScope(previous) &&
    !previous.metrics.includes(request.metrics[0]?.name ?? '')
  ) {
    // After a question about last month, "Profit?" is about last month too. But "how many customers do we have" may be
    // a new question.
    assertMatch(!/\b(we|our|there)\b|[我咱]们|有/i.test(question), 'It may be a follow-up or a new question.');
    // A metric that can take none of the last question's scope is a new question.
    const { period, grain, filters, by } = previous;
    const metrics = request.metrics.map(({ name }) => name);
    const fits = [{ period }, { grain }, { filters }, { by }].some(
      (part) => Object.values(part)[0] && !findMatchedQueryError({ metrics, ...part }, model),
    );
    if (!fits || (period && !request.metrics.some((metric) => hasTimeColumn(metric))))
      return [candidate(emptyMetricQuery)];
  } else if (!isFollowUp(request, previous)) return [candidate(emptyMetricQuery)];

  const years = ambiguousYearPeriods(request.clauses, previous.period, calendar);
  if (years.length > 0 && request.metrics.length + request.filters.length === 0)
    return years.map((period) => {
      const clauses = request.clauses.map((clause) => (clause.kind === 'period' ? { ...clause, period } : clause));
      return candidate({ ...previous, period }, { ...request, clauses });
    });

  const edited = candidate(previous);
  // "And revenue by city?" is a complete question, so it may or may not keep the filters.
  if (request.metrics.length > 0 && (request.groups.length > 0 || namesPeriod(request))) {
    const fresh = candidate(emptyMetricQuery);
    assertMatch(
      JSON.stringify(fresh.query) === JSON.stringify(edited.query),
      'It may be a follow-up or a new question.',
    );
  }
  const replaceable = findReplaceableFilters(request, previous, model);
  if (replaceable.length === 0) return [edited];
  return [
    edited,
    candidate({ ...previous, filters: previous.filters?.filter((filter) => !replaceable.includes(filter)) }),
  ];
}

const namesOnlyMetrics = ({ metrics, clauses, allTime }: ParsedQuestion): boolean =>
  metrics.length > 0 &&
  !allTime &&
  clauses.every((clause) => isClauseKind(clause, 'measure', 'howmuch', 'count', 'definite', 'greeting'));

const hasScope = ({ period, filters, by, grain }: MetricQuery): boolean => Boolean(period ?? filters ?? by ?? grain);

const namesPeriod = ({ clauses }: ParsedQuestion): boolean =>
  filterByKind(clauses, 'period').some(({ relative }) => !relative);

function isFollowUp(request: ParsedQuestion, previous: MetricQuery): boolean {
  const { metrics, followUpKind, groups, filters } = request;
  if (metrics.length === 0) {
    const parts = ['period', 'filter', 'group', 'top', 'threshold', 'sort', 'direction', 'total'] as const;
    const asks =
      request.allTime || questionHasClause(request, ...parts, 'share', 'running', 'trend', 'compare', 'baseline');
    assertMatch(asks, 'It asks for nothing new.');
    // "Customers in Germany" asks for the customers.
    assertMatch(followUpKind || filters.every(({ noun }) => !noun), 'It may ask for a list.');
    return true;
  }
  if (followUpKind || filterByKind(request.clauses, 'period')[0]?.relative) return true;
  // "Top 5 by orders" and "sort by orders" name a metric, but reuse the previous query's grouping.
  const reusesGrouping =
    questionHasClause(request, 'top', 'sort') || filterByKind(request.clauses, 'measure').some(({ by }) => by);
  return reusesGrouping && groups.length === 0 && filters.length === 0 && (previous.by ?? previous.grain) !== undefined;
}

/** 放款 is the metric of that name before it is what 放款笔数 counts, unless the sentence asks for a count. */
function preferDeclaredMetrics(candidates: readonly QueryCandidate[]): QueryCandidate[] {
  const named = candidates.flatMap(({ tokens }) => filterByKind(tokens, 'metric'));
  return candidates.filter(({ tokens }) =>
    filterByKind(tokens, 'countedNoun').every(
      (noun) => !named.some(({ from, to, metric }) => from === noun.from && to === noun.to && metric !== noun.metric),
    ),
  );
}

/** A value that fits two dimensions means the one that the conversation is already about. */
function preferCurrentDimensions(
  candidates: readonly QueryCandidate[],
  previous: MetricQuery | undefined,
): QueryCandidate[] {
  const known = new Set([...(previous?.by ?? []), ...(previous?.filters ?? []).map(({ field }) => field)]);
  const fitting = candidates.filter(({ followUp, tokens }) => {
    const values = filterByKind(tokens, 'value');
    return followUp && values.length > 0 && values.every(({ dimension }) => known.has(dimension.name));
  });
  return fitting.length > 0 ? fitting : [...candidates];
}
