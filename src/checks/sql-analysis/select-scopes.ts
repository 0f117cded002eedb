import { memoize } from '../../base/memoize.js';
import { hasTable, requireTable } from '../../semantic/schema-lookup.js';
import type { Column, Schema, Table } from '../../sql/schema.js';
import {
  type AliasNode,
  columnPath,
  conjuncts,
  type ExprNode,
  type IdentifierNode,
  pathIdentifiers,
  type QueryBodyNode,
  type QueryNode,
  type SelectNode,
  type TableWithJoinsNode,
  walkTree,
} from '../../sql/tree.js';
import { findOutsideSubqueries } from './expressions.js';

/** One SELECT, with its names resolved as far as the checks need. */
export interface SelectScope {
  readonly select: SelectNode;
  readonly sources: FromSource[];
  /** Everything in WHERE and ON that must hold. USING is spelled out as an equality. */
  readonly conditions: ExprNode[];
  /** The most rows that LIMIT or FETCH lets through. NaN if it has one that is not a plain number. */
  readonly limit: number | undefined;
  readonly outer: SelectScope | undefined;
}

/** One entry of FROM. With neither `table` nor `inner` it is a UNION or a function, of which nothing is known. */
export interface FromSource {
  readonly alias: string;
  readonly table?: Table;
  readonly inner?: SelectScope;
  readonly renamed?: readonly string[];
}

/** A column of a source. Names are in lower case. */
export interface ColumnUse {
  readonly source: FromSource;
  readonly name: string;
}

interface SelectOutput {
  readonly name: string;
  readonly expr: ExprNode;
}

type CteSources = ReadonlyMap<string, Omit<FromSource, 'alias'>>;

/** Every SELECT of a statement, inner ones first. */
export function buildSelectScopes(query: QueryNode, schema: Schema): SelectScope[] {
  const scopes: SelectScope[] = [];
  readQuery(query, new Map(), undefined);
  return scopes;

  function readQuery(
    { with: defined, body, limit_clause, fetch }: QueryNode,
    known: CteSources,
    outer?: SelectScope,
  ): SelectScope | undefined {
    const ctes = new Map(known);
    for (const { alias, query: cte } of defined?.cte_tables ?? []) {
      if (defined?.recursive) ctes.set(lower(alias.name), {});
      ctes.set(lower(alias.name), { inner: readQuery(cte, ctes, outer), renamed: aliasColumnNames(alias) });
    }
    return readBody(body, ctes, outer, readLimit(limit_clause ?? fetch));
  }

  function readBody(
    body: QueryBodyNode,
    ctes: CteSources,
    outer: SelectScope | undefined,
    limit?: number,
  ): SelectScope | undefined {
    if (body.Query) return readQuery(body.Query, ctes, outer);
    for (const side of [body.SetOperation?.left, body.SetOperation?.right]) if (side) readBody(side, ctes, outer);
    const select = body.Select;
    if (!select) return undefined;
    const scope: SelectScope = { select, sources: [], conditions: splitConjuncts(select.selection), limit, outer };
    for (const joined of select.from ?? []) readJoined(joined, scope, ctes);
    walkTree(select, (key, value) => {
      if (key === 'Subquery' || key === 'subquery') readQuery(value as QueryNode, ctes, scope);
      return !['Subquery', 'subquery', 'Derived'].includes(key);
    });
    scopes.push(scope);
    return scope;
  }

  function readJoined(joined: TableWithJoinsNode, scope: SelectScope, ctes: CteSources): void {
    for (const { relation, join_operator } of [{ ...joined, join_operator: {} }, ...(joined.joins ?? [])]) {
      const { Table: named, Derived: derived, NestedJoin: nested } = relation;
      if (nested) readJoined(nested.table_with_joins, scope, ctes);
      else if (derived) {
        const inner = readQuery(derived.subquery, ctes, derived.lateral ? scope : scope.outer);
        const alias = derived.alias ? lower(derived.alias.name) : '';
        scope.sources.push({ alias, inner, renamed: aliasColumnNames(derived.alias) });
      } else {
        const path = pathIdentifiers(named?.name ?? []).map(lower);
        const alias = named?.alias ? lower(named.alias.name) : (path.at(-1) ?? '');
        scope.sources.push({ alias, ...(ctes.get(path.join('.')) ?? { table: findTableByPath(path, schema) }) });
      }
      scope.conditions.push(
        ...findOutsideSubqueries<ExprNode>(join_operator, 'On').flatMap(splitConjuncts),
        ...usingToEqualities(join_operator, scope),
      );
    }
  }
}

