import { hasTimeColumn } from '../../../semantic/metric-capabilities.js';
import type { MetricQuery } from '../../../semantic/metric-query.js';
import type { Metric, SemanticModel } from '../../../semantic/model.js';
import type { Calendar } from '../../../text/periods/period.js';
import { checkMetricWording } from '../checks/metric-wording.js';
import { isClauseKind, isSubjectGrouping } from '../grammar/clauses.js';
import { type ParsedQuestion, questionHasClause } from '../grammar/parse-question.js';
import { isHigherBetter } from '../metric-traits.js';
import { assertMatch } from '../no-match.js';
import { filterByKind } from '../tokens/token.js';
import { editFilters } from './edit-filters.js';
import { editGroups, getQueryGroupings, type QueryGroupings } from './edit-groups.js';
import { resolvePeriodSelection } from './resolve-period.js';

type QueryOrdering = Pick<MetricQuery, 'order' | 'limit' | 'limitPer'>;

/** The starting point for a question that is not a follow-up. */
export const emptyMetricQuery: MetricQuery = { metrics: [] };

/** Applies a parsed question to the previous query. */
export function editQuery(
  request: ParsedQuestion,
  base: MetricQuery,
  model: SemanticModel,
  calendar: Calendar,
): MetricQuery {
  const asked = request.metrics.map(({ name }) => name);
  const metrics = [
    ...new Set([...(request.followUpKind === 'also' || asked.length === 0 ? base.metrics : []), ...asked]),
  ];
  const mainMetric = request.metrics[0] ?? model.metrics.find(({ name }) => name === mainMetricName(base));
  assertMatch(mainMetric, 'It names no metric.');
  assertMatch(
    !request.threshold || asked.length > 0 || metrics.length === 1,
    'It does not say which metric must pass.',
  );

  checkMetricWording(
    request,
    model.metrics.filter(({ name }) => metrics.includes(name)),
    model,
  );

  const named = filterByKind(request.clauses, 'period').map(({ period }) => period);
  const grain = request.groups.find((group) => group.grain)?.grain ?? base.grain;
  const timing = resolvePeriodSelection(request.clauses, {
    base: { period: request.allTime ? undefined : base.period, grain },
    calendar,
  });
  assertMatch(!request.allTime || (!timing.period && !mainMetric.isLevel), 'It is unclear what all time means for it.');
  // After a question about today's stock, "and revenue?" has no period to inherit.
  const wasSnapshot = model.metrics.some((metric) => metric.name === mainMetricName(base) && metric.isLevel);
  assertMatch(
    !wasSnapshot || mainMetric.isLevel || timing.period || request.allTime || !hasTimeColumn(mainMetric),
    'It names no period.',
  );
  let groups = editGroups(request, base, named.length > 1 ? undefined : timing.period, calendar.today);
  if (timing.grain && !groups.grain) groups = { fields: ['time', ...groups.fields], grain: timing.grain };
  const filters = editFilters(request, base, mainMetric);
  const metricFilters = filters.filter(({ field }) => model.metrics.some(({ name }) => name === field));
  const regrouped = String(groups.fields) !== String(getQueryGroupings(base).fields) || groups.grain !== base.grain;
  const inheritedMetricFilters = metricFilters.filter((filter) => base.filters?.includes(filter));
  assertMatch(
    inheritedMetricFilters.every(({ field }) => metrics.includes(field) && !regrouped),
    'The last condition no longer fits.',
  );

  const compare = timing.compare ?? base.compare;
  assertMatch(
    !questionHasClause(request, 'percent') ||
      compare ||
      questionHasClause(request, 'share') ||
      mainMetric.format === 'percent',
    'It does not say what the percentage is of.',
  );
  checkAllWordsApplied(request, groups, { ...base, metrics, compare: timing.compare });
  checkInheritedParts(request, base, groups);
  const by = groups.fields.filter((field) => field !== 'time');
  const grainAt = groups.fields.indexOf('time');
  return {
    metrics,
    ...(by.length > 0 && { by }),
    ...(groups.grain && { grain: groups.grain }),
    ...(grainAt > 0 && { grainAt }),
    ...(timing.period && { period: timing.period }),
    ...(filters.length > 0 && { filters }),
    ...editOrder(request, base, groups, metrics, mainMetric),
    ...((questionHasClause(request, 'share') || base.share) && { share: true }),
    ...((questionHasClause(request, 'running') || base.running) && groups.grain && { running: true }),
    ...(compare && { compare }),
  };
}

const mainMetricName = ({ metrics, order }: MetricQuery): string | undefined =>
  metrics.find((name) => name === order?.by) ?? metrics[0];

