import { hasSqlFeature } from '../../../sql/grammar.js';
import type { ResultColumn } from '../../../sql/result.js';
import { metricParts } from '../../metrics/metric-parts.js';
import type { Metric } from '../../model.js';
import { type Grouping, isMetric, type MetricQueryPlan, shownMetrics } from '../plan.js';
import type { MetricRowSets } from '../row-sets.js';
import { writeComparison } from './conditions.js';
import type { SqlWriteContext } from './join-builder.js';
import { isDividedByDays, withDailyAverages } from './metric-kinds/daily-average.js';
import { stripOuterParentheses } from './metric-sql.js';
import { buildOutputColumns, currentValueSql, type OutputColumn, type StatementContext } from './outputs.js';
import { createStatementAliases } from './syntax/aliases.js';
import { partitionSortKeys, rankingSortKeys, type SortExpression, writeOrderBy } from './syntax/order-by.js';
import {
  defineStage,
  isColumnReference,
  type SelectClauses,
  withSqlAlias,
  writeSelect,
  writeStatement,
} from './syntax/select.js';
import { aliasShadowsColumn, buildGroupTotals, wrapTotalsInCte } from './totals.js';
import { joinRanks } from './without-windows.js';

type FieldWriter = (item: Metric | Grouping) => string;

interface MetricStatement {
  readonly sql: string;
  readonly columns: ResultColumn[];
  /** The column index of each selected metric. */
  readonly metricColumnIndexes: ReadonlyMap<string, number>;
}

/**
 * Writes one plain SELECT if possible, and otherwise a CTE for each stage. With `includeRank`, a ranking within groups
 * returns each row's rank as the last column.
 */
export function buildMetricStatement(
  plan: MetricQueryPlan,
  rowSets: MetricRowSets,
  writeContext: SqlWriteContext,
  includeRank: boolean = false,
): MetricStatement {
  const { query, groups, limitPartitions } = plan;
  const aliases = createStatementAliases(plan, writeContext);
  const allRowSets = [rowSets.current, ...rowSets.compared, rowSets.whole].filter((rowSet) => rowSet !== undefined);
  const raw = buildGroupTotals(plan, [...allRowSets, ...(rowSets.wholePeriod ?? [])], aliases, writeContext);
  const isPlain =
    raw.select.columns.length > 0 &&
    !metricParts(plan.requiredMetrics).some(isDividedByDays) &&
    !(query.share || query.running || limitPartitions.length > 0) &&
    !(
      writeContext.dialect.nullsSort === 'lowest' &&
      groups.some((group) => aliasShadowsColumn(raw, group, aliases, writeContext))
    );
  const totals = isPlain
    ? raw
    : withDailyAverages(wrapTotalsInCte(raw, plan, allRowSets, aliases, writeContext), plan, rowSets, writeContext);
  const statement = { plan, rowSets, totals, aliases, writeContext };
  const outputs = buildOutputColumns(statement);
  const [select, ...ctes] = isPlain ? [plainSelect(outputs, statement)] : stagedSelect(outputs, statement, includeRank);
  return {
    sql: writeStatement(writeSelect(select), [...totals.ctes, ...ctes]),
    columns: outputs.map(({ column }) => column),
    metricColumnIndexes: new Map(
      shownMetrics(plan).map((metric) => [
        metric.name,
        outputs.findIndex(({ alias }) => alias === aliases.sqlName(metric)),
      ]),
    ),
  };
}

function plainSelect(outputs: readonly OutputColumn[], statement: StatementContext): SelectClauses {
  const { totals, aliases } = statement;
  const writeField: FieldWriter = (item) =>
    isMetric(item) || isColumnReference(totals.key(item)) ? currentValueSql(item, statement) : aliases.sqlName(item);
  return {
    ...totals.select,
    columns: outputs.map(({ sql, alias }) => withSqlAlias(sql, alias)),
    having: valueConditions(writeField, statement),
    orderBy: finalOrder(writeField, statement),
    limit: rowLimitClause(statement),
  };
}