/** Resolves an expression that is a plain column reference. Undefined for any other expression. */
export function resolveColumnUse(expr: ExprNode | undefined, scope: SelectScope | undefined): ColumnUse | undefined {
  const path = columnPath(expr)?.map(lower);
  const name = path?.at(-1);
  if (!scope || !path || name === undefined) return undefined;
  const alias = path.at(-2);
  const source = scope.sources.find((each) => (alias === undefined ? hasColumn(each, name) : each.alias === alias));
  return source ? { source, name } : resolveColumnUse(expr, scope.outer);
}

/** Every column that a node reads outside its subqueries. */
export function findColumnUses(node: unknown, scope: SelectScope): ColumnUse[] {
  const uses: ColumnUse[] = [];
  walkTree(node, (key, value) => {
    const use =
      key === 'Identifier' || key === 'CompoundIdentifier' ? resolveColumnUse({ [key]: value }, scope) : undefined;
    if (use && !uses.some(({ source, name }) => source === use.source && name === use.name)) uses.push(use);
    return !['name', 'Subquery', 'subquery'].includes(key);
  });
  return uses;
}

/** The stored column that a use comes from unchanged, through any CTEs and subqueries. */
export function traceToStoredColumn(use: ColumnUse | undefined): { table: Table; column: Column } | undefined {
  if (!use) return undefined;
  const { table, inner } = use.source;
  const column = table?.columns.find(({ name }) => name.toLowerCase() === use.name);
  return table && column
    ? { table, column }
    : inner && traceToStoredColumn(resolveColumnUse(definingExpression(use), inner));
}

export function definingExpression({ source, name }: ColumnUse): ExprNode | undefined {
  return subqueryOutputs(source).find((output) => output.name === name)?.expr;
}

/** The columns of a CTE or subquery, as expressions of its own scope. */
export const subqueryOutputs = memoize(({ inner, renamed }: FromSource): SelectOutput[] =>
  (inner ? selectListOutputs(inner) : []).map((each, at) => ({ ...each, name: renamed?.[at] ?? each.name })),
);

export function selectListOutputs({ select, sources }: SelectScope): SelectOutput[] {
  return (select.projection ?? []).flatMap(({ UnnamedExpr: expr, ExprWithAlias: aliased, QualifiedWildcard: star }) => {
    if (aliased) return [{ name: lower(aliased.alias), expr: aliased.expr }];
    if (expr) return [{ name: columnPath(expr)?.map(lower).at(-1) ?? '', expr }];
    const owner =
      star &&
      pathIdentifiers(star[0].ObjectName ?? [])
        .map(lower)
        .at(-1);
    const starred = sources.filter(({ alias }) => owner === undefined || alias === owner);
    const names = new Map(
      starred.flatMap((source) => sourceColumnNames(source).map((name) => [name, source] as const)).reverse(),
    );
    return [...names].reverse().map(([name, source]) => ({ name, expr: qualifiedColumnExpr(source, name) }));
  });
}

export function sourceColumnNames(source: FromSource): string[] {
  return (source.table?.columns ?? subqueryOutputs(source)).map(({ name }) => name.toLowerCase());
}

function splitConjuncts(expr: ExprNode | undefined): ExprNode[] {
  return conjuncts(expr).flatMap((each) => (each.Nested ? splitConjuncts(each.Nested) : each));
}

function readLimit(clause: unknown): number | undefined {
  return clause
    ? Number(['limit', 'quantity'].flatMap((key) => findOutsideSubqueries<ExprNode>(clause, key))[0]?.Value?.text)
    : undefined;
}

function usingToEqualities(operator: unknown, { sources }: SelectScope): ExprNode[] {
  const right = sources.at(-1);
  if (!right) return [];
  const natural = Object.values(operator as object).includes('Natural');
  const names = natural
    ? sourceColumnNames(right)
    : findOutsideSubqueries<IdentifierNode>(findOutsideSubqueries(operator, 'Using'), 'Identifier').map(lower);
  return names.flatMap((name) => {
    const left = sources.find((source) => source !== right && hasColumn(source, name));
    return left
      ? [{ BinaryOp: { left: qualifiedColumnExpr(left, name), op: 'Eq', right: qualifiedColumnExpr(right, name) } }]
      : [];
  });
}

function findTableByPath(path: readonly string[], schema: Schema): Table | undefined {
  return hasTable(schema, path.join('.')) ? requireTable(schema, path.join('.')) : undefined;
}

const lower = ({ name }: IdentifierNode): string => name.toLowerCase();
const hasColumn = (source: FromSource, name: string): boolean => sourceColumnNames(source).includes(name);
const aliasColumnNames = (alias: AliasNode | undefined): string[] | undefined =>
  alias?.columns?.map(({ name }) => lower(name));
const qualifiedColumnExpr = ({ alias }: FromSource, column: string): ExprNode => ({
  CompoundIdentifier: [alias, column].map((name) => ({ name, token: 0 })),
});
