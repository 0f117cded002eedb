import { grains } from '../../../text/periods/period.js';
import { isSingleGrainPeriod } from '../query/resolve-period.js';
import { filterByKind } from '../tokens/token.js';
import { isClauseKind, type QuestionClause } from './clauses.js';

/**
 * Turns "revenue in October and November" into one period grouped by month. More complex questions are left unchanged.
 */
export function mergeListedPeriods(clauses: readonly QuestionClause[]): readonly QuestionClause[] {
  const periods = filterByKind(clauses, 'period');
  const [first, last] = [periods[0], periods.at(-1)];
  if (!first || !last || first === last) return clauses;
  const [from, to] = [clauses.indexOf(first), clauses.indexOf(last) + 1];
  const rest = clauses.toSpliced(from, to - from);
  const ordered = periods.map(({ period }) => period).sort((a, b) => String(a.start).localeCompare(String(b.start)));
  const grain = grains.find((unit) =>
    ordered.every((period) => period.unit === unit && isSingleGrainPeriod(period, unit)),
  );
  const isSimpleList =
    clauses.slice(from, to).every((clause) => isClauseKind(clause, 'period', 'listed')) &&
    isClauseKind(clauses[to - 2], 'listed') &&
    rest.some((clause) => isClauseKind(clause, 'measure')) &&
    rest.every((clause) =>
      isClauseKind(clause, 'measure', 'filter', 'howmuch', 'count', 'separately', 'definite', 'ours', 'greeting'),
    ) &&
    ordered.every(({ start }, index) => index === 0 || start === ordered[index - 1]?.end);
  if (!grain || !isSimpleList || periods.some(({ relative, closing }) => relative || closing)) return clauses;
  const period = { start: ordered[0]?.start ?? null, end: ordered.at(-1)?.end ?? null, unit: grain };
  const textRange = { from: first.from, to: last.to };
  return rest.toSpliced(
    from,
    0,
    { ...first, ...textRange, period },
    { kind: 'group', field: 'time', grain, wording: 'each', plural: false, entity: false, ...textRange },
  );
}
