import type { ChartKind } from '../../../semantic/chart-kind.js';
import type { Metric } from '../../../semantic/model.js';
import { assertMatch } from '../no-match.js';
import { filterByKind, type OfKind, type RankDirection } from '../tokens/token.js';
import { type FilterClause, isClauseKind, isSubjectGrouping, type QuestionClause, readClauses } from './clauses.js';
import type { Derivation } from './derive.js';
import { mergeListedPeriods } from './listed-periods.js';

export interface QuestionRanking {
  readonly direction: RankDirection;
  /** Left out for "the top products", which only sorts, and for "and the lowest?". */
  readonly count?: number;
  readonly judged: boolean;
  /** Whether the question names what is ranked. If not, it is the only grouping there is. */
  readonly named: boolean;
  readonly per: readonly string[];
}

/** What one message asks for, before anything is taken over from the query before it. */
export interface ParsedQuestion {
  readonly clauses: readonly QuestionClause[];
  /** How it refers to the previous query: "what about", "also", "only", "instead". */
  readonly followUpKind?: 'about' | 'also' | 'only' | 'instead';
  readonly allTime: boolean;
  readonly metrics: readonly Metric[];
  readonly groups: readonly OfKind<QuestionClause, 'group'>[];
  readonly filters: readonly FilterClause[];
  readonly threshold?: OfKind<QuestionClause, 'threshold'>;
  readonly ranking?: QuestionRanking;
  readonly sort?: { readonly by?: string; readonly direction?: RankDirection };
  readonly chart?: ChartKind;
}

export const questionHasClause = (
  request: Pick<ParsedQuestion, 'clauses'>,
  ...kinds: QuestionClause['kind'][]
): boolean => request.clauses.some((clause) => isClauseKind(clause, ...kinds));

export function parseQuestion(derivation: Derivation): ParsedQuestion {
  const clauses = mergeListedPeriods(readClauses(derivation));
  const single = <Kind extends QuestionClause['kind']>(kind: Kind): OfKind<QuestionClause, Kind> | undefined => {
    const [first, second] = filterByKind(clauses, kind);
    assertMatch(!second, 'It asks for two things at once.');
    return first;
  };
  const measures = filterByKind(clauses, 'measure');
  const shown = measures.filter(({ by }) => !by);
  const metrics = (shown.length > 0 ? shown : measures).map(({ metric }) => metric);
  const filters = filterByKind(clauses, 'filter');
  const keys = [
    ...measures.filter(({ by }) => by).map(({ metric }) => metric.name),
    ...filterByKind(clauses, 'sortKey').map(({ field }) => field),
  ];
  for (const names of [metrics.map(({ name }) => name), filters.map(({ dimension }) => dimension.name)])
    assertMatch(new Set(names).size === names.length && keys.length < 2, 'It names one thing twice.');
  const direction = single('direction')?.direction;
  const sorts = direction !== undefined || keys.length > 0 || questionHasClause({ clauses }, 'sort');
  return {
    clauses,
    followUpKind: parseFollowUpKind(clauses),
    allTime: questionHasClause({ clauses }, 'allTime'),
    metrics,
    groups: filterByKind(clauses, 'group'),
    filters,
    threshold: single('threshold'),
    ranking: parseRanking(clauses, single('top'), single('limit')?.count),
    sort: sorts ? { by: shown.length > 0 || direction ? keys[0] : single('sortKey')?.field, direction } : undefined,
    chart: single('chart')?.chart,
  };
}

function parseFollowUpKind(clauses: readonly QuestionClause[]): ParsedQuestion['followUpKind'] {
  const has = (...kinds: QuestionClause['kind'][]): boolean => questionHasClause({ clauses }, ...kinds);
  // "vs South" adds a value to compare with the previous one.
  const [filter] = filterByKind(clauses, 'filter');
  if (filter?.valueCount === 1 && has('versus') && !has('measure', 'period', 'baseline')) return 'also';
  return (['instead', 'also', 'only', 'about'] as const).find((kind) => has(kind));
}

function parseRanking(
  clauses: readonly QuestionClause[],
  top: OfKind<QuestionClause, 'top'> | undefined,
  limit: number | undefined,
): QuestionRanking | undefined {
  assertMatch(top || !limit, 'It has a number that counts nothing.');
  if (!top) return undefined;
  assertMatch(
    !questionHasClause({ clauses }, 'running', 'trend', 'compare', 'baseline', 'change'),
    'It may rank by a change.',
  );
  assertMatch(filterByKind(clauses, 'measure').length < 2, 'It does not say which metric to rank by.');
  assertMatch(
    filterByKind(clauses, 'sum').every(({ to }) => clauses.some((next) => next.kind === 'measure' && next.from >= to)),
    'It may ask for the sum of the top rows.',
  );
  const common = { direction: top.direction, judged: top.judged };
  const groups = filterByKind(clauses, 'group');
  const subject = groups.find(isSubjectGrouping);
  if (!subject) return { ...common, count: limit, named: false, per: [] };
  const per = groups.filter((group) => group !== subject);
  assertMatch(
    per.every(({ wording }) => wording === 'each'),
    'It may rank within groups or across them.',
  );
  const count = limit ?? (subject.plural ? undefined : 1);
  assertMatch(count || per.length === 0, 'It does not say how many to keep in each group.');
  return { ...common, count, named: true, per: per.map(({ field }) => field) };
}
