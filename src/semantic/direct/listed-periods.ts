import { grains } from '../../time/period.js';
import type { Clause } from './clauses.js';
import { spans } from './timing.js';
import { allOf } from './token.js';
import { is } from './word-order.js';

/** "Revenue in October and November" is a row for each: one period, by month. Any more than that is left as it is. */
export function withPeriodsJoined(clauses: readonly Clause[]): readonly Clause[] {
  const periods = allOf(clauses, 'period');
  const [first, last] = [periods[0], periods.at(-1)];
  if (!first || !last || first === last) return clauses;
  const [from, to] = [clauses.indexOf(first), clauses.indexOf(last) + 1];
  const rest = clauses.toSpliced(from, to - from);
  const ordered = periods.map(({ period }) => period).sort((a, b) => String(a.start).localeCompare(String(b.start)));
  const grain = grains.find((unit) => ordered.every((period) => period.unit === unit && spans(period, unit)));
  const plain =
    clauses.slice(from, to).every((clause) => is(clause, 'period', 'and', 'comma')) &&
    is(clauses[to - 2], 'and') &&
    rest.some((clause) => is(clause, 'measure')) &&
    rest.every((clause) => is(clause, 'measure', 'filter', 'prep', 'comma', 'howmuch', 'separately')) &&
    ordered.every(({ start }, index) => index === 0 || start === ordered[index - 1]?.end);
  if (!grain || !plain || periods.some(({ relative, closing }) => relative || closing)) return clauses;
  const period = { start: ordered[0]?.start ?? null, end: ordered.at(-1)?.end ?? null, unit: grain };
  const place = { from: first.from, to: last.to };
  return rest.toSpliced(
    from,
    0,
    { ...first, ...place, period },
    { kind: 'group', field: 'time', grain, how: 'each', plural: false, entity: false, ...place },
  );
}
