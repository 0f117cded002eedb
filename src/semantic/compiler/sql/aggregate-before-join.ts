import { isCall, isKeywordPiece, parseModelExpression } from '../../expression.js';
import type { JoinStep } from '../../join-path.js';
import type { Dimension, MetricPart } from '../../model.js';
import { findTableModel, tableHasTime } from '../../model-lookup.js';
import { columnByRef } from '../../schema-lookup.js';
import { type Grouping, requireJoinPath } from '../plan.js';
import type { AggregationPass } from './aggregation-pass.js';
import { writeGroupKey } from './dimension-sql.js';
import { writePlainGrouping } from './grouping-sets.js';
import { type SqlWriteContext, selectFrom } from './join-builder.js';
import { canSharePass } from './shared-pass.js';
import { writeIdentifier } from './syntax/identifiers.js';
import { asSubquery, type SelectClauses, withSqlAlias, writeSelect } from './syntax/select.js';

/**
 * Adds up the table's rows by their foreign keys, and only then joins the tables that name the groups. The engine
 * then looks up each store once, and not once for each sale. Undefined where that would not help.
 */
export function aggregateBeforeJoin(
  pass: AggregationPass,
  groups: readonly Grouping[],
  writeContext: SqlWriteContext,
  writePass: (groups: readonly Grouping[]) => SelectClauses,
): SelectClauses | undefined {
  const { model, dialect } = writeContext;
  const [part] = pass.metrics;
  const { table } = part;
  // The guard reads a table that has a filter through a subquery, which MariaDB would copy if it were nested.
  if (!dialect.aggregatesBeforeJoins || findTableModel(model, table)?.filter) return undefined;
  if (!canSharePass(pass, groups, writeContext) || !pass.metrics.every((each) => addsUp(each, writeContext)))
    return undefined;

  const pathTo = (group: Grouping): readonly JoinStep[] =>
    typeof group === 'string' ? [] : requireJoinPath(model, part, group, 'grouped');
  const steps = groups.flatMap((group) => pathTo(group).slice(0, 1));
  if (steps.length === 0 || !steps.every((step) => leadsToLookupTable(step, writeContext))) return undefined;

  const own = groups.filter((group) => pathTo(group).length === 0);
  const foreignKeys = [...new Set(steps.flatMap(({ columns }) => columns))];
  const inner = writePass([
    ...foreignKeys.map(
      (name): Dimension => ({ name, names: [], table, sql: dialect.quoteName(name), values: {}, reads: [] }),
    ),
    ...own,
  ]);
  // A filter or a value already needs a join for each row.
  if (inner.from.length > 1) return undefined;

  const names = inner.columns.map((_, at) => foreignKeys[at] ?? `subtotal_${at - foreignKeys.length + 1}`);
  const columns = inner.columns.map((column, at) => withSqlAlias(column, writeIdentifier(names[at] ?? '', dialect)));
  const subtotals = asSubquery(writeSelect({ ...inner, columns }));
  return selectFrom(
    table,
    writeContext,
    (scope) => {
      const read = (column: string = ''): string => scope.columnWriter([])({ table, column });
      const keys = groups.map((group) =>
        typeof group === 'string' || own.includes(group)
          ? read(names[foreignKeys.length + own.indexOf(group)])
          : writeGroupKey(group, { writeColumn: scope.columnWriter(pathTo(group)) }, writeContext),
      );
      const values = names.slice(foreignKeys.length + own.length).map((name) => `SUM(${read(name)})`);
      return { columns: [...keys, ...values], groupBy: writePlainGrouping(keys).groupBy };
    },
    subtotals,
  );
}

/** Whether the part is one SUM or COUNT, so that the sum of its subtotals is its exact value. */
function addsUp({ sql, table, timeRule, isZeroWhenEmpty }: MetricPart, writeContext: SqlWriteContext): boolean {
  const [call, ...rest] = parseModelExpression(sql, table, writeContext);
  return (
    timeRule.kind === 'within' &&
    Boolean(isZeroWhenEmpty) &&
    rest.length === 0 &&
    call?.kind === 'call' &&
    isCall(call, 'sum', 'count') &&
    !isKeywordPiece(call.inside[0], 'distinct')
  );
}

/**
 * A table with no time of its own, such as stores, is taken to be the smaller one. Text keys are left alone, since
 * grouping and joining may compare them under different collations.
 */
function leadsToLookupTable({ from, columns, to }: JoinStep, { model, schema }: SqlWriteContext): boolean {
  return (
    tableHasTime(model, from) &&
    !tableHasTime(model, to) &&
    columns.every((column) => columnByRef(schema, { table: from, column }).type === 'number')
  );
}
