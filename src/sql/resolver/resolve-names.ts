import { Problem } from '../../base/problem.js';
import type { SqlGrammar } from '../grammar.js';
import { findTableByPath, foldIdentifier } from '../names.js';
import type { ParsedSql } from '../parser/parse.js';
import type { Schema } from '../schema.js';
import {
  type CteNode,
  columnPath,
  type ExprNode,
  findNodes,
  functionName,
  groupByKeys,
  type IdentifierNode,
  pathIdentifiers,
  type QueryBodyNode,
  type QueryNode,
  type RelationNode,
  type SelectItemNode,
  type SelectNode,
  selectItemExpr,
  type TableWithJoinsNode,
} from '../tree.js';
import { visitReferences } from '../visit-references.js';
import { applyAlias, functionFromItem, tableFields } from './from-items.js';
import {
  checkColumnCount,
  expandStar,
  findSourcesByName,
  resolveColumnReference,
  wholeRowReference,
} from './resolve-column.js';
import {
  type CteUse,
  type RelationField,
  type RelationShape,
  type ResolvedReference,
  type ResolvedSql,
  type ResolvedSqlWithResult,
  recordUsage,
  type SelectBlock,
  type TableUse,
  type VisibleTable,
} from './resolved-query.js';

interface ResolverOptions {
  readonly grammar: SqlGrammar;
  /** Undefined for an unknown table, which then has no known columns. */
  findTable(path: readonly IdentifierNode[]): VisibleTable | undefined;
  /** Sees each column reference when it is resolved, and may throw to refuse it. */
  onReference?(reference: ResolvedReference, block: SelectBlock): void;
}

interface ResolverScope extends ResolverOptions {
  readonly resolved: ResolvedSql;
  readonly ctes: ReadonlyMap<string, CteUse>;
  /** The SELECT block whose columns are in scope. */
  readonly block?: SelectBlock;
}

type BlockScope = ResolverScope & { readonly block: SelectBlock };

/** Finds every table that the statement reads, and follows each column to where it is used. */
export function resolveSqlNames(parsed: ParsedSql, options: ResolverOptions): ResolvedSqlWithResult {
  const resolved: ResolvedSql = {
    ...parsed,
    grammar: options.grammar,
    blocks: [],
    uses: [],
    ctes: [],
    references: new Map(),
    shapes: new Map(),
  };
  const result = resolveQuery(parsed.query, { ...options, resolved, ctes: new Map() });
  recordUsage(result.fields, 'shown');
  // Fail closed: reject the query if it has a SELECT in a position that this resolver did not visit.
  if (findNodes(parsed.query, 'Select').length !== resolved.blocks.length) {
    throw new Problem('subquery_not_checkable');
  }
  return { ...resolved, result };
}

/** Resolves names against every table and column of a schema. */
export function resolveInSchema(parsed: ParsedSql, schema: Schema, grammar: SqlGrammar): ResolvedSqlWithResult {
  return resolveSqlNames(parsed, {
    grammar,
    findTable(path) {
      const table = findTableByPath(schema, path, grammar);
      return table && { table, rowKey: table.primaryKey };
    },
  });
}

/** `onAnchor` receives the columns of a recursive CTE's anchor before the recursive part is resolved. */
function resolveQuery(
  query: QueryNode,
  outer: ResolverScope,
  onAnchor?: (shape: RelationShape) => void,
): RelationShape {
  const scope = withCtes(query, outer);
  const shape = resolveBody(query.body, scope, query, onAnchor);
  const own = query.body.Select && shape.blocks[0];
  const block = own ?? { ...emptyBlock(scope), outputs: [...shape.fields] };
  const { Expressions: keys, ...all } = query.order_by?.kind ?? {};
  if ('All' in all) recordUsage(shape.fields, 'computed');
  for (const { expr } of keys ?? []) recordUsage(resolveKey(expr, { ...scope, block }, true), 'computed');
  resolveExpression([query.limit_clause, query.fetch], { ...scope, block });
  scope.resolved.shapes.set(query, shape);
  return shape;
}

function emptyBlock({ resolved, block }: ResolverScope): SelectBlock {
  return { statement: resolved, select: { group_by: {} }, sources: [], outputs: [], sharedColumns: [], outer: block };
}

