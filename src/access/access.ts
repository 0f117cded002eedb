import type { Dialect } from '../datasources/dialect.js';
import type { QueryOptions } from '../datasources/driver.js';
import type { Schema } from '../datasources/schema.js';
import type { GuardedSql } from '../guard/guarded-sql.js';
import type { Result } from '../results/result.js';
import type { SemanticModel } from '../semantic/model.js';

/** Who wrote a statement. Grants with `modelSql: false` count only for `defined` ones: metrics, examples, sampling. */
export type Authorship = 'defined' | 'free';

/** One person's view of one agent's data. Nothing in it names anything they may not see. */
export interface Access {
  readonly dialect: Dialect;
  readonly schema: Schema;
  readonly model: SemanticModel;
  /** Whether any of their grants allows SQL that a model or a person wrote. */
  readonly modelSql: boolean;
  /** The grants that applied, by position in the config, for the audit record. */
  readonly grants: readonly number[];
  /** Equal for two people exactly when their views are. */
  readonly fingerprint: string;
  /** Clears and rewrites a statement for this person, or throws a `Problem`. */
  guard(sql: string, authorship: Authorship): GuardedSql;
}

/** An `Access` joined to its datasource, for code that needs to look at data as that person. */
export interface Reader extends Access {
  /** Guards the statement as `defined` and runs it. */
  read(sql: string, options?: QueryOptions): Promise<Result>;
}
