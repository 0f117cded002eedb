import { hasTimeColumn } from '../../../semantic/metrics/metric-capabilities.js';
import type { SemanticModel } from '../../../semantic/model.js';
import type { MetricQuery } from '../../../semantic/queries/metric-query.js';
import type { Calendar } from '../../../text/periods/period.js';
import type { QueryEdit } from '../checks/conflicts.js';
import { findMatchedQueryError } from '../checks/validate-query.js';
import type { ClauseKind } from '../grammar/clauses.js';
import { type Derivation, flattenDerivation } from '../grammar/derive.js';
import { isNamedLikeGrain } from '../grammar/grammars.js';
import { type ParsedQuestion, parseClauses, parseQuestion } from '../grammar/parse-question.js';
import { assertMatch, declineIf, NoMatchError } from '../no-match.js';
import { filterByKind, type QuestionToken } from '../tokens/token.js';
import { findReplaceableFilters } from './edit-filters.js';
import { editQuery, emptyMetricQuery } from './edit-query.js';
import { listTargetedMetrics } from './edit-target.js';
import { ambiguousYearPeriods } from './resolve-period.js';

/** A query that the question could mean. */
export interface QueryCandidate extends QueryEdit {
  /** What filled the slots. */
  readonly tokens: readonly QuestionToken[];
  /** Why it cannot be computed. */
  readonly error?: string;
}

export interface InterpretContext {
  /** The asker's view of the model. */
  readonly model: SemanticModel;
  readonly calendar: Calendar;
  /** The thread's last metric query, which a follow-up edits. */
  readonly previous?: MetricQuery;
  /** The thread's last answer came from something else, such as a model's SQL, which no follow-up here can edit. */
  readonly afterOther?: boolean;
  /** The message before this one got no answer, so there is nothing that this one is known to follow. */
  readonly afterMiss?: boolean;
  /** The text is what is left of a longer question, such as "did revenue" of "why did revenue drop". */
  readonly fragment?: boolean;
}

/** The queries that the derivations give, and the reason for the first one that gave none. */
export function interpretDerivations(
  derivations: readonly Derivation[],
  text: string,
  context: InterpretContext,
): { candidates: readonly QueryCandidate[]; reason?: string } {
  const candidates: QueryCandidate[] = [];
  let reason: string | undefined;
  for (const derivation of derivations) {
    try {
      const tokens = flattenDerivation(derivation).filter((item) => item.kind !== 'tag');
      for (const edit of listEdits(parseQuestion(derivation), text, context)) {
        checkTokens(tokens, edit, context.model);
        candidates.push({ ...edit, tokens, error: findMatchedQueryError(edit.query, context.model) });
      }
    } catch (error) {
      if (!(error instanceof NoMatchError)) throw error;
      reason ??= error.message;
    }
  }
  return { candidates: keepLikeliest(candidates), reason };
}

