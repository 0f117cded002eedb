import { findJoinPath, toOneSteps } from '../../../semantic/join-path.js';
import { hasTimeColumn } from '../../../semantic/metrics/metric-capabilities.js';
import { metricParts } from '../../../semantic/metrics/metric-parts.js';
import type { Metric, SemanticModel } from '../../../semantic/model.js';
import type { MetricQuery } from '../../../semantic/queries/metric-query.js';
import { type ClauseKind, type GroupingClause, isSubjectGrouping } from '../grammar/clauses.js';
import type { ParsedQuestion } from '../grammar/parse-question.js';
import { isCountMetric, isNamed, isStatusDimension } from '../metric-traits.js';
import { assertMatch, declineIf } from '../no-match.js';
import { periodLengthInDays } from '../query/resolve-period.js';
import { filterByKind } from '../tokens/token.js';

/** A message, the query that it edits, and the result with its metrics. */
export interface QueryEdit {
  readonly request: ParsedQuestion;
  readonly base: MetricQuery;
  readonly query: MetricQuery;
  readonly metrics: readonly Metric[];
}

function listFacts({ request, base, query, metrics }: QueryEdit, { dimensions }: SemanticModel) {
  const { period, grain, by, compare, filters = [] } = query;
  const byStatus = dimensions.some((each) => isStatusDimension(each) && filters.some((on) => on.field === each.name));
  const hasPresent = metricParts(metrics).every(
    (part) => part.isLevel || !part.time || (byStatus && isCountMetric(part)),
  );
  const measures = filterByKind(request.clauses, 'measure');
  return {
    subject: request.groups.some(isSubjectGrouping),
    rankedBy: measures.some((each) => each.by),
    twoMeasures: measures.length > 1,
    nounFilter: request.filters.some(({ noun }) => noun),
    lastLimit: base.limit,
    lastPeriod: base.period,
    lastFilters: base.filters,
    keptFilters: filters.some((each) => base.filters?.includes(each)),
    lastGrouped: base.by,
    dated: period,
    timeSeries: grain,
    compared: compare,
    several: by ?? grain ?? compare ?? metrics.length > 1,
    rate: metrics[0]?.format === 'percent' || query.target,
    lastTarget: base.target,
    targeted: query.target,
    derived: query.share ?? query.running,
    averaged: query.perDay,
    lacking: query.without ?? query.never,
    timePart: request.filters.some(({ dimension }) => dimension.timePart),
    newRows: metrics.some((metric) => isNamed(metric, /\bnew\b|sign|regist|新|注册/i)),
    otherMetrics: base.metrics.length > 0 && String(base.metrics) !== String(query.metrics),
    keptMe: filters.some(({ op }) => op === 'me') && !request.has('me'),
    keptDate: query.timeColumn && !request.has('date'),
    level: metrics.some(({ isLevel }) => isLevel),
    present: hasPresent && !period && !grain && measures.length > 0,
  };
}

type EditFact = ClauseKind | keyof ReturnType<typeof listFacts>;

