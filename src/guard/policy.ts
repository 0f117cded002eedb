import type { Dialect } from '../datasources/dialect.js';
import type { Column, Schema, Table } from '../datasources/schema.js';
import type { Problem } from '../problem.js';
import type { Join } from '../semantic/model.js';

/** What the guard enforces for one person. */
export interface Policy {
  readonly dialect: Dialect;
  /** The whole schema, so that a forbidden table can be told from a misspelt one. */
  readonly schema: Schema;
  readonly joins: readonly Join[];
  readonly minGroupSize?: number;
  /** Nothing for a table that the person may not read. */
  forTable(table: Table): TablePolicy | undefined;
  /** Why not, naming the table only as the statement did. */
  refusal(table: Table, written: string): Problem;
}

export interface TablePolicy {
  readonly table: Table;
  readonly rows: true | Condition;
  /** The semantic model's filters, which are the same for everyone. */
  readonly filter: true | Condition;
  readonly columns: readonly ColumnPolicy[];
}

/** Among the visible rows: all, none, or those that meet a condition. */
export type Rows = boolean | Condition;

export interface ColumnPolicy {
  readonly column: Column;
  readonly sensitive: boolean;
  /** Where the cell is not hidden, though it may be masked. */
  readonly present: Rows;
  /** Where its value can be read. */
  readonly clear: Rows;
}

export interface Condition {
  /** On one table, equal keys mean equal SQL. */
  readonly key: string;
  /** Safe to join with AND. It expects the table in FROM under its full name, with no alias. */
  sql(): string;
}
