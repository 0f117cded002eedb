import { filterByKind } from '../tokens/token.js';
import type { ClauseKind, QuestionClause } from './clauses.js';

const plainKinds: ClauseKind[] = [
  'measure',
  'filter',
  'howmuch',
  'count',
  'separately',
  'definite',
  'ours',
  'greeting',
];

/** Turns "revenue in October and November" into one period grouped by month. Other questions are left unchanged. */
export function mergeListedPeriods(clauses: readonly QuestionClause[]): readonly QuestionClause[] {
  const periods = filterByKind(clauses, 'period');
  const [first, last] = [periods[0], periods.at(-1)];
  if (!first || !last || first === last) return clauses;
  const [from, to] = [clauses.indexOf(first), clauses.indexOf(last) + 1];
  const rest = clauses.toSpliced(from, to - from);
  const ordered = periods.map(({ period }) => period).sort((a, b) => String(a.start).localeCompare(String(b.start)));
  const { grain } = first;
  const isSimpleList =
    periods.every((each) => each.grain === grain && each.period.unit === grain && !each.relative && !each.closing) &&
    clauses.slice(from, to).every(({ kind }) => kind === 'period' || kind === 'listed') &&
    clauses[to - 2]?.kind === 'listed' &&
    rest.some(({ kind }) => kind === 'measure') &&
    rest.every(({ kind }) => plainKinds.includes(kind)) &&
    ordered.every(({ start }, index) => index === 0 || start === ordered[index - 1]?.end);
  if (!grain || !isSimpleList) return clauses;
  const period = { start: ordered[0]?.start ?? null, end: ordered.at(-1)?.end ?? null, unit: grain };
  const byGrain = { kind: 'group', field: 'time', grain, wording: 'each', from: first.from, to: last.to } as const;
  return rest.toSpliced(from, 0, { ...first, period }, byGrain);
}
