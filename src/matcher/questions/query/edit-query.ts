import { ignoreProblem } from '../../../base/problem.js';
import { canAverageByDay, hasTimeColumn } from '../../../semantic/metrics/metric-capabilities.js';
import { metricParts } from '../../../semantic/metrics/metric-parts.js';
import type { Metric, SemanticModel } from '../../../semantic/model.js';
import type { MetricQuery } from '../../../semantic/queries/metric-query.js';
import { parseTargetField } from '../../../semantic/queries/target-query.js';
import { withWrittenMetrics } from '../../../semantic/written-metrics/written-metrics.js';
import type { Calendar } from '../../../text/periods/period.js';
import { checkConflicts, type QueryEdit } from '../checks/conflicts.js';
import { checkMetricWording } from '../checks/metric-wording.js';
import type { ParsedQuestion } from '../grammar/parse-question.js';
import { assertMatch, declineIf } from '../no-match.js';
import { filterByKind } from '../tokens/token.js';
import { editFilters } from './edit-filters.js';
import { editGroups, listGroupings } from './edit-groups.js';
import { editOrder } from './edit-order.js';
import { editTarget, findRankedMetric } from './edit-target.js';
import { resolvePeriodSelection } from './resolve-comparison.js';

/** The starting point for a question that is not a follow-up. */
export const emptyMetricQuery: MetricQuery = { metrics: [] };

/** Applies a parsed question to the previous query. */
export function editQuery(
  request: ParsedQuestion,
  base: MetricQuery,
  defined: SemanticModel,
  calendar: Calendar,
): QueryEdit {
  const model = ignoreProblem(() => withWrittenMetrics(base, defined)) ?? defined;
  const { has } = request;
  const find = (name: string): Metric => {
    const metric = model.metrics.find((each) => each.name === name);
    assertMatch(metric, 'It uses a metric that is no longer there.');
    return metric;
  };
  const kept = request.followUpKind === 'also' || !has('measure') ? base.metrics.map(find) : [];
  const metrics = [...new Set([...kept, ...request.metrics])];
  const lastMain = base.metrics.find((name) => name === metricOfField(base.order?.by)) ?? base.metrics[0];
  const main = request.metrics[0] ?? metrics.find(({ name }) => name === lastMain);
  assertMatch(main, 'It names no metric.');
  declineIf(has('threshold') && !has('measure') && metrics.length > 1, 'It does not say which metric must pass.');
  checkMetricWording(request, metrics, model);

  const timing = resolvePeriodSelection(
    request,
    base,
    metrics.every(({ isLevel }) => isLevel),
    calendar,
  );
  // After a question about today's stock, "and revenue?" has no period to inherit.
  const wasLevel = model.metrics.some(({ name, isLevel }) => name === lastMain && isLevel);
  declineIf(wasLevel && !main.isLevel && hasTimeColumn(main) && !timing.period && !has('allTime'), 'It has no period.');
  const groups = editGroups(request, base, timing, calendar.today);
  const target = editTarget(request, base, main, Boolean(groups.by?.length || groups.grain));
  const ranked = findRankedMetric(request, target, main);
  const keepsPerDay = base.perDay && !has('total', 'share', 'running', 'target') && groups.grain !== 'day';
  const without = filterByKind(request.clauses, 'without').map(({ field }) => field);
  const unordered: MetricQuery = {
    metrics: metrics.map(({ name }) => name),
    ...groups,
    period: timing.period,
    timeColumn: editTimeColumn(request, base, metrics),
    filters: editFilters(request, base, { main, ranked }, model),
    target,
    perDay: has('perDay') || (keepsPerDay && metrics.some(canAverageByDay)),
    without: without.length === 0 ? base.without : has('never') ? [] : without,
    never: without.length === 0 ? base.never : has('never') ? without : [],
    share: has('share') || base.share,
    running: (has('running') || base.running) && groups.grain !== undefined,
    compare: timing.compare,
  };
  const query = withoutBlanks({ ...unordered, ...editOrder(request, base, unordered, ranked) });

  const isRegrouped = String(listGroupings(query)) !== String(listGroupings(base)) || query.grain !== base.grain;
  for (const filter of query.filters ?? [])
    if (base.filters?.includes(filter) && model.metrics.some(({ name }) => name === metricOfField(filter.field)))
      declineIf(
        isRegrouped || !query.metrics.includes(metricOfField(filter.field)),
        'The last condition no longer fits.',
      );
  const edit = { request, base, query, metrics };
  checkConflicts(edit, model);
  return edit;
}

const metricOfField = (field = ''): string => parseTargetField(field)?.metric ?? field;

function editTimeColumn({ single }: ParsedQuestion, base: MetricQuery, metrics: readonly Metric[]): string | undefined {
  const { time, isVerb } = single('date') ?? {};
  if (!time) return base.timeColumn;
  const parts = metricParts(metrics);
  declineIf(isVerb && parts.some((part) => part.time?.table !== time.table), 'Its verb is about another table.');
  const isOwn = parts.every((part) => part.time?.table === time.table && part.time.column === time.column);
  return isOwn ? undefined : `${time.table}.${time.column}`;
}

/** Two queries that mean the same must be equal. */
function withoutBlanks(query: MetricQuery): MetricQuery {
  const entries = Object.entries(query).filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value));
  return Object.fromEntries(entries) as MetricQuery;
}
