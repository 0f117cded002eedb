import type { ValueLookup } from '../../../catalog/value-lookup.js';
import { canGroupBy } from '../../../semantic/metric-capabilities.js';
import { metricParts } from '../../../semantic/metric-parts.js';
import type { MetricQuery } from '../../../semantic/metric-query.js';
import type { Metric, MetricPart, SemanticModel } from '../../../semantic/model.js';
import type { Calendar } from '../../../text/periods/period.js';
import { questionHasClause } from '../grammar/parse-question.js';
import { isCountMetric, isStatusDimension, isUndeclaredSnapshot } from '../metric-traits.js';
import type { QueryCandidate } from '../query/interpret.js';
import { periodLengthInDays } from '../query/resolve-period.js';
import { filterByKind, type QuestionToken } from '../tokens/token.js';

interface AmbiguityContext {
  /** Everything that could have filled a slot. */
  readonly tokens: readonly QuestionToken[];
  readonly model: SemanticModel;
  readonly values: ValueLookup;
  readonly calendar: Calendar;
}

// With more groups or fewer days than this, some group probably has no rows.
const maxGroups = 20;
const minDays = 28;

/** The reason why a query that uses every word may still not be what was asked, or undefined. */
export async function findAmbiguity(candidate: QueryCandidate, context: AmbiguityContext): Promise<string | undefined> {
  const { model, values, calendar } = context;
  const { query } = candidate;
  // "Bookings for next week" refers to a date other than the booking date, or asks for a forecast.
  if ((query.period?.start ?? '') > calendar.today) return 'Its period has not begun.';
  const metrics = model.metrics.filter(({ name }) => query.metrics.includes(name));
  const tableMetrics = metricParts(metrics);
  // If "New" is a stored value, "new tickets" may mean those and not the newly created. 门店销售额 may be one channel's.
  const { clauses, groups, ranking, threshold } = candidate.request;
  const rival = [
    ...filterByKind(clauses, 'new', 'current', 'running', 'whole'),
    ...groups.filter(({ wording }) => wording === 'bare' && !ranking && !threshold),
  ].find(({ from, to }) =>
    filterByKind(context.tokens, 'value').some((value) => value.from >= from && value.to === to),
  );
  if (rival) return 'One of its words is also a stored value.';
  if (questionHasClause(candidate.request, 'new') && !query.period) return 'It does not say since when rows are new.';
  if (query.period || query.grain) {
    const level = metrics.find((metric) => isUndeclaredSnapshot(metric));
    if (level) return `${level.name} is a level, but its period would count only the rows dated in it.`;
    const event = findStatusWithOwnDate(candidate, tableMetrics, model);
    if (event) return `The period may be about when the rows became "${event}".`;
  }
  const clipped = filterByKind(candidate.tokens, 'dimension').find(
    ({ clipped, dimension }) =>
      clipped && query.by?.includes(dimension.name) && tableMetrics.some(({ table }) => table !== dimension.table),
  );
  if (clipped) return `"${clipped.text}" may be the metric's own, not that of ${clipped.dimension.table}.`;
  if (!supportsPointInTime(candidate, tableMetrics, model))
    return 'It asks about a moment, and the metric is not a snapshot.';
  if (questionHasClause(candidate.request, 'nationwide') && (await mayReachAbroad(model, values)))
    return 'The whole country may not be the whole company.';
  if (await mayNeedEmptyGroups(query, metrics, model, values)) return 'Groups with no rows would be missing from it.';
  return undefined;
}

async function mayReachAbroad({ dimensions }: SemanticModel, values: ValueLookup): Promise<boolean> {
  if (dimensions.some(({ name, names }) => /countr|nation\b|国/i.test([name, ...names].join(' ')))) return true;
  const lists = await Promise.all(dimensions.map((dimension) => values.ofDimension(dimension)));
  return lists.some((list) => list.values.some((value) => /^(全国|海外|境外|国外|国际|跨境|overseas)/i.test(value)));
}

