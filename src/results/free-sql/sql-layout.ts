import { containsAggregate, findOutsideSubqueries } from '../../checks/sql-analysis/expressions.js';
import type { SemanticModel } from '../../semantic/model.js';
import { findTableModel } from '../../semantic/model-lookup.js';
import { traceColumnInputs, traceColumnSources } from '../../sql/resolver/column-sources.js';
import type { RelationField, ResolvedSql, SelectBlock } from '../../sql/resolver/resolved-query.js';
import type { Result } from '../../sql/result.js';
import { conjuncts, type ExprNode, findNodes, groupByKeys } from '../../sql/tree.js';
import { describeColumns } from '../describe-columns.js';

/** What kind of rows a statement gives, where that changes how they are shown. `fields` are those of its columns. */
export function findSqlLayout(
  result: Result,
  fields: readonly RelationField[],
  resolved: ResolvedSql,
  model: SemanticModel,
): Result['layout'] {
  const columns = describeColumns(result);
  const labels = columns.filter(({ role }) => role !== 'measure');
  const isTime = ({ origins }: Pick<RelationField, 'origins'>): boolean =>
    origins.some(
      ({ use, column }) =>
        column.type.startsWith('date') ||
        model.tables.some(({ time }) => time?.table === use.table.name && time.column === column.name),
    );
  const isAggregated = (field: RelationField): boolean =>
    traceColumnInputs(field, resolved).some(({ expr }) => expr && containsAggregate(expr, outer));
  const outer = resolved.blocks.find(({ query }) => query === resolved.query) ?? (resolved.blocks[0] as SelectBlock);

  if (!fields.some(isAggregated) && groupByKeys(outer.select).length === 0) {
    const identifiesEvent = fields.some(({ origins }) =>
      origins.some(({ use: { table }, column }) => {
        const entry = findTableModel(model, table.name);
        return (
          entry?.time && (entry.title === column.name || (column.type !== 'date' && entry.key.join() === column.name))
        );
      }),
    );
    const hasId = labels.some(({ nature }) => nature === 'id');
    const isRecords = labels.length > 2 || (identifiesEvent && hasId) || (hasId && labels.length > 1);
    return isRecords && result.rows.length > 1 ? 'records' : undefined;
  }

  // "This month" and "last month", from a CASE on a date.
  const namesPeriods = labels.some(({ index, role }) => {
    const field = fields[index] as RelationField;
    const hasCase = traceColumnInputs(field, resolved).some(({ expr }) => expr?.Case);
    return role !== 'time' && hasCase && isTime(traceColumnSources(field, resolved));
  });
  if (namesPeriods) return 'periods';

  const testsFigure = (condition: ExprNode): boolean =>
    ['Lt', 'LtEq', 'Gt', 'GtEq'].includes(String(condition.BinaryOp?.op)) &&
    (containsAggregate(condition, outer) ||
      findNodes<number>(condition, 'token').some((token) => resolved.references.get(token)?.fields.some(isAggregated)));
  const conditions = [outer.select.having, outer.select.selection].flatMap(conjuncts);
  const isLimited = ['limit_clause', 'fetch'].some((key) => findOutsideSubqueries(resolved.query, key).length > 0);
  return !isLimited && conditions.some(testsFigure) ? 'matches' : undefined;
}