/** Shares and running totals are worked out before any row is dropped, and ranks after. */
function stagedSelect(
  outputs: readonly OutputColumn[],
  statement: StatementContext,
  includeRank: boolean,
): [SelectClauses, ...(readonly [string, string])[]] {
  const { plan, totals, aliases, writeContext } = statement;
  const { query, limitPartitions } = plan;
  const ctes: (readonly [string, string])[] = [];
  let select: SelectClauses = { ...totals.select, columns: outputs.map(({ sql, alias }) => withSqlAlias(sql, alias)) };
  let writeField: FieldWriter = (item) => currentValueSql(item, statement);
  const wrapInCte = (preferredName: string, extra: readonly string[]): void => {
    const inner = writeSelect({ ...select, columns: [...select.columns, ...extra] });
    const stage = defineStage(aliases.newCte(preferredName), inner, writeContext.dialect);
    ctes.push(...stage.ctes);
    select = { from: [stage.from], columns: outputs.map(({ alias }) => alias) };
    writeField = (item) => aliases.sqlName(item);
  };

  if ((query.share || query.running) && plan.valueFilters.length > 0) {
    const unshown = plan.requiredMetrics.filter(
      (metric) => !outputs.some(({ alias }) => alias === aliases.sqlName(metric)),
    );
    wrapInCte(
      'measured',
      unshown.map((metric) => withSqlAlias(stripOuterParentheses(writeField(metric)), aliases.sqlName(metric))),
    );
  }
  select = { ...select, where: valueConditions(writeField, statement) };
  if (limitPartitions.length === 0)
    return [{ ...select, orderBy: finalOrder(writeField, statement), limit: rowLimitClause(statement) }, ...ctes];

  const sortable = (by: Metric | Grouping): SortExpression => ({
    name: writeField(by),
    nullable: mayBeNull(by) ? writeField(by) : undefined,
  });
  const rankColumn = aliases.newColumn('place');
  const ranking = writeOrderBy(rankingSortKeys(plan), sortable, writeContext.dialect).join(', ');
  const partition = limitPartitions.map(writeField);
  const keys = plan.groups.map(writeField);
  const { from, rank } = hasSqlFeature(writeContext.dialect.grammar, 'window functions')
    ? { from: select.from, rank: `ROW_NUMBER() OVER (PARTITION BY ${partition.join(', ')} ORDER BY ${ranking})` }
    : joinRanks(select, { partition, keys, orderBy: ranking, limit: query.limit ?? 0 }, aliases);
  select = { ...select, from };
  wrapInCte('ranked', [`${rank} AS ${rankColumn}`]);
  const orderBy = [...writeOrderBy(partitionSortKeys(plan), sortable, writeContext.dialect), rankColumn];
  const columns = includeRank ? [...select.columns, rankColumn] : select.columns;
  return [{ ...select, columns, where: [`${rankColumn} <= ${query.limit}`], orderBy }, ...ctes];
}

function valueConditions(writeField: FieldWriter, { plan, writeContext }: StatementContext): string[] {
  return plan.valueFilters.map(({ on, filter }) =>
    writeComparison(writeField(on), on.valueColumn?.type ?? 'number', filter, writeContext),
  );
}

function finalOrder(writeField: FieldWriter, { plan, aliases, writeContext }: StatementContext): string[] {
  const sortable = (by: Metric | Grouping): SortExpression => ({
    name: isMetric(by) && !plan.selectedMetrics.includes(by) ? writeField(by) : aliases.sqlName(by),
    nullable: mayBeNull(by) ? writeField(by) : undefined,
  });
  return writeOrderBy(rankingSortKeys(plan), sortable, writeContext.dialect);
}

function mayBeNull(item: Metric | Grouping): boolean {
  return !(isMetric(item) && item.isZeroWhenEmpty);
}

function rowLimitClause({ plan: { query }, writeContext }: StatementContext): string | undefined {
  return query.limit === undefined ? undefined : writeContext.dialect.limitClause(query.limit);
}
