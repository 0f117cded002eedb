import { Problem } from '../problem.js';
import type { Grammar } from './grammar.js';
import { checkWidth, expand, lookUp, rowOf, sourcesNamed } from './look-up.js';
import { fold } from './names.js';
import type { Parsed } from './parse.js';
import type { Policy } from './policy.js';
import { type Block, type CteUse, type Field, type Reading, type Shape, touch } from './reading.js';
import { visitReferences } from './references.js';
import { aliased, functionSource, tableSource } from './table-source.js';
import {
  type Body,
  type Cte,
  columnPath,
  type Expr,
  findAll,
  functionName,
  groupKeys,
  itemExpr,
  type Joined,
  type Name,
  namesIn,
  type Query,
  type Relation,
  type Select,
  type SelectItem,
} from './tree.js';

interface Scope {
  readonly reading: Reading;
  readonly policy: Policy;
  readonly grammar: Grammar;
  readonly ctes: ReadonlyMap<string, CteUse>;
  /** The block whose columns are in sight. */
  readonly block?: Block;
}

type BlockScope = Scope & { readonly block: Block };

/** Finds every table that the statement reads, and follows each column to where it is used. */
export function resolve(parsed: Parsed, policy: Policy): Reading & { readonly result: Shape } {
  const reading: Reading = { ...parsed, blocks: [], uses: [], ctes: [], references: new Map() };
  const result = readQuery(parsed.query, { reading, policy, grammar: policy.dialect.grammar, ctes: new Map() });
  touch(result.fields, 'shown');
  // Nothing may depend on this file knowing every place where a SELECT can stand.
  if (findAll(parsed.query, 'Select').length !== reading.blocks.length) {
    throw new Problem('sql_not_allowed', 'A subquery stands where it cannot be checked; move it into FROM or WHERE.');
  }
  return { ...reading, result };
}

/** `onAnchor` learns the columns of a recursive CTE before the part that reads them. */
function readQuery(query: Query, outer: Scope, onAnchor?: (shape: Shape) => void): Shape {
  const scope = withCtes(query, outer);
  const shape = readBody(query.body, scope, query, onAnchor);
  const own = query.body.Select && shape.blocks[0];
  const block = own ?? { select: { group_by: {} }, sources: [], outputs: [...shape.fields], outer: scope.block };
  const { Expressions: keys, ...all } = query.order_by?.kind ?? {};
  if ('All' in all) touch(shape.fields, 'computed');
  for (const { expr } of keys ?? []) touch(readKey(expr, { ...scope, block }, true), 'computed');
  readExpression([query.limit_clause, query.fetch], { ...scope, block });
  return shape;
}

function withCtes({ with: clause }: Query, outer: Scope): Scope {
  const { grammar, reading } = outer;
  const ctes = new Map(outer.ctes);
  const scope = { ...outer, ctes };
  const recursive = clause?.recursive || grammar.alwaysRecursive;
  const own = new Map<string, CteUse>();
  for (const cte of clause?.cte_tables ?? []) {
    const name = fold(cte.alias.name, grammar);
    if (own.has(name)) throw new Problem('sql_invalid', `WITH defines "${name}" twice.`);
    const use = cteUse(cte, recursive ? scope : { ...outer, ctes: new Map(ctes) });
    own.set(name, use);
    ctes.set(name, use);
    reading.ctes.push(use);
  }
  for (const use of own.values()) use.shape();
  return scope;
}

function cteUse({ alias, query }: Cte, scope: Scope): CteUse {
  let started = false;
  let known: Shape | undefined;
  const learn = (shape: Shape): Shape => {
    known = aliased(shape, alias, scope.grammar);
    return known;
  };
  const shape = (): Shape => {
    if (known) return known;
    if (started) throw new Problem('sql_invalid', `"${alias.name.name}" reads itself; give the CTE another name.`);
    started = true;
    return learn(readQuery(query, scope, learn));
  };
  return { declared: alias.name, mentions: [], shape };
}

