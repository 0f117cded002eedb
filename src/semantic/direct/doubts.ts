import type { Values } from '../../catalog/values.js';
import type { Calendar } from '../../time/period.js';
import { tableMetricsOf } from '../formula.js';
import type { MetricQuery } from '../metric-query.js';
import type { Metric, SemanticModel, TableMetric } from '../model.js';
import { doubtAboutFillers } from './fillers.js';
import type { Candidate } from './interpret.js';
import { addsUp, countsRows, isLevel, isStatus } from './metric-traits.js';
import { daysIn } from './timing.js';
import { allOf } from './token.js';

interface Setting {
  readonly question: string;
  readonly model: SemanticModel;
  readonly values: Values;
  readonly calendar: Calendar;
  readonly previous?: MetricQuery;
  readonly fragment?: boolean;
}

// Beyond these, some group is likely to have no rows at all.
const mostGroups = 20;
const fewestDays = 28;

/** Why a query that accounts for every word may still not be what was asked. Nothing, if there is no such doubt. */
export async function doubtAbout(candidate: Candidate, setting: Setting): Promise<string | undefined> {
  const { model, values, calendar } = setting;
  const { query } = candidate;
  // "Bookings for next week" go by some other date than the day of booking, or ask for a forecast.
  if ((query.period?.start ?? '') > calendar.today) return 'Its period has not begun.';
  const metrics = model.metrics.filter(({ name }) => query.metrics.includes(name));
  const parts = tableMetricsOf(model, metrics);
  const passedOver = doubtAboutFillers(candidate.tokens, metrics, setting);
  if (passedOver) return passedOver;
  if (query.period || query.grain) {
    const level = metrics.find((metric) => isLevel(metric, model));
    if (level) return `${level.name} is a level, but its period would count only the rows dated in it.`;
    const event = otherEvent(candidate, parts, model);
    if (event) return `The period may be about when the rows became "${event}".`;
  }
  const clipped = allOf(candidate.tokens, 'dimension').find(
    ({ clipped, dimension }) => clipped && parts.some(({ table }) => table !== dimension.table),
  );
  if (clipped) return `"${clipped.text}" may be the metric's own, not that of ${clipped.dimension.table}.`;
  if (!namesItsMoment(candidate, parts, model)) return 'It asks about a moment, and the metric is not a snapshot.';
  if (await seeksEmptyGroups(query, metrics, model, values)) return 'Groups with no rows would be missing from it.';
  return undefined;
}

/** "Tickets closed last month" are not those opened last month that are closed by now. */
function otherEvent(
  { query, tokens }: Candidate,
  parts: readonly TableMetric[],
  model: SemanticModel,
): string | undefined {
  const [measure] = allOf(tokens, 'metric', 'counted');
  // "Cancelled orders" go by the day of the order, as deals done on the spot do; "orders cancelled" do not.
  const isVerb = (value: string): boolean =>
    measure !== undefined &&
    allOf(tokens, 'value', 'code').some(({ values, from }) => values.includes(value) && from > measure.from);
  const isAboutIt = ({ table, time }: TableMetric, value: string): boolean =>
    time?.column.toLowerCase().includes(value.toLowerCase().replace(/^已|l?ed$/g, '')) ||
    (/order|payment|transaction|trip|ride|订单|交易|支付|流水/i.test(table) && !isVerb(value));
  return (query.filters ?? [])
    .filter(({ field, op }) => op === 'in' && model.dimensions.some((each) => each.name === field && isStatus(each)))
    .flatMap(({ values }) => values.map(String))
    .filter((value) => /(ed|paid|won|lost|sent|sold|done|left|complete)$/i.test(value) || isChineseEvent(value))
    .find((value) => parts.some((part) => !part.overTime && !isAboutIt(part, value)));
}

const isChineseEvent = (value: string): boolean => /\p{Script=Han}/u.test(value) && !/^[待未在]|中$|正常/.test(value);

/** "Now" and "at the end of March" fit a balance. "Now" also fits what has no time, and a count by present status. */
function namesItsMoment({ query, tokens }: Candidate, parts: readonly TableMetric[], model: SemanticModel): boolean {
  if (allOf(tokens, 'period').some(({ closing }) => closing)) return parts.every(({ overTime }) => overTime);
  if (allOf(tokens, 'current').length === 0) return true;
  const byStatus = model.dimensions.some(
    (dimension) => isStatus(dimension) && query.filters?.some(({ field }) => field === dimension.name),
  );
  const fits = (part: TableMetric): boolean => Boolean(part.overTime) || !part.time || (byStatus && countsRows(part));
  return !query.period && !query.grain && parts.every(fits);
}

/** Whoever asks for "accounts with fewer than 2 tickets" wants those with none most of all. */
async function seeksEmptyGroups(
  { by = [], filters = [], grain, period, order, limit }: MetricQuery,
  metrics: readonly Metric[],
  model: SemanticModel,
  values: Values,
): Promise<boolean> {
  const seeksLeast = metrics.some(
    (metric) =>
      (countsRows(metric) && limit && order?.by === metric.name && order.direction === 'asc') ||
      ((countsRows(metric) || addsUp(metric, model)) &&
        filters.some(({ field, op }) => field === metric.name && op.startsWith('<'))),
  );
  if (!seeksLeast) return false;
  if (by.length > 0 && (grain || (period && daysIn(period) < fewestDays))) return true;
  const lists = await Promise.all(
    model.dimensions.filter(({ name }) => by.includes(name)).map((dimension) => values.ofDimension(dimension)),
  );
  return lists.some((list) => !list.complete || list.values.length > mostGroups);
}
