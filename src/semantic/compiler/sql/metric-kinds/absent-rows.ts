import { throwProblem } from '../../../../base/problem.js';
import { findJoinPath, toOneSteps } from '../../../join-path.js';
import { findPathToDimension } from '../../../metrics/metric-capabilities.js';
import type { AbsentRows, Dimension, MetricPart } from '../../../model.js';
import type { ResolvedFilter } from '../../plan.js';
import type { MetricRowSet } from '../../row-sets.js';
import { writeAntiJoin } from '../conditions.js';
import type { JoinBuilder, SqlWriteContext } from '../join-builder.js';
import { writeIdentifier } from '../syntax/identifiers.js';
import { asSubquery, type SelectClauses, withSqlAlias, writeSelect } from '../syntax/select.js';

export type PassWriter = (part: MetricPart, rowSet: MetricRowSet, groups: readonly Dimension[]) => SelectClauses;

/**
 * Whether a filter is on the part's own rows. In "customers in the East without orders of books", the region is, and
 * the category is on the absent rows.
 */
export function isOwnFilter(part: MetricPart, { on }: ResolvedFilter<Dimension>, { model }: SqlWriteContext): boolean {
  return (
    !part.absent ||
    (on.timePart ? part.time !== undefined : toOneSteps(findPathToDimension(model, part, on)) !== undefined)
  );
}

/** Keeps the part's rows at which none of the absent rows point. */
export function writeAbsenceCondition(
  own: MetricPart,
  { part, inPeriod }: AbsentRows,
  {
    rowSet,
    scope,
    writePass,
  }: { readonly rowSet: MetricRowSet; readonly scope: JoinBuilder; readonly writePass: PassWriter },
  writeContext: SqlWriteContext,
): string {
  const step = toOneSteps(findJoinPath(writeContext.model, part.table, own.table))?.at(-1);
  if (!step) throwProblem('absence_unrelated', { metric: own.name, other: part.name });
  const keys = step.columns.map((column): Dimension => {
    const sql = writeIdentifier(column, writeContext.dialect);
    return { name: column, names: [column], table: step.from, sql, reads: [], values: {} };
  });
  const filters = rowSet.filters.filter((filter) => !isOwnFilter(own, filter, writeContext));
  const select = writePass(part, { period: inPeriod ? rowSet.period : null, filters, firstMonth: 1 }, keys);
  const names = keys.map((_, index) => `absent_key_${index + 1}`);
  const query = writeSelect({
    ...select,
    columns: names.map((name, index) => withSqlAlias(select.columns[index] ?? '', name)),
    // Someone with one order has rows, but is no repeat buyer.
    having: part.per ? [`${select.columns.at(-1)} > 0`] : [],
  });
  const on = step.references.map(
    (column, index) => [scope.columnWriter([])({ table: own.table, column }), names[index] ?? ''] as const,
  );
  return writeAntiJoin(asSubquery(query), on, scope, writeContext);
}