function readBody(body: Body, scope: Scope, query?: Query, onAnchor?: (shape: Shape) => void): Shape {
  if (body.Select) return readSelect(body.Select, scope, query);
  if (body.Query) return readQuery(body.Query, scope, onAnchor);
  if (body.SetOperation) {
    const { op, set_quantifier } = body.SetOperation;
    const left = readBody(body.SetOperation.left, scope, undefined, onAnchor);
    onAnchor?.(left);
    const right = readBody(body.SetOperation.right, scope);
    const fields = left.fields.map(({ name, origins }, at) => ({
      name,
      origins: [...new Set([...origins, ...(right.fields[at]?.origins ?? [])])],
    }));
    if (op !== 'Union' || set_quantifier !== 'All') touch([...left.fields, ...right.fields], 'computed');
    return { fields, blocks: [...left.blocks, ...right.blocks] };
  }
  const rows = body.Values?.rows;
  readExpression(rows, { ...scope, block: scope.block ?? { select: { group_by: {} }, sources: [], outputs: [] } });
  return { fields: (rows?.[0]?.content ?? []).map((_, at) => ({ name: `column${at + 1}`, origins: [] })), blocks: [] };
}

function readSelect(select: Select, outer: Scope, query: Query | undefined): Shape {
  const block: Block = { select, query, sources: [], outputs: [], outer: outer.block };
  const scope = { ...outer, block };
  scope.reading.blocks.push(block);
  for (const joined of select.from ?? []) readJoined(joined, scope);
  // DuckDB's `FROM t` alone means `SELECT *`.
  for (const item of select.projection ?? [{ Wildcard: {} }]) {
    block.outputs.push(...readItem(item, scope));
    checkWidth(block.outputs);
  }
  readExpression([select.selection, select.having, select.qualify, select.named_window], scope);
  block.groups = select.group_by.All ? block.outputs : groupKeys(select).flatMap((key) => readKey(key, scope, false));
  touchKeys(block.groups);
  readExpression(select.group_by.Expressions?.[1], scope);
  if (select.distinct === 'Distinct') touchKeys(block.outputs);
  else if (typeof select.distinct === 'object') touchKeys(select.distinct.On.flatMap((on) => readKey(on, scope, true)));
  return { fields: block.outputs, blocks: [block] };
}

/** Beside the primary key of its own table, a column makes no difference to the groups. */
function touchKeys(keys: readonly Field[]): void {
  const origins = keys.flatMap((key) => (key.origins.length === 1 ? key.origins : []));
  const isFree = ({ origins: [origin, ...others] }: Field): boolean => {
    const key = origin?.use.policy.table.primaryKey ?? [];
    const grouped = (name: string): boolean =>
      origins.some(({ use, column }) => use === origin?.use && column.column.name === name && column.clear === true);
    return others.length === 0 && key.length > 0 && key.every(grouped);
  };
  touch(
    keys.filter((key) => !isFree(key)),
    'computed',
  );
}

function readJoined({ relation, joins = [] }: Joined, scope: BlockScope): void {
  const { sources } = scope.block;
  readRelation(relation, scope);
  for (const { relation: joined, join_operator: operator } of joins) {
    const before = sources.length;
    readRelation(joined, scope);
    const [constraint] = Object.values(operator as object);
    if (constraint === 'Natural') {
      const [left, right] = [expand(sources.slice(0, before)), expand(sources.slice(before))];
      const shared = ({ name }: Field): boolean => [left, right].every((side) => side.some((f) => f.name === name));
      touch([...left, ...right].filter(shared), 'computed');
    } else readExpression(operator, scope);
  }
}

function readRelation(relation: Relation, scope: BlockScope): void {
  const { grammar, block, reading } = scope;
  const { Table: table, Derived: derived, NestedJoin: nested } = relation;
  if (nested) {
    const before = block.sources.length;
    readJoined(nested.table_with_joins, scope);
    if (!nested.alias) return;
    // Under an alias the join can be read as one row.
    block.sources.push(aliased({ fields: expand(block.sources.slice(before)), blocks: [] }, nested.alias, grammar));
  } else if (derived) {
    // DuckDB needs no LATERAL; elsewhere the engine refuses a reference that reaches sideways without it.
    const lateral = derived.lateral || grammar.parser === 'duckdb';
    const shape = readQuery(derived.subquery, lateral ? scope : { ...scope, block: block.outer });
    block.sources.push(aliased(shape, derived.alias, grammar));
  } else if (table && !table.args) {
    const [first, ...rest] = namesIn(table.name) as [Name, ...Name[]];
    const name = fold(first, grammar);
    const cte = rest.length === 0 ? scope.ctes.get(name) : undefined;
    if (cte) {
      cte.mentions.push(table);
      block.sources.push(aliased({ ...cte.shape(), name }, table.alias, grammar));
    } else if (!(grammar.parser === 'mysql' && name === 'dual' && !first.quoted && rest.length === 0)) {
      const source = tableSource(table, block, scope.policy);
      reading.uses.push(source.use);
      block.sources.push(source);
    }
  } else {
    const call = table ?? relation.Function;
    const { alias, ...parts } = call ?? relation.UNNEST ?? relation.JsonTable ?? {};
    readExpression(parts, scope);
    block.sources.push(functionSource(call ? functionName(call) : 'unnest', alias, grammar));
  }
}

