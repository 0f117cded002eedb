import type { Problem } from '../base/problem.js';
import type { Dialect } from '../sql/dialect.js';
import type { Column, Join, Schema, Table } from '../sql/schema.js';

/** What the guard enforces for one person. */
export interface AccessPolicy {
  readonly dialect: Dialect;
  /** The whole schema, so that a forbidden table can be told from a misspelt one. */
  readonly schema: Schema;
  readonly joins: readonly Join[];
  readonly minGroupSize?: number;
  /** Undefined for a table that the person may not read. */
  forTable(table: Table): TablePolicy | undefined;
  /** The error for a forbidden table. It names the table only as the statement wrote it. */
  accessDeniedProblem(table: Table, written: string): Problem;
}

export interface TablePolicy {
  readonly table: Table;
  readonly rows: true | RowCondition;
  /** The semantic model's filters, which are the same for everyone. */
  readonly filter: true | RowCondition;
  readonly columns: readonly ColumnPolicy[];
  /** Only this many of its rows are read. It is for trying a statement, whose result then means nothing. */
  readonly firstRows?: number;
  /** The keys to this table through which every row that the person can see points only at rows within `rows`. */
  keysFromVisibleRows?(): readonly Join[];
}

/** Among the visible rows: all, none, or those that meet a condition. */
export type RowSet = boolean | RowCondition;

export interface ColumnPolicy {
  readonly column: Column;
  readonly sensitive: boolean;
  /** The rows in which the cell is not hidden. It may still be masked. */
  readonly present: RowSet;
  /** The rows in which the real value can be read. */
  readonly unmasked: RowSet;
}

export interface RowCondition {
  /** On one table, equal keys mean equal SQL. */
  readonly key: string;
  /** Safe to join with AND. It expects the table in FROM under its full name, with no alias. */
  sql(): string;
}
