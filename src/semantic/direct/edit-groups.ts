import type { Grain, Period } from '../../time/period.js';
import type { MetricQuery } from '../metric-query.js';
import { type Request, says } from './request.js';
import { spans, trendGrain } from './timing.js';
import { insist } from './unsure.js';
import { isSubject } from './word-order.js';

/** The groupings in order, with `time` among them when there is a grain. */
export interface Groups {
  readonly fields: readonly string[];
  readonly grain?: Grain;
}

export function groupsOf({ by = [], grain, grainAt = 0 }: MetricQuery): Groups {
  return grain ? { fields: by.toSpliced(grainAt, 0, 'time'), grain } : { fields: by };
}

/** The groupings after a request: a dimension replaces the dimensions and a grain the grain, unless it says "also". */
export function editGroups(request: Request, base: MetricQuery, period: Period | undefined, today: string): Groups {
  const earlier = groupsOf(base);
  // "Annual revenue in 2025" is one number.
  const groups = request.groups.filter(
    ({ how, grain }) => !(grain && period && (how === 'periodic' || how === 'bare') && spans(period, grain)),
  );
  const asked = [...new Set(groups.map(({ field }) => field))];
  insist(new Set(groups.flatMap(({ grain }) => grain ?? [])).size < 2, 'It has two grains.');
  // One month is not a monthly series.
  const outgrown = earlier.grain && period && says(request, 'period') && spans(period, earlier.grain) ? 'time' : '';

  const kept = earlier.fields.filter(
    (field) => !asked.includes(field) && field !== outgrown && isKept(field, request, base),
  );
  let fields = [...kept, ...asked];
  let grain = groups.find((group) => group.grain)?.grain ?? (fields.includes('time') ? earlier.grain : undefined);
  if (asked.includes('time') && kept.length > 0)
    fields = earlier.grain
      ? [...new Set([...earlier.fields, ...fields])].filter((field) => fields.includes(field))
      : [...asked, ...kept];

  // 累计销售额 with no grain is the total so far, but a "running total" is a series.
  const series =
    says(request, 'trend') ||
    request.clauses.some((clause) => clause.kind === 'running' && /^running/.test(clause.key));
  if (series && !grain) [grain, fields] = [trendGrain(period, today), ['time', ...fields]];
  insist(grain || !series, 'One day has no trend.');

  const split = request.filters.filter(({ listed, negated, joiner, dimension }) => {
    const several = listed > 1 || (request.tie === 'also' && says(request, 'versus'));
    if (negated || !several || fields.includes(dimension.name)) return false;
    if (joiner === 'versus' || says(request, 'separately', 'versus')) return true;
    return (
      joiner === 'and' &&
      !says(request, 'total') &&
      fields.every((field) => field === 'time') &&
      !request.groups.some(isSubject)
    );
  });
  return { fields: [...fields, ...split.map(({ dimension }) => dimension.name)], ...(grain && { grain }) };
}

function isKept(field: string, request: Request, base: MetricQuery): boolean {
  const { groups, tie, ranking } = request;
  if (groups.length === 0) {
    if (request.metrics.length === 0 && says(request, 'total') && !says(request, 'share')) return false;
    // One value of the dimension leaves nothing to split.
    const only = request.filters.find(({ dimension }) => dimension.name === field);
    return !only || only.negated || only.listed > 1 || tie === 'also';
  }
  if (
    ranking?.named ||
    (request.threshold && groups.some(isSubject)) ||
    (tie === 'instead' && !swapsLikeForLike(request, base))
  )
    return false;
  if (tie === 'also') return true;
  // "What about cities?" after the best month ranks cities.
  if (base.limit && !base.limitPer) return false;
  return groups.every((group) => (group.field === 'time') !== (field === 'time'));
}

/** "Weekly instead" after months by region changes only the grain. */
function swapsLikeForLike({ groups }: Request, base: MetricQuery): boolean {
  return groups.every(({ grain }) => (grain ? base.grain !== undefined : (base.by ?? []).length > 0));
}
