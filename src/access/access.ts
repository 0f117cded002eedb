import type { QueryOptions } from '../datasources/driver.js';
import type { QueryLane } from '../datasources/query-lanes.js';
import type { GuardedSql, SqlOrigin } from '../guard/guarded-sql.js';
import type { SemanticModel } from '../semantic/model.js';
import type { Dialect } from '../sql/dialect.js';
import type { Result } from '../sql/result.js';
import type { Schema, Table } from '../sql/schema.js';

/** One person's view of one agent's data. It names no table or column that they may not see. */
export interface Access {
  readonly dialect: Dialect;
  readonly schema: Schema;
  readonly model: SemanticModel;
  /** Whether any of their grants allows SQL that a model or a person wrote. */
  readonly allowsFreeSql: boolean;
  /** The grants that applied, by position in the config, for the audit record. */
  readonly grants: readonly number[];
  /** Equal for people with the same grants and attributes, whatever the schema and the semantic model hold. */
  readonly grantsKey: string;
  /** Two people have the same fingerprint if and only if they can see the same data. */
  readonly fingerprint: string;
  /** The condition that limits a table's rows for this person. Undefined if they see all of them, or not the table. */
  rowCondition(table: Table): string | undefined;
  /** Validates a statement and rewrites it for this person, or throws a `Problem`. */
  guard(sql: string, authorship: SqlOrigin): GuardedSql;
  /** Guards a `defined` statement so that it reads at most `rows` rows of each table that `isCut` picks. */
  guardTrial(sql: string, rows: number, isCut: (table: Table) => boolean): GuardedSql;
}

/** An `Access` joined to its datasource, for code that needs to look at data as that person. */
export interface DataReader extends Access {
  /** Guards the statement as `defined` and runs it. */
  read(sql: string, options?: QueryOptions & { readonly fresh?: boolean; readonly lane?: QueryLane }): Promise<Result>;
}
