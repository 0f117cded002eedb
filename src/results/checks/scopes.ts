import type { Column, Schema, Table } from '../../datasources/schema.js';
import {
  type Alias,
  type Body,
  columnPath,
  conjuncts,
  type Expr,
  type Joined,
  type Name,
  namesIn,
  type Query,
  type Select,
  walk,
} from '../../guard/tree.js';
import { memoize } from '../../memoize.js';
import { hasTable, tableNamed } from '../../semantic/lookup.js';
import { findOwn } from './expressions.js';

/** One SELECT, with its names resolved as far as the checks need. */
export interface Scope {
  readonly select: Select;
  readonly sources: Source[];
  /** Everything in WHERE and ON that must hold. USING is spelled out as an equality. */
  readonly conditions: Expr[];
  /** The most rows that LIMIT or FETCH lets through. NaN if it has one that is not a plain number. */
  readonly limit: number | undefined;
  readonly outer: Scope | undefined;
}

/** One entry of FROM. With neither `table` nor `inner` it is a UNION or a function, of which nothing is known. */
export interface Source {
  readonly alias: string;
  readonly table?: Table;
  readonly inner?: Scope;
  readonly renamed?: readonly string[];
}

/** A column of a source. Names are in lower case. */
export interface Use {
  readonly source: Source;
  readonly name: string;
}

interface Output {
  readonly name: string;
  readonly expr: Expr;
}

type Ctes = ReadonlyMap<string, Omit<Source, 'alias'>>;

/** Every SELECT of a statement, inner ones first. */
export function scopesOf(query: Query, schema: Schema): Scope[] {
  const scopes: Scope[] = [];
  readQuery(query, new Map(), undefined);
  return scopes;

  function readQuery(
    { with: defined, body, limit_clause, fetch }: Query,
    known: Ctes,
    outer?: Scope,
  ): Scope | undefined {
    const ctes = new Map(known);
    for (const { alias, query: cte } of defined?.cte_tables ?? []) {
      if (defined?.recursive) ctes.set(lower(alias.name), {});
      ctes.set(lower(alias.name), { inner: readQuery(cte, ctes, outer), renamed: renamedBy(alias) });
    }
    return readBody(body, ctes, outer, limitIn(limit_clause ?? fetch));
  }

  function readBody(body: Body, ctes: Ctes, outer: Scope | undefined, limit?: number): Scope | undefined {
    if (body.Query) return readQuery(body.Query, ctes, outer);
    for (const side of [body.SetOperation?.left, body.SetOperation?.right]) if (side) readBody(side, ctes, outer);
    const select = body.Select;
    if (!select) return undefined;
    const scope: Scope = { select, sources: [], conditions: conditionsIn(select.selection), limit, outer };
    for (const joined of select.from ?? []) readJoined(joined, scope, ctes);
    walk(select, (key, value) => {
      if (key === 'Subquery' || key === 'subquery') readQuery(value as Query, ctes, scope);
      return !['Subquery', 'subquery', 'Derived'].includes(key);
    });
    scopes.push(scope);
    return scope;
  }

  function readJoined(joined: Joined, scope: Scope, ctes: Ctes): void {
    for (const { relation, join_operator } of [{ ...joined, join_operator: {} }, ...(joined.joins ?? [])]) {
      const { Table: named, Derived: derived, NestedJoin: nested } = relation;
      if (nested) readJoined(nested.table_with_joins, scope, ctes);
      else if (derived) {
        const inner = readQuery(derived.subquery, ctes, derived.lateral ? scope : scope.outer);
        const alias = derived.alias ? lower(derived.alias.name) : '';
        scope.sources.push({ alias, inner, renamed: renamedBy(derived.alias) });
      } else {
        const path = namesIn(named?.name ?? []).map(lower);
        const alias = named?.alias ? lower(named.alias.name) : (path.at(-1) ?? '');
        scope.sources.push({ alias, ...(ctes.get(path.join('.')) ?? { table: tableAt(path, schema) }) });
      }
      scope.conditions.push(
        ...findOwn<Expr>(join_operator, 'On').flatMap(conditionsIn),
        ...using(join_operator, scope),
      );
    }
  }
}

