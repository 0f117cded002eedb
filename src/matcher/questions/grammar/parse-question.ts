import type { Metric } from '../../../semantic/model.js';
import { assertMatch, declineIf } from '../no-match.js';
import { filterByKind, type OfKind } from '../tokens/token.js';
import {
  type ClauseKind,
  type FilterClause,
  type GroupingClause,
  type QuestionClause,
  readClauses,
} from './clauses.js';
import type { Derivation } from './derive.js';
import { mergeListedPeriods } from './listed-periods.js';

/** What one message asks for, before anything is taken over from the query before it. */
export interface ParsedQuestion {
  readonly clauses: readonly QuestionClause[];
  /** Whether it has a clause of any of these kinds. */
  has(...kinds: ClauseKind[]): boolean;
  /** Its clause of this kind. A second one is declined. */
  single<Kind extends ClauseKind>(kind: Kind): OfKind<QuestionClause, Kind> | undefined;
  /** How it refers to the previous query: "what about", "also", "only", "instead". */
  readonly followUpKind?: 'about' | 'also' | 'only' | 'instead';
  readonly metrics: readonly Metric[];
  readonly groups: readonly GroupingClause[];
  readonly filters: readonly FilterClause[];
}

export function parseQuestion(derivation: Derivation): ParsedQuestion {
  return parseClauses(mergeRivals(mergeListedPeriods(readClauses(derivation))));
}

/** In "the East's revenue vs the South", the two values stand apart but are one filter. */
function mergeRivals(clauses: readonly QuestionClause[]): readonly QuestionClause[] {
  const filters = filterByKind(clauses, 'filter').filter(({ negated, valueCount }) => !negated && valueCount === 1);
  const second = filters.find((each) => clauses[clauses.indexOf(each) - 1]?.kind === 'versus');
  const first = filters.find((each) => each !== second && each.dimension === second?.dimension);
  if (!first || !second) return clauses;
  const both = { ...first, values: [...first.values, ...second.values], valueCount: 2, joiner: 'versus' } as const;
  return clauses.flatMap((clause) => (clause === second ? [] : [clause === first ? both : clause]));
}

export function parseClauses(clauses: readonly QuestionClause[]): ParsedQuestion {
  const has = (...kinds: ClauseKind[]): boolean => clauses.some(({ kind }) => kinds.includes(kind));
  const single: ParsedQuestion['single'] = (kind) => {
    const [first, second] = filterByKind(clauses, kind);
    declineIf(second, 'It asks for two things at once.');
    return first;
  };
  const measures = filterByKind(clauses, 'measure');
  const shown = measures.filter(({ by }) => !by);
  const named = (shown.length > 0 ? shown : measures).map(({ metric }) => metric);
  // The name of a target stands for its metric: "revenue vs the revenue target".
  const metrics = has('target') ? [...new Set(named)] : named;
  const filters = filterByKind(clauses, 'filter');
  for (const each of [metrics, filters.map(({ dimension }) => dimension)])
    assertMatch(new Set<unknown>(each).size === each.length, 'It names one thing twice.');
  // "vs South" adds a value to compare with the previous one.
  const addsValue = filters[0]?.valueCount === 1 && has('versus') && !has('measure', 'period', 'baseline');
  const followUpKind = addsValue ? 'also' : (['instead', 'also', 'only', 'about'] as const).find((kind) => has(kind));
  return { clauses, has, single, followUpKind, metrics, groups: filterByKind(clauses, 'group'), filters };
}
