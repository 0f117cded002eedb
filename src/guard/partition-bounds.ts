import { ignoreProblem } from '../base/problem.js';
import { type Dialect, typedLiteral } from '../sql/dialect.js';
import { findColumn } from '../sql/names.js';
import { parseSqlExpression } from '../sql/parser/parse.js';
import { getColumnOrigin, type ResolvedSql, type TableUse } from '../sql/resolver/resolved-query.js';
import type { ColumnRef, DatePartitioning, Table } from '../sql/schema.js';
import { argumentExprs, columnPath, type ExprNode, functionName, selectItemExpr } from '../sql/tree.js';
import { visitReferences } from '../sql/visit-references.js';
import type { RowCondition } from './policy.js';
import type { TableExposure } from './table-exposure.js';

interface BoundTest {
  isPartitionColumn(expr: ExprNode): boolean;
  /** Whether the value is the same for every row. */
  isFixed(expr: ExprNode): boolean;
}

/** Limits each partitioned table that the statement leaves unbounded to its latest partitions, and names the first. */
export function boundPartitions(
  exposed: readonly TableExposure[],
  resolved: ResolvedSql,
  dialect: Dialect,
): { exposures: TableExposure[]; unbounded?: ColumnRef } {
  let unbounded: ColumnRef | undefined;
  const exposures = exposed.map((exposure) => {
    const { use, policy } = exposure;
    const { partitioning, name } = use.table;
    if (!partitioning || isBounded(exposure, partitioning.column, resolved)) return exposure;
    unbounded ??= { table: name, column: partitioning.column };
    const recent = recentPartitionsSql(use.table, partitioning, dialect);
    const sql = policy.filter === true ? recent : `${policy.filter.sql()} AND ${recent}`;
    return { ...exposure, policy: { ...policy, filter: { key: sql, sql: () => sql } } };
  });
  return { exposures, unbounded };
}

function recentPartitionsSql(table: Table, { column, recentFrom }: DatePartitioning, dialect: Dialect): string {
  const type = findColumn(table, column)?.type;
  return `${dialect.quoteName(column)} >= ${type === 'number' ? recentFrom : typedLiteral(recentFrom, type, dialect)}`;
}

function isBounded({ use, policy }: TableExposure, column: string, resolved: ResolvedSql): boolean {
  const { select, sources } = use.block;
  const test: BoundTest = {
    isPartitionColumn(expr) {
      const origin = getColumnOrigin(expr, resolved);
      return origin?.use === use && origin.column.name === column;
    },
    isFixed: (expr) => readsNoColumn(expr, resolved),
  };
  const outputs = select.projection?.map(selectItemExpr) ?? [undefined];
  // The first or last partition has to be found before it can be named.
  const findsEnds = sources.length === 1 && use.usages.size === 1 && outputs.every((expr) => isExtreme(expr, test));
  return (
    findsEnds ||
    [select.selection, ...filteringJoinConditions(use)].some((condition) => bounds(condition, test)) ||
    (policy.filter !== true && filterBounds(policy.filter, column, resolved))
  );
}

/** The semantic model's filter may name the partitions, as it does for a table of daily snapshots. */
function filterBounds(filter: RowCondition, column: string, resolved: ResolvedSql): boolean {
  return bounds(ignoreProblem(() => parseSqlExpression(filter.sql(), resolved.grammar))?.expr, {
    isPartitionColumn: (expr) => columnPath(expr)?.at(-1)?.name.toLowerCase() === column.toLowerCase(),
    isFixed: (expr) => readsNoColumn(expr, resolved),
  });
}

/** The ON of an outer join removes rows only from the side that is filled with NULL. */
function filteringJoinConditions({ block, node }: TableUse): ExprNode[] {
  return (block.select.from ?? [])
    .flatMap(({ joins = [] }) => joins)
    .flatMap(({ relation, join_operator: operator }) => {
      const [[kind, constraint] = ['']] = Object.entries(operator as Record<string, { On?: ExprNode }>);
      const filters = /^(Join|Inner)$/.test(kind) || (kind.startsWith('Left') && relation.Table === node);
      return (filters && constraint?.On) || [];
    });
}

/** An upper bound alone leaves all the history to read. */
function bounds(condition: ExprNode | undefined, test: BoundTest): boolean {
  const { Nested: nested, BinaryOp: binary, Between: between, In: inList } = condition ?? {};
  if (nested) return bounds(nested, test);
  if (between) return !between.negated && test.isPartitionColumn(between.expr) && test.isFixed(between.low);
  if (inList)
    return !inList.negated && test.isPartitionColumn(inList.expr) && (inList.target.List ?? []).every(test.isFixed);
  if (!binary) return false;
  const { left, op, right } = binary;
  if (op === 'And') return bounds(left, test) || bounds(right, test);
  if (op === 'Or') return bounds(left, test) && bounds(right, test);
  const isAbove = (column: ExprNode, value: ExprNode): boolean => test.isPartitionColumn(column) && test.isFixed(value);
  return (
    (/^(Eq|Gt|GtEq)$/.test(String(op)) && isAbove(left, right)) ||
    (/^(Eq|Lt|LtEq)$/.test(String(op)) && isAbove(right, left))
  );
}

function isExtreme(expr: ExprNode | undefined, test: BoundTest): boolean {
  const call = expr?.Function;
  return (
    !!call && !call.over && /^m(in|ax)$/.test(functionName(call)) && argumentExprs(call).every(test.isPartitionColumn)
  );
}

function readsNoColumn(expr: ExprNode, { grammar }: ResolvedSql): boolean {
  let reads = false;
  visitReferences(expr, grammar, {
    column([first]) {
      reads ||= !/^current_(date|timestamp)$/i.test(first?.name ?? '');
    },
  });
  return !reads;
}