/** The request as a new question or as a follow-up. There are two edits where only the asker can choose. */
function listEdits(request: ParsedQuestion, text: string, context: InterpretContext): QueryEdit[] {
  const { model, calendar, previous } = context;
  const { has, followUpKind, clauses } = request;
  const edit = (base: MetricQuery, asked = request): QueryEdit => editQuery(asked, base, model, calendar);
  const followsRate = model.metrics.some(
    ({ name, format }) => format === 'percent' && previous?.metrics.includes(name),
  );
  declineIf(has('bareRate') && followsRate && !previous?.target, 'Its percentage may be the last metric’s.');
  if (has('target') && !has('measure') && !followsWithTarget(request, context))
    return withTargetedMetrics(request, context).flatMap((each) => listEdits(each, text, context));
  const bare: ClauseKind[] = ['measure', 'howmuch', 'count', 'definite', 'greeting'];
  const onlyMetrics = !context.fragment && has('measure') && clauses.every(({ kind }) => bare.includes(kind));
  declineIf(context.afterMiss && followUpKind, 'It follows a message that was not understood.');
  declineIf(context.afterOther && (followUpKind || onlyMetrics), 'It follows an answer that only a model can edit.');
  if (!previous) return [edit(emptyMetricQuery)];

  const namesPeriod = filterByKind(clauses, 'period').some(({ relative }) => !relative);
  const unsure = 'It may be a follow-up or a new question.';
  // After the East's revenue last month, 全国销售额 may be last month's too.
  declineIf(has('whole') && previous.period && !followUpKind && !namesPeriod && !has('allTime', 'drop'), unsure);
  // After a question about last month, "Profit?" is about last month too, but "how many customers do we have" may not be.
  const swapsMetric = onlyMetrics && canTakeScope(request, previous, model);
  declineIf(swapsMetric && /\b(we|our|there)\b|[我咱]们|有/i.test(text), unsure);
  if (!swapsMetric && !isFollowUp(request, previous)) return [edit(emptyMetricQuery)];

  const years = has('measure', 'filter') ? [] : ambiguousYearPeriods(request, previous.period, calendar);
  if (years.length > 0)
    return years.map((period) => {
      const dated = clauses.map((clause) => (clause.kind === 'period' ? { ...clause, period } : clause));
      return edit({ ...previous, period }, parseClauses(dated));
    });
  const edited = edit(previous);
  // "And revenue by city?" is a complete question, so it may or may not keep the filters.
  if (has('measure') && (has('group') || namesPeriod))
    assertMatch(JSON.stringify(edit(emptyMetricQuery).query) === JSON.stringify(edited.query), unsure);
  const replaceable = findReplaceableFilters(request, previous, model);
  const filters = previous.filters?.filter((filter) => !replaceable.includes(filter));
  return replaceable.length === 0 ? [edited] : [edited, edit({ ...previous, filters })];
}

/** "Vs target" and "who missed it" are about the last query's metric. 本月完成率 is a new question. */
function followsWithTarget({ has, followUpKind }: ParsedQuestion, { previous, model }: InterpretContext): boolean {
  if (!model.metrics.some(({ name, target }) => target && previous?.metrics.includes(name))) return false;
  return followUpKind !== undefined || !has('period', 'filter', 'me', 'ours');
}

/** The request once for each metric whose target it may be about. */
function withTargetedMetrics(request: ParsedQuestion, context: InterpretContext): ParsedQuestion[] {
  const { has, clauses, single } = request;
  const follows = context.previous ?? (context.afterOther || context.afterMiss);
  declineIf(
    follows && !has('period', 'ours', 'me', 'attainment', 'group', 'filter'),
    'It may be about the last answer.',
  );
  const { from = 0, to = 0, by } = single('target') ?? {};
  const metrics = listTargetedMetrics(request, context.model);
  declineIf(metrics.length === 0, 'No metric has a target.');
  return metrics.map((metric) =>
    parseClauses([...clauses, { kind: 'measure', metric, word: '', cues: [], by, from, to }]),
  );
}

/** Whether the request names another metric, to which some of the last query's scope applies. */
function canTakeScope({ metrics }: ParsedQuestion, previous: MetricQuery, model: SemanticModel): boolean {
  const names = metrics.map(({ name }) => name);
  if (previous.metrics.includes(names[0] ?? '') || (previous.period && !metrics.some(hasTimeColumn))) return false;
  return (['period', 'grain', 'filters', 'by'] as const).some(
    (key) => previous[key] && !findMatchedQueryError({ metrics: names, [key]: previous[key] }, model),
  );
}

