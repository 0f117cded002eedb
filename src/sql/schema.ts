import { z } from 'zod';
import type { ValueType } from './result.js';

export interface Column {
  readonly name: string;
  readonly type: ValueType;
  /** As the engine spells it, in lower case: `decimal(10,2)`, `timestamp with time zone`. */
  readonly nativeType: string;
  readonly nullable: boolean;
  readonly comment?: string;
  /** Only in a person's view of the schema: at least some of its cells reach them masked. */
  readonly masked?: boolean;
  /** Only in a person's view of the schema: it is sensitive, but a grant reveals it to them. */
  readonly revealed?: boolean;
}

/** A date, a timestamp, a time of day or an interval. */
export function isTimeOrDuration({ nativeType }: Column): boolean {
  return (
    /^(date|date32|datetime|datetime64|time|timestamp\w*|interval)\b/.test(nativeType) && !nativeType.endsWith(']')
  );
}

export interface ForeignKey {
  readonly columns: readonly string[];
  /** The `name` of the table pointed at. */
  readonly table: string;
  readonly references: readonly string[];
}

/** The table is partitioned by a column of days or months, which every query must bound. */
export interface DatePartitioning {
  readonly column: string;
  /** The value at which its latest few partitions start, as the column holds it. */
  readonly recentFrom: string;
}

export interface Table {
  /** How configs and prompts name it: `orders` in the default schema, `sales.orders` in any other. */
  readonly name: string;
  /** Its schema and its own name, unquoted. */
  readonly path: readonly [schema: string, table: string];
  /** A materialized view is a view. */
  readonly kind: 'table' | 'view';
  readonly comment?: string;
  readonly columns: readonly Column[];
  readonly primaryKey: readonly string[];
  readonly uniqueKeys: readonly (readonly string[])[];
  readonly foreignKeys: readonly ForeignKey[];
  readonly partitioning?: DatePartitioning;
  /** A view's query, or its whole CREATE VIEW. Left out if the account may not read it, and in a person's view. */
  readonly definition?: string;
  /** The expression of each generated column, or the table's whole CREATE TABLE. Left out in a person's view. */
  readonly generated?: readonly { readonly column: string; readonly sql: string }[];
}

/** Whether the database lets no two rows agree in these columns. */
export function isEnforcedUnique({ primaryKey, uniqueKeys }: Table, columns: readonly string[]): boolean {
  return [primaryKey, ...uniqueKeys].some((key) => key.length > 0 && key.every((column) => columns.includes(column)));
}

export interface Schema {
  readonly defaultSchema: string;
  readonly tables: readonly Table[];
  /**
   * Set for a MySQL server without time zone tables. `offsetFor` is the zone that the session approximates with today's
   * fixed offset, if any.
   */
  readonly noZoneTables?: { readonly offsetFor?: string; readonly views?: readonly OffsetView[] };
}

/** A view that computes with the session's offset, in a zone where that offset changes over the year. */
export interface OffsetView {
  readonly view: string;
  /** Which rows it has depends on the offset, so all of it does. */
  readonly rows: boolean;
  readonly columns: readonly string[];
  /** The account may not read its definition, so the columns are only those that may depend on it. */
  readonly unread?: boolean;
}

export const columnRefSchema = z.object({ table: z.string(), column: z.string() });

export type ColumnRef = Readonly<z.infer<typeof columnRefSchema>>;

/** Many rows of `from` point at one row of `to`. */
export interface Join {
  readonly from: string;
  readonly columns: readonly string[];
  readonly to: string;
  readonly references: readonly string[];
  /** `columns` are unique too, so the join can be followed backwards without multiplying rows. */
  readonly oneToOne?: boolean;
  /** A foreign key to columns that are not unique, which MySQL and SQLite allow: following it multiplies rows. */
  readonly fansOut?: boolean;
}

export function listForeignKeys({ tables }: Schema): Join[] {
  return tables.flatMap(({ name, foreignKeys }) =>
    foreignKeys.map(({ columns, table, references }) => ({ from: name, columns, to: table, references })),
  );
}

/** Joins between the same columns are one entry. */
export function joinsByIdentity(joins: readonly Join[]): Map<string, Join> {
  return new Map(joins.map((join) => [JSON.stringify([join.from, join.columns, join.to, join.references]), join]));
}
