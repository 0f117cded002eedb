/**
 * The parts of sqlparser's tree that are read by name. A variant is an object with one capitalised key. Fields that
 * are empty or false are left out, and `token` is an index into the statement's tokens.
 */
export interface QueryNode {
  readonly with?: { readonly recursive?: true; readonly cte_tables: readonly CteNode[] };
  readonly body: QueryBodyNode;
  readonly order_by?: { readonly kind: { readonly Expressions?: readonly { readonly expr: ExprNode }[] } };
  readonly limit_clause?: unknown;
  readonly fetch?: unknown;
}

export interface CteNode {
  readonly alias: AliasNode;
  readonly query: QueryNode;
}

export interface QueryBodyNode {
  readonly Select?: SelectNode;
  readonly Query?: QueryNode;
  readonly SetOperation?: { left: QueryBodyNode; right: QueryBodyNode; op: string; set_quantifier: string };
  readonly Values?: { readonly rows: readonly { readonly content?: readonly ExprNode[] }[] };
}

export interface SelectNode {
  /** The word SELECT. */
  readonly token?: number;
  readonly distinct?: 'Distinct' | 'All' | { readonly On: readonly ExprNode[] };
  readonly projection?: readonly SelectItemNode[];
  readonly from?: readonly TableWithJoinsNode[];
  readonly selection?: ExprNode;
  readonly group_by: {
    readonly Expressions?: readonly [readonly ExprNode[], readonly unknown[]];
    readonly All?: unknown;
  };
  readonly having?: ExprNode;
  readonly qualify?: ExprNode;
  readonly named_window?: unknown;
}

export interface SelectItemNode {
  readonly UnnamedExpr?: ExprNode;
  readonly ExprWithAlias?: { readonly expr: ExprNode; readonly alias: IdentifierNode };
  readonly Wildcard?: WildcardOptions;
  readonly QualifiedWildcard?: readonly [{ readonly ObjectName?: ObjectNameNode }, WildcardOptions];
}

interface WildcardOptions {
  readonly opt_exclude?: unknown;
  readonly opt_replace?: {
    readonly items: readonly { readonly expr: ExprNode; readonly column_name: IdentifierNode }[];
  };
}

export interface TableWithJoinsNode {
  readonly relation: RelationNode;
  readonly joins?: readonly { readonly relation: RelationNode; readonly join_operator: unknown }[];
}

export interface RelationNode {
  readonly Table?: {
    name: ObjectNameNode;
    alias?: AliasNode;
    args?: unknown;
    inheritance?: unknown;
    index_directives?: unknown;
  };
  readonly Derived?: { lateral?: true; subquery: QueryNode; alias?: AliasNode };
  readonly NestedJoin?: { table_with_joins: TableWithJoinsNode; alias?: AliasNode };
  readonly Function?: { name: ObjectNameNode; alias?: AliasNode };
  readonly UNNEST?: { alias?: AliasNode };
  readonly JsonTable?: { alias?: AliasNode };
}

export interface AliasNode {
  readonly name: IdentifierNode;
  readonly columns?: readonly { readonly name: IdentifierNode }[];
}

export interface ExprNode {
  readonly Identifier?: IdentifierNode;
  readonly CompoundIdentifier?: readonly IdentifierNode[];
  readonly Value?: LiteralNode;
  readonly Nested?: ExprNode;
  readonly Subquery?: QueryNode;
  readonly Function?: FunctionCallNode;
  readonly BinaryOp?: { readonly left: ExprNode; readonly op: unknown; readonly right: ExprNode };
  readonly UnaryOp?: { readonly op: string; readonly expr: ExprNode };
  readonly In?: { expr: ExprNode; negated?: true; target: { List?: readonly ExprNode[]; Subquery?: QueryNode } };
  readonly Between?: { expr: ExprNode; negated?: true; low: ExprNode; high: ExprNode };
  readonly Like?: { expr: ExprNode; negated?: true; pattern: ExprNode; escape_char?: unknown };
  readonly Case?: { readonly conditions: readonly { readonly result: ExprNode }[]; readonly else_result?: ExprNode };
  readonly IsNull?: ExprNode;
  readonly IsNotNull?: ExprNode;
  readonly TypedString?: { readonly data_type: unknown; readonly value: LiteralNode };
  readonly Cast?: { readonly expr: ExprNode; readonly data_type: unknown };
}