function isFollowUp({ has, followUpKind, filters, clauses }: ParsedQuestion, previous: MetricQuery): boolean {
  if (!has('measure')) {
    const narrows = has('period', 'earlier', 'allTime', 'filter', 'group', 'drop', 'top', 'threshold', 'total');
    const derives = has('sort', 'direction', 'share', 'running', 'trend', 'compare', 'baseline', 'rise');
    assertMatch(
      narrows || derives || has('me', 'test', 'date', 'without', 'target', 'perDay'),
      'It asks for nothing new.',
    );
    // "Customers in Germany" asks for the customers.
    declineIf(!followUpKind && (has('test', 'without') || filters.some(({ noun }) => noun)), 'It may ask for a list.');
    return true;
  }
  if (followUpKind || filterByKind(clauses, 'period')[0]?.relative) return true;
  // "Top 5 by orders" and "sort by orders" name a metric, but reuse the previous query's grouping.
  const ranks = has('top', 'sort') || filterByKind(clauses, 'measure').some(({ by }) => by);
  return ranks && !has('group', 'filter') && (previous.by ?? previous.grain) !== undefined;
}

function checkTokens(tokens: readonly QuestionToken[], { request, metrics }: QueryEdit, model: SemanticModel): void {
  for (const { isBudget } of filterByKind(tokens, 'goalStem'))
    assertMatch(isBudget === request.has('budget'), 'It takes a budget for a target, or a target for a budget.');
  for (const { stem } of filterByKind(tokens, 'metricTail'))
    assertMatch(filterByKind(tokens, 'metric')[0]?.text.startsWith(stem), 'It does not name its second metric.');
  // A sheet's "month" column stands in for a time column. If it also has a year, "March" is not March of every year.
  const named = filterByKind(tokens, 'dimension', 'value').map(({ dimension }) => dimension);
  for (const { dimension, isPeriod } of filterByKind(tokens, 'value')) {
    if (!isPeriod || filterByKind(tokens, 'dimension').some((label) => label.dimension === dimension)) continue;
    const others = model.dimensions.filter((each) => each.table === dimension.table && !named.includes(each));
    declineIf(metrics.some(hasTimeColumn) || others.some(isNamedLikeGrain), 'Its value is only part of a date.');
  }
}

/** Each preference narrows the readings, unless none would be left. */
function keepLikeliest(all: readonly QueryCandidate[]): readonly QueryCandidate[] {
  const used = all.flatMap(({ tokens }) => tokens);
  const preferences: ((candidate: QueryCandidate) => boolean)[] = [
    // 放款 is the metric of that name before it is what 放款笔数 counts, unless the sentence asks for a count.
    ({ tokens }) =>
      !filterByKind(tokens, 'countedNoun').some(({ from, to, metric }) =>
        filterByKind(used, 'metric').some((name) => name.from === from && name.to === to && name.metric !== metric),
      ),
    // A value that fits two dimensions means the one that the conversation is already about.
    ({ base, tokens }) => {
      const values = filterByKind(tokens, 'value');
      return base !== emptyMetricQuery && values.length > 0 && values.every(({ topical }) => topical);
    },
    // 完成率呢 is about the last query's own target.
    ({ request }) => request.has('attainment') && !request.has('measure', 'threshold'),
    // Otherwise 完成率 is the metric of that name, if there is one. But "revenue vs target" is not just two metrics.
    ({ request, metrics }) =>
      !request.has('target') && !metrics.some(({ target }) => metrics.some(({ name }) => name === target)),
    ({ request }) => request.has('target'),
    // Of the metrics and people that a question about targets may mean, only some go together.
    ({ request, error }) => request.has('target') && !error,
    // "Shipped last month" is a date before it is a status, and a stored 周末 or a metric "new customers" comes before ours.
    ({ request }) => request.has('date'),
    ({ request }) => request.filters.every(({ dimension }) => !dimension.timePart && !dimension.relative),
    ({ tokens, metrics }) =>
      filterByKind(tokens, 'column').every(({ dimension }) => metrics[0]?.parts[0]?.table === dimension.table),
    // A sheet's "month" column has the name of a grain, and its values look like periods.
    ({ error }) => !error || !filterByKind(used, 'dimension', 'value').some((each) => isNamedLikeGrain(each.dimension)),
  ];
  return preferences.reduce((left, prefers) => (left.some(prefers) ? left.filter(prefers) : left), all);
}
