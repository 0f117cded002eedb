import type { Clause, Grouping } from './clauses.js';
import { isGain } from './metric-traits.js';
import { allOf, type Direction, type OfKind } from './token.js';
import { insist } from './unsure.js';
import { is, isSubject } from './word-order.js';

export interface Ranking {
  readonly direction: Direction;
  /** Left out for "the top products", which only sorts, and for "and the lowest?". */
  readonly count?: number;
  readonly judged: boolean;
  /** Whether the question names what is ranked. If not, it is the only grouping there is. */
  readonly named: boolean;
  readonly per: readonly string[];
}

type Top = OfKind<Clause, 'top'>;

/** What "top 5", "the highest" or 最高 ranks, and within what. */
export function rankingOf(clauses: readonly Clause[]): Ranking | undefined {
  const all = clauses.filter((clause) => !is(clause, 'period', 'comma', 'having', 'sold', 'howmuch'));
  const [top, ...others] = allOf(all, 'top');
  if (!top) return undefined;
  // "Top 5 countries with the highest revenue" says one thing twice.
  const counts = [top, ...others, ...allOf(all, 'group')].flatMap(({ count }) => count ?? []);
  insist(others.every(({ direction }) => direction === top.direction) && counts.length < 2, 'It ranks twice.');
  insist(!all.some((clause) => is(clause, 'running', 'trend', 'compare', 'change')), 'It may rank by a change.');

  const groups = allOf(all, 'group');
  const [subject, ...rivals] = groups.filter(isSubject);
  insist(rivals.length === 0, 'It names two things to rank.');
  checkMeasure([top, ...others], subject, all);
  const common = { direction: top.direction, judged: [top, ...others].some(({ judged }) => judged) };
  if (!subject) {
    // "The highest revenue by region" could be each region's largest sale.
    const follows = !all.some((clause) => is(clause, 'measure', 'group'));
    insist(counts[0] || follows || all.some((clause) => is(clause, 'which')), 'It does not say what to rank.');
    return { ...common, count: counts[0], named: false, per: [] };
  }
  insist(!subject.grain || !top.first || top.to < subject.from, 'It may mean the first few days or months.');
  const per = groups.filter((group) => group !== subject);
  for (const group of per) insist(isPartition(group, top, subject, all), 'It may rank within groups or across them.');
  const count = counts[0] ?? (subject.plural ? undefined : 1);
  insist(count || per.length === 0, 'It does not say how many to keep in each group.');
  return { ...common, ...(count && { count }), named: true, per: per.map(({ field }) => field) };
}

/** The metric must be what is ranked by: "the orders of the top 5 customers" leaves that unsaid. */
function checkMeasure(tops: readonly Top[], subject: Clause | undefined, clauses: readonly Clause[]): void {
  const all = clauses.filter(
    (clause) => !is(clause, 'filter', 'sort', 'share') && (subject || !is(clause, 'group', 'prep')),
  );
  const [measure, ...more] = allOf(all, 'measure');
  insist(more.length === 0, 'It does not say which metric to rank by.');
  const at = measure ? all.indexOf(measure) : -1;
  const totalled = is(all[at - 1], 'total');
  insist(allOf(all, 'total').length === Number(totalled), 'It may ask for the sum of the top rows.');
  if (!measure || measure.by) return;

  const before = all.slice(0, at).findLast((clause) => !is(clause, 'total', 'prep'));
  const [ranksBefore, ranksAfter] = [before, all[at + 1]].map((clause) => tops.some((top) => top === clause));
  // "Top 5 orders" lists orders.
  if (ranksBefore) insist(subject, 'It may ask for single rows.');
  else if (!ranksAfter) {
    const followsRanked = before === subject && all.indexOf(tops[0] as Top) < at && !totalled;
    const plain = followsRanked && measure.metric.format === 'currency' && isGain(measure.metric);
    insist(plain, 'It does not say what to rank by.');
  }
}

/** "In each region" ranks within regions, but "revenue each month for the top 5" does not. */
function isPartition(group: Grouping & Clause, top: Top, subject: Clause, all: readonly Clause[]): boolean {
  if (group.how !== 'each') return false;
  const [measure] = allOf(all, 'measure');
  const anchors = [top, subject, ...(measure && !measure.by ? [measure] : [])].map(({ from }) => from);
  return group.from < Math.min(...anchors) || group.from > Math.max(...anchors);
}
