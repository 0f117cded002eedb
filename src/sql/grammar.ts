import type { PlainProblemCode } from '../base/problem.js';

/** Parts of SQL that some engines do not have, named as people and models know them. */
export type SqlFeature =
  | 'WITH'
  | 'WITH RECURSIVE'
  | 'window functions'
  | 'LATERAL'
  | 'INTERSECT'
  | 'EXCEPT'
  | 'VALUES'
  | 'JSON_TABLE'
  | 'FILTER';

/** What the guard must know of an engine to read its SQL the way the engine does. */
export interface SqlGrammar {
  readonly parser: 'mysql' | 'postgresql' | 'sqlite' | 'duckdb' | 'clickhouse' | 'generic' | 'spark';
  readonly lexer: LexerRules;
  /** Whether `"Total"` and `Total` are different names. */
  readonly quotesKeepCase: boolean;
  /** Whether a CTE can name itself and later ones without the word RECURSIVE. */
  readonly alwaysRecursive: boolean;
  /** Whether users of the engine expect a double-quoted word that names no column to be a string. */
  readonly allowsDoubleQuotedStrings: boolean;
  /** Whether `x.f` calls the function `f` when `x` has no such field. */
  readonly dotCallsFunction: boolean;
  /**
   * Whether grouping by a primary key allows selecting the table's other columns. This does not work through a
   * subquery.
   */
  readonly groupsByPrimaryKey: boolean;
  /** Whether a result column with no alias is named after its source text. */
  readonly namesColumnsBySql: boolean;
  /** Functions beyond the ones all engines share, in lower case. */
  readonly functions: ReadonlySet<string>;
  readonly tableFunctions: ReadonlySet<string>;
  /**
   * An optimizer barrier. Appended to a subquery, it stops the planner from evaluating the outer query's expressions on
   * rows that the subquery removes.
   */
  readonly barrierClause: string;
  /**
   * Whether all rows behind a barrier are copied before the first is used. Set it only where a select list cannot drop
   * a row, as `unnest` of an empty array does.
   */
  readonly copiesSubqueries?: boolean;
  /**
   * Appended to a subquery to stop the engine from merging it into a complex statement, which the engine can get wrong.
   */
  readonly noMergeClause?: string;
  /** Whether comparing a column can raise an error that depends on its value. */
  readonly comparisonsCanFail: boolean;
  /** Whether a subquery in FROM may read an outer query's columns, and gains by it. */
  readonly correlatesInFrom: boolean;
  /** The form of "has a matching row" that the planner handles best. */
  readonly semiJoin: 'in' | 'exists';
  readonly textType: string;
  /** The prompt names these, the guard refuses them, and the compiler does without them. */
  readonly lacks?: readonly SqlFeature[];
  /** Whether its parser fails on subqueries that are nested more than about five deep. */
  readonly limitsNesting?: boolean;
  /** Whether the engine has no IS NOT TRUE. */
  readonly lacksTruthTests?: boolean;
  /** Keywords of the engine that the parser would take for an alias with no AS. */
  readonly clauseKeywords?: ReadonlySet<string>;
  /** Functions whose first argument is a keyword such as DAY. */
  readonly unitFunctions?: ReadonlySet<string>;
}

/** Sticky patterns, each matching one whole token under the session settings that the driver pins. */
export interface LexerRules {
  readonly lineComment: RegExp;
  readonly string: RegExp;
  readonly quotedName: RegExp;
  readonly word: RegExp;
  /** Every character that may stand outside the tokens above and numbers. */
  readonly symbols: string;
  readonly backslashEscapes: boolean;
  /** For an engine whose bare names are ASCII: the quotation mark that is put around any other word. */
  readonly quotesOtherWords?: '"' | '`';
  /**
   * Keywords and symbols that the parser does not know, each mapped to a known one that is valid in the same positions.
   */
  readonly tokenSubstitutes?: ReadonlyMap<string, string>;
  /**
   * Token sequences that the parser does not know, each with its replacement. The replacement must fail to parse where
   * one of the tokens is used as a name.
   */
  readonly phraseSubstitutes?: readonly (readonly [written: string, shown: string])[];
  /** Syntax that is rejected because the engine and the parser would read it differently, with the error message. */
  readonly refused: readonly (readonly [RegExp, PlainProblemCode])[];
}

export function hasSqlFeature({ lacks }: SqlGrammar, feature: SqlFeature): boolean {
  return !lacks?.includes(feature);
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}
