/**
 * The parts of sqlparser's tree that are read by name. A variant is an object with one capitalised key. Fields that
 * are empty or false are left out, and `token` is an index into the statement's tokens.
 */
export interface Query {
  readonly with?: { readonly recursive?: true; readonly cte_tables: readonly Cte[] };
  readonly body: Body;
  readonly order_by?: { readonly kind: { readonly Expressions?: readonly { readonly expr: Expr }[] } };
  readonly limit_clause?: unknown;
  readonly fetch?: unknown;
}

export interface Cte {
  readonly alias: Alias;
  readonly query: Query;
}

export interface Body {
  readonly Select?: Select;
  readonly Query?: Query;
  readonly SetOperation?: { left: Body; right: Body; op: string; set_quantifier: string };
  readonly Values?: { readonly rows: readonly { readonly content?: readonly Expr[] }[] };
}

export interface Select {
  /** The word SELECT. */
  readonly token?: number;
  readonly distinct?: 'Distinct' | 'All' | { readonly On: readonly Expr[] };
  readonly projection?: readonly SelectItem[];
  readonly from?: readonly Joined[];
  readonly selection?: Expr;
  readonly group_by: { readonly Expressions?: readonly [readonly Expr[], readonly unknown[]]; readonly All?: unknown };
  readonly having?: Expr;
  readonly qualify?: Expr;
  readonly named_window?: unknown;
}

export interface SelectItem {
  readonly UnnamedExpr?: Expr;
  readonly ExprWithAlias?: { readonly expr: Expr; readonly alias: Name };
  readonly Wildcard?: WildcardOptions;
  readonly QualifiedWildcard?: readonly [{ readonly ObjectName?: Path }, WildcardOptions];
}

export interface WildcardOptions {
  readonly opt_exclude?: unknown;
  readonly opt_replace?: { readonly items: readonly { readonly expr: Expr; readonly column_name: Name }[] };
}

export interface Joined {
  readonly relation: Relation;
  readonly joins?: readonly { readonly relation: Relation; readonly join_operator: unknown }[];
}

export interface Relation {
  readonly Table?: { name: Path; alias?: Alias; args?: unknown; inheritance?: unknown; index_directives?: unknown };
  readonly Derived?: { lateral?: true; subquery: Query; alias?: Alias };
  readonly NestedJoin?: { table_with_joins: Joined; alias?: Alias };
  readonly Function?: { name: Path; alias?: Alias };
  readonly UNNEST?: { alias?: Alias };
  readonly JsonTable?: { alias?: Alias };
}

export interface Alias {
  readonly name: Name;
  readonly columns?: readonly { readonly name: Name }[];
}

export interface Expr {
  readonly Identifier?: Name;
  readonly CompoundIdentifier?: readonly Name[];
  readonly Value?: Literal;
  readonly Nested?: Expr;
  readonly Subquery?: Query;
  readonly Function?: Call;
  readonly BinaryOp?: { readonly left: Expr; readonly op: unknown; readonly right: Expr };
  readonly UnaryOp?: { readonly op: string; readonly expr: Expr };
  readonly In?: { expr: Expr; negated?: true; target: { List?: readonly Expr[]; Subquery?: Query } };
  readonly Between?: { expr: Expr; negated?: true; low: Expr; high: Expr };
  readonly Like?: { expr: Expr; negated?: true; pattern: Expr; escape_char?: unknown };
  readonly IsNull?: Expr;
  readonly IsNotNull?: Expr;
  readonly TypedString?: { readonly data_type: unknown; readonly value: Literal };
  readonly Cast?: { readonly expr: Expr; readonly data_type: unknown };
}

export interface Call {
  readonly name: Path;
  readonly args: { readonly List?: { args?: readonly Argument[]; duplicate_treatment?: string } };
  readonly filter?: Expr;
  readonly over?: unknown;
}

export interface Argument {
  readonly Unnamed?: 'Wildcard' | { readonly Expr?: Expr; readonly QualifiedWildcard?: Path };
}

export type Path = readonly { readonly Identifier: Name }[];

export interface Name {
  readonly name: string;
  readonly quoted?: true;
  readonly token: number;
}

export interface Literal {
  readonly literal: 'string' | 'number' | 'keyword';
  readonly text: string;
  readonly token: number;
}

/** Calls `enter` with each key and value under `node`, parents first. Returning false skips what is below. */
export function walk(node: unknown, enter: (key: string, value: unknown) => unknown): void {
  if (typeof node !== 'object' || node === null) return;
  if (Array.isArray(node)) for (const item of node) walk(item, enter);
  else for (const [key, value] of Object.entries(node)) if (enter(key, value) !== false) walk(value, enter);
}

/** Every value stored under `wanted`, at any depth. */
export function findAll<T>(node: unknown, wanted: string): T[] {
  const found: T[] = [];
  walk(node, (key, value) => {
    if (key === wanted) found.push(value as T);
  });
  return found;
}

export function namesIn(path: Path): Name[] {
  return path.map((part) => part.Identifier);
}

/** In lower case, with its schema if it is written with one. */
export function functionName({ name }: { readonly name: Path }): string {
  return name.map((part) => part.Identifier.name.toLowerCase()).join('.');
}

/** The parts of `a`, `t.a` or `(t.a)`; nothing for any other expression. */
export function columnPath(expr: Expr | undefined): readonly Name[] | undefined {
  if (expr?.Nested) return columnPath(expr.Nested);
  return expr?.Identifier ? [expr.Identifier] : expr?.CompoundIdentifier;
}

/** The operands of a chain of ANDs. */
export function conjuncts(expr: Expr | undefined): Expr[] {
  if (expr?.BinaryOp?.op === 'And') return [...conjuncts(expr.BinaryOp.left), ...conjuncts(expr.BinaryOp.right)];
  return expr ? [expr] : [];
}

/** Nothing for a star. */
export function itemExpr(item: SelectItem | undefined): Expr | undefined {
  return item?.UnnamedExpr ?? item?.ExprWithAlias?.expr;
}

export function groupKeys({ group_by }: Select): readonly Expr[] {
  return group_by.Expressions?.[0] ?? [];
}

export function argumentExprs({ args }: Call): Expr[] {
  return (args.List?.args ?? []).flatMap(({ Unnamed: arg }) => (typeof arg === 'object' && arg.Expr) || []);
}
