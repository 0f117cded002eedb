import type { Calendar } from '../../time/period.js';
import type { MetricQuery } from '../metric-query.js';
import type { Metric, SemanticModel } from '../model.js';
import { hasTime } from '../reach.js';
import { editFilters } from './edit-filters.js';
import { editGroups, type Groups, groupsOf } from './edit-groups.js';
import { isBalance, isGain } from './metric-traits.js';
import { type Request, says } from './request.js';
import { timingOf } from './timing.js';
import { allOf } from './token.js';
import { insist } from './unsure.js';
import { is, isSubject } from './word-order.js';

type Order = Pick<MetricQuery, 'order' | 'limit' | 'limitPer'>;

/** What a new question edits. */
export const blankQuery: MetricQuery = { metrics: [] };

/** The query that a request makes of the one before it. */
export function edit(request: Request, base: MetricQuery, model: SemanticModel, calendar: Calendar): MetricQuery {
  const asked = request.metrics.map(({ name }) => name);
  const metrics = [...new Set([...(request.tie === 'also' || asked.length === 0 ? base.metrics : []), ...asked])];
  const lead = request.metrics[0] ?? model.metrics.find(({ name }) => name === leadOf(base));
  insist(lead, 'It names no metric.');
  insist(!request.threshold || asked.length > 0 || metrics.length === 1, 'It does not say which metric must pass.');

  const named = allOf(request.clauses, 'period').map(({ period }) => period);
  const grain = request.groups.find((group) => group.grain)?.grain ?? base.grain;
  const timing = timingOf(request.clauses, {
    base: { period: request.ever ? undefined : base.period, grain },
    calendar,
  });
  insist(!request.ever || (!timing.period && !isBalance(lead)), 'It is unclear what all time means for it.');
  // Today's stock lends no period to "and revenue?".
  const wasLevel = model.metrics.some((metric) => metric.name === leadOf(base) && isBalance(metric));
  insist(!wasLevel || isBalance(lead) || timing.period || request.ever || !hasTime(model, lead), 'It names no period.');
  let groups = editGroups(request, base, named.length > 1 ? undefined : timing.period, calendar.today);
  if (timing.grain && !groups.grain) groups = { fields: ['time', ...groups.fields], grain: timing.grain };
  const filters = editFilters(request, base, lead);
  const tested = filters.filter(({ field }) => model.metrics.some(({ name }) => name === field));
  const regrouped = String(groups.fields) !== String(groupsOf(base).fields) || groups.grain !== base.grain;
  const stale = tested.filter((filter) => base.filters?.includes(filter));
  insist(
    stale.every(({ field }) => metrics.includes(field) && !regrouped),
    'The last condition no longer fits.',
  );

  const compare = timing.compare ?? base.compare;
  checkAccounted(request, groups, { ...base, metrics, compare: timing.compare });
  checkInherited(request, base, groups);
  const by = groups.fields.filter((field) => field !== 'time');
  const grainAt = groups.fields.indexOf('time');
  return {
    metrics,
    ...(by.length > 0 && { by }),
    ...(groups.grain && { grain: groups.grain }),
    ...(grainAt > 0 && { grainAt }),
    ...(timing.period && { period: timing.period }),
    ...(filters.length > 0 && { filters }),
    ...editOrder(request, base, groups, metrics, lead),
    ...((says(request, 'share') || base.share) && { share: true }),
    ...((says(request, 'running') || base.running) && groups.grain && { running: true }),
    ...(compare && { compare }),
  };
}

const leadOf = ({ metrics, order }: MetricQuery): string | undefined =>
  metrics.find((name) => name === order?.by) ?? metrics[0];

