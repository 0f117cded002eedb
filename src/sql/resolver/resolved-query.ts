import type { SqlGrammar } from '../grammar.js';
import type { ParsedSql } from '../parser/parse.js';
import type { Column, Table } from '../schema.js';
import {
  columnPath,
  type ExprNode,
  type IdentifierNode,
  type QueryNode,
  type RelationNode,
  type SelectNode,
  selectedExprs,
} from '../tree.js';

/** A parsed statement with its table and column names resolved. */
export interface ResolvedSql extends ParsedSql {
  readonly grammar: SqlGrammar;
  readonly blocks: SelectBlock[];
  readonly uses: TableUse[];
  readonly ctes: CteUse[];
  /** Each column reference, by the token it starts at. */
  readonly references: Map<number, ResolvedReference>;
  /** What each query yields, subqueries and CTEs included. */
  readonly shapes: Map<QueryNode, RelationShape>;
}

export interface ResolvedSqlWithResult extends ResolvedSql {
  /** What the whole statement yields. */
  readonly result: RelationShape;
}

/** One SELECT. */
export interface SelectBlock {
  readonly statement: ResolvedSql;
  readonly select: SelectNode;
  /** The query whose ORDER BY and LIMIT are this block's own. */
  readonly query?: QueryNode;
  readonly sources: FromItem[];
  readonly outputs: RelationField[];
  /** The columns that USING or NATURAL joins on. */
  readonly sharedColumns: { readonly name: string; readonly left: FromItem; readonly right: FromItem }[];
  /** The plain columns that are keys of its GROUP BY. */
  groups?: readonly RelationField[];
  readonly outer?: SelectBlock;
}

/** What a query or a table yields. */
export interface RelationShape {
  readonly fields: readonly RelationField[];
  /** The blocks whose rows these are. */
  readonly blocks: readonly SelectBlock[];
  /** Set when it is one SELECT, and not a table, a function or a set operation. */
  readonly inner?: SelectBlock;
}

/** One item of a FROM clause. */
export interface FromItem extends RelationShape {
  /** Case-folded, like the names of fields. */
  readonly name?: string;
  readonly use?: TableUse;
  readonly isFunction?: true;
}

export interface RelationField {
  readonly name?: string;
  /** The table columns whose values pass through it unchanged. */
  readonly origins: readonly ColumnOrigin[];
  readonly hidden?: boolean;
  /** The select item that gives its value. */
  readonly expr?: ExprNode;
  /** The arguments of its table function, or its cells in VALUES. */
  readonly computedBy?: unknown;
  /** The field that it renames, or those that a set operation puts together. */
  readonly passesOn?: readonly RelationField[];
}

export interface ColumnOrigin {
  readonly use: TableUse;
  readonly column: Column;
}

/** `shown`: passed to the result as it is. `counted`: only whether it is NULL matters. `computed`: anything else. */
export type ColumnUsage = 'shown' | 'counted' | 'computed';

/** A table as a statement can see it. */
export interface VisibleTable {
  readonly table: Table;
  /** Columns that `*` leaves out and that no name reaches. */
  readonly hiddenColumns?: ReadonlySet<Column>;
  /** The columns whose values, as the statement reads them, tell its rows apart. Empty if there are none. */
  readonly rowKey: readonly string[];
}

/** One mention of a table in FROM. */
export interface TableUse extends VisibleTable {
  readonly node: NonNullable<RelationNode['Table']>;
  readonly block: SelectBlock;
  readonly usages: Map<Column, Set<ColumnUsage>>;
  /** Whether the statement can reach columns without naming them: `*`, NATURAL, a list of new names. */
  whole: boolean;
}

export interface CteUse {
  readonly declared: IdentifierNode;
  readonly mentions: NonNullable<RelationNode['Table']>[];
  /** Its columns, read when first asked for. */
  shape(): RelationShape;
}

export interface ResolvedReference {
  readonly path: readonly IdentifierNode[];
  /** Empty when the name matches nothing known. */
  readonly fields: readonly RelationField[];
  /** Left out for the alias of a result column. */
  readonly source?: FromItem;
  /** Whether it stands for the whole row of its source. */
  readonly wholeRow?: true;
  /**
   * The FROM items in scope that have the same name. An engine might read the reference as a whole row of one of them.
   */
  readonly sameNameSources: readonly FromItem[];
  /** Set when it matches only a hidden column. */
  readonly hidden?: true;
  /** For `t.x` that matches nothing: the FROM item `t`. */
  readonly owner?: FromItem;
  /** The sources that were searched for a bare name before it was found elsewhere. */
  readonly passed?: readonly FromItem[];
}

/** What the expression refers to, if it is just a column. */
export function getResolvedReference(
  expr: ExprNode | undefined,
  { references }: ResolvedSql,
): ResolvedReference | undefined {
  return references.get(columnPath(expr)?.[0]?.token ?? -1);
}

/** The table column that the expression is, if it is read straight from its table. */
export function getColumnOrigin(expr: ExprNode | undefined, resolved: ResolvedSql): ColumnOrigin | undefined {
  const { source, fields = [] } = getResolvedReference(expr, resolved) ?? {};
  return source?.use && fields.length === 1 ? fields[0]?.origins[0] : undefined;
}

export function recordUsage(fields: readonly RelationField[], usage: ColumnUsage): void {
  for (const { use, column } of fields.flatMap((field) => field.origins)) {
    use.usages.set(column, (use.usages.get(column) ?? new Set<ColumnUsage>()).add(usage));
  }
}

/** The parts of a block that are evaluated on its groups, if it has any. */
export function postGroupingClauses({ select, query }: SelectBlock): unknown[] {
  const { distinct, having, qualify, named_window } = select;
  return [selectedExprs(select), distinct, having, qualify, named_window, query?.order_by];
}
