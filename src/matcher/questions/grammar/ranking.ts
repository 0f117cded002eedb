import { isHigherBetter } from '../metric-traits.js';
import { assertMatch } from '../no-match.js';
import { filterByKind, type OfKind, type RankDirection } from '../tokens/token.js';
import type { GroupingClause, QuestionClause } from './clauses.js';
import { isClauseKind, isSubjectGrouping } from './word-order.js';

export interface QuestionRanking {
  readonly direction: RankDirection;
  /** Left out for "the top products", which only sorts, and for "and the lowest?". */
  readonly count?: number;
  readonly judged: boolean;
  /** Whether the question names what is ranked. If not, it is the only grouping there is. */
  readonly named: boolean;
  readonly per: readonly string[];
}

type TopClause = OfKind<QuestionClause, 'top'>;

/** What "top 5", "the highest" or 最高 ranks, and within what. */
export function parseRanking(clauses: readonly QuestionClause[]): QuestionRanking | undefined {
  const all = clauses.filter((clause) => !isClauseKind(clause, 'period', 'comma', 'having', 'sold', 'howmuch'));
  const [top, ...others] = filterByKind(all, 'top');
  if (!top) return undefined;
  // "Top 5 countries with the highest revenue" says one thing twice.
  const counts = [top, ...others, ...filterByKind(all, 'group')].flatMap(({ count }) => count ?? []);
  assertMatch(others.every(({ direction }) => direction === top.direction) && counts.length < 2, 'It ranks twice.');
  assertMatch(
    !all.some((clause) => isClauseKind(clause, 'running', 'trend', 'compare', 'change')),
    'It may rank by a change.',
  );

  const groups = filterByKind(all, 'group');
  const [subject, ...otherSubjects] = groups.filter(isSubjectGrouping);
  assertMatch(otherSubjects.length === 0, 'It names two things to rank.');
  checkRankingMetric([top, ...others], subject, all);
  const common = { direction: top.direction, judged: [top, ...others].some(({ judged }) => judged) };
  if (!subject) {
    // "The highest revenue by region" could be each region's largest sale.
    const follows = !all.some((clause) => isClauseKind(clause, 'measure', 'group'));
    assertMatch(
      counts[0] || follows || all.some((clause) => isClauseKind(clause, 'which')),
      'It does not say what to rank.',
    );
    return { ...common, count: counts[0], named: false, per: [] };
  }
  assertMatch(!subject.grain || !top.first || top.to < subject.from, 'It may mean the first few days or months.');
  const per = groups.filter((group) => group !== subject);
  for (const group of per)
    assertMatch(isPartition(group, top, subject, all), 'It may rank within groups or across them.');
  const count = counts[0] ?? (subject.plural ? undefined : 1);
  assertMatch(count || per.length === 0, 'It does not say how many to keep in each group.');
  return { ...common, ...(count && { count }), named: true, per: per.map(({ field }) => field) };
}

/** The question must say that it ranks by the metric. "The orders of the top 5 customers" does not. */
function checkRankingMetric(
  tops: readonly TopClause[],
  subject: QuestionClause | undefined,
  clauses: readonly QuestionClause[],
): void {
  const all = clauses.filter(
    (clause) => !isClauseKind(clause, 'filter', 'sort', 'share') && (subject || !isClauseKind(clause, 'group', 'prep')),
  );
  const [measure, ...more] = filterByKind(all, 'measure');
  assertMatch(more.length === 0, 'It does not say which metric to rank by.');
  const at = measure ? all.indexOf(measure) : -1;
  const totalled = isClauseKind(all[at - 1], 'total');
  assertMatch(filterByKind(all, 'total').length === Number(totalled), 'It may ask for the sum of the top rows.');
  if (!measure || measure.by) return;

  const before = all.slice(0, at).findLast((clause) => !isClauseKind(clause, 'total', 'prep'));
  const [ranksBefore, ranksAfter] = [before, all[at + 1]].map((clause) => tops.some((top) => top === clause));
  // "Top 5 orders" lists orders.
  if (ranksBefore) assertMatch(subject, 'It may ask for single rows.');
  else if (!ranksAfter) {
    const followsRanked = before === subject && all.indexOf(tops[0] as TopClause) < at && !totalled;
    const plain = followsRanked && measure.metric.format === 'currency' && isHigherBetter(measure.metric);
    assertMatch(plain, 'It does not say what to rank by.');
  }
}

/** "In each region" ranks within regions, but "revenue each month for the top 5" does not. */
function isPartition(
  group: GroupingClause & QuestionClause,
  top: TopClause,
  subject: QuestionClause,
  all: readonly QuestionClause[],
): boolean {
  if (group.wording !== 'each') return false;
  const [measure] = filterByKind(all, 'measure');
  const anchors = [top, subject, ...(measure && !measure.by ? [measure] : [])].map(({ from }) => from);
  return group.from < Math.min(...anchors) || group.from > Math.max(...anchors);
}