function editOrder(request: Request, base: MetricQuery, { fields }: Groups, metrics: string[], lead: Metric): Order {
  const { ranking, sort } = request;
  const earlier = groupsOf(base).fields;
  if (ranking) {
    insist(!ranking.judged || isGain(lead), 'The best may be the highest or the lowest.');
    insist((sort?.by ?? lead.name) === lead.name, 'It ranks by one thing and sorts by another.');
    insist((sort?.direction ?? ranking.direction) === ranking.direction, 'It ranks one way and sorts the other.');
    const per = ranking.named ? ranking.per : (base.limitPer ?? []);
    insist(fields.length === per.length + 1, 'It does not say which grouping to rank.');
    const limit = ranking.named ? ranking.count : (ranking.count ?? base.limit ?? 1);
    return {
      order: { by: lead.name, direction: ranking.direction },
      ...(limit && { limit }),
      ...(per.length > 0 && { limitPer: [...per] }),
    };
  }
  const same = String(fields) === String(earlier);
  if (sort && !(base.limit && !sort.by && !sort.direction && !says(request, 'sort'))) {
    // Sorting the top five the other way must not turn them into the bottom five.
    insist(fields.length > 0 && !(base.limit && same), 'It does not say which rows to sort.');
    const by = sort.by ?? lead.name;
    insist([...metrics, ...fields].includes(by), 'It sorts by something that it does not show.');
    return { order: { by, direction: sort.direction ?? (fields.includes(by) ? 'asc' : 'desc') } };
  }
  // Of those under a bound, the lowest matter most.
  if (request.threshold?.op.startsWith('<') && !base.order && !fields.includes('time'))
    return { order: { by: lead.name, direction: 'asc' } };
  if (!base.order || fields.length === 0) return {};
  const by = base.metrics.includes(base.order.by) && !metrics.includes(base.order.by) ? lead.name : base.order.by;
  const order = { ...base.order, by };
  if (!base.limit) return same || (metrics.includes(by) && !fields.includes('time')) ? { order } : {};
  // "And orders?" may want the orders of the same five, or the five with the most orders.
  insist(by === base.order.by || sort || request.tie === 'instead', 'It may or may not rank again.');
  // "What about cities?" ranks cities as the countries were ranked; "by month" may want the same five by month.
  const swapped =
    !base.limitPer && fields.length === 1 && (request.groups.some(isSubject) || request.tie === 'instead');
  insist(same || (swapped && metrics.includes(by)), 'It may or may not keep the last ranking.');
  return { order, limit: base.limit, ...(base.limitPer && { limitPer: base.limitPer }) };
}

/** What a follow-up says must not be at odds with what it takes over. */
function checkInherited({ clauses, filters }: Request, base: MetricQuery, { grain }: Groups): void {
  const said = (words: RegExp): boolean => clauses.some((clause) => 'key' in clause && words.test(clause.key));
  const named = allOf(clauses, 'period').length > 0;
  insist(!base.period || !named || !said(/^(add|include|plus|带 上)$|加( 上)?$/), 'It may add to the last period.');
  const soFar = said(/^to date$/) || (!grain && allOf(clauses, 'running').length > 0);
  insist(!base.period || named || !soFar, 'It may mean all time or the last period.');
  // "Which is lowest?" after the top three is one of those three.
  insist(!base.limit || !said(/^(of th[oe]se|其 中)$|^which|^哪/), 'It may choose among the last rows.');
  const excluded = filters.some(({ negated, dimension }) =>
    base.filters?.some(({ field, op }) => !negated && op === 'not_in' && field === dimension.name),
  );
  insist(!excluded || !said(/^(with|and|还 有)$/), 'It may put back what was left out, or leave out more.');
}

/** Words that ask for something must have got it. */
function checkAccounted(request: Request, { fields }: Groups, query: MetricQuery): void {
  const { clauses } = request;
  const several = fields.length > 0 || query.metrics.length > 1;
  // 每月的变化 is a series, but growth needs a base.
  const changes = allOf(clauses, 'change').filter(
    ({ key }) => !/^(变 化|changed)$/.test(key) || !fields.includes('time'),
  );
  insist(changes.length === 0 || query.compare, 'It does not say what the change is from.');
  insist(!says(request, 'versus', 'separately') || several || query.compare, 'It does not say what to set apart.');
  insist(!says(request, 'split', 'chart', 'draw') || several || query.compare, 'It does not say what to split by.');
  insist(!says(request, 'running') || fields.includes('time') || request.metrics.length > 0, 'It has no series.');
  const by = allOf(clauses, 'measure').some((measure) => measure.by);
  insist(
    !by || clauses.some(isSubject) || says(request, 'top', 'sort', 'direction') || query.limit,
    'It ranks nothing.',
  );
  const leans = request.groups.length === 0 && (request.ranking ?? request.sort) !== undefined;
  // 门店前五 may rank stores, even where 门店 is a stored value.
  insist(!leans || request.filters.length === 0 || says(request, 'prep'), 'It may rank something else.');
  // "And overall?" may drop the filters, or add up the top rows.
  const narrowed = query.limit !== undefined || (query.filters ?? []).length > 0;
  insist(
    !narrowed || !says(request, 'total') || says(request, 'share', 'filter'),
    'It does not say what the total is of.',
  );
  if (!says(request, 'share') || fields.length === 0) return;

  // "Rock's share of revenue by country" is not each country's share of Rock.
  const anchor = allOf(clauses, 'measure')[0] ?? clauses.find((clause) => is(clause, 'share'));
  for (const filter of allOf(clauses, 'filter').filter(({ negated }) => !negated)) {
    const apart = allOf(clauses, 'group').some(({ from }) => (from - filter.from) * (from - (anchor?.from ?? 0)) < 0);
    insist(apart, 'It may ask for the share that one value has.');
  }
}
