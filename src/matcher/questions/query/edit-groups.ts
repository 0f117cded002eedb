import type { MetricQuery } from '../../../semantic/queries/metric-query.js';
import { isSubjectGrouping } from '../grammar/clauses.js';
import type { ParsedQuestion } from '../grammar/parse-question.js';
import { declineIf } from '../no-match.js';
import { filterByKind } from '../tokens/token.js';
import type { PeriodSelection } from './resolve-comparison.js';
import { chooseTrendGrain, isSingleGrainPeriod } from './resolve-period.js';

/** The groupings in order, with `time` among them when there is a grain. */
export function listGroupings({ by = [], grain, grainAt = 0 }: MetricQuery): string[] {
  return grain ? by.toSpliced(grainAt, 0, 'time') : by;
}

/** The groupings after a request: a dimension replaces the dimensions and a grain the grain, unless it says "also". */
export function editGroups(
  request: ParsedQuestion,
  base: MetricQuery,
  timing: PeriodSelection,
  today: string,
): Pick<MetricQuery, 'by' | 'bands' | 'grain' | 'grainAt'> {
  const { has, followUpKind } = request;
  const period = filterByKind(request.clauses, 'period').length > 1 ? undefined : timing.period;
  // "Annual revenue in 2025" is one number.
  const groups = request.groups.filter(
    ({ wording, grain }) => !((wording === 'periodic' || wording === 'bare') && isSingleGrainPeriod(period, grain)),
  );
  const asked = [...new Set(groups.map(({ field }) => field))];
  const [askedGrain, otherGrain] = new Set(groups.flatMap(({ grain }) => grain ?? []));
  declineIf(otherGrain, 'It has two grains.');

  const earlier = listGroupings(base);
  // One month is not a monthly series.
  const dropsTime = has('period') && isSingleGrainPeriod(period, base.grain);
  const kept = earlier.filter(
    (field) => !asked.includes(field) && !(field === 'time' && dropsTime) && keepsGrouping(field, request, base),
  );
  const fields = [...kept, ...asked];
  // A new grain stands where the last one did, or else first.
  if (askedGrain && kept.length > 0) fields.splice(base.grainAt ?? 0, 0, ...fields.splice(fields.indexOf('time'), 1));
  let grain = askedGrain ?? (kept.includes('time') ? base.grain : undefined);
  // 累计销售额 with no grain is the total so far, but a "running total" is a series.
  if (!grain && has('trend', 'series')) {
    grain = chooseTrendGrain(period, today);
    declineIf(!grain, 'One day has no trend.');
  }

  const splits = request.filters.filter(({ valueCount, negated, joiner, dimension }) => {
    const several = valueCount > 1 || (followUpKind === 'also' && has('versus'));
    if (negated || !several || fields.includes(dimension.name)) return false;
    if (joiner === 'versus' || has('separately', 'versus')) return true;
    const isAlone = fields.every((field) => field === 'time') && !request.groups.some(isSubjectGrouping);
    return joiner === 'and' && !has('total') && isAlone;
  });
  return {
    by: [...fields.filter((field) => field !== 'time'), ...splits.map(({ dimension }) => dimension.name)],
    bands:
      groups.find(({ bands }) => bands)?.bands ?? (kept.includes(base.bands?.field ?? '') ? base.bands : undefined),
    grain: grain ?? timing.grain,
    grainAt: Math.max(fields.indexOf('time'), 0),
  };
}

function keepsGrouping(field: string, request: ParsedQuestion, base: MetricQuery): boolean {
  const { groups, followUpKind, has } = request;
  if (filterByKind(request.clauses, 'drop').some((each) => each.field === field)) return false;
  if (groups.length === 0) {
    if (has('total') && !has('measure', 'share')) return false;
    // One value of the dimension leaves nothing to split.
    const only = request.filters.find(({ dimension }) => dimension.name === field);
    return !only || only.negated || only.valueCount > 1 || followUpKind === 'also';
  }
  if (has('top', 'threshold', 'target') && groups.some(isSubjectGrouping)) return false;
  // "Weekly instead" after months by region changes only the grain.
  if (followUpKind === 'instead' && !groups.every(({ grain }) => (grain ? base.grain : base.by))) return false;
  if (followUpKind === 'also') return true;
  // "What about cities?" after the best month ranks cities.
  if (base.limit && !base.limitPer) return false;
  return groups.every((group) => (group.field === 'time') !== (field === 'time'));
}
