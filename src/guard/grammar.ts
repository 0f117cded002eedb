/** What the guard must know of an engine to read its SQL the way the engine does. */
export interface Grammar {
  readonly parser: 'mysql' | 'postgresql' | 'sqlite' | 'duckdb';
  readonly lexing: Lexing;
  /** Whether `"Total"` and `Total` are different names. */
  readonly quotesKeepCase: boolean;
  /** Whether a CTE can name itself and later ones without the word RECURSIVE. */
  readonly alwaysRecursive: boolean;
  /** Whether a word in double quotes that names no column is, by the custom of the engine's users, a string. */
  readonly looseQuotes: boolean;
  /** Whether `x.f` calls the function `f` when `x` has no such field. */
  readonly dotCalls: boolean;
  /** Whether grouping by a primary key frees the table's other columns, but not those of a subquery over it. */
  readonly groupsByKey: boolean;
  /** Whether a result column with no alias is named after its source text. */
  readonly namesByText: boolean;
  /** Functions beyond the ones all engines share, in lower case. */
  readonly functions: ReadonlySet<string>;
  readonly tableFunctions: ReadonlySet<string>;
  /** Ends a subquery so that the planner evaluates nothing of the outer query on rows that the subquery drops. */
  readonly barrier: string;
  /** Ends a subquery that the engine cannot be trusted to merge into a statement that is not plain. */
  readonly unmerged?: string;
  /** Whether comparing a column can raise an error that depends on its value. */
  readonly comparisonsCanFail: boolean;
  /** Whether a subquery in FROM may read an outer query's columns, and gains by it. */
  readonly correlatesInFrom: boolean;
  /** The form of "has a matching row" that the planner handles best. */
  readonly semiJoin: 'in' | 'exists';
  readonly textType: string;
}

/** Sticky patterns, each matching one whole token under the session settings that the driver pins. */
export interface Lexing {
  readonly lineComment: RegExp;
  readonly string: RegExp;
  readonly quotedName: RegExp;
  readonly word: RegExp;
  /** Every character that may stand outside the tokens above and numbers. */
  readonly symbols: string;
  readonly backslashEscapes: boolean;
  /** Reserved words and signs that the parser lacks, each with one it knows that stands in the same places. */
  readonly standIns?: ReadonlyMap<string, string>;
  /** Runs of tokens that the parser lacks, each with what to show it instead. That must not parse where one is a name. */
  readonly phrases?: readonly (readonly [written: string, shown: string])[];
  /** What the engine and the parser would read differently, with the advice to give. */
  readonly refused: readonly (readonly [RegExp, string])[];
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}