function readItem(item: SelectItem, scope: BlockScope): Field[] {
  const { grammar, block } = scope;
  const expr = itemExpr(item);
  if (expr) {
    const name = item.ExprWithAlias ? fold(item.ExprWithAlias.alias, grammar) : impliedName(expr, grammar);
    return [{ name, origins: [...new Set(readValue(expr, scope).flatMap((field) => field.origins))] }];
  }
  const [owner, options = item.Wildcard] = item.QualifiedWildcard ?? [];
  if (owner && !owner.ObjectName)
    throw new Problem('sql_not_allowed', 'Only a table or an alias can come before ".*".');
  const path = owner?.ObjectName && namesIn(owner.ObjectName);
  const fields = path ? readRow(path, scope) : expand(block.sources);
  const excluded = findAll<unknown>(options?.opt_exclude, 'name');
  const replaced = options?.opt_replace?.items ?? [];
  const isNamed = (field: Field, name: unknown): boolean => field.name === String(name).toLowerCase();
  readExpression(
    replaced.map((each) => each.expr),
    scope,
  );
  return fields
    .filter((field) => !excluded.some((name) => isNamed(field, name)))
    .map((field) =>
      replaced.some((each) => isNamed(field, each.column_name.name)) ? { ...field, origins: [] } : field,
    );
}

/** A key of ORDER BY or GROUP BY may be the position or the alias of a result column. */
function readKey(expr: Expr, scope: BlockScope, aliasFirst: boolean): readonly Field[] {
  const { outputs } = scope.block;
  if (expr.Value?.literal === 'number') return outputs.slice(Number(expr.Value.text) - 1, Number(expr.Value.text));
  const name = aliasFirst && expr.Identifier && fold(expr.Identifier, scope.grammar);
  const fields = outputs.filter((field) => field.name === name);
  return name && fields.length > 0 ? fields : readValue(expr, scope);
}

/** The fields that an expression passes on unchanged. Whatever else it reads counts as computed on. */
function readValue(expr: Expr, scope: BlockScope): readonly Field[] {
  const path = columnPath(expr);
  if (path) return readColumn(path, scope);
  if (expr.Subquery) return readQuery(expr.Subquery, scope).fields;
  readExpression(expr, scope);
  return [];
}

function readExpression(node: unknown, scope: BlockScope): void {
  const counted = (expr: Expr): false => {
    touch(readValue(expr, scope), 'counted');
    return false;
  };
  visitReferences(node, scope.grammar, {
    column: (path) => touch(readColumn(path, scope), 'computed'),
    row: (path) => touch(readRow(path, scope), 'computed'),
    subquery(query, onlyExistence) {
      const { fields } = readQuery(query, scope);
      if (!onlyExistence) touch(fields, 'computed');
    },
    nullTest: counted,
    call(call) {
      const { args: [first, ...more] = [], duplicate_treatment: distinct, ...clauses } = call.args.List ?? {};
      const { Expr: operand, QualifiedWildcard: row } = typeof first?.Unnamed === 'object' ? first.Unnamed : {};
      if (functionName(call) !== 'count' || distinct || !(operand ?? row)) return true;
      readExpression([more, clauses, { ...call, args: {} }], scope);
      if (row) touch(readRow(namesIn(row), scope), 'counted');
      return operand ? counted(operand) : false;
    },
  });
}

function readColumn(path: readonly Name[], { block, grammar, reading }: BlockScope): readonly Field[] {
  const reference = lookUp(path, block, grammar);
  reading.references.set((path[0] as Name).token, reference);
  return reference.fields;
}

function readRow(path: readonly Name[], scope: BlockScope): readonly Field[] {
  const row = rowOf(path, sourcesNamed(fold(path.at(-1) as Name, scope.grammar), scope.block));
  if (row) scope.reading.references.set((path[0] as Name).token, row);
  return row?.fields ?? readColumn(path, scope);
}

function impliedName(expr: Expr, grammar: Grammar): string | undefined {
  const last = columnPath(expr)?.at(-1);
  if (last) return fold(last, grammar);
  if (expr.Cast) return impliedName(expr.Cast.expr, grammar);
  return expr.Function && grammar.dotCalls ? functionName(expr.Function) : undefined;
}
