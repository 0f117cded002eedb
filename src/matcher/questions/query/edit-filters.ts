import { canGroupBy } from '../../../semantic/metrics/metric-capabilities.js';
import type { Dimension, Metric, SemanticModel } from '../../../semantic/model.js';
import type { MetricFilter, MetricQuery } from '../../../semantic/queries/metric-query.js';
import type { FilterClause, QuestionClause } from '../grammar/clauses.js';
import type { ParsedQuestion } from '../grammar/parse-question.js';
import { assertMatch, declineIf } from '../no-match.js';
import { isSameCurrency } from '../tokens/numbers.js';
import { filterByKind, type OfKind } from '../tokens/token.js';

/** The filters that a request leaves in force: its own, and the earlier ones that it does not replace. */
export function editFilters(
  request: ParsedQuestion,
  base: MetricQuery,
  { main, ranked }: { readonly main: Metric; readonly ranked: Metric },
  model: SemanticModel,
): MetricFilter[] {
  const threshold = request.single('threshold');
  const tests = [
    ...filterByKind(request.clauses, 'test').map(buildTestFilter),
    ...(threshold ? [buildNumberFilter(threshold, ranked.name, ranked)] : []),
    ...(request.has('me') ? [buildAskerFilter(main, model)] : []),
  ];
  const dropped = [...filterByKind(request.clauses, 'drop'), ...tests].map(({ field }) => field);
  const earlier = (base.filters ?? []).filter(
    ({ field, op, values }) =>
      !dropped.includes(field) &&
      // After a question about the East, "by region" means every region.
      !((op === 'me' || (op === 'in' && values.length === 1)) && request.groups.some((group) => group.field === field)),
  );
  return [
    ...earlier.filter(({ field }) => !request.filters.some(({ dimension }) => dimension.name === field)),
    ...request.filters.map((selection) => mergeFilter(selection, earlier, request)),
    ...tests,
  ];
}

/**
 * The earlier filters that "what about X" may replace. A location may replace a location (Beijing replaces the East)
 * and a product may replace a category, but a location and a product never replace each other.
 */
export function findReplaceableFilters(
  request: ParsedQuestion,
  base: MetricQuery,
  model: SemanticModel,
): MetricFilter[] {
  if (request.followUpKind === 'only') return [];
  const earlier = (base.filters ?? []).filter(({ op }) => op === 'in' || op === 'me');
  const added = request.filters.filter(
    ({ negated, dimension }) => !negated && !earlier.some(({ field }) => field === dimension.name),
  );
  const changed = request.filters.filter(({ negated, dimension }) => !negated && isLocationDimension(dimension));
  return earlier.filter(({ field }) => {
    const other = model.dimensions.find(({ name }) => name === field);
    if (!other || request.filters.some(({ dimension }) => dimension === other)) return false;
    if (isLocationDimension(other)) return changed.length > 0;
    return added.some(({ dimension }) => request.followUpKind === 'instead' || !isLocationDimension(dimension));
  });
}

function isLocationDimension({ name, names }: Dimension): boolean {
  return /region|country|city|state|province|area|territory|district|continent|store|branch|区|国家|城市|省|州|店/i.test(
    [name, ...names].join(' '),
  );
}

function mergeFilter(selection: FilterClause, filters: MetricFilter[], request: ParsedQuestion): MetricFilter {
  const { followUpKind } = request;
  const field = selection.dimension.name;
  const [earlier, another] = filters.filter((filter) => filter.field === field);
  declineIf(another, 'The last query filters that dimension twice.');
  declineIf(earlier?.op === 'not_in' && request.has('about'), 'It may change the last exclusion or replace it.');
  const values = [...selection.values];
  const union = (): MetricFilter['values'] => [...new Set([...(earlier?.values ?? []), ...values])];
  if (!selection.negated) {
    assertMatch(followUpKind !== 'also' || earlier?.op === 'in', 'There is no list to add that value to.');
    return { field, op: 'in', values: followUpKind === 'also' ? union() : values };
  }
  if (!earlier || followUpKind === 'instead') return { field, op: 'not_in', values };
  if (earlier.op === 'not_in') return { field, op: 'not_in', values: union() };
  const left = earlier.values.filter((value) => !values.includes(String(value)));
  assertMatch(earlier.op === 'in' && left.length < earlier.values.length, 'It excludes what was never included.');
  return left.length > 0 ? { field, op: 'in', values: left } : { field, op: 'not_in', values };
}

/** "My revenue" is filtered by the one dimension of people that the metric has. */
function buildAskerFilter(metric: Metric, model: SemanticModel): MetricFilter {
  const [dimension, other] = model.dimensions.filter((each) => each.person && canGroupBy(model, metric, each));
  assertMatch(dimension && !other, 'It is not known which rows are the asker’s.');
  return { field: dimension.name, op: 'me', values: [] };
}

function buildTestFilter({ dimension, op, numbers, texts }: OfKind<QuestionClause, 'test'>): MetricFilter {
  const { name: field, column = {} } = dimension;
  return numbers.length > 0 ? buildNumberFilter({ op, numbers }, field, column) : { field, op, values: [...texts] };
}

function buildNumberFilter(
  { op, numbers }: Pick<OfKind<QuestionClause, 'threshold'>, 'op' | 'numbers'>,
  field: string,
  metric: Partial<Pick<Metric, 'format' | 'unit'>>,
): MetricFilter {
  for (const { unit } of numbers) {
    const fits =
      metric.format === 'percent'
        ? unit === '%'
        : unit === undefined ||
          unit === metric.unit ||
          (metric.format === 'currency' && isSameCurrency(unit, metric.unit));
    assertMatch(fits, 'Its number is not in the unit of the metric.');
  }
  const [low, high] = numbers;
  // 10到20万 may begin at 10 or at 10万.
  const oneScale = !high || /\d$/.test(low?.key ?? '') === /\d$/.test(high.key);
  assertMatch(oneScale && (!high || (low && low.value < high.value)), 'Its range is unclear.');
  return { field, op, values: numbers.map(({ value }) => value) };
}