function withCtes({ with: clause }: QueryNode, outer: ResolverScope): ResolverScope {
  const { grammar, resolved } = outer;
  const ctes = new Map(outer.ctes);
  const scope = { ...outer, ctes };
  const recursive = clause?.recursive || grammar.alwaysRecursive;
  const own = new Map<string, CteUse>();
  for (const cte of clause?.cte_tables ?? []) {
    const name = foldIdentifier(cte.alias.name, grammar);
    if (own.has(name)) throw new Problem('cte_defined_twice', { name });
    const use = createCteUse(cte, recursive ? scope : { ...outer, ctes: new Map(ctes) });
    own.set(name, use);
    ctes.set(name, use);
    resolved.ctes.push(use);
  }
  for (const use of own.values()) use.shape();
  return scope;
}

function createCteUse({ alias, query }: CteNode, scope: ResolverScope): CteUse {
  let started = false;
  let known: RelationShape | undefined;
  const anchors: RelationField[][][] = [];
  const rememberAnchor = ({ fields, blocks }: RelationShape): void => {
    const inputs = fields.map((field) => [field]);
    anchors.push(inputs);
    const standIns = fields.map(({ name, origins }, at) => ({ name, origins, passesOn: inputs[at] }));
    known = applyAlias({ fields: standIns, blocks }, alias, scope.grammar);
  };
  const shape = (): RelationShape => {
    if (known) return known;
    if (started) throw new Problem('cte_reads_itself', { name: alias.name.name });
    started = true;
    const whole = resolveQuery(query, scope, rememberAnchor);
    // The recursive part reads the rows that it adds, as well as those of the anchor.
    for (const inputs of anchors) for (const [at, field] of whole.fields.entries()) inputs[at]?.push(field);
    known = applyAlias(whole, alias, scope.grammar);
    return known;
  };
  return { declared: alias.name, mentions: [], shape };
}

function resolveBody(
  body: QueryBodyNode,
  scope: ResolverScope,
  query?: QueryNode,
  onAnchor?: (shape: RelationShape) => void,
): RelationShape {
  if (body.Select) return resolveSelect(body.Select, scope, query);
  if (body.Query) return resolveQuery(body.Query, scope, onAnchor);
  if (body.SetOperation) {
    const { op, set_quantifier } = body.SetOperation;
    const left = resolveBody(body.SetOperation.left, scope, undefined, onAnchor);
    onAnchor?.(left);
    const right = resolveBody(body.SetOperation.right, scope);
    const partnersOf = ({ name }: RelationField, at: number): RelationField[] =>
      right.fields.filter((other, index) => (set_quantifier.endsWith('ByName') ? other.name === name : index === at));
    const fields = left.fields.map((field, at) => ({
      name: field.name,
      passesOn: [field, ...partnersOf(field, at)],
      origins: [...new Set([...field.origins, ...(right.fields[at]?.origins ?? [])])],
    }));
    if (op !== 'Union' || set_quantifier !== 'All') recordUsage([...left.fields, ...right.fields], 'computed');
    return { fields, blocks: [...left.blocks, ...right.blocks] };
  }
  const rows = body.Values?.rows;
  resolveExpression(rows, { ...scope, block: scope.block ?? emptyBlock(scope) });
  const fields = (rows?.[0]?.content ?? []).map((_, at) => ({
    name: `column${at + 1}`,
    origins: [],
    computedBy: rows?.map(({ content }) => content?.[at]),
  }));
  return { fields, blocks: [] };
}

function resolveSelect(select: SelectNode, outer: ResolverScope, query: QueryNode | undefined): RelationShape {
  const block: SelectBlock = { ...emptyBlock(outer), select, query };
  const scope = { ...outer, block };
  scope.resolved.blocks.push(block);
  for (const joined of select.from ?? []) resolveJoins(joined, scope);
  // DuckDB's `FROM t` alone means `SELECT *`.
  for (const item of select.projection ?? [{ Wildcard: {} }]) {
    block.outputs.push(...resolveSelectItem(item, scope));
    checkColumnCount(block.outputs);
  }
  resolveExpression([select.selection, select.having, select.qualify, select.named_window], scope);
  block.groups = select.group_by.All
    ? block.outputs
    : groupByKeys(select).flatMap((key) => resolveKey(key, scope, false));
  recordKeyUsage(block.groups);
  resolveExpression(select.group_by.Expressions?.[1], scope);
  if (select.distinct === 'Distinct') recordKeyUsage(block.outputs);
  else if (typeof select.distinct === 'object')
    recordKeyUsage(select.distinct.On.flatMap((on) => resolveKey(on, scope, true)));
  return { fields: block.outputs, blocks: [block], inner: block };
}

