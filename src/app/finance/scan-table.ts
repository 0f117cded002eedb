import { Problem } from '../../base/problem.js';
import { selectFrom } from '../../semantic/compiler/sql/join-builder.js';
import { writeSelect, writeStatement } from '../../semantic/compiler/sql/syntax/select.js';
import { periodConditions } from '../../semantic/compiler/sql/time.js';
import { parseModelExpression, writeExpression } from '../../semantic/expression.js';
import type { MetricPart } from '../../semantic/model.js';
import { findTableModel } from '../../semantic/model-lookup.js';
import type { Cell } from '../../sql/result.js';
import type { Table } from '../../sql/schema.js';
import { addDays } from '../../text/periods/days.js';
import type { PeriodOccurrence } from '../../text/periods/period.js';
import { listMeasures, type ScanMeasure } from './amount-choices.js';
import { columnFacets, metricFilterFacets, type ScanFacet, tableFilterFacets } from './facets.js';
import type { ModelReader } from './model-reader.js';
import { findReachedTables, findTimeColumns } from './search-columns.js';
import { findTimeWindows, type TimeWindow } from './time-windows.js';

/** One table's sums, grouped finely enough to work out any of the definitions that are searched. */
export interface TableScan {
  readonly table: Table;
  /** The definition that the search starts from, if it is on this table. */
  readonly part?: MetricPart;
  readonly windows: readonly TimeWindow[];
  readonly facets: readonly ScanFacet[];
  readonly measures: readonly ScanMeasure[];
  readonly groups: readonly ScanGroup[];
}

export interface ScanGroup {
  /** By window, then by period. */
  readonly isInPeriod: readonly (readonly boolean[])[];
  /** By facet. A condition gives `1` or `0`. */
  readonly keys: readonly Cell[];
  /** By measure. */
  readonly sums: readonly number[];
}

interface ScanPlan {
  readonly table: Table;
  readonly part?: MetricPart;
  readonly periods: readonly PeriodOccurrence[];
  /** Also reads the rows that table filters leave out. */
  readonly liftsFilters?: boolean;
}

const maxGroups = 5000;
/** With too many groups, the scan is repeated with fewer columns. */
const facetLimits = [12, 6, 2, 0];
/** Statuses such as "not settled yet" are found only in the latest rows, and a definition must place them too. */
const recentDays = 14;

/** Undefined if the table has no date or nothing to add up. */
export async function scanTable(plan: ScanPlan, source: ModelReader): Promise<TableScan | undefined> {
  const { table, part, periods } = plan;
  const { model } = source;
  const measures = listMeasures(table, part, source);
  if (measures.length === 0) return undefined;
  const reached = findReachedTables(table, model, source);
  const ownTime = part?.time ?? findTableModel(model, table.name)?.time;
  const windows = await findTimeWindows(table, ownTime, findTimeColumns(reached), source);
  if (windows.length === 0) return undefined;

  const filters = plan.liftsFilters ? tableFilterFacets(table, reached, source) : [];
  const tables = model.tables.map((each) =>
    filters.some((facet) => facet.kind === 'table_filter' && facet.table === each.name)
      ? { ...each, filter: undefined, filterReads: undefined }
      : each,
  );
  const reader = source.withModel({ ...model, tables });
  const inUse = [...(part?.filter ? metricFilterFacets(part.filter, table, source) : []), ...filters];
  const columns = columnFacets(table, reached, source);
  for (const limit of new Set(facetLimits.map((each) => Math.min(each, columns.length)))) {
    const scan = { table, part, windows, measures, facets: [...inUse, ...columns.slice(0, limit)] };
    const { rows, truncated } = await reader.read(writeScan(scan, periods, reader), {
      maxRows: maxGroups,
      fresh: true,
    });
    if (truncated) continue;
    const flagCount = windows.length * periods.length;
    const groups = rows.map((row) => ({
      isInPeriod: windows.map((_, at) => periods.map((_period, index) => row[at * periods.length + index] === '1')),
      keys: row.slice(flagCount, -measures.length),
      sums: row.slice(-measures.length).map((cell) => Number(cell) || 0),
    }));
    return { ...scan, groups };
  }
  throw new Problem('figure_search_too_large', { table: table.name });
}

function writeScan(
  { table, windows, facets, measures }: Omit<TableScan, 'groups'>,
  periods: readonly PeriodOccurrence[],
  reader: ModelReader,
): string {
  const { today } = reader.calendar;
  const select = selectFrom(table.name, { ...reader, tables: new Set() }, (scope) => {
    const writeColumn = scope.columnWriter([]);
    const write = (sql: string): string => writeExpression(parseModelExpression(sql, table.name, reader), writeColumn);
    const within = ({ time, context }: TimeWindow, period: PeriodOccurrence): string =>
      periodConditions({ time, sql: writeColumn(time), period, firstMonth: 1 }, context).join(' AND ');
    const asFlag = (condition: string): string => `CASE WHEN ${condition} THEN 1 ELSE 0 END`;
    const tests = windows.flatMap((window) => periods.map((period) => within(window, period)));
    const [first] = windows as [TimeWindow];
    const recent = within(first, { start: addDays(today, -recentDays), end: addDays(today, 1) });
    const days = periods.flatMap(({ start, end }) => [start, end]).sort();
    const keys = [
      ...tests.map(asFlag),
      ...facets.map(({ kind, sql }) => (kind === 'values' ? write(sql) : asFlag(write(sql)))),
    ];
    return {
      columns: [...keys, ...measures.map(({ sql }) => write(sql))].map((sql, index) => `${sql} AS scan_${index}`),
      // The guard takes only a plain range as a bound on partitions.
      where: table.partitioning
        ? [within(first, { start: days[0] as string, end: days.at(-1) as string })]
        : [[...tests, recent].map((test) => `(${test})`).join(' OR ')],
      groupBy: [...new Set(keys)],
    };
  });
  return writeStatement(writeSelect(select));
}