/** A message is declined if it has one of `when`, one of `and`, and none of `unless`. */
const conflicts: Readonly<Record<string, { when: EditFact[]; and?: EditFact[]; unless?: EditFact[] }>> = {
  'It has a number that counts nothing.': { when: ['limit'], unless: ['top'] },
  'It may rank or test a change.': { when: ['top', 'threshold'], and: ['running', 'trend', 'compare', 'baseline'] },
  'It may rank by a change.': { when: ['top'], and: ['change'] },
  'It may test a share or a difference.': { when: ['threshold'], and: ['share', 'versus'] },
  'It does not say which metric to rank by.': { when: ['top'], and: ['twoMeasures'] },
  'It ranks nothing.': { when: ['rankedBy'], unless: ['subject', 'top', 'sort', 'direction', 'lastLimit'] },
  // 门店前五 may rank stores, even where 门店 is a stored value.
  'It may rank something else.': { when: ['top', 'sort', 'direction'], and: ['filter'], unless: ['group'] },
  'It may ask for the rows.': { when: ['list'], unless: ['group'] },
  // 华东门店销售额都是多少.
  'It may ask for a row for each.': { when: ['every'], and: ['nounFilter'], unless: ['group'] },
  // 北京两家店的销售额.
  'It may ask for those few together or one by one.': { when: ['numbered'], unless: ['separately'] },
  'It may choose that many.': { when: ['numbered'], and: ['top', 'threshold', 'total'] },
  // "All cities" after one city's figure is the total.
  'It may ask for all together or one by one.': { when: ['every'], and: ['lastGrouped'], unless: ['measure', 'group'] },
  'It may ask for the others together or one by one.': { when: ['others'], unless: ['sum'] },
  'It may say how to send the answer.': { when: ['send'], and: ['via'] },
  'It asks about now, and the metric is not a balance.': { when: ['current'], unless: ['present'] },
  'It does not say since when rows are new.': { when: ['new'], unless: ['dated'] },
  'It is unclear what all time means for it.': { when: ['allTime'], and: ['dated', 'level'] },
  'It does not say what the growth is from.': { when: ['growth'], unless: ['compared'] },
  'It does not say what the change is from.': { when: ['change'], unless: ['compared', 'timeSeries'] },
  'It does not say what the percentage is of.': { when: ['percent'], unless: ['compared', 'share', 'rate'] },
  'It does not say what to set apart.': { when: ['versus', 'separately', 'split'], unless: ['several'] },
  'It has nothing to draw.': { when: ['chart', 'draw'], unless: ['several'] },
  'It has no series.': { when: ['running'], unless: ['timeSeries', 'measure'] },
  'It may mean all time or the last period.': { when: ['toDate'], and: ['lastPeriod'], unless: ['period'] },
  'It may add up all time.': { when: ['running'], and: ['lastPeriod'], unless: ['period', 'timeSeries'] },
  // "Which is lowest?" after the top three is one of those three.
  'It may choose among the last rows.': { when: ['ofThose', 'which'], and: ['lastLimit'] },
  'It may or may not stay with the asker’s rows.': { when: ['keptMe'], and: ['filter'], unless: ['only'] },
  'It may or may not drop the last filters.': { when: ['whole'], and: ['keptFilters'] },
  'It sets too much against its target.': { when: ['targeted'], and: ['compared', 'derived', 'averaged', 'lacking'] },
  'It does not say what was not done.': { when: ['elliptic'], unless: ['lastTarget'] },
  'It averages what it adds up.': { when: ['averaged'], and: ['derived', 'total'] },
  'It may average over that too.': { when: ['perDay'], and: ['per'] },
  'It may mean one weekend or evening, or all.': { when: ['timePart'], unless: ['dated'] },
  'It may group by that date, or count by it.': { when: ['mayGroup'], unless: ['timeSeries'] },
  'Its date column decides nothing.': { when: ['date'], unless: ['dated', 'timeSeries'] },
  'It has no series of what did not happen.': { when: ['lacking'], and: ['timeSeries', 'compared', 'derived'] },
  'The last scope may not fit its metric.': { when: ['otherMetrics'], and: ['keptDate', 'lacking'] },
  // "And overall?" may drop the filters, or add up the top rows.
  'It may total several things.': { when: ['total'], and: ['lastLimit', 'lastFilters'], unless: ['share', 'filter'] },
};