/** The column that an expression is, if it is nothing else. */
export function useOf(expr: Expr | undefined, scope: Scope | undefined): Use | undefined {
  const path = columnPath(expr)?.map(lower);
  const name = path?.at(-1);
  if (!scope || !path || name === undefined) return undefined;
  const alias = path.at(-2);
  const source = scope.sources.find((each) => (alias === undefined ? hasColumn(each, name) : each.alias === alias));
  return source ? { source, name } : useOf(expr, scope.outer);
}

/** Every column that a node reads outside its subqueries. */
export function usesIn(node: unknown, scope: Scope): Use[] {
  const uses: Use[] = [];
  walk(node, (key, value) => {
    const use = key === 'Identifier' || key === 'CompoundIdentifier' ? useOf({ [key]: value }, scope) : undefined;
    if (use && !uses.some(({ source, name }) => source === use.source && name === use.name)) uses.push(use);
    return !['name', 'Subquery', 'subquery'].includes(key);
  });
  return uses;
}

/** The stored column that a use comes from unchanged, through any CTEs and subqueries. */
export function originOf(use: Use | undefined): { table: Table; column: Column } | undefined {
  if (!use) return undefined;
  const { table, inner } = use.source;
  const column = table?.columns.find(({ name }) => name.toLowerCase() === use.name);
  return table && column ? { table, column } : inner && originOf(useOf(definitionOf(use), inner));
}

export function definitionOf({ source, name }: Use): Expr | undefined {
  return outputsOf(source).find((output) => output.name === name)?.expr;
}

/** The columns of a CTE or subquery, as expressions of its own scope. */
export const outputsOf = memoize(({ inner, renamed }: Source): Output[] =>
  (inner ? selectedBy(inner) : []).map((each, at) => ({ ...each, name: renamed?.[at] ?? each.name })),
);

export function selectedBy({ select, sources }: Scope): Output[] {
  return (select.projection ?? []).flatMap(({ UnnamedExpr: expr, ExprWithAlias: aliased, QualifiedWildcard: star }) => {
    if (aliased) return [{ name: lower(aliased.alias), expr: aliased.expr }];
    if (expr) return [{ name: columnPath(expr)?.map(lower).at(-1) ?? '', expr }];
    const owner =
      star &&
      namesIn(star[0].ObjectName ?? [])
        .map(lower)
        .at(-1);
    const starred = sources.filter(({ alias }) => owner === undefined || alias === owner);
    const names = new Map(
      starred.flatMap((source) => columnsOf(source).map((name) => [name, source] as const)).reverse(),
    );
    return [...names].reverse().map(([name, source]) => ({ name, expr: mention(source, name) }));
  });
}

export function columnsOf(source: Source): string[] {
  return (source.table?.columns ?? outputsOf(source)).map(({ name }) => name.toLowerCase());
}

function conditionsIn(expr: Expr | undefined): Expr[] {
  return conjuncts(expr).flatMap((each) => (each.Nested ? conditionsIn(each.Nested) : each));
}

function limitIn(clause: unknown): number | undefined {
  return clause
    ? Number(['limit', 'quantity'].flatMap((key) => findOwn<Expr>(clause, key))[0]?.Value?.text)
    : undefined;
}

function using(operator: unknown, { sources }: Scope): Expr[] {
  const right = sources.at(-1);
  if (!right) return [];
  const natural = Object.values(operator as object).includes('Natural');
  const names = natural ? columnsOf(right) : findOwn<Name>(findOwn(operator, 'Using'), 'Identifier').map(lower);
  return names.flatMap((name) => {
    const left = sources.find((source) => source !== right && hasColumn(source, name));
    return left ? [{ BinaryOp: { left: mention(left, name), op: 'Eq', right: mention(right, name) } }] : [];
  });
}

function tableAt(path: readonly string[], schema: Schema): Table | undefined {
  return hasTable(schema, path.join('.')) ? tableNamed(schema, path.join('.')) : undefined;
}

const lower = ({ name }: Name): string => name.toLowerCase();
const hasColumn = (source: Source, name: string): boolean => columnsOf(source).includes(name);
const renamedBy = (alias: Alias | undefined): string[] | undefined => alias?.columns?.map(({ name }) => lower(name));
const mention = ({ alias }: Source, column: string): Expr => ({
  CompoundIdentifier: [alias, column].map((name) => ({ name, token: 0 })),
});
