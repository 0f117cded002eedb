import type { MetricQuery } from '../../../semantic/metric-query.js';
import type { Grain, Period } from '../../../text/periods/period.js';
import { isSubjectGrouping } from '../grammar/clauses.js';
import { type ParsedQuestion, questionHasClause } from '../grammar/parse-question.js';
import { assertMatch } from '../no-match.js';
import { chooseTrendGrain, isSingleGrainPeriod } from './resolve-period.js';

/** The groupings in order, with `time` among them when there is a grain. */
export interface QueryGroupings {
  readonly fields: readonly string[];
  readonly grain?: Grain;
}

export function getQueryGroupings({ by = [], grain, grainAt = 0 }: MetricQuery): QueryGroupings {
  return grain ? { fields: by.toSpliced(grainAt, 0, 'time'), grain } : { fields: by };
}

/** The groupings after a request: a dimension replaces the dimensions and a grain the grain, unless it says "also". */
export function editGroups(
  request: ParsedQuestion,
  base: MetricQuery,
  period: Period | undefined,
  today: string,
): QueryGroupings {
  const earlier = getQueryGroupings(base);
  // "Annual revenue in 2025" is one number.
  const groups = request.groups.filter(
    ({ wording, grain }) =>
      !(grain && period && (wording === 'periodic' || wording === 'bare') && isSingleGrainPeriod(period, grain)),
  );
  const asked = [...new Set(groups.map(({ field }) => field))];
  assertMatch(new Set(groups.flatMap(({ grain }) => grain ?? [])).size < 2, 'It has two grains.');
  // One month is not a monthly series.
  const droppedTimeField =
    earlier.grain && period && questionHasClause(request, 'period') && isSingleGrainPeriod(period, earlier.grain)
      ? 'time'
      : '';

  const kept = earlier.fields.filter(
    (field) => !asked.includes(field) && field !== droppedTimeField && keepsGrouping(field, request, base),
  );
  let fields = [...kept, ...asked];
  let grain = groups.find((group) => group.grain)?.grain ?? (fields.includes('time') ? earlier.grain : undefined);
  if (asked.includes('time') && kept.length > 0)
    fields = earlier.grain
      ? [...new Set([...earlier.fields, ...fields])].filter((field) => fields.includes(field))
      : [...asked, ...kept];

  // 累计销售额 with no grain is the total so far, but a "running total" is a series.
  const series = questionHasClause(request, 'trend', 'series');
  if (series && !grain) [grain, fields] = [chooseTrendGrain(period, today), ['time', ...fields]];
  assertMatch(grain || !series, 'One day has no trend.');

  const split = request.filters.filter(({ valueCount, negated, joiner, dimension }) => {
    const several = valueCount > 1 || (request.followUpKind === 'also' && questionHasClause(request, 'versus'));
    if (negated || !several || fields.includes(dimension.name)) return false;
    if (joiner === 'versus' || questionHasClause(request, 'separately', 'versus')) return true;
    return (
      joiner === 'and' &&
      !questionHasClause(request, 'total') &&
      fields.every((field) => field === 'time') &&
      !request.groups.some(isSubjectGrouping)
    );
  });
  return { fields: [...fields, ...split.map(({ dimension }) => dimension.name)], ...(grain && { grain }) };
}

function keepsGrouping(field: string, request: ParsedQuestion, base: MetricQuery): boolean {
  const { groups, followUpKind, ranking } = request;
  if (groups.length === 0) {
    if (request.metrics.length === 0 && questionHasClause(request, 'total') && !questionHasClause(request, 'share'))
      return false;
    // One value of the dimension leaves nothing to split.
    const only = request.filters.find(({ dimension }) => dimension.name === field);
    return !only || only.negated || only.valueCount > 1 || followUpKind === 'also';
  }
  if (
    ranking?.named ||
    (request.threshold && groups.some(isSubjectGrouping)) ||
    (followUpKind === 'instead' && !replacesSameKind(request, base))
  )
    return false;
  if (followUpKind === 'also') return true;
  // "What about cities?" after the best month ranks cities.
  if (base.limit && !base.limitPer) return false;
  return groups.every((group) => (group.field === 'time') !== (field === 'time'));
}

/** "Weekly instead" after months by region changes only the grain. */
function replacesSameKind({ groups }: ParsedQuestion, base: MetricQuery): boolean {
  return groups.every(({ grain }) => (grain ? base.grain !== undefined : (base.by ?? []).length > 0));
}