function editOrder(
  request: ParsedQuestion,
  base: MetricQuery,
  { fields }: QueryGroupings,
  metrics: string[],
  mainMetric: Metric,
): QueryOrdering {
  const { ranking, sort } = request;
  const earlier = getQueryGroupings(base).fields;
  if (ranking) {
    assertMatch(!ranking.judged || isHigherBetter(mainMetric), 'The best may be the highest or the lowest.');
    assertMatch((sort?.by ?? mainMetric.name) === mainMetric.name, 'It ranks by one thing and sorts by another.');
    assertMatch((sort?.direction ?? ranking.direction) === ranking.direction, 'It ranks one way and sorts the other.');
    assertMatch(
      request.metrics.length > 0 || metrics.length === 1 || metrics.includes(base.order?.by ?? ''),
      'It does not say which metric to rank by.',
    );
    const per = ranking.named ? ranking.per : (base.limitPer ?? []);
    assertMatch(fields.length === per.length + 1, 'It does not say which grouping to rank.');
    const limit = ranking.named ? ranking.count : (ranking.count ?? base.limit ?? 1);
    return {
      order: { by: mainMetric.name, direction: ranking.direction },
      ...(limit && { limit }),
      ...(per.length > 0 && { limitPer: [...per] }),
    };
  }
  const same = String(fields) === String(earlier);
  if (sort && !(base.limit && !sort.by && !sort.direction && !questionHasClause(request, 'sort'))) {
    // Sorting the top five the other way must not turn them into the bottom five.
    assertMatch(fields.length > 0 && !(base.limit && same), 'It does not say which rows to sort.');
    const by = sort.by ?? mainMetric.name;
    assertMatch([...metrics, ...fields].includes(by), 'It sorts by something that it does not show.');
    return { order: { by, direction: sort.direction ?? (fields.includes(by) ? 'asc' : 'desc') } };
  }
  // For a "less than" condition, show the lowest first.
  if (request.threshold?.op.startsWith('<') && !base.order && !fields.includes('time'))
    return { order: { by: mainMetric.name, direction: 'asc' } };
  if (!base.order || fields.length === 0) return {};
  const by = base.metrics.includes(base.order.by) && !metrics.includes(base.order.by) ? mainMetric.name : base.order.by;
  const order = { ...base.order, by };
  if (!base.limit) return same || (metrics.includes(by) && !fields.includes('time')) ? { order } : {};
  // "And orders?" may want the orders of the same five, or the five with the most orders.
  assertMatch(by === base.order.by || sort || request.followUpKind === 'instead', 'It may or may not rank again.');
  // "What about cities?" ranks cities as the countries were ranked; "by month" may want the same five by month.
  const swapped =
    !base.limitPer &&
    fields.length === 1 &&
    (request.groups.some(isSubjectGrouping) || request.followUpKind === 'instead');
  assertMatch(same || (swapped && metrics.includes(by)), 'It may or may not keep the last ranking.');
  return { order, limit: base.limit, ...(base.limitPer && { limitPer: base.limitPer }) };
}

/** A follow-up must not conflict with what it inherits from the previous query. */
function checkInheritedParts(request: ParsedQuestion, base: MetricQuery, { grain }: QueryGroupings): void {
  const named = questionHasClause(request, 'period');
  assertMatch(!base.period || !named || !questionHasClause(request, 'add'), 'It may add to the last period.');
  const soFar = questionHasClause(request, 'toDate') || (!grain && questionHasClause(request, 'running'));
  assertMatch(!base.period || named || !soFar, 'It may mean all time or the last period.');
  // "Which is lowest?" after the top three is one of those three.
  assertMatch(!base.limit || !questionHasClause(request, 'ofThose', 'which'), 'It may choose among the last rows.');
  const excluded = request.filters.some(({ negated, dimension }) =>
    base.filters?.some(({ field, op }) => !negated && op === 'not_in' && field === dimension.name),
  );
  assertMatch(
    !excluded || !questionHasClause(request, 'about'),
    'It may put back what was left out, or leave out more.',
  );
  assertMatch(!base.filters || !questionHasClause(request, 'whole'), 'It may or may not drop the last filters.');
}

/** Every word that asks for something must have an effect on the query. */
function checkAllWordsApplied(request: ParsedQuestion, { fields }: QueryGroupings, query: MetricQuery): void {
  const { clauses } = request;
  const several = fields.length > 0 || query.metrics.length > 1;
  // 每月的变化 (monthly change) is a time series, but "growth" needs a period to compare with.
  assertMatch(
    query.compare ||
      !(questionHasClause(request, 'growth') || (questionHasClause(request, 'change') && !fields.includes('time'))),
    'It does not say what the change is from.',
  );
  assertMatch(
    !questionHasClause(request, 'versus', 'separately') || several || query.compare,
    'It does not say what to set apart.',
  );
  assertMatch(
    !questionHasClause(request, 'split', 'chart', 'draw') || several || query.compare,
    'It does not say what to split by.',
  );
  assertMatch(
    !questionHasClause(request, 'running') || fields.includes('time') || request.metrics.length > 0,
    'It has no series.',
  );
  const by = filterByKind(clauses, 'measure').some((measure) => measure.by);
  assertMatch(
    !by || clauses.some(isSubjectGrouping) || questionHasClause(request, 'top', 'sort', 'direction') || query.limit,
    'It ranks nothing.',
  );
  const reusesGrouping = request.groups.length === 0 && (request.ranking ?? request.sort) !== undefined;
  // 门店前五 may rank stores, even where 门店 is a stored value.
  assertMatch(!reusesGrouping || request.filters.length === 0, 'It may rank something else.');
  // "And overall?" may drop the filters, or add up the top rows.
  const narrowed = query.limit !== undefined || (query.filters ?? []).length > 0;
  assertMatch(
    !narrowed || !questionHasClause(request, 'total') || questionHasClause(request, 'share', 'filter'),
    'It does not say what the total is of.',
  );
  if (!questionHasClause(request, 'share') || fields.length === 0) return;

  // "Rock's share of revenue by country" is not each country's share of Rock.
  const anchor = filterByKind(clauses, 'measure')[0] ?? clauses.find((clause) => isClauseKind(clause, 'share'));
  for (const filter of filterByKind(clauses, 'filter').filter(({ negated }) => !negated)) {
    const apart = filterByKind(clauses, 'group').some(
      ({ from }) => (from - filter.from) * (from - (anchor?.from ?? 0)) < 0,
    );
    assertMatch(apart, 'It may ask for the share that one value has.');
  }
}
