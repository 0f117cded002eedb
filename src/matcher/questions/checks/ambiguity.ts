import type { ValueLookup } from '../../../catalog/value-lookup.js';
import { metricParts } from '../../../semantic/metrics/metric-parts.js';
import type { Metric, SemanticModel } from '../../../semantic/model.js';
import type { Calendar } from '../../../text/periods/period.js';
import { isCountMetric, isNamed, isStatusDimension } from '../metric-traits.js';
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

/** Why a reading may be the intended one and still give a wrong answer. Then no other reading is taken either. */
export async function findAmbiguity(candidate: QueryCandidate, context: AmbiguityContext): Promise<string | undefined> {
  const { query, metrics, request } = candidate;
  // "Bookings for next week" refers to a date other than the booking date, or asks for a forecast.
  const looksAhead = query.timeColumn ?? metrics.every((each) => isAhead(each, context.model));
  if ((query.period?.start ?? '') > context.calendar.today && !looksAhead) return 'Its period has not begun.';
  // If "New" is a stored value, "new tickets" may mean those and not the newly created. 门店销售额 may be one channel's.
  const hasRival = [
    ...filterByKind(request.clauses, 'new', 'current', 'running', 'whole'),
    ...request.groups.filter(({ wording }) => wording === 'bare' && !request.has('top', 'threshold')),
  ].some(({ from, to }) =>
    filterByKind(context.tokens, 'value').some((value) => value.from >= from && value.to === to),
  );
  if (hasRival) return 'One of its words is also a stored value.';
  if (query.period || query.grain) {
    if (metrics.some(isUndeclaredLevel)) return 'It is a level, but its period would count only the rows dated in it.';
    if (!query.timeColumn && hasStatusWithOwnDate(candidate, context.model))
      return 'The period may be about when the rows got that status.';
  }
  if (request.has('nationwide') && (await mayReachAbroad(context))) return 'The country may not be the whole company.';
  if (await mayNeedEmptyGroups(candidate, context)) return 'Groups with no rows would be missing from it.';
  return undefined;
}

/** Targets and amounts due have rows for days to come. */
const isAhead = ({ name, parts }: Metric, { metrics }: SemanticModel): boolean =>
  metrics.some(({ target }) => target === name) || parts.every(({ time }) => /due|到期/i.test(time?.column ?? ''));

/** Named like a balance but not declared as one: last month's "headcount" would count last month's hires. */
const isUndeclaredLevel = (metric: Metric): boolean =>
  isNamed(metric, /(head ?count|balance|\bstock|inventory|on hand|^[ma]rr|在职人数|在职员工数|库存量?|余额|存量)$/i) &&
  !isNamed(metric, /\b(new|added|lost|change)\b|新|增|减|变/i) &&
  metric.parts.some(({ nature }) => nature === 'sum' || nature === 'count');

async function mayReachAbroad({ model: { dimensions }, values }: AmbiguityContext): Promise<boolean> {
  if (dimensions.some(({ name, names }) => /countr|nation\b|国/i.test([name, ...names].join(' ')))) return true;
  const lists = await Promise.all(dimensions.map((dimension) => values.ofDimension(dimension)));
  return lists.some((list) => list.values.some((value) => /^(全国|海外|境外|国外|国际|跨境|overseas)/i.test(value)));
}

const eventStatus = /(ed|paid|won|lost|sent|sold|done|left|complete)$|^(?![待未在]|.*(中$|正常)).*\p{Script=Han}/iu;

/** "Tickets closed last month" are not those opened last month that are closed by now. */
function hasStatusWithOwnDate({ query, request, metrics }: QueryCandidate, { dimensions }: SemanticModel): boolean {
  const [measure] = filterByKind(request.clauses, 'measure');
  const isDatedBy = (value: string): boolean => {
    // "Cancelled orders" go by the order date, as do other transactions that end at once. "Orders cancelled" do not.
    const isVerb = measure && request.filters.some(({ values, from }) => values.includes(value) && from > measure.from);
    return metricParts(metrics).every(
      ({ isLevel, table, time }) =>
        isLevel ||
        time?.column.toLowerCase().includes(value.toLowerCase().replace(/^已|l?ed$/g, '')) ||
        (/order|payment|transaction|trip|ride|订单|交易|支付|流水/i.test(table) && !isVerb),
    );
  };
  const statuses = dimensions.filter(isStatusDimension).map(({ name }) => name);
  return (query.filters ?? [])
    .flatMap(({ field, op, values }) => (op === 'in' && statuses.includes(field) ? values.map(String) : []))
    .some((value) => eventStatus.test(value) && !isDatedBy(value));
}

/** "Accounts with fewer than 2 tickets" must include accounts with no tickets, which a GROUP BY would omit. */
async function mayNeedEmptyGroups({ query, metrics }: QueryCandidate, context: AmbiguityContext): Promise<boolean> {
  const { by = [], filters = [], grain, period, order, limit } = query;
  const asksForLowest = metrics.some(
    (metric) =>
      (isCountMetric(metric) && limit && order?.by === metric.name && order.direction === 'asc') ||
      (metric.additivity !== 'other' && filters.some(({ field, op }) => field === metric.name && op.startsWith('<'))),
  );
  if (!asksForLowest) return false;
  if (by.length > 0 && (grain || (period && periodLengthInDays(period) < minDays))) return true;
  const grouped = context.model.dimensions.filter(({ name }) => by.includes(name));
  const lists = await Promise.all(grouped.map((dimension) => context.values.ofDimension(dimension)));
  return grouped.length < by.length || lists.some((list) => !list.complete || list.values.length > maxGroups);
}