/** A column does not affect the groups if its table's primary key is also a grouping key. */
function recordKeyUsage(keys: readonly RelationField[]): void {
  const origins = keys.flatMap((key) => (key.origins.length === 1 ? key.origins : []));
  const dependsOnPrimaryKey = ({ origins: [origin, ...others] }: RelationField): boolean => {
    const key = origin?.use.rowKey ?? [];
    const grouped = (name: string): boolean =>
      origins.some(({ use, column }) => use === origin?.use && column.name === name);
    return others.length === 0 && key.length > 0 && key.every(grouped);
  };
  recordUsage(
    keys.filter((key) => !dependsOnPrimaryKey(key)),
    'computed',
  );
}

function resolveJoins({ relation, joins = [] }: TableWithJoinsNode, scope: BlockScope): void {
  const { sources } = scope.block;
  resolveRelation(relation, scope);
  for (const { relation: joined, join_operator: operator } of joins) {
    const before = sources.length;
    resolveRelation(joined, scope);
    const [constraint] = Object.values(operator as object);
    if (constraint === 'Natural') {
      const [left, right] = [expandStar(sources.slice(0, before)), expandStar(sources.slice(before))];
      const shared = ({ name }: RelationField): boolean =>
        [left, right].every((side) => side.some((f) => f.name === name));
      recordUsage([...left, ...right].filter(shared), 'computed');
    } else resolveExpression(operator, scope);
    recordSharedColumns(constraint, scope);
  }
}

function recordSharedColumns(constraint: unknown, { block, grammar }: BlockScope): void {
  const right = block.sources.at(-1);
  if (!right) return;
  const listed = findNodes<IdentifierNode>((constraint as { Using?: unknown } | undefined)?.Using, 'Identifier');
  const names =
    constraint === 'Natural'
      ? right.fields.flatMap(({ name }) => name ?? [])
      : listed.map((name) => foldIdentifier(name, grammar));
  for (const name of names) {
    const left = block.sources.find((source) => source !== right && source.fields.some((field) => field.name === name));
    if (left) block.sharedColumns.push({ name, left, right });
  }
}

function resolveRelation(relation: RelationNode, scope: BlockScope): void {
  const { grammar, block } = scope;
  const { Table: table, Derived: derived, NestedJoin: nested } = relation;
  if (nested) {
    const before = block.sources.length;
    resolveJoins(nested.table_with_joins, scope);
    if (!nested.alias) return;
    // Under an alias the join can be read as one row.
    block.sources.push(
      applyAlias({ fields: expandStar(block.sources.slice(before)), blocks: [] }, nested.alias, grammar),
    );
  } else if (derived) {
    // DuckDB needs no LATERAL; elsewhere the engine refuses a reference that reaches sideways without it.
    const lateral = derived.lateral || grammar.parser === 'duckdb';
    const shape = resolveQuery(derived.subquery, lateral ? scope : { ...scope, block: block.outer });
    block.sources.push(applyAlias(shape, derived.alias, grammar));
  } else if (table && !table.args) {
    const [first, ...rest] = pathIdentifiers(table.name) as [IdentifierNode, ...IdentifierNode[]];
    const name = foldIdentifier(first, grammar);
    const cte = rest.length === 0 ? scope.ctes.get(name) : undefined;
    if (cte) {
      cte.mentions.push(table);
      block.sources.push(applyAlias({ ...cte.shape(), name }, table.alias, grammar));
    } else if (!(grammar.parser === 'mysql' && name === 'dual' && !first.quoted && rest.length === 0)) {
      resolveTable(table, scope);
    }
  } else {
    const call = table ?? relation.Function;
    const { alias, ...parts } = call ?? relation.UNNEST ?? relation.JsonTable ?? {};
    resolveExpression(parts, scope);
    block.sources.push(functionFromItem(call ? functionName(call) : 'unnest', parts, alias, grammar));
  }
}

function resolveTable(node: TableUse['node'], { grammar, block, resolved, findTable }: BlockScope): void {
  const path = pathIdentifiers(node.name);
  const found = findTable(path);
  const use = found && { ...found, node, block, usages: new Map(), whole: node.alias?.columns !== undefined };
  if (use) resolved.uses.push(use);
  const name = foldIdentifier(path.at(-1) as IdentifierNode, grammar);
  block.sources.push(
    applyAlias({ name, use, fields: use ? tableFields(use, grammar) : [], blocks: [] }, node.alias, grammar),
  );
}

