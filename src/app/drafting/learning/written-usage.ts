import { groupBy } from '../../../base/group-by.js';
import { columnEqualities } from '../../../checks/joins/cardinality.js';
import { traceToStoredColumn } from '../../../checks/sql-analysis/column-uses.js';
import { rowConditions } from '../../../checks/sql-analysis/select-blocks.js';
import { type ColumnOrigin, getColumnOrigin, type SelectBlock } from '../../../sql/resolver/resolved-query.js';
import type { ColumnRef } from '../../../sql/schema.js';
import { type ExprNode, type FunctionCallNode, findNodes, functionName } from '../../../sql/tree.js';
import type { JoinHint } from '../profiling/infer-joins.js';
import { findRowFlag } from '../profiling/row-flags.js';
import { hasNameMatching } from '../profiling/sampled-table.js';
import type { TableOutline } from '../profiling/table-outline.js';
import { type CodeCondition, isStatus } from '../row-filters.js';
import type { WrittenSelect } from './read-statements.js';

/** The pairs of columns that the queries join on. */
export function listWrittenJoins(selects: readonly WrittenSelect[]): JoinHint[] {
  return selects.flatMap(({ block }) =>
    columnEqualities(block).flatMap((uses): JoinHint[] => {
      const [left, right] = uses.map((use) => traceToStoredColumn(use, block));
      if (!left || !right) return [];
      return [
        [
          { table: left.table.name, column: left.column.name },
          { table: right.table.name, column: right.column.name },
        ],
      ];
    }),
  );
}

/** The columns that sums and counts are filtered on, once for each query. A table's time is the commonest date here. */
export function listFilteredColumns(selects: readonly WrittenSelect[]): ColumnRef[] {
  return selects
    .filter(({ block }) => findAggregates(block.select.projection).length > 0)
    .flatMap(({ block }) => {
      const origins = findOrigins(block.select.selection, block);
      return [...groupBy(origins, ({ column }) => column)].flatMap(([column, [first]]) =>
        first ? { table: first.use.table.name, column: column.name } : [],
      );
    });
}

export function findAggregates(node: unknown): FunctionCallNode[] {
  return findNodes<FunctionCallNode>(node, 'Function').filter((call) => /^(sum|count|avg)$/.test(functionName(call)));
}

/** The table columns that a node reads. */
export function findOrigins(node: unknown, { statement }: SelectBlock): ColumnOrigin[] {
  return findNodes<number>(node, 'token').flatMap((token) => {
    const { source, fields } = statement.references.get(token) ?? {};
    return (source?.use && fields?.[0]?.origins[0]) || [];
  });
}

/**
 * Reads `status IN (2, 3)` and the like, on a column that says what kind of row it is. A value is taken only if it is
 * one of the column's few codes, so nothing private that a query held is ever kept.
 */
export function readCodeCondition(
  condition: ExprNode,
  block: SelectBlock,
  owner: TableOutline,
): CodeCondition | undefined {
  const { BinaryOp: test, In: among } = condition;
  const origin = getColumnOrigin(test?.left ?? among?.expr, block.statement);
  const field = owner.ordinaryFields.find(({ column }) => column === origin?.column);
  if (!field || findRowFlag(field) || !(isStatus(field) || hasNameMatching(field, /\b(type|kind)$|类型$/)))
    return undefined;
  const operands = test ? [test.right] : (among?.target.List ?? []);
  // PostgreSQL writes a view's text literals with a cast.
  const codes = operands
    .map((each) => (each.Cast?.expr ?? each).Value)
    .map((value) => (value?.literal === 'keyword' ? undefined : value?.text));
  const listed = [...(field.profile?.values ?? []), ...field.codeLabels.keys()];
  const isCode = (code: string | undefined): code is string =>
    code !== undefined && (listed.includes(code) || (listed.length > 0 && /^-?\d{1,2}$/.test(code)));
  if (codes.length === 0 || !codes.every(isCode)) return undefined;
  if (among || test?.op === 'Eq' || test?.op === 'NotEq')
    return { field, codes: codes.toSorted(), excludes: Boolean(among?.negated) || test?.op === 'NotEq' };
  const limit = Number(codes[0]);
  const passes = new Map<unknown, (code: number) => boolean>([
    ['Gt', (code) => code > limit],
    ['GtEq', (code) => code >= limit],
    ['Lt', (code) => code < limit],
    ['LtEq', (code) => code <= limit],
  ]).get(test?.op);
  const kept =
    passes && field.column.type === 'number' ? [...new Set(listed)].filter((code) => passes(Number(code))) : [];
  return kept.length > 0 ? { field, codes: kept.sort(), excludes: false } : undefined;
}

/**
 * The statuses that the company counts in a table: the commonest condition of its reports, or else of its views or its
 * history. One that drops most rows is about something else, such as cancellations.
 */
export function learnStatusConditions(selects: readonly WrittenSelect[], owner: TableOutline): CodeCondition[] {
  const keepsMost = ({ field, codes, excludes }: CodeCondition): boolean =>
    2 * field.values.filter((value) => codes.includes(value) !== excludes).length > field.values.length;
  const written = selects.flatMap(({ block, origin }) => {
    if (origin === 'history' && findAggregates(block.select.projection).length === 0) return [];
    const conditions = rowConditions(block)
      .flatMap((each) => readCodeCondition(each, block, owner) ?? [])
      .filter((each) => isStatus(each.field) && keepsMost(each));
    return conditions.length > 0 ? { origin, conditions } : [];
  });
  const trusted = written.filter(({ origin }) => origin === written[0]?.origin);
  // `<> 9` and `IN (2, 3)` may be the same rows.
  const keptBy = ({ field, codes, excludes }: CodeCondition): unknown => [
    field.column.name,
    field.profile?.values.filter((value) => codes.includes(value) !== excludes),
  ];
  const [best, next] = [...groupBy(trusted, ({ conditions }) => JSON.stringify(conditions.map(keptBy))).values()].sort(
    (a, b) => b.length - a.length,
  );
  return best?.length === next?.length ? [] : (best?.[0]?.conditions ?? []);
}
