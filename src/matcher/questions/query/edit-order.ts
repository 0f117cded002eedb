import type { Metric } from '../../../semantic/model.js';
import type { MetricQuery } from '../../../semantic/queries/metric-query.js';
import { isSubjectGrouping, type QuestionClause } from '../grammar/clauses.js';
import type { ParsedQuestion } from '../grammar/parse-question.js';
import { isHigherBetter } from '../metric-traits.js';
import { assertMatch, declineIf } from '../no-match.js';
import { filterByKind, type OfKind } from '../tokens/token.js';
import { listGroupings } from './edit-groups.js';

type QueryOrdering = Pick<MetricQuery, 'order' | 'limit' | 'limitPer'>;

/** The order and the limit of `query`, which has all else. */
export function editOrder(request: ParsedQuestion, base: MetricQuery, query: MetricQuery, main: Metric): QueryOrdering {
  const { has, single, followUpKind } = request;
  const metrics = [...query.metrics, main.name];
  const fields = listGroupings(query);
  const isSame = String(fields) === String(listGroupings(base));
  const [key, ...moreKeys] = [
    ...filterByKind(request.clauses, 'measure').flatMap(({ by, metric }) =>
      by ? (has('attainment') ? main : metric).name : [],
    ),
    ...filterByKind(request.clauses, 'sortKey').map(({ field }) => field),
  ];
  const direction = resolveDirection(single('direction'), main);
  declineIf(moreKeys.length > 0, 'It sorts by two things.');
  if (has('top')) {
    const ranking = rank(request, base, fields, main);
    const agrees = (key ?? main.name) === main.name && (!direction || direction === ranking.order?.direction);
    assertMatch(agrees, 'It ranks one way and sorts another.');
    const isKnown = has('measure') || query.metrics.length === 1 || metrics.includes(base.order?.by ?? '');
    assertMatch(isKnown, 'It does not say which metric to rank by.');
    return ranking;
  }
  // After a top five, "by orders" ranks again.
  if (direction || has('sort') || (key && !base.limit)) {
    // Sorting the top five the other way must not turn them into the bottom five.
    declineIf(fields.length === 0 || (base.limit && isSame), 'It does not say which rows to sort.');
    const by = key ?? main.name;
    assertMatch([...metrics, ...fields].includes(by), 'It sorts by something that it does not show.');
    return { order: { by, direction: direction ?? (fields.includes(by) ? 'asc' : 'desc') } };
  }
  if (single('threshold')?.op.startsWith('<') && !base.order && !query.grain)
    return { order: { by: main.name, direction: 'asc' } };
  if (!base.order || fields.length === 0) return {};
  const by = [...metrics, ...listGroupings(base)].includes(base.order.by) ? base.order.by : main.name;
  const order = { ...base.order, by };
  if (!base.limit) return isSame || (metrics.includes(by) && !query.grain) ? { order } : {};
  // "And orders?" may want the orders of the same five, or the five with the most orders.
  assertMatch(by === base.order.by || key || followUpKind === 'instead', 'It may or may not rank again.');
  // "What about cities?" ranks cities as the countries were ranked; "by month" may want the same five by month.
  const swaps = fields.length === 1 && (request.groups.some(isSubjectGrouping) || followUpKind === 'instead');
  assertMatch(isSame || (swaps && !base.limitPer && metrics.includes(by)), 'It may or may not keep the last ranking.');
  return { order, limit: base.limit, limitPer: base.limitPer };
}

function rank({ groups, single }: ParsedQuestion, base: MetricQuery, fields: string[], main: Metric): QueryOrdering {
  const direction = resolveDirection(single('top'), main) ?? 'desc';
  // With no subject, what is ranked is the only grouping there is.
  const subject = groups.find(isSubjectGrouping);
  const others = groups.filter((group) => subject && group !== subject);
  declineIf(
    others.some(({ wording }) => wording !== 'each'),
    'It may rank within groups or across them.',
  );
  const per = subject ? others.map(({ field }) => field) : (base.limitPer ?? []);
  assertMatch(fields.length === per.length + 1, 'It does not say which grouping to rank.');
  // "The top products" only sorts.
  const limit = single('limit')?.count ?? (subject ? (subject.plural ? undefined : 1) : (base.limit ?? 1));
  assertMatch(limit || per.length === 0, 'It does not say how many to keep in each group.');
  return { order: { by: main.name, direction }, limit, limitPer: per };
}

/** The best is the highest only where more is better. */
function resolveDirection(clause: OfKind<QuestionClause, 'top' | 'direction'> | undefined, metric: Metric) {
  if (!clause?.judged || isHigherBetter(metric)) return clause?.direction;
  assertMatch(metric.better === 'lower', 'The best may be the highest or the lowest.');
  return clause.direction === 'asc' ? 'desc' : 'asc';
}
