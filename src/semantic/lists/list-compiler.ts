import { ignoreProblem, throwProblem } from '../../base/problem.js';
import type { Result, ResultColumn } from '../../sql/result.js';
import { metricCompiler } from '../compiler/metric-compiler.js';
import { normalizePeriod } from '../compiler/row-sets.js';
import type { CompileContext } from '../compiler/sql/join-builder.js';
import { asSubquery, lineBreakMarker, writeSelect, writeStatement } from '../compiler/sql/syntax/select.js';
import type { SemanticModel } from '../model.js';
import type { MetricQuery } from '../queries/metric-query.js';
import type { CompiledQuery, QueryCompiler } from '../queries/query-compiler.js';
import { findByName } from '../queries/query-fields.js';
import { applyScales } from '../shown-values.js';
import { describeList, findListedTable } from './describe-list.js';
import type { ListQuery } from './list-query.js';
import { buildListSelect } from './list-sql.js';
import { findListTime, listLookupMetrics, planList } from './plan-list.js';

export const listCompiler: QueryCompiler<ListQuery> = {
  compile: compileList,
  describe: describeList,
  timeSources(query, model) {
    if (!query.period) return [];
    const figures = lookupMetricQuery(query, model);
    if (figures) return metricCompiler.timeSources(figures, model);
    // Another date, such as the day that a contract ends, says nothing of loads.
    const time = !query.timeColumn && findListTime(query, findListedTable(query, model), model);
    return time ? [{ time }] : [];
  },
  needsDataEnds: () => false,
  parts: ({ table, columns = ['details'], metric, timeColumn, order, limit, withMetrics }) => ({
    shows: [{ table }, ...columns, ...(order ? [order.by] : []), ...(withMetrics ? [{ withMetrics }] : [])],
    narrows: [...(metric ? [{ metric }] : []), ...(limit ? [{ limit, order }] : [])],
    readsOutside: timeColumn,
  }),
};

/** The metrics of a look-up, as a query of their own. Undefined if it asks for none, or none fits. */
export function lookupMetricQuery(query: ListQuery, model: SemanticModel): MetricQuery | undefined {
  const { withMetrics, period, filters = [] } = query;
  if (!withMetrics) return undefined;
  const [filter] = filters;
  const dimension = filters.length === 1 && filter?.op === 'in' && findByName(filter.field, model.dimensions);
  if (!dimension) throwProblem('lookup_needs_name');
  const metrics = listLookupMetrics(dimension, period !== undefined, model).map(({ name }) => name);
  return metrics.length > 0 ? { metrics, period, filters } : undefined;
}

function compileList(query: ListQuery, context: CompileContext): CompiledQuery {
  const plan = planList(query, context);
  const period = query.withMetrics ? null : normalizePeriod(query.period);
  const { select, columns } = buildListSelect(plan, period, { ...context, tables: new Set() });
  const rows = writeSelect({ ...select, limit: query.limit ? context.dialect.limitClause(query.limit) : '' });
  const figures = compileLookupMetrics(query, context);
  const sql = writeStatement(
    figures
      ? writeSelect({
          columns: ['*'],
          from: [
            `${asSubquery(rows)} AS listed`,
            `CROSS JOIN (${lineBreakMarker}${figures.sql}${lineBreakMarker}) AS figures`,
          ],
        })
      : rows,
  );
  const { counted } = plan;
  return {
    sql,
    fetchSql: sql,
    period: figures?.period ?? period,
    limited: query.limit !== undefined,
    definitions: figures?.definitions ?? (counted?.filter ? [{ names: counted.names, sql: counted.filter }] : []),
    finish: (result) => finishList(result, columns, figures),
  };
}

/** A metric that cannot be computed for the period is left out, since none was asked for by name. */
function compileLookupMetrics(query: ListQuery, context: CompileContext): CompiledQuery | undefined {
  const all = lookupMetricQuery(query, context.model);
  const metrics = all?.metrics.filter((name) =>
    ignoreProblem(() => metricCompiler.compile({ ...all, metrics: [name] }, context)),
  );
  return metrics?.length ? metricCompiler.compile({ ...all, metrics }, context) : undefined;
}

function finishList(result: Result, listed: readonly ResultColumn[], figures: CompiledQuery | undefined): Result {
  const countAt = listed.length;
  const totalRows = Number(result.rows[0]?.[countAt] ?? 0);
  // The figures are for the name, so rows that share it have none of their own.
  const added =
    totalRows === 1
      ? figures?.finish({
          ...result,
          columns: result.columns.slice(countAt + 1),
          rows: result.rows.map((row) => row.slice(countAt + 1)),
        })
      : undefined;
  // Only the engine knows the type of a dimension that is an expression.
  const columns = listed.map((column, at) =>
    column.type === 'text' ? { ...column, type: result.columns[at]?.type ?? 'text' } : column,
  );
  const rows = applyScales({ ...result, columns, rows: result.rows.map((row) => row.slice(0, countAt)) }).rows;
  return {
    ...result,
    layout: 'records',
    totalRows,
    columns: [...columns, ...(added?.columns ?? [])],
    rows: added ? rows.map((row, at) => [...row, ...(added.rows[at] ?? [])]) : rows,
  };
}