export interface FunctionCallNode {
  readonly name: ObjectNameNode;
  readonly args: { readonly List?: { args?: readonly ArgumentNode[]; duplicate_treatment?: string } };
  readonly filter?: ExprNode;
  readonly over?: unknown;
}

interface ArgumentNode {
  readonly Unnamed?: 'Wildcard' | { readonly Expr?: ExprNode; readonly QualifiedWildcard?: ObjectNameNode };
}

export type ObjectNameNode = readonly { readonly Identifier: IdentifierNode }[];

export interface IdentifierNode {
  readonly name: string;
  readonly quoted?: true;
  readonly token: number;
}

export interface LiteralNode {
  readonly literal: 'string' | 'number' | 'keyword';
  readonly text: string;
  readonly token: number;
}

/** Calls `enter` with each key and value under `node`, parents first. Returning false skips what is below. */
export function walkTree(node: unknown, enter: (key: string, value: unknown) => unknown): void {
  if (typeof node !== 'object' || node === null) return;
  if (Array.isArray(node)) for (const item of node) walkTree(item, enter);
  else
    for (const key in node) {
      const value = node[key as keyof object];
      if (enter(key, value) !== false) walkTree(value, enter);
    }
}

/** Every value stored under `wanted`, at any depth. */
export function findNodes<T>(node: unknown, wantedKey: string): T[] {
  const found: T[] = [];
  walkTree(node, (key, value) => {
    if (key === wantedKey) found.push(value as T);
  });
  return found;
}

/** Every expression of one kind, at any depth. */
export function findExprs<Kind extends keyof ExprNode>(node: unknown, kind: Kind): NonNullable<ExprNode[Kind]>[] {
  return findNodes(node, kind);
}

export function pathIdentifiers(path: ObjectNameNode): IdentifierNode[] {
  return path.map((part) => part.Identifier);
}

/** In lower case, with its schema if it is written with one. */
export function functionName({ name }: { readonly name: ObjectNameNode }): string {
  return name.map((part) => part.Identifier.name.toLowerCase()).join('.');
}

/** The parts of `a`, `t.a` or `(t.a)`; nothing for any other expression. */
export function columnPath(expr: ExprNode | undefined): readonly IdentifierNode[] | undefined {
  if (expr?.Nested) return columnPath(expr.Nested);
  return expr?.Identifier ? [expr.Identifier] : expr?.CompoundIdentifier;
}

/** The operands of a chain of ANDs. */
export function conjuncts(expr: ExprNode | undefined): ExprNode[] {
  if (expr?.BinaryOp?.op === 'And') return [...conjuncts(expr.BinaryOp.left), ...conjuncts(expr.BinaryOp.right)];
  return expr ? [expr] : [];
}

/** Undefined for `*`. */
export function selectItemExpr(item: SelectItemNode | undefined): ExprNode | undefined {
  return item?.UnnamedExpr ?? item?.ExprWithAlias?.expr;
}

/** The expression of each select item, with undefined for `*`. */
export function selectedExprs({ projection = [] }: SelectNode): (ExprNode | undefined)[] {
  return projection.map(selectItemExpr);
}

export function orderByKeys(query: QueryNode | undefined): ExprNode[] {
  return (query?.order_by?.kind.Expressions ?? []).map(({ expr }) => expr);
}

export function groupByKeys({ group_by }: SelectNode): readonly ExprNode[] {
  return group_by.Expressions?.[0] ?? [];
}

export function argumentExprs({ args }: FunctionCallNode): ExprNode[] {
  return (args.List?.args ?? []).flatMap(({ Unnamed: arg }) => (typeof arg === 'object' && arg.Expr) || []);
}
