import { Temporal } from 'temporal-polyfill';
import type { Cell, Result } from '../results/result.js';
import { tableMetricsOf } from './formula.js';
import { decline } from './lookup.js';
import type { Metric, TimeColumn } from './model.js';
import { type CompileContext, selectFrom } from './sql/scope.js';
import { bracketed, writeSelect, writeStatement } from './sql/select.js';
import { checkStorage, isSet } from './sql/time.js';

/** The first and last day with any data, on the calendar's clock. Both are inside it. */
interface DataSpan {
  readonly first: string;
  readonly last: string;
}

/** Asks for the earliest and latest time of the metric's tables, in a way that an index answers at once. */
export function dataSpanSql(metric: Metric, context: CompileContext): string {
  const writing = { ...context, tables: new Set<string>() };
  const columns = timesOf(metric, context).flatMap((time) =>
    ['MIN', 'MAX'].map((pick) => {
      const select = selectFrom(time.table, writing, (scope) => {
        const column = scope.at([])(time);
        return { columns: [`${pick}(${column})`], where: isSet(time, column, context) };
      });
      return bracketed(writeSelect(select));
    }),
  );
  return writeStatement(`SELECT ${columns.map((column, index) => `${column} AS edge_${index + 1}`).join(', ')}`);
}

/** Reads the result of `dataSpanSql`. A formula's span is that in which all its parts have data; null if one has none. */
export function readDataSpan(metric: Metric, { rows }: Result, context: CompileContext): DataSpan | null {
  const times = timesOf(metric, context);
  const edges = (side: number): (string | null)[] =>
    times.map((time, index) => dayIn(rows[0]?.[index * 2 + side] ?? null, time, context));
  const [firsts, lasts] = [edges(0), edges(1)];
  const [first, last] = [firsts.toSorted().at(-1), lasts.toSorted()[0]];
  return first && last && !firsts.includes(null) ? { first, last } : null;
}

function timesOf(metric: Metric, { model }: CompileContext): TimeColumn[] {
  const times = tableMetricsOf(model, [metric]).map(({ name, time }) => time ?? decline(`${name} has no time column.`));
  times.forEach(checkStorage);
  return [...new Map(times.map((time) => [JSON.stringify([time.table, time.column]), time])).values()];
}

function dayIn(
  cell: Cell,
  { table, column, storage }: TimeColumn,
  { calendar, dataTimezone }: CompileContext,
): string | null {
  if (cell === null) return null;
  const local = (instant: Temporal.Instant): string =>
    instant.toZonedDateTimeISO(calendar.timezone).toPlainDate().toString();
  try {
    if (storage === 'date' || storage === 'yyyymmdd') return Temporal.PlainDate.from(cell).toString();
    if (storage === 'zoned_text') return local(Temporal.Instant.from(cell.replace(/ (?=[+-])/, '')));
    if (storage === 'epoch' || storage === 'epoch_ms')
      return local(Temporal.Instant.fromEpochMilliseconds(Math.floor(Number(cell) * (storage === 'epoch' ? 1000 : 1))));
    return local(Temporal.PlainDateTime.from(cell).toZonedDateTime(dataTimezone).toInstant());
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return decline(`${table}.${column} holds values that are not times stored as ${storage}.`);
  }
}
