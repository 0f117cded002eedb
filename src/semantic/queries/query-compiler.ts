import type { Result } from '../../sql/result.js';
import type { CompileContext, CompiledMetricQuery } from '../compiler/compile.js';
import type { Metric, SemanticModel, TimeColumn } from '../model.js';
import type { SequenceNote } from '../sequences/sequence-query.js';
import type { QueryDescription } from './describe-query.js';

/** The keys that only a metric query has are optional. */
export interface CompiledQuery
  extends Pick<CompiledMetricQuery, 'sql' | 'fetchSql' | 'period' | 'limited'>,
    Partial<Omit<CompiledMetricQuery, 'sql' | 'fetchSql' | 'period' | 'limited'>> {
  /** What the card lists under "how it was computed". */
  readonly definitions: readonly { names: readonly string[]; description?: string; sql: string }[];
  readonly notes?: readonly SequenceNote[];
  /** It groups by person before it counts, which the guard's minimum group size would take for small groups. */
  readonly hasSubtotalsByEntity?: boolean;
  /** Turns the driver's result of `fetchSql` into the answer's rows and columns. */
  finish(result: Result): Result;
}

/** A time column that a query counts by. */
export interface QueryTimeSource {
  readonly time: TimeColumn;
  /** The metric that is counted by it, if any. */
  readonly metric?: Metric;
  readonly isBalance?: boolean;
  /** The SQL depends on the first and the last day that are loaded. */
  readonly needsStart?: boolean;
}

/** What an approval covers. A later query is inside it if it keeps all of `narrows` and adds nothing to `shows`. */
export interface QueryParts {
  readonly shows: readonly unknown[];
  readonly narrows: readonly unknown[];
  /** Set if it reads days outside its period. Then only the same period, read in the same way, is covered. */
  readonly readsOutside?: unknown;
}

/** All that the rest of the program needs from one kind of query. Each throws a `Problem` for an invalid query. */
export interface QueryCompiler<Query> {
  compile(query: Query, context: CompileContext): CompiledQuery;
  describe(query: Query, model: SemanticModel): QueryDescription;
  timeSources(query: Query, model: SemanticModel): QueryTimeSource[];
  /** Whether its SQL depends on the last complete day, which must then be known first. */
  needsDataEnds(query: Query): boolean;
  /** Without the period and the filters, which every kind treats alike. */
  parts(query: Query): QueryParts;
}