/** "Tickets closed last month" are not those opened last month that are closed by now. */
function findStatusWithOwnDate(
  { query, tokens }: QueryCandidate,
  tableMetrics: readonly MetricPart[],
  model: SemanticModel,
): string | undefined {
  const [measure] = filterByKind(tokens, 'metric', 'countedNoun');
  // "Cancelled orders" uses the order date, as do other transactions that complete at once. "Orders cancelled" does
  // not.
  const isVerb = (value: string): boolean =>
    measure !== undefined &&
    filterByKind(tokens, 'value').some(({ values, from }) => values.includes(value) && from > measure.from);
  const isDatedByStatus = ({ table, time }: MetricPart, value: string): boolean =>
    time?.column.toLowerCase().includes(value.toLowerCase().replace(/^已|l?ed$/g, '')) ||
    (/order|payment|transaction|trip|ride|订单|交易|支付|流水/i.test(table) && !isVerb(value));
  return (query.filters ?? [])
    .filter(
      ({ field, op }) => op === 'in' && model.dimensions.some((each) => each.name === field && isStatusDimension(each)),
    )
    .flatMap(({ values }) => values.map(String))
    .filter((value) => /(ed|paid|won|lost|sent|sold|done|left|complete)$/i.test(value) || isChineseEvent(value))
    .find((value) => tableMetrics.some((tableMetric) => !tableMetric.isLevel && !isDatedByStatus(tableMetric, value)));
}

const isChineseEvent = (value: string): boolean => /\p{Script=Han}/u.test(value) && !/^[待未在]|中$|正常/.test(value);

/**
 * "Now" and "at the end of March" are valid for a snapshot metric. "Now" is also valid for a metric with no time
 * column, and for a count by current status.
 */
function supportsPointInTime(
  { query, request, tokens }: QueryCandidate,
  tableMetrics: readonly MetricPart[],
  model: SemanticModel,
): boolean {
  if (questionHasClause(request, 'closing') || filterByKind(tokens, 'period').some(({ closing }) => closing))
    return tableMetrics.every(({ isLevel }) => isLevel);
  if (!questionHasClause(request, 'current')) return true;
  const byStatus = model.dimensions.some(
    (dimension) => isStatusDimension(dimension) && query.filters?.some(({ field }) => field === dimension.name),
  );
  const fits = (tableMetric: MetricPart): boolean =>
    tableMetric.isLevel || !tableMetric.time || (byStatus && isCountMetric(tableMetric));
  return !query.period && !query.grain && tableMetrics.every(fits);
}

/** "Accounts with fewer than 2 tickets" must include accounts with no tickets, which a GROUP BY would omit. */
async function mayNeedEmptyGroups(
  { by = [], filters = [], grain, period, order, limit }: MetricQuery,
  metrics: readonly Metric[],
  model: SemanticModel,
  values: ValueLookup,
): Promise<boolean> {
  const asksForLowest = metrics.some(
    (metric) =>
      (isCountMetric(metric) && limit && order?.by === metric.name && order.direction === 'asc') ||
      ((isCountMetric(metric) || metric.additivity === 'sum') &&
        filters.some(({ field, op }) => field === metric.name && op.startsWith('<'))),
  );
  if (!asksForLowest) return false;
  if (by.length > 0 && (grain || (period && periodLengthInDays(period) < minDays))) return true;
  const lists = await Promise.all(
    model.dimensions.filter(({ name }) => by.includes(name)).map((dimension) => values.ofDimension(dimension)),
  );
  return lists.some((list) => !list.complete || list.values.length > maxGroups);
}

/** "By reason" does not mean the reason of a table that the metric cannot reach. */
export function isOutOfReach({ query, tokens }: QueryCandidate, model: SemanticModel): boolean {
  return filterByKind(tokens, 'dimension').some(
    ({ clipped, dimension }) =>
      clipped &&
      model.metrics.some((metric) => query.metrics.includes(metric.name) && !canGroupBy(model, metric, dimension)),
  );
}
