import { Temporal } from 'temporal-polyfill';
import { throwProblem } from '../../base/problem.js';
import type { Cell, Result } from '../../sql/result.js';
import { underlyingTableMetrics } from '../formula.js';
import type { Metric, TimeColumn } from '../model.js';
import { type CompileContext, selectFrom } from './sql/join-builder.js';
import { asSubquery, writeSelect, writeStatement } from './sql/select.js';
import { requireKnownStorage, timeIsSetConditions } from './sql/time.js';

/** The first and last day that have data, both inclusive, in the calendar's time zone. */
interface DataSpan {
  readonly first: string;
  readonly last: string;
}

/** Selects the earliest and latest time of the metric's tables, in a form that can use an index. */
export function buildDataSpanSql(metric: Metric, context: CompileContext): string {
  const writeContext = { ...context, tables: new Set<string>() };
  const columns = metricTimeColumns(metric, context).flatMap((time) =>
    ['MIN', 'MAX'].map((pick) => {
      const select = selectFrom(time.table, writeContext, (scope) => {
        const column = scope.columnWriter([])(time);
        return { columns: [`${pick}(${column})`], where: timeIsSetConditions(time, column, context) };
      });
      return asSubquery(writeSelect(select));
    }),
  );
  return writeStatement(`SELECT ${columns.map((column, index) => `${column} AS edge_${index + 1}`).join(', ')}`);
}

/**
 * Reads the result of `buildDataSpanSql`. A formula's span is the range in which all its metrics have data, or null if
 * one has none.
 */
export function readDataSpan(metric: Metric, { rows }: Result, context: CompileContext): DataSpan | null {
  const times = metricTimeColumns(metric, context);
  const edges = (side: number): (string | null)[] =>
    times.map((time, index) => cellToLocalDay(rows[0]?.[index * 2 + side] ?? null, time, context));
  const [firsts, lasts] = [edges(0), edges(1)];
  const [first, last] = [firsts.toSorted().at(-1), lasts.toSorted()[0]];
  return first && last && !firsts.includes(null) ? { first, last } : null;
}

function metricTimeColumns(metric: Metric, { model }: CompileContext): TimeColumn[] {
  const times = underlyingTableMetrics(model, [metric]).map(
    ({ name, time }) => time ?? throwProblem('metric_has_no_time', { metric: name }),
  );
  times.forEach(requireKnownStorage);
  return [...new Map(times.map((time) => [JSON.stringify([time.table, time.column]), time])).values()];
}

function cellToLocalDay(
  cell: Cell,
  { table, column, storage }: TimeColumn,
  { calendar, dataTimezone }: CompileContext,
): string | null {
  if (cell === null) return null;
  const local = (instant: Temporal.Instant): string =>
    instant.toZonedDateTimeISO(calendar.timezone).toPlainDate().toString();
  try {
    if (storage === 'date' || storage === 'yyyymmdd') return Temporal.PlainDate.from(cell).toString();
    if (storage === 'month' || storage === 'yyyymm')
      return Temporal.PlainYearMonth.from(cell).toPlainDate({ day: 1 }).toString();
    if (storage === 'zoned_text') return local(Temporal.Instant.from(cell.replace(/ (?=[+-])/, '')));
    if (storage === 'epoch' || storage === 'epoch_ms')
      return local(Temporal.Instant.fromEpochMilliseconds(Math.floor(Number(cell) * (storage === 'epoch' ? 1000 : 1))));
    return local(Temporal.PlainDateTime.from(cell).toZonedDateTime(dataTimezone).toInstant());
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return throwProblem('time_values_invalid', { table, column, storage });
  }
}