function resolveSelectItem(item: SelectItemNode, scope: BlockScope): RelationField[] {
  const { grammar, block } = scope;
  const expr = selectItemExpr(item);
  if (expr) {
    const name = item.ExprWithAlias ? foldIdentifier(item.ExprWithAlias.alias, grammar) : impliedName(expr, grammar);
    return [{ name, expr, origins: [...new Set(resolveValue(expr, scope).flatMap((field) => field.origins))] }];
  }
  const [owner, options = item.Wildcard] = item.QualifiedWildcard ?? [];
  if (owner && !owner.ObjectName) throw new Problem('star_qualifier_invalid');
  const path = owner?.ObjectName && pathIdentifiers(owner.ObjectName);
  const fields = path ? resolveWholeRow(path, scope) : expandStar(block.sources);
  const excluded = findNodes<unknown>(options?.opt_exclude, 'name');
  const replaced = options?.opt_replace?.items ?? [];
  const isNamed = (field: RelationField, name: unknown): boolean => field.name === String(name).toLowerCase();
  resolveExpression(
    replaced.map((each) => each.expr),
    scope,
  );
  return fields
    .filter((field) => !excluded.some((name) => isNamed(field, name)))
    .map((field) => {
      const replacement = replaced.find((each) => isNamed(field, each.column_name.name));
      return replacement ? { name: field.name, origins: [], expr: replacement.expr } : field;
    });
}

/** A key of ORDER BY or GROUP BY may be the position or the alias of a result column. */
function resolveKey(expr: ExprNode, scope: BlockScope, aliasFirst: boolean): readonly RelationField[] {
  const { outputs } = scope.block;
  if (expr.Value?.literal === 'number') return outputs.slice(Number(expr.Value.text) - 1, Number(expr.Value.text));
  const name = aliasFirst && expr.Identifier && foldIdentifier(expr.Identifier, scope.grammar);
  const fields = outputs.filter((field) => field.name === name);
  return name && fields.length > 0 ? fields : resolveValue(expr, scope);
}

/** The fields that an expression passes on unchanged. Whatever else it reads counts as computed on. */
function resolveValue(expr: ExprNode, scope: BlockScope): readonly RelationField[] {
  const path = columnPath(expr);
  if (path) return resolveColumn(path, scope);
  if (expr.Subquery) return resolveQuery(expr.Subquery, scope).fields;
  resolveExpression(expr, scope);
  return [];
}

function resolveExpression(node: unknown, scope: BlockScope): void {
  const counted = (expr: ExprNode): false => {
    recordUsage(resolveValue(expr, scope), 'counted');
    return false;
  };
  visitReferences(node, scope.grammar, {
    column: (path) => recordUsage(resolveColumn(path, scope), 'computed'),
    row: (path) => recordUsage(resolveWholeRow(path, scope), 'computed'),
    subquery(query, onlyExistence) {
      const { fields } = resolveQuery(query, scope);
      if (!onlyExistence) recordUsage(fields, 'computed');
    },
    nullTest: counted,
    call(call) {
      const { args: [first, ...more] = [], duplicate_treatment: distinct, ...clauses } = call.args.List ?? {};
      const { Expr: operand, QualifiedWildcard: row } = typeof first?.Unnamed === 'object' ? first.Unnamed : {};
      if (functionName(call) !== 'count' || distinct || !(operand ?? row)) return true;
      resolveExpression([more, clauses, { ...call, args: {} }], scope);
      if (row) recordUsage(resolveWholeRow(pathIdentifiers(row), scope), 'counted');
      return operand ? counted(operand) : false;
    },
  });
}

function resolveColumn(
  path: readonly IdentifierNode[],
  { block, grammar, resolved, onReference }: BlockScope,
): readonly RelationField[] {
  const reference = resolveColumnReference(path, block, grammar);
  onReference?.(reference, block);
  resolved.references.set((path[0] as IdentifierNode).token, reference);
  return reference.fields;
}

function resolveWholeRow(path: readonly IdentifierNode[], scope: BlockScope): readonly RelationField[] {
  const row = wholeRowReference(
    path,
    findSourcesByName(foldIdentifier(path.at(-1) as IdentifierNode, scope.grammar), scope.block),
  );
  if (row) scope.resolved.references.set((path[0] as IdentifierNode).token, row);
  return row?.fields ?? resolveColumn(path, scope);
}

function impliedName(expr: ExprNode, grammar: SqlGrammar): string | undefined {
  const last = columnPath(expr)?.at(-1);
  if (last) return foldIdentifier(last, grammar);
  if (expr.Cast) return impliedName(expr.Cast.expr, grammar);
  return expr.Function && grammar.dotCallsFunction ? functionName(expr.Function) : undefined;
}