/** The grammar lets clauses come in any order. This rejects those that have no single meaning together. */
export function checkConflicts(edit: QueryEdit, model: SemanticModel): void {
  const { request, base, query, metrics } = edit;
  const { clauses, groups, filters, has } = request;
  const facts: Partial<Record<EditFact, unknown>> = listFacts(edit, model);
  const holds = (fact: EditFact): boolean => Boolean(facts[fact] ?? has(fact as ClauseKind));
  for (const [reason, { when, and = when, unless = [] }] of Object.entries(conflicts))
    declineIf(when.some(holds) && and.some(holds) && !unless.some(holds), reason);

  declineIf(base.period && has('period') && has('add'), 'It may add to the last period.');
  // "Last month" is when the signups who never ordered joined, and when the customers with no orders had none.
  declineIf(query.period && (facts.newRows ? query.without : query.never), 'Its period may be about either table.');
  // After Friday's figure, "and the weekend?" is another period.
  const picksDays = query.filters?.some(({ field }) => field === 'weekday' || field === 'weekend');
  declineIf(picksDays && query.period && periodLengthInDays(query.period) < 7, 'Its period may not hold those days.');
  // "Revenue by channel vs the South" does not filter by the South.
  const rival = filters.find((each) => clauses[clauses.indexOf(each) - 1]?.kind === 'versus' && each.valueCount === 1);
  declineIf(
    rival && filterByKind(clauses, 'measure', 'filter').some(({ from }) => from < rival.from),
    'It does not say what is set against that.',
  );
  // "Rock tracks" are tracks of that genre, but "Rock customers" are people who once bought some.
  for (const { noun, dimension } of [...filters, ...groups, ...filterByKind(clauses, 'test')])
    if (noun && dimension)
      assertMatch(
        toOneSteps(findJoinPath(model, noun, dimension.table, dimension.via)),
        `The ${dimension.name} is not a property of ${noun}.`,
      );
  for (const group of groups) {
    declineIf(isSubjectGrouping(group) && !isGrouping(group, request), `${group.field} may not be a grouping.`);
    const isForeign = metricParts(metrics).some(({ table }) => table !== group.dimension?.table);
    declineIf(group.clipped && isForeign, `Its short name for ${group.field} may mean the metric's own.`);
  }
  for (const { field } of filterByKind(clauses, 'shareOf'))
    assertMatch(String(query.metrics) === field, 'It asks for a ratio of two metrics.');

  const measures = filterByKind(clauses, 'measure');
  const closesWithTotal = filterByKind(clauses, 'total').some(({ from }) => measures.every((each) => each.from < from));
  declineIf(closesWithTotal && (request.metrics.length > 1 || (has('top') && has('sum'))), 'It may ask for a sum.');
  // "Rock's share of revenue by country" is not each country's share of Rock.
  const anchor = (measures[0] ?? filterByKind(clauses, 'share')[0])?.from ?? 0;
  const isApart = filters.every(
    ({ negated, from }) => negated || groups.some((group) => (group.from - from) * (group.from - anchor) < 0),
  );
  declineIf(has('share') && (query.by ?? query.grain) && !isApart, 'It may ask for the share that one value has.');

  // "Show me the orders from Germany" and "comedy films" are not "how many".
  const namesRows = measures.some(
    ({ metric, word, cues }) =>
      isCountMetric(metric) &&
      !cues.includes('count') &&
      !cues.includes('howmuch') &&
      !/\b(number|count|volume)\b|[数量几少]/.test(word) &&
      (!hasTimeColumn(metric) || has('definite', 'test', 'without', 'me')),
  );
  const counts = has(
    'group',
    'allTime',
    'total',
    'count',
    'howmuch',
    'trend',
    'compare',
    'versus',
    'share',
    'target',
    'perDay',
  );
  declineIf(namesRows && !counts, 'It may ask for the rows rather than their count.');
}

/** A dimension with no "by" is a grouping only where nothing else can be meant. */
function isGrouping(subject: GroupingClause, { clauses, has, followUpKind }: ParsedQuestion): boolean {
  const before = filterByKind(clauses, 'filter', 'measure', 'group', 'total').findLast(({ to }) => to <= subject.from);
  if (before?.kind === 'filter' && before.dimension === subject.dimension) return false;
  if (has('top', 'threshold') || filterByKind(clauses, 'target').some(({ aspect }) => aspect)) return true;
  if (subject.wording === 'which') return false;
  if (has('sort', 'direction', 'share', 'split') || filterByKind(clauses, 'measure').some(({ by }) => by)) return true;
  if (!has('measure')) return followUpKind !== undefined && !subject.grain && !before;
  // "Product sales" need not mean "by product", and "our team revenue" is one team's.
  return (
    !subject.entity && before?.kind !== 'filter' && before?.kind !== 'total' && !has('definite', 'ours', 'current')
  );
}
