import type { Parsed } from './parse.js';
import type { ColumnPolicy, TablePolicy } from './policy.js';
import { columnPath, type Expr, itemExpr, type Name, type Query, type Relation, type Select } from './tree.js';

/** A statement with its names worked out. */
export interface Reading extends Parsed {
  readonly blocks: Block[];
  readonly uses: TableUse[];
  readonly ctes: CteUse[];
  /** Each column reference, by the token it starts at. */
  readonly references: Map<number, Reference>;
}

/** One SELECT. */
export interface Block {
  readonly select: Select;
  /** The query whose ORDER BY and LIMIT are this block's own. */
  readonly query?: Query;
  readonly sources: Source[];
  readonly outputs: Field[];
  /** The columns that are keys of its GROUP BY as they stand. */
  groups?: readonly Field[];
  readonly outer?: Block;
}

/** What a query or a table yields. */
export interface Shape {
  readonly fields: readonly Field[];
  /** The blocks whose rows these are. */
  readonly blocks: readonly Block[];
}

/** One item of a FROM clause. */
export interface Source extends Shape {
  /** Folded, as are the names of fields. */
  readonly name?: string;
  readonly use?: TableUse;
  readonly isFunction?: true;
}

export interface Field {
  readonly name?: string;
  /** The table columns whose values pass through it unchanged. */
  readonly origins: readonly Origin[];
  readonly hidden?: boolean;
}

export interface Origin {
  readonly use: TableUse;
  readonly column: ColumnPolicy;
}

/** `shown`: passed to the result as it is. `counted`: only whether it is NULL matters. `computed`: anything else. */
export type Touch = 'shown' | 'counted' | 'computed';

/** One mention of a table in FROM. */
export interface TableUse {
  readonly policy: TablePolicy;
  readonly node: NonNullable<Relation['Table']>;
  readonly block: Block;
  readonly touches: Map<ColumnPolicy, Set<Touch>>;
  /** Whether the statement can reach columns without naming them: `*`, NATURAL, a list of new names. */
  whole: boolean;
}

export interface CteUse {
  readonly declared: Name;
  readonly mentions: NonNullable<Relation['Table']>[];
  /** Its columns, read when first asked for. */
  shape(): Shape;
}

export interface Reference {
  readonly path: readonly Name[];
  /** Empty when the name matches nothing known. */
  readonly fields: readonly Field[];
  /** Left out for the alias of a result column. */
  readonly source?: Source;
  /** Whether it stands for the whole row of its source. */
  readonly wholeRow?: true;
  /** The sources in sight that have the same name, whose row an engine might take it for. */
  readonly namesakes: readonly Source[];
  /** The sources that were searched for a bare name before it was found elsewhere. */
  readonly passed?: readonly Source[];
}

/** What the expression refers to, if it is just a column. */
export function referenceOf(expr: Expr | undefined, { references }: Reading): Reference | undefined {
  return references.get(columnPath(expr)?.[0]?.token ?? -1);
}

/** The table column that the expression is, if it is read straight from its table. */
export function originOf(expr: Expr | undefined, reading: Reading): Origin | undefined {
  const { source, fields = [] } = referenceOf(expr, reading) ?? {};
  return source?.use && fields.length === 1 ? fields[0]?.origins[0] : undefined;
}

export function touch(fields: readonly Field[], how: Touch): void {
  for (const { use, column } of fields.flatMap((field) => field.origins)) {
    use.touches.set(column, (use.touches.get(column) ?? new Set<Touch>()).add(how));
  }
}

/** The parts of a block that are evaluated on its groups, if it has any. */
export function afterGrouping({ select, query }: Block): unknown[] {
  const { projection = [], distinct, having, qualify, named_window } = select;
  return [projection.map(itemExpr), distinct, having, qualify, named_window, query?.order_by];
}
